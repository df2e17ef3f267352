#' Intervals for any function of a fit
#'
#' A fitted chain is an estimate, and so is everything that is computed from it.
#' This gives a confidence interval for any such number: a stationary mass, a
#' mixing time, a hitting time, a cost. [predict()][predict.ergodic_chain],
#' [passage_times()] and `summary()` of a fit have these intervals built in.
#'
#' @section Method:
#' 1. Chains are drawn around the fit, and the interval starts as the middle
#'    share `level` of the values that `fun` gives them. Each row of chances is
#'    drawn from the Dirichlet distribution of its counts, with any prior of the
#'    fit. A reversible fit is refitted to such draws. Rates are drawn from
#'    gamma distributions that have the fit's covariance, and the parameters of
#'    a regression, a hidden chain or a mixture from a normal one. All allow for
#'    weights, and for any [spread][fit_chain-methods] between units and
#'    periods.
#' 2. Noise biases some functions. It makes a chain look slower to mix than it
#'    is, for one. If the median of the draws is off the estimate, the interval
#'    is extended on the other side by twice as much. That is done on the logit
#'    scale for values from 0 to 1, and on the log scale for other positive
#'    ones. A count of steps, such as the mixing time, reaches a third further
#'    down: it is the worst over starts, and where two tie, any noise raises it.
#' 3. A move that was never seen may still be possible. Each is tried in turn at
#'    its exact upper confidence limit, about 3.7 divided by the moves of its
#'    row at the default level. The largest effect on each side widens the
#'    interval, as an independent error would. A move seen up to three times is
#'    tried too. Rule out the impossible ones with `allowed` and `absorbing` in
#'    [fit_chain()], and the interval will be narrower.
#'
#' For one entry of the matrix, the result is close to Clopper and Pearson's
#' interval. A move for which `fun` fails, or changes its length, is passed
#' over, and the result says so.
#'
#' @section What to trust:
#' The intervals are approximate. Each holds on its own, not jointly, and
#' `vignette("evidence")` has the coverage of forecasts. They take the model to
#' be right: test it with [fit_test()]. They cover less often if
#' `fun` takes the largest or the least of several values that are nearly equal.
#'
#' One path can badly understate a mixing time. So you are warned if ten paths
#' or fewer are in all under 25 times as long as the estimated mixing time, or
#' never leave some state. Nothing can reveal a state that was neither seen nor
#' declared in `states`.
#'
#' @param fit A fit, also of the package msm, a function of one such as `fit^2`,
#'   or a published estimate from [markov_chain()] with `n`.
#' @param fun A function of one chain, which gives a number, or a vector or
#'   matrix of numbers. It gets a model of the same kind as `fit`.
#' @param level Number between 0 and 1: the confidence level.
#' @param ... More arguments to `fun`.
#' @param draws Whole number: how many chains to draw. At most as many rare and
#'   unseen moves are tried.
#' @param x,object The result of `chain_interval()`.
#' @return An `ergodic_interval`: a list with `estimate`, `lower` and `upper`,
#'   which have the names and the shape of the value of `fun`, and `level`,
#'   `draws` and `cautions`. `as.data.frame()` has a row for each value.
#' @references Rubin, D. B. (1981). The Bayesian bootstrap. *Annals of
#'   Statistics*, 9, 130-134. \doi{10.1214/aos/1176345338}
#'
#'   Clopper, C. J. and Pearson, E. S. (1934). The use of confidence or fiducial
#'   limits illustrated in the case of the binomial. *Biometrika*, 26, 404-413.
#'   \doi{10.1093/biomet/26.4.404}
#' @family chain analytics
#' @examples
#' fit <- fit_chain(alofi_rain$rain)
#' set.seed(1)
#' chain_interval(fit, stationary_distribution, draws = 199)
#' chain_interval(fit, hitting_times, target = "6+", draws = 199)
#' @export
chain_interval <- function(fit, fun, level = 0.95, ..., draws = 999) {
  fit <- check_estimate(fit)
  check_given(fun)
  if (!is.function(fun)) {
    abort(c(
      "{.arg fun} must be a function of a chain.",
      x = "It is {describe(fun)}."
    ))
  }
  level <- check_probability(level)
  draws <- check_draws(draws, level)
  value_of <- function(model) as_numbers(fun(model, ...))
  check_rows(fit)
  short <- warn_short_paths(fit)
  estimate <- value_of(as_known(fit))
  check_memory(
    interval_bytes(length(estimate), draws),
    paste("Drawing", count_of(length(estimate), "value"), "so many times"),
    "Lower `draws`, or let `fun` give fewer values."
  )
  limits <- fit_limits(fit, value_of, estimate, level, draws)
  new_stored("ergodic_interval",
    estimate = estimate, lower = limits$lower, upper = limits$upper,
    level = level, draws = draws,
    cautions = as.character(c(short, limits$notes, limits$cautions))
  )
}

# `fit` (the user's), if it is an estimate that knows its error.
check_estimate <- function(fit) {
  check_given(fit)
  if (any(class(fit) == "msm")) fit <- as_model(fit)
  if (!is_model(fit) || !is_estimate(as_model(fit)) || !knows_error(fit)) {
    abort(c(
      "{.arg fit} must be an estimate that knows the size of its data.",
      x = "It is {describe(fit)}.",
      i = "Use {.fn fit_chain}, or for a published matrix,
           {.code markov_chain(x, n = )}."
    ), "model")
  }
  as_model(fit)
}

# `value` (what the user's `fun` gave) as plain numbers, with their names.
as_numbers <- function(value) {
  tables <- c("ergodic_curves", "ergodic_timescales", "ergodic_chain", "Matrix")
  if (inherits(value, tables)) value <- as.matrix(value)
  if (!(is.numeric(value) || is.logical(value)) || length(value) == 0L) {
    abort(c(
      "{.arg fun} must give numbers.",
      x = "It gave {describe(value)}."
    ))
  }
  kept <- intersect(names(attributes(value)), c("dim", "dimnames", "names"))
  `attributes<-`(as.double(value), attributes(value)[kept])
}
