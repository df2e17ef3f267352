# Paths from a wide data frame or a matrix, which has one in each row.

# `frame` has a path in each row. Its `columns` default to all but `id`.
wide_paths <- function(frame, id, columns, states, na) {
  id_at <- if (!is.null(id)) find_column(frame, id, "id")
  columns <- columns %||% setdiff(seq_along(frame), id_at)
  at <- find_columns(frame, columns, "columns")
  if (any(at == id_at)) {
    abort("{.arg columns} must leave out the column of {.arg id}.", "column")
  }
  coded <- encode_states(unclass(frame)[at], "x", states, na)
  codes <- t(matrix(coded$codes, nrow(frame), length(at)))
  lengths <- numeric(nrow(frame))
  for (time in seq_along(at)) lengths[!is.na(codes[time, ])] <- time
  recorded <- sequence(lengths, seq(1L, by = nrow(codes), along.with = lengths))
  new_trajectories(
    coded$states, codes[recorded], lengths, row_ids(frame, id_at)
  )
}

# The ids of the rows of `frame`: its `column` (position or NULL), or else any
# names that they were given.
row_ids <- function(frame, column) {
  if (is.null(column)) {
    return(if (.row_names_info(frame) > 0L) rownames(frame))
  }
  plain_column(frame[[column]], "The `id` column")
}

# `x` (matrix) has a path in each row, and `id` may name a column.
matrix_paths <- function(x, id, states, na) {
  names <- fold_labels(colnames(x))
  is_moves <- all(c("from", "to") %in% names) && ncol(x) > 2L
  if (is_moves || ncol(x) > 1L && identical(names, fold_labels(rownames(x))) &&
    length(names) > 0L) {
    abort(c(
      "{.arg x} looks like a table of moves, and not like a path in each row.",
      i = "Give counts as a matrix of numbers, or as a data frame, to
           {.fn transition_counts}. For paths, list the {.arg columns}."
    ), "ambiguous")
  }
  paths <- wide_paths(as.data.frame(x), id, NULL, states, na)
  if (is.null(id) && is.null(states)) {
    check_not_named(paths, "x", "give `id = 1` to `trajectories()`", 3L)
  }
  paths
}

# The position of the column of `x` (matrix) that is named "id", or NULL.
id_column <- function(x) {
  at <- match("id", fold_labels(colnames(x)))
  if (!is.na(at)) at
}
