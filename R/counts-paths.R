# Trajectories: paths as codes of states, one path after another.

# `codes` (integer) index `states` (character). `lengths` (numeric), `ids`
# (vector or NULL) and `first` (numeric, recycled) describe each path. Where the
# rows are not periods, `times` (numeric) has the time of each code, and
# `time_unit` (string) is "days" or "secs" if those were dates. The fields
# `clock`, `covariates` and `weights` are added only where there are any.
new_trajectories <- function(states, codes, lengths, ids = NULL, first = 1,
                             notes = NULL, times = NULL, time_unit = NULL) {
  new_stored("ergodic_trajectories",
    states = states, codes = codes, lengths = as.double(lengths), ids = ids,
    first = rep_len(as.double(first), length(lengths)),
    notes = as.character(notes), times = times,
    time_unit = if (!is.null(times)) time_unit
  )
}

# The fields that have an entry for each code, and for each path. Any may be
# NULL. They are checked, subset and joined by these lists.
code_fields <- c("codes", "times")
path_fields <- c("lengths", "ids", "first")

# The paths that lay_rows() has `laid` out under `clock`, on `states`
# (character), with `ids` (vector or NULL). Units without a row are left out.
laid_paths <- function(laid, clock, states, ids = NULL) {
  used <- laid$lengths > 0
  lengths <- laid$lengths[used]
  kept <- kept_clock(clock, laid$origins)
  times <- laid$times
  if (anyNA(kept$origin)) {
    times <- signif(digits = 15L, rep.int(laid$began[used], lengths) +
      clock$step * (sequence(lengths) - 1))
  }
  paths <- new_trajectories(states, as.integer(laid$codes), lengths,
    ids = ids[used], first = rep_len(laid$first, length(used))[used],
    times = times, time_unit = kept$unit
  )
  paths$clock <- kept
  paths
}

# Returns `x`, the argument `arg`, in today's format.
check_trajectories <- function(x, arg) {
  check_stored(x, arg, "trajectories", migrate = migrate_trajectories, {
    fields <- unclass(x)
    in_step <- function(names, n) all(lengths(fields[names]) %in% c(0, n))
    all(
      is.integer(x$codes), all_whole(x$lengths), all_whole(x$first, -2^53),
      length(x$first) == length(x$lengths),
      in_step(path_fields, length(x$lengths)),
      in_step(code_fields, length(x$codes)),
      is.null(x$times) || is.double(x$times) && !anyNA(x$times),
      is.null(x$time_unit) || isTRUE(x$time_unit %in% names(units_in_day)),
      is_sound_clock(x[["clock"]]), has_sound_columns(x)
    ) && all(
      sum(x$lengths) == length(x$codes), min(x$codes, 1L, na.rm = TRUE) == 1L,
      max(x$codes, 0L, na.rm = TRUE) <= length(x$states)
    )
  })
}

# Are the `covariates` and `weights` of `x` (trajectories) in step with it?
has_sound_columns <- function(x) {
  covariates <- x[["covariates"]]
  weights <- x[["weights"]]
  all(
    is.null(covariates) || is_table_of(covariates, unique(names(covariates))) &&
      nrow(covariates) == length(x$codes),
    is.null(weights) || is.numeric(weights) &&
      length(weights) == length(x$lengths) &&
      all(is.finite(weights) & weights >= 0)
  )
}

# `paths` of format 1. If their times were irregular, those are `lost_times`.
migrate_trajectories <- function(paths) {
  migrated <- new_trajectories(
    paths$states, paths$codes, paths$lengths, paths$ids, paths$first,
    paths$notes
  )
  if (noted_as_irregular(paths)) migrated$lost_times <- TRUE
  migrated
}

# Are the rows of `paths` (trajectories) visits? Periods have `times` too, if
# the paths do not share their origin.
is_visits <- function(paths) {
  !is.null(paths$times) && is.null(paths[["clock"]]$step)
}

# Were `paths` (trajectories) seen at times that are not evenly spaced?
is_irregular <- function(paths) {
  isTRUE(paths$lost_times) || !is.null(paths$times) &&
    is_uneven(interval_range(paths$times, paths$lengths), paths$time_unit)
}

# `paths` (trajectories) without the states that they never visit.
drop_unseen_states <- function(paths) {
  seen <- tabulate(paths$codes, length(paths$states)) > 0L
  if (!all(seen)) {
    paths$codes <- cumsum(seen)[paths$codes]
    paths$states <- paths$states[seen]
  }
  paths
}

# Every state of `x` (trajectories), one path after another, as a factor.
all_states <- function(x) {
  structure(x$codes, levels = x$states, class = "factor")
}

# The number of the path to which each state of `x` (trajectories) belongs.
path_numbers <- function(x) {
  rep.int(seq_along(x$lengths), x$lengths)
}

# The ids of the paths of `x` (trajectories) as text, or NULL if they have none.
path_names <- function(x) {
  if (!is.null(x$ids)) as_label(x$ids)
}
