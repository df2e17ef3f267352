# Fits of the package msm, as estimates.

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

# `model` (continuous chain), which has the rates of the msm fit `x`, with that
# fit's covariance and its way of recording.
with_msm_error <- function(model, x) {
  labels <- rownames(x$Qmatrices$baseline)
  if (!setequal(labels, model$states)) labels <- as_label(seq_along(labels))
  model$estimated <- TRUE
  model$timing <- list(recording = msm_recording(x, labels))
  if (!isTRUE(x$foundse)) {
    return(model)
  }
  # msm's first parameters are the logs of the rates, row by row.
  cells <- matrix_cells(x$qmodel$imatrix)
  cells[c("from", "to")] <- lapply(cells[c("from", "to")], function(at) {
    match(labels[at], model$states)
  })
  rate <- model$rates[cbind(cells$from, cells$to)]
  at <- seq_along(rate)
  model$covariance <- x$covmat[at, at, drop = FALSE] * outer(rate, rate)
  model$parameters <- data.frame(
    from = cells$from, to = cells$to, rate = rate, status = "estimated",
    slope = 0, curvature = 0
  )
  model
}

# How the data of the msm fit `x` were recorded. Its states have these `labels`.
msm_recording <- function(x, labels) {
  types <- x$data$mf[["(obstype)"]][duplicated(x$data$mf[["(subject)"]])]
  entered <- x$data$mf[["(state)"]][duplicated(x$data$mf[["(subject)"]])]
  censor <- x$cmodel
  new_recording(list(
    timed = if (length(types) > 0L && all(types >= 2) && any(types == 2)) {
      TRUE
    } else if (any(types == 3)) {
      labels[sort(unique(entered[types == 3]))]
    },
    censored = if (isTRUE(censor$ncens > 0)) {
      stats::setNames(
        split(
          labels[censor$states], rep(seq_len(censor$ncens), diff(censor$index))
        ),
        as_label(censor$censor)
      )
    }
  ))
}
