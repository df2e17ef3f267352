#' How much movement a chain has
#'
#' Three summaries of a transition matrix \eqn{P} on \eqn{d} states, as used for
#' ratings and income classes. Each is 0 for a chain that never moves.
#'
#' * `shorrocks` is \eqn{(d - \mathrm{trace}(P)) / (d - 1)}{(d - trace(P)) /
#'   (d - 1)}. It is 1 when the next state does not depend on the present one.
#' * `bartholomew` is \eqn{\sum_i w_i \sum_j P_{ij} |i - j|}{sum(w[i] P[i, j]
#'   |i - j|)}: the mean number of classes crossed in one step. It takes the
#'   states in their order. Some authors divide it by \eqn{d - 1}.
#' * `jafry_schuermann` is the mean of the singular values of \eqn{P - I}. It
#'   needs a dense matrix, and is `NA`, with a warning, for a sparse chain of
#'   over 2,000 states.
#'
#' @param chain A chain, or anything that [markov_chain()] takes. A
#'   [continuous_chain()] is taken over one unit of time.
#' @param weights Numeric vector, not negative: the share or the number of units
#'   in each state, for Bartholomew's index. By default the stationary
#'   distribution. If every path ends by being absorbed, as in default, that
#'   gives 0, so give the population of today.
#' @inheritParams kemeny_constant
#' @return A numeric vector with those three names.
#' @references Shorrocks, A. F. (1978). The measurement of mobility.
#'   *Econometrica*, 46, 1013-1024. \doi{10.2307/1911433}
#'
#'   Bartholomew, D. J. (1982). *Stochastic Models for Social Processes*, third
#'   edition. Wiley.
#'
#'   Jafry, Y. and Schuermann, T. (2004). Measurement, estimation and comparison
#'   of credit migration matrices. *Journal of Banking and Finance*, 28,
#'   2603-2639. \doi{10.1016/j.jbankfin.2004.06.004}
#' @inheritSection summary.ergodic_chain Estimated chains
#' @family chain analytics
#' @examples
#' income <- rbind(c(0.7, 0.25, 0.05), c(0.2, 0.6, 0.2), c(0.05, 0.25, 0.7))
#' mobility_indices(income)
#' mobility_indices(income, weights = c(50, 40, 10))
#' @export
mobility_indices <- function(chain, weights = NULL, at = NULL) {
  model <- chosen_member(as_model(chain), at)
  if (model_order(model) > 1L) abort_not_plain(model, "chain")
  states <- model$states
  if (!is.null(weights)) weights <- check_population(weights, states)
  check_single_steps(traits(model))
  check_rows(model)
  chain <- as_known(model)
  if (traits(chain)$continuous) chain <- chain_over(chain, 1)
  check_matrix_memory(chain$matrix, "The mobility indices", 80, per_state = 130)
  moves <- matrix_cells(chain$matrix)
  moves <- take_rows(moves, moves$from != moves$to)
  crossed <- sum_by(
    moves$value * abs(moves$from - moves$to), moves$from, length(states)
  )
  c(
    shorrocks = sum(moves$value) / max(length(states) - 1, 1),
    bartholomew = if (is.null(weights)) {
      stationary_crossings(chain, crossed)
    } else {
      sum(weights * crossed)
    },
    jafry_schuermann = mean_singular_value(chain)
  )
}

# The user's `weights` as a distribution over `states` (character).
check_population <- function(weights, states) {
  if (!is.numeric(weights) || length(dim(weights)) > 1L ||
    !isTRUE(all(weights >= 0) && is.finite(sum(weights)) && sum(weights) > 0)) {
    abort(c(
      "{.arg weights} must be numbers that are not negative, and not all zero.",
      x = "It is {describe(weights)}."
    ))
  }
  at <- state_order(names(weights), length(weights), states, "weights")
  as.double(weights)[at] / sum(weights)
}

# The long-run mean of `crossed` (numeric) under `chain` (ergodic_chain).
stationary_crossings <- function(chain, crossed) {
  mean <- tryCatch(plain(long_run_mean(unfold_model(chain), crossed)),
    ergodic_error_reducible = function(error) NULL
  )
  if (is.null(mean)) {
    abort(c(
      "Bartholomew's index needs a distribution over the states.",
      x = "The chain has no unique stationary distribution.",
      i = "Give one in {.arg weights}."
    ), "reducible")
  }
  if (mean == 0 && any(crossed > 0)) {
    inform(c(
      "Bartholomew's index is 0, since every path ends by being absorbed.",
      i = "For the movement of today's population, give it in {.arg weights}."
    ))
  }
  mean
}

# That of P - I, for `chain` (ergodic_chain).
mean_singular_value <- function(chain) {
  if (is_large_sparse(chain)) {
    warn(c(
      "Jafry and Schuermann's index is left out, as it needs a dense matrix.",
      i = "For its value, pass {.code as.matrix(chain)}."
    ), "limit")
    return(NA_real_)
  }
  check_dense_size(length(chain$states), "The singular values", 4)
  x <- convert_matrix(chain$matrix, sparse = FALSE)
  diag(x) <- 0
  diag(x) <- -rowSums(x)
  mean(svd(x, 0L, 0L)$d)
}
