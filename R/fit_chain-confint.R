# Intervals for the chances or the rates of a fit.

#' @rdname fit_chain-methods
#' @importFrom stats confint
#' @export
confint.ergodic_fit <- function(object, parm = NULL, level = 0.95, ...) {
  check_no_dots(...)
  fit <- check_model(object, "object")
  level <- check_probability(level)
  rows <- match_states(parm %||% fit$states, fit$states, "parm")
  members <- model_members(fit)
  check_memory(
    120 * length(members) * length(rows) * length(fit$states)^model_order(fit),
    "A table of intervals",
    instead = "Choose some rows with `parm`."
  )
  error <- estimate_error(fit)
  bind_members(model = fit, Map(
    if (fit$spec$continuous) rate_intervals else chance_intervals,
    members, Map(c, error$bases, parameter_variances(error)),
    MoreArgs = list(rows = rows, level = level, df = error$df)
  ))
}

# The intervals of `fit` (of one matrix of chances) at `level` (number), for the
# histories that end in the states `rows` (positions). `basis` is its own, with
# its parameter_variances(). `df` (number) serves the moves that it lacks.
chance_intervals <- function(fit, basis, rows, level, df) {
  spec <- fit$spec
  states <- fit$states
  size <- length(states)
  rows <- histories_ending(fit, rows)
  cells <- list(
    from = rep(rows, each = size), to = rep(seq_len(size), length(rows))
  )
  seen <- fit_cells(fit)
  n <- seen$n[match_cells(cells, seen, size)]
  estimate <- c(t(as.matrix(fit$matrix[rows, , drop = FALSE])))
  sample <- effective_samples(fit, basis, cells, df)
  limits <- wilson_limits(
    sample$p, sample$size, interval_quantile(level, sample$df)
  )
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
# sample that would estimate it as well, and the `df` of that comparison. The
# rest is as in chance_intervals().
effective_samples <- function(fit, basis, cells, df) {
  p <- basis$value
  variance <- p^2 * basis$variance
  if (fit$spec$reversible) {
    # A reversible fit learns of a move from the other rows too.
    known <- reversible_covariance(chance_cells(basis), fit$states, TRUE)
    variance <- variance * known / pmax(p^2 * (1 - p) / basis$weight, 1e-300)
  }
  own <- ifelse(variance > 0, p * (1 - p) / variance, 1 / basis$root^2)
  at <- match_cells(cells, basis, length(fit$states))
  row_size <- sum_by(p * own, basis$from, nrow(fit$matrix))[cells$from]
  list(
    p = ifelse(is.na(at), 0, p[at]),
    size = ifelse(is.na(at), row_size, own[at]) * (df > 0),
    df = ifelse(is.na(at), df, basis$df[at])
  )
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

# The same for a `fit` of rates.
rate_intervals <- function(fit, basis, rows, level, df) {
  rates <- fit$parameters
  limits <- rate_limits(
    rates,
    replace(0 * rates$rate, basis$at, basis$value * sqrt(basis$variance)),
    replace(rep(df, nrow(rates)), basis$at, if (df > 0) basis$df else 0), level
  )
  cells <- fit$counts$cells
  seen <- match_cells(rates, cells, length(fit$states))
  take_rows(
    c(list(
      from = fit$states[rates$from], to = fit$states[rates$to],
      n = replace(cells$n[seen], is.na(seen), 0), estimate = rates$rate
    ), limits),
    which(rates$from %in% rows)[order(stats::na.omit(match(rates$from, rows)))]
  )
}
