# The error of estimated rates, and the rates around them. Each is drawn from a
# gamma distribution, and they are joined by the correlations of their logs.

# Beyond this ratio of a rate's error to the rate, an interval on the log scale
# spans a factor of thousands, and says nothing. One move seen gives a ratio of
# 1.
most_log_error <- 2

# The `lower` and `upper` limits at `level` of each of `rates` (the field
# `parameters` of a model), whose standard `error` has `df` (numeric, recycled).
rate_limits <- function(rates, error, df, level) {
  rate <- rates$rate
  factor <- exp(interval_quantile(level, df) * error / rate)
  lower <- rate / factor
  upper <- rate * factor

  # Near zero, go up until the log-likelihood has fallen by as much as it has at
  # the exact limit for a Poisson count of zero.
  fall <- -log((1 - level) / 2)
  small <- which(rate == 0 | error > most_log_error * rate)
  curvature <- ifelse(rate == 0, rates$curvature, 1 / error^2)
  reach <- 2 * fall / (rates$slope + sqrt(rates$slope^2 + 2 * fall * curvature))
  lower[small] <- 0
  upper[small] <- (rate + reach)[small]

  unknown <- rates$status %in% c("unidentified", "infinite") | df == 0
  list(lower = replace(lower, unknown, 0), upper = replace(upper, unknown, Inf))
}

# The quantile for a two-sided interval at `level`, on `df` degrees of freedom.
interval_quantile <- function(level, df) {
  stats::qt((1 + level) / 2, pmax(df, 1))
}

# nolint start: object_name_linter.
#' @export
parameters.ergodic_continuous_chain <- function(model) {
  rates <- model$parameters
  at <- which(rates$status == "estimated" & diag(model$covariance) > 0)
  rate <- rates$rate[at]
  bread <- model$covariance[at, at, drop = FALSE] / outer(rate, rate)
  list(
    from = rates$from[at], to = rates$to[at], value = rate, at = at,
    bread = bread, root = covariance_root(bread)
  )
}

#' @export
neighbours.ergodic_continuous_chain <- function(model, basis, wanted) {
  rates <- model$parameters
  known <- as_known(model)
  build <- function(rate) {
    replace(known, "rates", list(rate_matrix(rates, rate, known$states)))
  }
  spread <- sqrt(colSums(basis$root^2))
  error <- replace(0 * rates$rate, basis$at, spread * basis$value)
  limits <- rate_limits(rates, error, wanted$df, wanted$level)
  fastest <- 1e3 * max(rates$rate, limits$upper[is.finite(limits$upper)], 1e-9)
  # A rate that is known worse than from one jump is tried at its limits, unless
  # a test needs it drawn.
  drawn <- spread > 1e-8 & (spread <= 1.01 | wanted$unseen)
  firm <- seq_along(error) %in% basis$at[spread <= 1.01]
  ends <- c(pmin(limits$upper, fastest), limits$lower)
  tried <- which(!firm & ends != rates$rate & wanted$most > 0)
  cell <- (tried - 1L) %% nrow(rates) + 1L
  centre <- rates$rate
  # A rate at zero is worth a quarter of a jump, where its limit is 3.7 jumps.
  zero <- which(
    wanted$unseen & rates$status == "zero" & is.finite(limits$upper)
  )
  centre[zero] <- limits$upper[zero] / 15
  list(
    centre = build(centre),
    draw = function(noise) {
      z <- drop(stats::rnorm(nrow(basis$root)) %*% basis$root) / spread
      shape <- 1 / pmin(spread[drawn], 2)^2
      factor <- exp(pmin(noise %||% (0 * spread), 20))
      factor[drawn] <- factor[drawn] *
        stats::qgamma(stats::pnorm(z[drawn]), shape, shape)
      rate <- replace(centre, basis$at, basis$value * pmax(factor, 1e-12))
      rate[zero] <- rate[zero] * stats::rgamma(length(zero), 0.25, 0.25)
      build(rate)
    },
    probe = function(i) build(replace(rates$rate, cell[i], ends[tried[i]])),
    to = rates$to[cell], seen = logical(length(cell))
  )
}
# nolint end
