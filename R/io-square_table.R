# Gives a table the same states, in the same order, on both sides.

# `table` (matrix or dgCMatrix, the argument `arg`), square and labelled.
# `states` (vector or NULL) is the user's argument. The states in `rowless`
# (character) may lack a row, and get one of zeros.
square_table <- function(table, arg, states = NULL, rowless = NULL) {
  if (!is.null(states)) states <- check_labels(states, "states")
  labels <- side_labels(table, arg, states, rowless)
  rows <- labels[[1L]]
  columns <- labels[[2L]]
  match_states(rows, columns, arg, "its header of columns")
  lacking <- setdiff(columns, c(rows, rowless))
  if (length(lacking) > 0L) {
    abort(c(
      "{.arg {arg}} must be square: it has no row for {list_labels(lacking)}.",
      i = "Add the row. Or, in {.fn markov_chain} and {.fn read_chain}, name a
           state that is never left in {.arg absorbing}, and one to leave out in
           {.arg drop}."
    ), "shape")
  }
  order <- states %||% if (length(rows) == length(columns)) rows else columns
  if (!is.null(states)) {
    match_states(states, columns, "states", paste0("`", arg, "`"))
    match_states(c(states, setdiff(columns, rowless)), states, arg, "`states`")
    order <- union(states, columns)
  }
  if (identical(rows, order) && identical(columns, order)) {
    if (!identical(dimnames(table), labels)) dimnames(table) <- labels
    return(table)
  }
  place_table(table, rows, columns, order, is_sparse(table))
}

# The same for a table of counts. If it is labelled, it may lack the row of a
# state that was never left, or the column of one that was never entered, as
# table() leaves them.
square_counts <- function(table, arg, states) {
  if (is.null(rownames(table)) || is.null(colnames(table))) {
    return(square_table(table, arg, states))
  }
  rows <- check_labels(rownames(table), arg)
  columns <- check_labels(colnames(table), arg)
  if (!any(rows %in% columns)) match_states(rows, columns, arg, "its header")
  all <- if (all(columns %in% rows)) rows else union(columns, rows)
  order <- check_labels(states %||% all, "states")
  match_states(all, order, arg, "`states`")
  place_table(table, rows, columns, order, length(order) > most_dense_states)
}

# The entries of `table`, labelled by `rows` and `columns`, in a square matrix
# on `states` (all character). `sparse` (logical) is its form.
place_table <- function(table, rows, columns, states, sparse) {
  cells <- matrix_cells(table)
  cells_matrix(
    match(rows, states)[cells$from], match(columns, states)[cells$to],
    cells$value, states, sparse
  )
}

# The labels of the rows and of the columns. A side without any borrows them.
side_labels <- function(table, arg, states, rowless) {
  square <- nrow(table) == ncol(table)
  columns <- colnames(table) %||% (if (square) rownames(table)) %||%
    states %||% seq_len(ncol(table))
  if (length(columns) != ncol(table)) {
    abort(c(
      "{.arg states} must have one label for each column of {.arg {arg}}.",
      x = "It has {length(states)}, for {ncol(table)} column{?s}."
    ), "shape")
  }
  columns <- check_labels(columns, arg)
  rows <- rownames(table) %||% setdiff(columns, if (!square) rowless)
  if (length(rows) != nrow(table)) {
    abort(c(
      "{.arg {arg}} must be square.",
      x = "It has {nrow(table)} row{?s} and {ncol(table)} column{?s}.",
      i = "Give it one row and one column for each state.",
      i = if (nrow(table) < ncol(table)) {
        "If some states have no row, label the rows and the columns, and name
         those states in {.arg absorbing} or {.arg drop}."
      }
    ), "shape")
  }
  list(check_labels(rows, arg), columns)
}
