#' Compare the orders of a chain by AIC and BIC
#'
#' Fits a chain of each order from 0, independent draws, up to `max_order`. All
#' are fitted to the same moves, those that follow `max_order` known states, so
#' their likelihoods can be compared. The order with the least AIC predicts
#' best, by that estimate. BIC chooses an order that is no higher, and finds the
#' true one as the data grow. For a test of one order, see [order_test()].
#'
#' Each history that occurs adds one less than the number of states to the
#' degrees of freedom, as in [logLik()][logLik.ergodic_model]. Both criteria
#' rest on large samples, and favour low orders where most moves are impossible.
#'
#' @param x Paths: anything that [trajectories()] takes.
#' @param max_order Whole number: the highest order.
#' @param ... More arguments to [trajectories()].
#'
#' @return A data frame with a row for each `order`, and its `df`, `logLik`,
#'   `AIC` and `BIC`. Its attribute `nobs` is the number of moves.
#' @examples
#' orders <- select_order(alofi_rain$rain, 3)
#' orders
#' orders$order[which.min(orders$BIC)]
#' @export
select_order <- function(x, max_order = 3, ...) {
  max_order <- check_whole(max_order, 1, 100)
  paths <- step_paths(x, "x", ...)
  check_memory(48 * length(paths$codes), "Comparing orders on so many moves")
  at <- which(moves_with_history(paths, max_order))
  weights <- paths$weights[path_numbers(paths)[at]] %||% rep(1, length(at))
  at <- at[weights > 0]
  # Survey weights add up to Kish's effective number of moves.
  weights <- weights[weights > 0] * sum(weights) / sum(weights^2)
  if (length(at) == 0L) {
    abort(c(
      "{.arg x} never has {max_order + 1} known states in a row.",
      i = "Lower {.arg max_order}."
    ), "empty")
  }
  size <- length(paths$states)
  # Histories are numbered as they occur, since most of those possible never do.
  history <- rep(1L, length(at))
  df <- log_lik <- numeric(max_order + 1)
  for (order in 0:max_order) {
    if (order > 0L) {
      history <- number_pairs(history, paths$codes[at - order], size)
    }
    totals <- c(rowsum(weights, history))
    cells <- c(rowsum(weights, number_pairs(history, paths$codes[at], size)))
    df[order + 1L] <- length(totals) * (size - 1)
    log_lik[order + 1L] <- sum(cells * log(cells)) - sum(totals * log(totals))
  }
  structure(nobs = length(at), data.frame(
    order = 0:max_order, df, logLik = log_lik, AIC = 2 * df - 2 * log_lik,
    BIC = log(sum(weights)) * df - 2 * log_lik
  ))
}

# Is each code of `paths` (trajectories) known, with the `order` (number) before
# it in its path?
moves_with_history <- function(paths, order) {
  place <- seq_along(paths$codes)
  last_gap <- cummax(place * is.na(paths$codes))
  pmin(place - last_gap, sequence(paths$lengths)) > order
}

# A number from 1 for each distinct pair of `groups` and `codes` (integer), the
# latter up to `size`.
number_pairs <- function(groups, codes, size) {
  pairs <- as.double(groups) * size + codes
  match(pairs, unique(pairs))
}
