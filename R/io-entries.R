# The entries of a chain or of a table of counts, from whatever holds them.

# `x` (the argument named `arg`) as a double matrix or a dgCMatrix of finite
# entries, none negative. It may still be unlabelled, or not square.
entry_table <- function(x, arg) {
  check_entries(unchecked_table(x, arg), arg)
}

# entry_table(), with whatever entries `x` has.
unchecked_table <- function(x, arg) {
  table <- if (inherits(x, "ergodic_chain")) {
    x$matrix
  } else if (inherits(x, "ergodic_counts")) {
    as.matrix(x, sparse = length(x$states) > most_dense_states)
  } else if (is.data.frame(x)) {
    frame_table(as.data.frame(x), arg)
  } else {
    foreign_table(x, arg) %||% x
  }
  plain_table(table, arg)
}

# The entries of `table` (matrix or dgCMatrix) from a state to itself. Its sides
# may be in different orders.
own_entries <- function(table) {
  rows <- seq_len(nrow(table))
  labelled <- !is.null(rownames(table)) && !is.null(colnames(table))
  columns <- if (labelled) match(rownames(table), colnames(table)) else rows
  own <- which(columns <= ncol(table))
  table[cbind(own, columns[own])]
}

plain_table <- function(x, arg) {
  if (isS4(x) && methods::is(x, "Matrix")) {
    loadNamespace("Matrix")
    if (is_sparse(x)) {
      methods::validObject(x)
      x <- methods::as(methods::as(x, "dMatrix"), "generalMatrix")
      return(methods::as(x, "CsparseMatrix"))
    }
    x <- Matrix::as.matrix(x)
  }
  if (!is.matrix(x) || !(is.numeric(x) || is.logical(x))) {
    abort(c(
      "{.arg {arg}} must be a numeric matrix, a data frame or a chain.",
      x = if (is.matrix(x)) {
        "It is a matrix of type {typeof(x)}."
      } else {
        "It is {describe(x)}."
      },
      i = if (inherits(x, "ergodic_trajectories")) {
        "To estimate a chain from paths, use {.fn fit_chain}."
      }
    ))
  }
  if (inherits(x, "integer64")) check_installed("bit64", "read 64-bit integers")
  if (is.double(x) && all(names(attributes(x)) %in% c("dim", "dimnames"))) {
    return(x)
  }
  matrix(as.double(x), nrow(x), ncol(x), dimnames = dimnames(x))
}

# `table` (matrix or dgCMatrix), if its entries are finite and not negative.
# Those that rounding has taken just below zero, as in 1 - 0.9 - 0.1, become 0.
check_entries <- function(table, arg) {
  if (min(dim(table)) == 0L) {
    abort("{.arg {arg}} is empty: it needs at least one state.", "empty")
  }
  if (is.finite(sum(weight_sums(table)))) {
    return(table)
  }
  values <- entry_values(table)
  least <- -rounding_error * min(max(values, 0, na.rm = TRUE), 100)
  bad <- which(!is.finite(values) | values < least | values > 1e290)[1L]
  if (is.na(bad)) {
    if (is_sparse(table)) {
      table@x <- pmax(values, 0)
      return(Matrix::drop0(table))
    }
    return(pmax(table, 0))
  }
  at <- if (is_sparse(table)) { # nolint: object_usage.
    c(table@i[bad] + 1L, findInterval(bad - 1L, table@p))
  } else {
    arrayInd(bad, dim(table))
  }
  rates <- isTRUE(all(abs(row_sums(table)) < 0.01 * max(values)))
  abort(c(
    "The entries of {.arg {arg}} must be finite, and not negative.",
    x = "Row {line_name(table, 1L, at[1L])}, column
         {line_name(table, 2L, at[2L])} is {values[bad]}.",
    i = if (rates) rates_advice else "Write 0 for a move that never happens."
  ), "entries")
}

# The most that arithmetic on doubles is taken to miss by, as a share of the
# largest entry: some thousands of roundings, as in a matrix exponential.
rounding_error <- 1e-12

# The most that a row of printed probabilities may miss 1 by. Past that, a
# missing entry is a likelier cause than rounding.
widest_rounding <- 0.02

rates_advice <- "These are the rates of a chain in continuous time. Give them to
  {.fn continuous_chain}, or use {.code rates = TRUE} in {.fn read_chain}."

# The label, else the number, of line `at` along `side` (1 or 2) of `table`.
line_name <- function(table, side, at) {
  labels <- dimnames(table)[[side]]
  if (is.null(labels)) at else quoted(labels[at])
}

