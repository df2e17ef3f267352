# Intervals for the chances or the rates of a fit.

#' @rdname fit_chain-methods
#' @importFrom stats confint
#' @export
confint.ergodic_fit <- function(object, parm = NULL, level = 0.95, ...) {
  check_no_dots(...)
  object <- check_fit(object, "object")
  level <- check_probability(level)
  states <- object$states
  rows <- match_states(parm %||% states, states, "parm")
  members <- fit_members(object)
  check_memory(
    120 * length(members) * length(rows) * length(states)^model_order(object),
    "A table of intervals",
    instead = "Choose some rows with `parm`."
  )
  intervals <- if (is_continuous(object)) rate_intervals else chance_intervals
  bind_members(lapply(members, intervals, rows, level), object)
}

# The intervals of `fit` (in discrete time, and not varying) at `level`
# (number), for the histories that end in the states `latest` (positions).
chance_intervals <- function(fit, latest, level) {
  spec <- fit_spec(fit)
  states <- fit$states
  size <- length(states)
  rows <- c(outer(latest, size * (seq_len(size^(spec$order - 1L)) - 1L), `+`))
  cells <- list(
    from = rep(rows, each = size), to = rep(seq_len(size), length(rows))
  )
  seen <- fit_cells(fit)
  n <- seen$n[match_cells(cells, seen, size)]
  estimate <- c(t(as.matrix(fit$matrix[rows, , drop = FALSE])))
  sample <- effective_samples(fit, cells)
  z <- interval_quantile(level, sample$df)
  limits <- wilson_limits(sample$p, sample$size, z)
  lower <- pmin(limits$lower, estimate)
  upper <- pmax(limits$upper, estimate)
  from <- latest_states(cells$from, size)
  certain <- states[from] %in% spec$absorbing
  if (!is.null(spec$allowed)) {
    certain <- certain | !spec$allowed[cbind(from, cells$to)] |
      rowSums(spec$allowed)[from] == 1
  }
  lower[certain] <- upper[certain] <- estimate[certain]
  data.frame(
    from = rep(history_labels(rows, states, spec$order), each = size),
    to = states[cells$to], n = replace(n, is.na(n), 0), estimate, lower, upper
  )
}

# For each of `cells` (list) of `fit`, its share `p`, the `size` of a binomial
# sample that would estimate it as well, and the `df` of that comparison.
effective_samples <- function(fit, cells) {
  spec <- fit_spec(fit)
  n_rows <- length(fit$states)^spec$order
  seen <- fit_cells(fit)
  estimates <- estimated_cells(fit)
  at <- match_cells(cells, estimates, length(fit$states))
  p <- replace(estimates$p[at], is.na(at), 0)
  size <- most <- sum_by(seen$n, seen$from, n_rows)[cells$from]
  df <- Inf
  if (!is.null(spec$n_weighted)) {
    # A share of 0 or 1 shows no variance. There, take each unit's moves to be
    # as alike as can be, and use Kish's effective number of units.
    units <- total_moves(fit$units, c("from", "unit"))
    by_row <- function(x) sum_by(x, units$from, n_rows)[cells$from]
    df <- by_row(rep(1, nrow(units))) - 1
    size <- ifelse(df > 0, by_row(units$weight)^2 / by_row(units$weight^2), 0)
  }
  if (spec$reversible || !is.null(spec$n_weighted)) {
    # A reversible fit learns of a move from the other rows too.
    if (spec$reversible) most[] <- sum(seen$n)
    variance <- cell_variances(fit, estimates)[at]
    inner <- which(p > 0 & p < 1 & df > 0)
    size[inner] <- pmin(p * (1 - p) / pmax(variance, 0), most)[inner]
  }
  list(p = p, size = size, df = df)
}

# Wilson's limits for the shares `p` of samples of `size`, at the quantile `z`.
wilson_limits <- function(p, size, z) {
  centre <- (p * size + z^2 / 2) / (size + z^2)
  half <- z * sqrt(size * p * (1 - p) + z^2 / 4) / (size + z^2)
  list(
    lower = ifelse(p == 0 | size == 0, 0, centre - half),
    upper = ifelse(p == 1 | size == 0, 1, centre + half)
  )
}

# Beyond this ratio of a rate's error to the rate, an interval on the log scale
# spans a factor of thousands, and says nothing. One move seen gives a ratio of
# 1.
most_log_error <- 2

# The intervals of `fit` at `level` (number), for the rates from the states
# `rows` (positions).
rate_intervals <- function(fit, rows, level) {
  rates <- fit$parameters
  rate <- rates$rate
  error <- sqrt(diag(fit$covariance))
  df <- Inf
  if (!is.null(fit[["units"]])) {
    error <- sqrt(colSums(fit$units$influence^2) * unit_correction(fit))
    df <- length(fit$units$unit) - 1
  }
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
  lower[unknown] <- 0
  upper[unknown] <- Inf
  cells <- fit$counts$cells
  seen <- match_cells(rates, cells, length(fit$states))
  take_rows(
    list(
      from = fit$states[rates$from], to = fit$states[rates$to],
      n = replace(cells$n[seen], is.na(seen), 0), estimate = rate,
      lower = lower, upper = upper
    ),
    which(rates$from %in% rows)[order(stats::na.omit(match(rates$from, rows)))]
  )
}

# The quantile for a two-sided interval at `level`, on `df` degrees of freedom.
interval_quantile <- function(level, df) {
  stats::qt((1 + level) / 2, pmax(df, 1))
}
