# Data in any form as trajectories, or as counts.

# `x` (data in any form that needs no further argument), the argument named
# `arg` (string), as checked counts with at least one move. Counts at a lag are
# refused unless the caller takes them as `lagged` (logical).
as_counts <- function(x, arg = deparse(substitute(x)), lagged = FALSE) {
  check_given(x, arg)
  counts <- if (is_count_table(x)) {
    table_counts(x, arg)
  } else if (is.data.frame(x) && !is_paths(x)) {
    count_paths(collect_paths(x))
  } else {
    (if (is_path(x)) count_vector(x, arg)) %||%
      count_paths(as_trajectories(x, arg))
  }
  if (!lagged) check_not_lagged(counts, arg)
  check_some_moves(counts, arg, x)
}

# `x` (the argument `arg`) as trajectories, from a long data frame too.
as_paths <- function(x, arg) {
  check_given(x, arg)
  if (is.data.frame(x) && !is_paths(x) && !is_count_table(x)) {
    return(collect_paths(x))
  }
  as_trajectories(x, arg)
}

# `x` (paths in any form that needs no further argument), the argument named
# `arg` (string), as checked trajectories. They may hold no transition.
as_trajectories <- function(x, arg = deparse(substitute(x))) {
  check_given(x, arg)
  if (inherits(x, "ergodic_trajectories")) {
    check_trajectories(x, arg)
  } else if (inherits(x, "stslist")) {
    collect_paths(x)
  } else if (!is_paths(x)) {
    abort(c(
      "{.arg {arg}} must be paths: a vector, a list or {.fn trajectories}.",
      x = "It is {describe(x)}.",
      i = "Counts have lost the order of the moves. For a table of paths, call
           {.fn trajectories} with its columns."
    ))
  } else {
    listed_paths(x, arg)
  }
}

# Is `x` (any value) in a form that can only mean paths?
is_paths <- function(x) {
  !isS4(x) && (inherits(x, c("ergodic_trajectories", "stslist")) ||
    is_path(x) || is.null(x) || (is.list(x) && !is.data.frame(x) &&
    !inherits(x, c("ergodic_counts", "ergodic_chain"))))
}

# trajectories(), with its `step`, `every` and `format` in `timing` (list).
collect_paths <- function(x, id = NULL, time = NULL, state = NULL,
                          columns = NULL, timing = list(), na = NULL,
                          states = NULL) {
  if (inherits(x, "stslist")) {
    x <- traminer_frame(x)
    columns <- columns %||% seq_along(x)
  } else if (is.matrix(x) && !is.table(x)) {
    if (is.null(c(state, columns))) columns <- seq_len(ncol(x))
    x <- as.data.frame(x)
  }
  long <- c(list(time = time, state = state), timing)
  paths <- if (!is.data.frame(x)) {
    check_unused(c(list(id = id, columns = columns), long), "a data frame")
    listed_paths(x, "x", states, na)
  } else if (is.null(columns)) {
    long_paths(x, id, time, state, timing, states, na)
  } else {
    check_unused(long, "a long data frame, without `columns`")
    wide_paths(x, id, columns, states, na)
  }
  if (!any(paths$lengths > 1) || length(paths$states) == 0L) {
    abort_no_data("x", x)
  }
  paths
}

# `x` is a vector, a list of vectors, or trajectories to code anew.
listed_paths <- function(x, arg, states = NULL, na = NULL) {
  if (inherits(x, "ergodic_trajectories")) {
    x <- check_trajectories(x, arg)
    coded <- encode_states(list(all_states(x)), arg, states, na)
    x[names(coded)] <- coded
    return(x)
  }
  if (!is_paths(x)) as_trajectories(x, arg)
  paths <- if (is.list(x) || is.null(x)) as.list(x) else list(x)
  coded <- encode_states(paths, arg, states, na)
  new_trajectories(
    coded$states, coded$codes, lengths(paths, use.names = FALSE), names(paths)
  )
}
