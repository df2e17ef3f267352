# The rates around those of a fit in continuous time.

# The neighbours of `fit`, in continuous time, at `level` (number). A source has
# `draw(shares)`, given a random share for each unit up to its `last_unit`, and
# `probe(from, to, value)` for each row of `moves`.
rate_source <- function(fit, level) {
  rates <- fit$parameters
  rate <- rates$rate
  units <- fit[["units"]]
  root <- if (!is.null(units)) {
    units$influence * sqrt(unit_correction(fit))
  } else {
    covariance_root(fit$covariance)
  }
  error <- sqrt(colSums(root^2))
  # A rate that is known worse than from one jump is tried at its limits.
  firm <- (rates$status == "estimated" & error <= 1.01 * rate) %in% TRUE
  drawn <- which(firm & error > 1e-8 * rate)
  shape <- (rate / error)[drawn]^2
  limits <- rate_intervals(fit, seq_along(fit$states), level)
  fastest <- 1e3 * max(rate, limits$upper[is.finite(limits$upper)], 1e-9)
  ends <- c(pmin(limits$upper, fastest), limits$lower)
  tried <- which(!firm & ends != rate)
  known <- as_known(fit)
  with_rates <- function(from, to, value) {
    x <- replace(known$rates, cbind(from, to), value)
    diag(x) <- 0
    diag(x) <- -rowSums(x)
    replace(known, "rates", list(x))
  }
  list(
    last_unit = max(units$unit, 0), probe = with_rates,
    draw = function(shares) {
      noise <- if (is.null(units)) {
        stats::rnorm(nrow(root))
      } else {
        stats::qnorm(-shares[units$unit], log.p = TRUE)
      }
      z <- drop(noise %*% root)[drawn] / error[drawn]
      with_rates(
        rates$from[drawn], rates$to[drawn],
        rate[drawn] * stats::qgamma(stats::pnorm(z), shape, shape)
      )
    },
    moves = list(
      from = rep(rates$from, 2L)[tried], to = rep(rates$to, 2L)[tried],
      value = ends[tried], seen = logical(length(tried))
    )
  )
}
