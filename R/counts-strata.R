# Counts that are split `by` some keys: their strata, and the keys of each path
# in their design. Every route ends here.

#' @section Strata:
#' With `by`, the moves are also counted apart for each value of some keys:
#' covariates, `"time"` (when a move begins) and `"step"` (its number in the
#' path). A move has the keys of the row where it begins, even if they are
#' missing. With one move to a row, each key is a column.
#'
#' Such counts serve [fit_chain()] with `by`, and [identity_test()] against a
#' [varying_chain()], at a cost that does not grow with the number of units.
#' That test is exact for a cohort. For paths it is exact if each keeps its
#' covariates throughout and, with `"time"`, if their periods line up. Otherwise
#' it is approximate, and says so: give it the paths.
#' @name transition_counts
NULL

# The user's `by`, for counts at `lag` (number).
check_strata_by <- function(by, lag) {
  if (is.null(by)) {
    return(NULL)
  }
  if (!is.character(by) || length(by) == 0L || any(by %in% c(NA, "")) ||
    anyDuplicated(by)) {
    abort(c(
      "{.arg by} must be distinct names of covariates, {.val time} or
       {.val step}.",
      x = "It is {describe(by)}."
    ), "covariate")
  }
  taken <- intersect(by, c(cell_columns, shape_columns, "lag"))
  if (length(taken) > 0L) {
    abort(c(
      "Counts cannot be split by a column called {list_labels(taken)}.",
      i = "They use that name themselves. Give the column another."
    ), "covariate")
  }
  if (lag > 1) abort("Give {.arg by} or {.arg lag}, not both.", "lag")
  unname(by)
}

# count_paths(), split `by` (character).
count_by <- function(paths, by) {
  ignore_weights(paths)
  keys <- path_keys(paths, by)
  tags <- path_tags(paths, keys[setdiff(by, clock_keys)])
  tag <- data.table::frankv(tags, ties.method = "dense")
  span <- max(paths$lengths, 0) + 1
  counted <- run_counter(replace(unclass(paths), "first", list(tag * span)))
  tags <- take_rows(tags, match(seq_len(max(tag, 0L)), tag))
  counted$paths <- untag_shapes(counted$paths, tags, span)
  counted$strata <- strata_moves(paths, keys)
  counts_of(paths, counted)
}

# The moves of `paths` (list of `codes` and `lengths`) for each value of `keys`
# (data frame, with a row for each code), as a list of columns.
strata_moves <- function(paths, keys) {
  stratum <- data.table::frankv(keys, ties.method = "dense")
  counted <- core(cpp_count_strata(paths$codes, paths$lengths, stratum))
  row_of <- integer(max(stratum, 0L))
  row_of[stratum] <- seq_along(stratum)
  c(lapply(keys, `[`, row_of[counted$stratum]), counted$cells)
}

# The "tag" of each of `paths` (list of `lengths` and `first`): its first period
# and, for each of `covariates` (list of columns), the one value that it has
# wherever that is known, or else NA.
path_tags <- function(paths, covariates) {
  n <- length(paths$lengths)
  path <- if (length(covariates) > 0L) path_numbers(paths)
  fixed <- lapply(covariates, function(values) {
    known <- which(!is.na(values))
    row <- replace(rep(NA_integer_, n), path[known], known)
    plain <- as.vector(unclass(values))
    row[path[which(plain != plain[row][path])]] <- NA
    values[row]
  })
  list2DF(c(list(first = rep_len(paths$first %||% 1, n)), fixed))
}

# The core's counter keeps paths apart by their first period, to which it adds
# any missing states that they begin with. So a path enters it with the number
# of its row in `tags` (data frame), times a `span` (number) longer than that.
# This gives its `shapes` (list) their tags, and the `step` of their start.
untag_shapes <- function(shapes, tags, span) {
  tags <- take_rows(tags, shapes$first %/% span)
  missed <- shapes$first %% span
  shapes <- as.list(shapes)
  shapes[names(tags)] <- tags
  shapes$first <- tags$first + missed
  c(shapes, list(step = missed + 1))
}

# `counted` (list with `strata` and shapes of `paths`) from a file or database,
# with its keys as memory has them. Its times are numbers on `clock`, and its
# covariates are text, whose numbers have the decimal mark `dec` (string).
# `na` is the user's.
type_strata <- function(counted, clock, dec = ".", na = NULL) {
  strata <- as.list(counted$strata)
  rows <- seq_along(strata$n)
  for (key in setdiff(names(strata), c(clock_keys, cell_columns))) {
    values <- typed_labels(c(strata[[key]], counted$paths[[key]]), dec, na,
      paste("The column", quoted(key))
    )
    strata[[key]] <- values[rows]
    counted$paths[[key]] <- values[length(rows) + seq_along(counted$paths$n)]
  }
  times <- strata[["time"]]
  if (!is.null(times)) {
    if (isFALSE(is.na(clock$origin))) {
      times <- period_times(round((times - clock$origin) / clock$step), clock)
    }
    strata$time <- user_times(times, list(clock = clock))
  }
  counted$strata <- strata
  counted
}

# `counts`, split by the `keys` (data frame) of their `moves` (list of the
# labels `from` and `to`, and `n`), the argument `arg`. Moves that are not among
# the counts, such as margins, are left out.
split_counted_rows <- function(counts, moves, keys, arg) {
  code <- function(labels) match(labels, counts$states)
  strata <- c(keys, list(
    from = code(moves$from), to = code(moves$to), n = moves$n
  ))
  strata <- sum_moves(lapply(strata, `[`, !is.na(strata$from + strata$to)))
  if (any(abs(strata$n - round(strata$n)) > 1e-8)) {
    abort("{.arg {arg}} must hold whole counts in each stratum.", "counts")
  }
  strata$n <- round(strata$n)
  counts$strata <- take_rows(strata, strata$n > 0)
  counts
}

# The positions in `frame` (data frame) of the columns `by` (character or NULL),
# as a list named by the roles "key1", "key2" and so on.
key_positions <- function(frame, by) {
  key_roles(if (length(by) > 0L) find_columns(frame, by, "by"))
}

key_roles <- function(at) {
  stats::setNames(as.list(at), sprintf("key%d", seq_along(at)))
}

# `frame` with no names on the columns of `keys` (from key_positions()), so that
# find_move_columns() neither takes them for counts nor reports them as skipped.
hide_keys <- function(frame, keys) {
  names(frame)[unlist(keys)] <- ""
  frame
}
