#' A chain in continuous time
#'
#' Jumps from one state to another at constant rates. Over a time \eqn{t} it has
#' the transition matrix \eqn{\exp(Q t)}, which is `chain^t`.
#'
#' Rates are per unit of the data's time: per day for dates, and per period for
#' dates with a calendar `step`. Each row must sum to zero. One that misses by
#' under 0.2% of its total, as rounding does, has its diagonal adjusted, with a
#' message. A diagonal that is all zero, or that an edge list leaves out, is
#' filled in. Such a table is always read as rates, since no generator gives a
#' chain that never stays.
#'
#' From a chain, the result is the generator whose \eqn{\exp(Q)} is nearest in
#' the sum of squares. That is the matrix logarithm, if it has no negative rate.
#' Many chains have no generator, such as most rating matrices with zeros. Then
#' a descent from the logarithm finds a local minimum, and `distance` says how
#' far off it is. Above 0.01 the chain is refused.
#'
#' \eqn{\exp(Q t)} is computed by uniformisation and squaring. It adds only
#' positive terms, so small chances are accurate, and \eqn{Q} need not be
#' diagonalisable. The matrices are dense.
#'
#' @param x For `continuous_chain()`, a numeric matrix of rates with "from" in
#'   its rows, a data frame with the columns `from`, `to` and `rate`, an igraph
#'   graph with rates as weights, a `ctmc` of markovchain, a chain, or a fit of
#'   msm. That keeps its covariates, misclassification, recording and
#'   covariance. For the methods, a continuous chain.
#' @param states Vector of labels. It names the states of an unnamed matrix, and
#'   orders those of a named one. msm's default names become `"1"`, `"2"` and so
#'   on, as in its data.
#' @param start One label, or a numeric distribution over the states: where
#'   paths begin by default.
#' @param object A continuous chain.
#' @param ... Not used.
#' @return An `ergodic_continuous_chain`: a list with `states`, `rates`, `start`
#'   and `notes`. From a chain it has `distance`, the total variation of the
#'   worst row. `as.matrix()` gives the rates, and `as.data.frame()` the
#'   positive ones as `from`, `to` and `rate`. `summary()` has each state's mean
#'   stay, and `plot()` follows the chain from its start.
#' @references
#' Kreinin, A. and Sidelnikova, M. (2001). Regularization algorithms for
#' transition matrices. *Algo Research Quarterly* 4, 23-40.
#' @seealso [read_chain()] and [write_chain()] for files, and [fit_chain()] with
#'   `continuous = TRUE`.
#' @examples
#' rates <- rbind(c(-0.3, 0.2, 0.1), c(0.1, -0.5, 0.4), c(0, 0, 0))
#' illness <- continuous_chain(rates, c("well", "ill", "dead"))
#' summary(illness)
#' illness^2.5
#' plot(illness)
#' @export
continuous_chain <- function(x, states = NULL, start = NULL) {
  check_given(x)
  build_continuous_chain(x, "x", states, start)
}

#' @rdname continuous_chain
#' @export
as.matrix.ergodic_continuous_chain <- function(x, ...) {
  check_no_dots(...)
  check_continuous_chain(x, "x")$rates
}

#' @export
as.data.frame.ergodic_continuous_chain <- function(x, ...) {
  cells <- row_cells(check_continuous_chain(x, "x"))
  frame <- data.frame(
    from = x$states[cells$from], to = x$states[cells$to], rate = cells$value
  )
  finish_frame(frame, ...)
}

continuous_text <- function(x) {
  paste0(
    "A Markov chain in continuous time on ",
    count_of(length(x$states), "state"), ", starting ",
    start_text(x$start %||% x$states[1L]), "."
  )
}

#' @export
print.ergodic_continuous_chain <- function(x, ...) {
  check_print_dots(...)
  say(continuous_text(check_continuous_chain(x, "x")), " Its rates:")
  say_rows(x)
  say_list("Notes", x$notes)
  invisible(x)
}

#' @rdname continuous_chain
#' @export
summary.ergodic_continuous_chain <- function(object, ...) {
  rates <- unname(as.matrix(object, ...))
  totals <- abs(diag(rates))
  likeliest <- replace(max.col(rates, "first"), totals == 0, NA)
  new_model_summary(continuous_text(object), "Each state", data.frame(
    state = object$states, mean_stay = 1 / totals,
    likeliest_next = object$states[likeliest],
    chance = rates[cbind(seq_along(totals), likeliest)] / totals
  ))
}

#' @export
plot.ergodic_continuous_chain <- function(x, ...) {
  totals <- -diag(as.matrix(x, ...))
  # Long enough for most paths to leave even the slowest state.
  horizon <- if (any(totals > 0)) 3 / min(totals[totals > 0]) else 1
  stride <- transition_matrices(x$rates, horizon / 100)
  shares <- Reduce(\(share, step) share %*% stride, 1:100,
    init = start_chances(x), accumulate = TRUE
  )
  shares <- matrix(unlist(shares), ncol = length(totals), byrow = TRUE)
  shown <- sort(utils::head(order(-colSums(shares)), 8L))
  with_par(draw_lines(0:100 * horizon / 100, shares[, shown, drop = FALSE],
    x$states[shown],
    main = paste("Starting", start_text(x$start %||% x$states[1L])),
    xlab = "Time", ylab = "Chance of each state"
  ))
  invisible(x)
}
