# From data of any shape to trajectories: the work of trajectories().

# The trajectories in `x`, the argument `arg` (string). `asked` is from
# path_request(), and may add the `continuous`, `gaps_ok` and `inherited`
# recording of as_paths().
collect_paths <- function(x, asked, arg = "x") {
  ready <- inherits(x, "ergodic_trajectories")
  if (ready) x <- check_trajectories(x, arg)
  stored <- if (ready) x$recording else written_arguments(x)$recording
  recording <- merged_recording(stored, asked)
  if (!is.null(asked$states)) {
    asked$states <- union(
      check_labels(asked$states, "states"), names(recording$censored)
    )
  }
  shaped <- shape_paths(x, c(asked, list(recording = recording)), arg)
  paths <- shaped$paths
  if (is.null(asked$states) && !ready) {
    once <- length(paths$codes) == length(paths$states)
    check_not_joined(paths$states, arg, once)
  }
  recording <- replace(
    as.list(recording), names(shaped$recording), shaped$recording
  )
  if (!is.null(shaped[["n"]])) {
    paths <- repeat_paths(paths, shaped[["n"]])
    recording$repeated <- TRUE
  }
  if (length(recording) == 0L && is.null(paths$until)) {
    return(paths)
  }
  apply_recording(paths, recording, asked, arg)
}

# The `paths` of `x` before their recording is applied, the frequency `n` of
# each, and what their shape adds to the `recording`. `asked` is as for
# collect_paths(), with the `recording` so far.
shape_paths <- function(x, asked, arg) {
  if (inherits(x, "stslist")) {
    weights <- if (has_weights(x) && is.null(asked$weight)) attr(x, "weights")
    check_unused(asked["covariates"], "a data frame")
    x <- traminer_frame(x)
    asked$columns <- asked$columns %||% seq_along(x)
    if (!is.null(weights)) {
      asked$weight <- length(x) + 1L
      x[[asked$weight]] <- weights
    }
  }
  by_rows <- is.matrix(x) && !is.table(x)
  if (by_rows && (length(given_names(asked[c("state", "columns", "sep")])) ||
    "state" %in% fold_labels(colnames(x)))) {
    x <- as.data.frame(x)
  }
  long <- asked[c(
    "time", "state", "end", "step", "every", "format", "from", "to", "status"
  )]
  if (identical(long$step, "visit")) long$step <- NULL
  if (!is.data.frame(x)) {
    loose_paths(x, asked, long, arg)
  } else if (!is.null(asked$columns)) {
    check_unused(c(long, asked["sep"]), "a long data frame, without `columns`")
    paths <- wide_paths(x, asked$id, asked$columns, asked$states, asked$na)
    used <- find_columns(x, asked$columns, "columns")
    shaped <- keep_row_columns(paths, x, asked, used)
    c(shaped, list(recording = list(waves = length(asked$columns))))
  } else if (!is.null(asked$sep)) {
    check_unused(long[names(long) != "state"], "a long table, without `sep`")
    at <- long_positions(x, asked)
    paths <- joined_paths(
      x[[at$state]], asked$sep, row_ids(x, at$id), asked$states, asked$na
    )
    keep_row_columns(paths, x, asked, at$state)
  } else {
    long_paths(x, asked)
  }
}

# keep_columns() for a `frame` with a path in each row. The columns that are
# `used` (positions) hold the paths.
keep_row_columns <- function(paths, frame, asked, used) {
  columns <- as.list(frame)
  spare <- columns[-c(used, unlist(find_kept(frame, asked)))]
  check_no_frequency(plain_columns(spare), asked,
    paths = plain_columns(columns[used])
  )
  keep_columns(paths, frame, asked)
}

# shape_paths() for an `x` that has no columns to name: a vector, a list, a
# matrix or trajectories. `long` (list) has the arguments that only a long table
# takes. `until` and `n` then hold one value, or one for each path.
loose_paths <- function(x, asked, long, arg) {
  by_rows <- is.matrix(x) && !is.table(x)
  check_unused(long, if (by_rows) "a long data frame" else "a data frame")
  check_unused(needs = "a data frame", c(
    asked[c(if (!by_rows) "id", "columns", "covariates")],
    if (!isFALSE(asked$weight)) asked["weight"]
  ))
  id <- if (by_rows) asked$id %||% id_column(x)
  paths <- if (by_rows) {
    matrix_paths(x, id, asked$states, asked$na)
  } else if (is.null(asked$sep)) {
    listed_paths(x, arg, asked$states, asked$na)
  } else {
    joined_paths(x, asked$sep, names(x), asked$states, asked$na)
  }
  if (isFALSE(asked$weight)) paths$weights <- NULL
  each <- seq_along(paths$lengths)
  per_path <- function(name) {
    values <- asked[[name]]
    if (!is_path(values) || !length(values) %in% c(1L, length(each))) {
      abort(c(
        "{.arg {name}} must have one value, or one for each path.",
        x = "It is {describe(values)}, for {count_of(length(each), 'path')}."
      ), "recording")
    }
    rep(plain_column(values, name), length.out = length(each))
  }
  if (!is.null(asked$until)) {
    paths$until <- if (!isFALSE(asked$until)) {
      until_times(per_path("until"), paths[["clock"]])
    }
  }
  list(
    paths = paths, recording = if (by_rows) list(waves = ncol(x) - length(id)),
    n = if (is_given(asked$n)) path_amounts(per_path("n"), each, paths, "n")
  )
}

# The trajectories in `x`: a vector, a list of vectors, or checked trajectories,
# whose censoring labels become states again.
listed_paths <- function(x, arg, states = NULL, na = NULL) {
  if (inherits(x, "ergodic_trajectories")) {
    if (!is.null(states) || !is.null(na) || !is.null(x$sets)) {
      coded <- encode_states(list(recorded_states(x)), arg, states, na)
      x[names(coded)] <- coded
    }
    x[c("sets", "recording")] <- NULL
    return(x)
  }
  if (!is_paths(x)) abort_not_paths(x, arg)
  paths <- if (is.list(x) || is.null(x)) as.list(x) else list(x)
  coded <- encode_states(paths, arg, states, na)
  paths <- new_trajectories(
    coded$states, coded$codes, lengths(paths, use.names = FALSE), names(paths)
  )
  if (is.null(states)) check_not_named(
    paths, arg, "take them off the paths", 6L
  )
  paths
}
