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

# `x` (the argument `arg`) as trajectories, from a long data frame too. That
# keeps those of `covariates` (character or NULL) that are its columns, and is
# read for a chain in `continuous` (logical) time or not.
as_paths <- function(x, arg, covariates = NULL, continuous = FALSE) {
  check_given(x, arg)
  if (is.data.frame(x) && !is_paths(x) && !is_count_table(x)) {
    return(collect_paths(x, kept = list(
      covariates = key_columns(x, covariates), continuous = continuous
    )))
  }
  as_trajectories(x, arg)
}

# `x` (paths in any form that needs no further argument), the argument named
# `arg` (string), as checked trajectories. They may hold no transition.
as_trajectories <- function(x, arg = deparse(substitute(x))) {
  check_given(x, arg)
  if (inherits(x, "ergodic_trajectories")) {
    check_trajectories(x, arg)
  } else if (!is_paths(x)) {
    abort_not_paths(x, arg)
  } else if (inherits(x, "stslist") || is.matrix(x)) {
    collect_paths(x)
  } else {
    paths <- listed_paths(x, arg)
    check_not_joined(paths$states, arg)
    paths
  }
}

abort_not_paths <- function(x, arg) {
  abort(c(
    "{.arg {arg}} must be paths: a vector, a list or {.fn trajectories}.",
    x = "It is {describe(x)}{if (is_bare_object(x))
         ', made of the fields of one of our objects' else ''}.",
    i = if (is_column_list(x)) {
      "If it holds the columns of a table, use {.fn as.data.frame} first."
    } else if (is_count_table(x) || is.data.frame(x)) {
      "Counts have lost the order of the moves. For a table of paths, call
       {.fn trajectories} with its columns."
    }
  ))
}

# Is `x` (any value) in a form that can only mean paths?
is_paths <- function(x) {
  if (isS4(x)) {
    return(FALSE)
  }
  if (is.list(x)) {
    return(inherits(x, c("ergodic_trajectories", "stslist")) || is_path_list(x))
  }
  is.null(x) || is_path(x) || is.matrix(x) && is.character(x)
}

# Could `x` (list) hold paths? Most objects are lists inside, and only a few are
# lists to their users.
is_path_list <- function(x) {
  if (is.object(x)) {
    !is.data.frame(x) && inherits(x, c("list", "listof", "AsIs", "by"))
  } else {
    !is_bare_object(x) && !is_column_list(x)
  }
}

# Is `x` (any value) what c() or unclass() leaves of a stored object?
is_bare_object <- function(x) {
  is.list(x) && !is.object(x) && "states" %in% names(x) &&
    is_number(x[["format"]])
}

# Is `x` (any value) a list whose names are those of the columns of a table?
is_column_list <- function(x) {
  names <- if (is.list(x) && !is.object(x) && length(x) < 20L) tolower(names(x))
  (all(c("from", "to") %in% names) ||
    "state" %in% names && any(c("id", "time") %in% names)) &&
    length(unique(lengths(x))) == 1L
}

# trajectories(), with its `id`, `time`, `state` and `end` in `roles` (list),
# its `step`, `every` and `format` in `timing` (list), and its `covariates` and
# `weight` in `kept` (list). That may also ask for `continuous` time.
collect_paths <- function(x, roles = list(), columns = NULL, timing = list(),
                          sep = NULL, na = NULL, states = NULL, kept = list()) {
  others <- list(covariates = kept$covariates, weight = kept$weight)
  if (inherits(x, "stslist")) {
    check_unused(others, "a data frame")
    weights <- if (has_weights(x)) attr(x, "weights")
    x <- traminer_frame(x)
    columns <- columns %||% seq_along(x)
    if (!is.null(weights)) {
      kept$weight <- length(x) + 1L
      x[[kept$weight]] <- weights
    }
  }
  by_rows <- is.matrix(x) && !is.table(x)
  if (by_rows && (!is.null(c(roles$state, columns, sep)) ||
    "state" %in% fold_labels(colnames(x)))) {
    x <- as.data.frame(x)
    by_rows <- FALSE
  }
  long <- c(roles[names(roles) != "id"], timing)
  paths <- if (by_rows) {
    check_unused(long, "a long data frame")
    check_unused(others, "a data frame")
    matrix_paths(x, roles$id, states, na)
  } else if (!is.data.frame(x)) {
    check_unused(
      c(roles, list(columns = columns), timing, others), "a data frame"
    )
    if (is.null(sep)) {
      listed_paths(x, "x", states, na)
    } else {
      joined_paths(x, sep, names(x), states, na)
    }
  } else if (!is.null(columns)) {
    check_unused(c(long, sep = sep), "a long data frame, without `columns`")
    paths <- wide_paths(x, roles$id, columns, states, na)
    keep_columns(paths, x, find_kept(x, kept))
  } else if (!is.null(sep)) {
    check_unused(long[names(long) != "state"], "a long table, without `sep`")
    at <- long_positions(x, roles)
    paths <- joined_paths(x[[at$state]], sep, row_ids(x, at$id), states, na)
    keep_columns(paths, x, find_kept(x, kept))
  } else {
    long_paths(x, roles, timing, states, na, kept)
  }
  if (is.null(states)) check_not_joined(paths$states, "x")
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
  if (!is_paths(x)) abort_not_paths(x, arg)
  paths <- if (is.list(x) || is.null(x)) as.list(x) else list(x)
  coded <- encode_states(paths, arg, states, na)
  paths <- new_trajectories(
    coded$states, coded$codes, lengths(paths, use.names = FALSE), names(paths)
  )
  if (is.null(states)) check_not_named(paths, arg, "take them off the paths")
  paths
}
