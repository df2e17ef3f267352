#' A finite Markov chain
#'
#' Builds a chain from its transition matrix. Every function that takes a chain
#' also takes anything that this one does.
#'
#' Rows are "from" and columns are "to". States are text labels, and columns are
#' matched to rows by name. An unnamed matrix has states `"1"`, `"2"` and so on.
#'
#' Rows must sum to 1, or all to 100. A row that misses by no more than its
#' rounding can explain is rescaled, with a message. The allowance is half a
#' unit of the last printed digit for each column, but never under 0.002 or over
#' 0.02. Every repair stays listed in `notes`. An entry that arithmetic has left
#' below zero, by less than 1e-12 of the largest, is zero.
#'
#' A chain made from a fit or from [transition_counts()] remembers that it is an
#' estimate. `as.matrix()` of it is taken as known. [identity_test()] allows for
#' the error of an estimate, and so asks for `n` if only its matrix is given.
#'
#' @param x A numeric matrix or table, a sparse `Matrix`, a markovchain object,
#'   an igraph graph with weights, or a data frame. A data frame is an edge list
#'   if it has the columns `from`, `to` and a value, and otherwise a matrix
#'   whose first column may hold the labels.
#' @param states Vector of labels. It names the states of an unnamed matrix, and
#'   orders those of a named one.
#' @param start One label, or a numeric vector of probabilities over the states:
#'   where paths begin by default. Without it they begin in the first state.
#' @param by String: `"row"` if rows are "from", `"column"` if columns are.
#' @param normalize Logical. Divide each row by its sum, whatever that is.
#' @param drop Vector of labels of states to remove, such as a withdrawn rating.
#'   What is left of each row is rescaled. A column beside the probabilities,
#'   such as the number of units, is dropped before the sums are checked.
#' @param absorbing Vector of labels of states that are never left. Their rows
#'   may be missing from `x`.
#' @param sparse Logical. Give a sparse `dgCMatrix` instead of a base matrix.
#' @param totals Logical, for a table with margins, as from [addmargins()]. By
#'   default a row or column is removed if it is named "Sum" or "Total" and adds
#'   up the others, and any other that looks like totals is reported. `TRUE`
#'   removes those too, and `FALSE` keeps every line as a state.
#' @param n Numeric vector, for an estimate of which only the matrix and its row
#'   totals were published: the moves behind each row. Give one number for all,
#'   one for each row of `x`, or numbers named by state. An absorbing row needs
#'   none, and without one is taken as certain. The totals include the moves
#'   into `drop`, which are then taken off.
#' @param periods Whole number of periods that the totals `n` pool. It matters
#'   under a common shock, where they are taken to be one unless it is given.
#' @param digits Whole number of significant digits to print.
#' @param ... Must be empty.
#'
#' @return An `ergodic_chain`: a list with `states`, `matrix` (sparse if `x`
#'   was), `start`, `notes`, the version of its `format` and, if it is an
#'   estimate, `estimated = TRUE` and any `n` and `periods`. `as.matrix()` gives
#'   the matrix back, and
#'   `as.data.frame()` its positive entries as `from`, `to` and `probability`.
#' @seealso [trajectories()] and [transition_counts()] for data.
#' @examples
#' weather <- markov_chain(rbind(c(0.8, 0.2), c(0.4, 0.6)), c("dry", "wet"))
#' weather
#' as.data.frame(weather)
#' @export
markov_chain <- function(x, states = NULL, start = NULL, by = "row",
                         normalize = FALSE, drop = NULL, absorbing = NULL,
                         totals = NULL, n = NULL, periods = NULL) {
  check_given(x)
  build_chain(
    x, "x", states, start, by, normalize, drop, absorbing, totals, n, periods
  )
}

#' @rdname markov_chain
#' @export
as.matrix.ergodic_chain <- function(x, sparse = FALSE, ...) {
  check_no_dots(...)
  convert_matrix(check_chain(x, "x")$matrix, sparse)
}

#' @export
as.data.frame.ergodic_chain <- function(x, ...) {
  cells <- matrix_cells(check_chain(x, "x")$matrix)
  finish_frame(data.frame(
    from = x$states[cells$from], to = x$states[cells$to],
    probability = cells$value
  ), ...)
}

#' @rdname markov_chain
#' @export
print.ergodic_chain <- function(x, ..., digits = 4) {
  check_no_dots(...)
  digits <- check_whole(digits %||% 4, 1, 22)
  check_chain(x, "x")
  say(
    if (isTRUE(x[["estimated"]])) "An estimated" else "A",
    " Markov chain on ", count_of(length(x$states), "state"),
    ", starting ", start_text(x$start %||% x$states[1L]), ".",
    if (!is.null(x[["n"]])) paste0(" It rests on ", published_text(x), ".")
  )
  say_chain(x, digits)
}