# `frame` (data frame) is an edge list, or a matrix with or without labels.
frame_table <- function(frame, arg) {
  if (is_move_frame(frame)) {
    at <- find_move_columns(memory_source(arg), frame, counts = FALSE)
    ends <- state_columns(list(frame[[at$from]], frame[[at$to]]))
    values <- number_column(frame[[at$n]], "The column of values")
    return(edge_table(ends[[1L]], ends[[2L]], values, arg))
  }
  labels <- if (.row_names_info(frame) > 0L) rownames(frame)
  if (ncol(frame) > 1L && leads_with_labels(frame)) {
    labels <- as_label(key_column(frame[[1L]], "The first column"))
    frame <- frame[-1L]
  }
  typed <- vapply(frame, function(x) is.object(x) && is_path(x), NA)
  frame[typed] <- lapply(frame[typed], number_column, "Each column")
  # A column that holds only NA is logical too, and is refused as an entry.
  text <- names(frame)[!vapply(frame, \(x) is.numeric(x) || is.logical(x), NA)]
  if (length(text) > 0L) {
    abort(c(
      "The entries of {.arg {arg}} must be numbers.",
      x = "Column {quoted(text[1L])} holds something else.",
      i = "An edge list has the columns {.field from}, {.field to} and a value.
           For a table of paths, use {.fn trajectories}."
    ), "entries")
  }
  table <- data.matrix(frame)
  rownames(table) <- labels
  colnames(table) <- header_labels(colnames(table), labels)
  table
}

# The labels that `header` (character) stands for, in a data frame whose rows
# have `labels` (character or NULL). read.csv() rewrites "CCC/C" and "1", and
# R heads the columns of an unnamed matrix "V1" or "X1", "V2" or "X2", ...
header_labels <- function(header, labels) {
  if (is.null(labels)) {
    if (!all(grepl("^[VX][0-9]+$", header))) {
      return(header)
    }
    numbers <- substring(header, 2L)
    return(if (any(numbers != seq_along(numbers))) numbers)
  }
  restored <- labels[match(header, make.names(labels))]
  ifelse(is.na(restored) | header %in% labels, header, restored)
}

# Does `x` (any value) have a row for each move? A matrix may have states that
# are called "from" and "to".
is_move_frame <- function(x) {
  ends <- c("from", "to")
  is.data.frame(x) && all(ends %in% fold_labels(names(x))) &&
    !(.row_names_info(x) > 0L && setequal(rownames(x), names(x))) &&
    !(ncol(x) == nrow(x) + 1L && setequal(x[[1L]], names(x)[-1L]))
}

# Does the first column of `frame` (data frame) hold the labels of its rows?
leads_with_labels <- function(frame) {
  first <- frame[[1L]]
  if (is_labelled(first)) first <- key_column(first, "The first column")
  if (is.logical(first)) {
    return(ncol(frame) != nrow(frame))
  }
  !is.numeric(first) || (ncol(frame) == nrow(frame) + 1L &&
    setequal(make.names(as_label(first)), make.names(names(frame)[-1L])))
}

# The matrix with `value` (numeric) from `from` to `to` (vectors of labels).
# States come in the order of a factor's levels, else of first appearance. A
# move that is listed again is refused, unless its values `add` (logical) up.
edge_table <- function(from, to, value, arg, add = FALSE) {
  known <- as_label(c(levels(from), levels(to)))
  from <- as_label(from)
  to <- as_label(to)
  if (!is.numeric(value) || anyNA(from) || anyNA(to)) {
    abort("Each edge of {.arg {arg}} needs two states and a number.", "entries")
  }
  states <- unique(c(known[!is.na(known)], from, to))
  rows <- match(from, states)
  columns <- match(to, states)
  twice <- if (!add) anyDuplicated((rows - 1) * length(states) + columns) else 0
  if (twice > 0L) {
    abort(c(
      "{.arg {arg}} lists the move from {quoted(from[twice])} to
       {quoted(to[twice])} more than once.",
      i = "Keep one row for each move. If the values are counts, use
           {.fn fit_chain}, on a data frame or on {.fn read_counts}."
    ), "entries")
  }
  summed_matrix(rows, columns, value, states)
}

# Does `source` say that its `table` holds rates: by its heading, by the name of
# its values, or by a diagonal that makes the rows sum to zero?
says_rates <- function(source, table) {
  own <- own_entries(table)
  # Sides that share no label are refused later, for that reason.
  if (length(own) == 0L) own <- table[1L, 1L]
  identical(source$heading, "CTMC") || !any(own > 0) &&
    (identical(source$heading, "rates") || any(own < -rounding_error))
}

# Refuses `x` (the argument `arg`) as a chain in discrete time, if it lists the
# edges of `table` as rates.
check_not_rate_edges <- function(x, table, arg) {
  source <- list(heading = if (is_move_frame(x)) value_meaning(names(x)))
  if (!is.null(source$heading) && says_rates(source, table)) {
    abort(c(
      "{.arg {arg}} names its values as rates.",
      i = rates_advice, i = "If they are chances, name them {.val probability}."
    ), "rates")
  }
}
