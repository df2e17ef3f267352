# Comparing fits by their likelihoods, which only fits to the same moves allow.

#' Compare fits to the same data
#'
#' `AIC()` and `BIC()` are the usual criteria, and `anova()` is the
#' likelihood-ratio test of each fit against the one before it, in which it must
#' be nested. All three refuse fits to different moves, such as those of two
#' orders: see [select_order()]. They also refuse a fit at a lag, whose pairs
#' overlap, and `anova()` refuses survey weights.
#'
#' The test takes the moves to be independent, and the chi-square distribution
#' to hold. Where it is the form of a fit that is in doubt, use [fit_test()].
#'
#' @param object,... Fits from [fit_chain()]. For `anova()`, from the smallest.
#' @param k Number: the penalty for each parameter.
#' @return `AIC()` and `BIC()` give a number for one fit, and a data frame for
#'   several. `anova()` gives a table with each fit's `df` and `logLik`, and the
#'   `Chisq`, `Df` and `Pr(>Chisq)` of its test.
#' @examples
#' fit <- fit_chain(alofi_rain$rain)
#' balanced <- fit_chain(alofi_rain$rain, reversible = TRUE)
#' AIC(balanced, fit)
#' anova(balanced, fit)
#' @name fit_chain-compare
NULL

#' @rdname fit_chain-compare
#' @importFrom stats AIC
#' @export
AIC.ergodic_fit <- function(object, ..., k = 2) {
  check_comparable(list(object, ...))
  NextMethod()
}

#' @rdname fit_chain-compare
#' @importFrom stats BIC
#' @export
BIC.ergodic_fit <- function(object, ...) {
  check_comparable(list(object, ...))
  NextMethod()
}

#' @rdname fit_chain-compare
#' @importFrom stats anova
#' @export
anova.ergodic_fit <- function(object, ...) {
  fits <- list(object, ...)
  if (length(fits) < 2L || !all(vapply(fits, is_fit, NA))) {
    abort("{.fn anova} needs two fits or more, from the smallest.", "model")
  }
  check_comparable(fits)
  if (any(vapply(fits, \(fit) !is.null(fit$spec$n_weighted), NA))) {
    abort(c(
      "A ratio of likelihoods has no chi-square distribution under survey
       weights.",
      i = "Use the intervals of {.fn confint}, or {.fn fit_test}."
    ), "weights")
  }
  sizes <- lapply(fits, function(fit) {
    if (traits(fit)$latent) dim(emission(fit)) %||% traits(fit)$layers
  })
  if (length(unique(sizes)) > 1L) {
    abort(c(
      "A ratio of likelihoods has no chi-square distribution between different
       numbers of classes or hidden states.",
      i = "Use {.fn BIC}, or {.fn fit_test} of the smaller fit."
    ), "model")
  }
  values <- lapply(fits, logLik)
  df <- vapply(values, attr, 0, "df")
  values <- vapply(values, as.double, 0)
  if (any(diff(df) <= 0 | diff(values) < -1e-3)) {
    abort(c(
      "Each fit must be nested in the next.",
      x = "They have {toString(df)} parameters, and log-likelihoods of
           {toString(signif(values, 7L))}.",
      i = "Give the smallest first. For fits that are not nested, use
           {.fn AIC}."
    ), "model")
  }
  statistic <- c(NA, pmax(2 * diff(values), 0))
  structure(
    data.frame(
      df = df, logLik = values, Chisq = statistic, Df = c(NA, diff(df)),
      "Pr(>Chisq)" = stats::pchisq(
        statistic, c(NA, diff(df)), lower.tail = FALSE
      ),
      check.names = FALSE
    ),
    heading = "Likelihood-ratio tests of nested fits\n",
    class = c("anova", "data.frame")
  )
}

# Refuses those of `fits` (list) that are ours, unless their likelihoods are of
# the same records.
check_comparable <- function(fits) {
  fits <- lapply(Filter(is_fit, fits), check_model, "object")
  if (any(vapply(fits, \(fit) traits(fit)$lag > 1, NA))) {
    abort(c(
      "Pairs counted at a lag overlap, so their likelihood compares nothing.",
      i = "Fit without {.arg lag}, or use {.fn implied_timescales}."
    ), "lag")
  }
  moves <- lapply(fits, function(fit) {
    cells <- fit$counts$cells
    labels <- paste(fit$states[cells$from], fit$states[cells$to], sep = "\r")
    list(
      nobs(fit), sort(paste(labels, cells$n)), fit$counts$recording$censored,
      if (fit$spec$continuous) fit$spec$timed, traits(fit)$draws_first,
      fit$spec$n_weighted
    )
  })
  if (length(unique(moves)) > 1L) {
    abort(c(
      "These fits are to different moves, so their likelihoods cannot be
       compared.",
      x = "They have {toString(format_count(vapply(fits, nobs, 0)))} moves.",
      i = "To compare orders on the same moves, use {.fn select_order}.
           Otherwise fit the same rows, recorded in the same way."
    ), "model")
  }
}
