# Trajectories: paths as codes of states, one path after another.

# `codes` (integer) index `states` (character). `lengths` (numeric), `ids`
# (vector or NULL) and `first` (numeric, recycled) describe each path. Where the
# rows are not periods, `times` (numeric) has the time of each code, and
# `time_unit` (string) is "days" or "secs" if those were dates. These fields
# are added only where they apply: `clock`, `covariates`, `weights`,
# `recording`, `until` (when the observation of each path ended), `sets` (which
# censoring label a row has) and `filled` (a period had no row).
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
code_fields <- c("codes", "times", "sets", "filled")
path_fields <- c("lengths", "ids", "first", "weights", "until")

# `paths` (trajectories) with the codes at `rows` (positions), which make paths
# of these `lengths` (numeric).
take_codes <- function(paths, rows, lengths) {
  for (name in code_fields) {
    if (!is.null(paths[[name]])) paths[[name]] <- paths[[name]][rows]
  }
  if (!is.null(paths$covariates)) {
    paths$covariates <- take_rows(paths$covariates, rows)
  }
  if (!any(paths$filled)) paths$filled <- NULL
  if (all(is.na(paths$sets))) paths$sets <- NULL
  paths$lengths <- as.double(lengths)
  paths
}

# `paths` with the codes that are `kept` (logical).
keep_codes <- function(paths, kept) {
  take_codes(
    paths, which(kept), tabulate(
      path_numbers(paths)[kept], length(paths$lengths)
    )
  )
}

# The paths at the positions `at` among `paths`.
take_paths <- function(paths, at) {
  lengths <- paths$lengths[at]
  rows <- rep.int(cumsum(paths$lengths)[at] - lengths, lengths) +
    sequence(lengths)
  for (name in path_fields) {
    if (!is.null(paths[[name]])) paths[[name]] <- paths[[name]][at]
  }
  take_codes(paths, rows, lengths)
}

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
      is_sound_clock(x[["clock"]]), has_sound_columns(x), has_sound_recording(x)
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

# Is the `recording` of `x` (trajectories or counts) sound, with the fields that
# go with it?
has_sound_recording <- function(x) {
  recording <- x[["recording"]]
  timed <- recording$timed
  sets <- x[["sets"]]
  all(
    is.null(recording) || is.list(recording),
    is.null(timed) || rlang::is_bool(timed) || is.character(timed),
    vapply(c(recording["absorbing"], recording$censored), function(labels) {
      is.null(labels) || is.character(labels)
    }, NA),
    is.null(x[["until"]]) || is.double(x$until) && all(is.finite(x$until)),
    is.null(x[["filled"]]) || is.logical(x$filled) && !anyNA(x$filled),
    is.null(sets) || all_whole(
      sets[!is.na(sets)], 1, length(recording$censored)
    )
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

# `paths` (trajectories) without the states that they never visit, unless a
# censored row may mean them.
drop_unseen_states <- function(paths) {
  seen <- tabulate(paths$codes, length(paths$states)) > 0L |
    paths$states %in% unlist(paths$recording$censored[unique(paths$sets)])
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

# all_states(), with the labels of censored rows as further levels.
recorded_states <- function(x) {
  if (!is.null(x$sets)) {
    censored <- which(!is.na(x$sets))
    x$codes[censored] <- length(x$states) + x$sets[censored]
    x$states <- c(x$states, names(x$recording$censored))
  }
  all_states(x)
}

# The number of the path to which each state of `x` (trajectories) belongs.
path_numbers <- function(x) {
  rep.int(seq_along(x$lengths), x$lengths)
}

# The ids of the paths of `x` (trajectories) as text, or NULL if they have none.
path_names <- function(x) {
  if (!is.null(x$ids)) as_label(x$ids)
}
