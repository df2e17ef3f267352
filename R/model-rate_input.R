# Rates in the forms that users have, as a chain in continuous time.

# `x` (the argument `arg`) as a continuous chain. The rest is as in
# continuous_chain().
build_continuous_chain <- function(x, arg, states = NULL, start = NULL) {
  if (!isS4(x) && inherits(x, "ergodic_continuous_chain")) {
    model <- check_continuous_chain(x, arg)
    rates <- square_table(model$rates, arg, states)
    model <- new_continuous_chain(rates, model$start, model$notes)
  } else if (is_foreign_rates(x) || !holds_probabilities(x)) {
    model <- rates_chain(square_table(rate_table(x, arg), arg, states), arg)
  } else {
    model <- embed_chain(build_chain(x, arg, states))
  }
  if (!isS4(x) && (inherits(x, "msm") || is.list(x) && is_estimate(x))) {
    model$estimated <- TRUE
  }
  if (!is.null(start)) model$start <- check_start(start, model$states)
  model
}

is_foreign_rates <- function(x) {
  any(class(x) %in% c("ctmc", "msm"))
}

# Is `x` (any value) meant as a chain, and not as rates? A numeric matrix is if
# no entry is negative and its rows sum to about 1.
holds_probabilities <- function(x) {
  if (is.data.frame(x) && all(vapply(x, is.numeric, NA))) x <- as.matrix(x)
  if (!(is.matrix(x) && is.numeric(x)) && !inherits(x, "Matrix")) {
    return(TRUE)
  }
  isTRUE(all(x >= 0) && all(abs(row_sums(x) - 1) < 0.02))
}

# The matrix of rates in `x` (the argument `arg`), with "from" in its rows.
rate_table <- function(x, arg) {
  if (isS4(x) && is_foreign_rates(x)) {
    rates <- if (x@byrow) x@generator else t(x@generator)
    return(structure(rates, dimnames = list(x@states, x@states)))
  }
  if (is_foreign_rates(x)) {
    return(msm_rates(x, arg))
  }
  check_dense_size(max(dim(x)), "A matrix of rates", 3)
  rates <- as.matrix(x) + 0
  if (length(rates) == 0L || !all(is.finite(rates))) {
    abort("Every rate of {.arg {arg}} must be a finite number.", "entries")
  }
  rates
}

# The rates of `x` (a fit of the package msm, the argument `arg`).
msm_rates <- function(x, arg) {
  if (x$qcmodel$ncovs > 0L || isTRUE(x$hmodel$hidden)) {
    abort(c(
      "{.arg {arg}} has covariates or hidden states, so its rates vary.",
      i = "For covariates, give {.fn varying_chain} a function that calls
           {.fn continuous_chain} on
           {.code msm::qmatrix.msm(fit, covariates, ci = \"none\")}."
    ), "model")
  }
  rates <- unclass(x$Qmatrices$baseline)
  # msm's data number their states, and it prints them as "State 1".
  if (identical(rownames(rates), paste("State", seq_len(nrow(rates))))) {
    dimnames(rates) <- NULL
  }
  rates
}

# The share of a row's total rate by which rounding may make its sum miss zero.
rate_rounding <- 0.002

# `rates` (square labelled matrix, the argument `arg`), checked, as a model.
rates_chain <- function(rates, arg) {
  states <- rownames(rates) # nolint: object_usage_linter.
  stays <- cbind(seq_len(nrow(rates)), seq_len(nrow(rates)))
  stated <- rates[stays]
  rates[stays] <- 0
  totals <- weight_sums(rates)
  if (anyNA(totals)) {
    at <- which(rates < 0, arr.ind = TRUE)[1L, ] # nolint: object_usage_linter.
    abort(c(
      "Only the diagonal of {.arg {arg}} may be negative.",
      x = "The rate from {quoted(states[at[1L]])} to {quoted(states[at[2L]])}
           is {rates[at[1L], at[2L]]}."
    ), "entries")
  }
  miss <- abs(totals + stated)
  wrong <- which(miss > rate_rounding * totals)[1L]
  if (!is.na(wrong)) {
    abort(c(
      "Each row of rates in {.arg {arg}} must sum to zero.",
      x = "Row {quoted(states[wrong])} sums to
           {signif(totals[wrong] + stated[wrong], 4L)}.",
      i = "The diagonal is minus the sum of the other rates in its row."
    ), "row_sums")
  }
  rates[stays] <- -totals
  new_continuous_chain(rates, notes = if (any(miss > 1e-9 * totals)) {
    announce(paste(
      "The diagonal was adjusted, so that rounded rates sum to zero:",
      "{list_labels(states[miss > 1e-9 * totals])}."
    ))
  })
}
