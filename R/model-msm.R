# Fits of the package msm, as estimates.

# The rates of `x` (a fit of the package msm), at the means of any covariates.
msm_rates <- function(x) {
  rates <- unclass(x$Qmatrices$baseline)
  # msm's data number their states, and it prints them as "State 1".
  if (identical(rownames(rates), paste("State", seq_len(nrow(rates))))) {
    dimnames(rates) <- NULL
  }
  rates
}

# The estimate that the msm fit `x` (the argument `arg`) is. `chain` has its
# msm_rates().
msm_estimate <- function(chain, x, arg) {
  labels <- rownames(x$Qmatrices$baseline)
  if (!setequal(labels, chain$states)) labels <- as_label(seq_along(labels))
  # msm's first parameters are the logs of the rates, row by row.
  cells <- matrix_cells(x$qmodel$imatrix)
  cells[c("from", "to")] <- lapply(cells[c("from", "to")], function(at) {
    match(labels[at], chain$states)
  })
  size <- nrow(cells) * (1L + x$qcmodel$ncovs)
  model <- if (size > nrow(cells)) msm_regression(chain, x, cells) else chain
  at <- seq_len(size)
  if (isTRUE(x$hmodel$hidden)) {
    model <- msm_hidden(model, x, arg)
    errors <- diag(length(labels)) == 0
    at <- c(at, replace(
      rep(NA, sum(model$emission > 0) + sum(model$initial > 0)),
      which(t(errors)[t(model$emission) > 0]), which(names(x$estimates) == "p")
    ))
  }
  model$estimated <- TRUE
  model$timing <- list(recording = msm_recording(x, labels))
  if (!isTRUE(x$foundse)) {
    return(model)
  }
  covariance <- unname(x$covmat[at, at, drop = FALSE])
  model$covariance <- replace(covariance, is.na(covariance), 0)
  if (traits(model)$latent || traits(model)$regression) {
    model$flat <- matrix(0, length(at), 0L)
    return(model)
  }
  rate <- model$rates[cbind(cells$from, cells$to)]
  model$covariance <- model$covariance * outer(rate, rate)
  model$parameters <- data.frame(
    from = cells$from, to = cells$to, rate = rate, status = "estimated",
    slope = 0, curvature = 0
  )
  model
}

# The regression of the msm fit `x`, whose rates are the `cells` (data frame) of
# `chain`. As in msm, a covariate holds from one record to the next.
msm_regression <- function(chain, x, cells) {
  frame <- x$data$mf
  formula <- x$covariates
  if (!is.null(x$pci)) {
    formula[[2L]] <- do.call(
      substitute, list(formula[[2L]], list(timeperiod = quote(period(time))))
    )
    formula <- with_period_function(formula, x$pci)
  }
  terms <- stats::terms(formula)
  variables <- vapply(as.list(attr(terms, "variables"))[-1L], deparse1, "")
  xlevels <- Filter(length,
    lapply(frame[intersect(variables, names(frame))], function(values) {
    if (is.character(values)) levels(factor(values)) else levels(values)
  }))
  types <- lapply(stats::setNames(nm = all.vars(formula)), function(key) {
    if (key %in% names(xlevels)) {
      factor(NULL, xlevels[[key]])
    } else {
      frame[[key]][0L]
    }
  })
  size <- 1L + x$qcmodel$ncovs
  columns <- sub("^timeperiod", "period(time)", x$qcmodel$covlabels)
  # cut() pads an infinite limit, and msm does not.
  columns <- sub(",Inf)", ", Inf)", columns, fixed = TRUE)
  predictor <- list(
    terms = terms, xlevels = xlevels,
    types = list2DF(lapply(types, `%||%`, complex())),
    columns = c("(Intercept)", columns), term = character(size),
    scale = rep(1, size),
    centre = c(0, unname(x$qcmodel$covmeans) * x$center)
  )
  model <- new_regression(chain, predictor, cells)
  model$map[] <- t(matrix(seq_along(model$map), nrow(cells)))
  model[c("theta", "running", "breaks")] <-
    list(unname(x$estimates[seq_along(model$map)]), numeric(), x$pci)
  if (!is.null(x$pci)) model$origin <- min(frame[["(time)"]])
  model
}

# The hidden chain of the msm fit `x` (the argument `arg`), with the true
# `chain`.
msm_hidden <- function(chain, x, arg) {
  frame <- x$data$mf
  first <- !duplicated(frame[["(subject)"]])
  true <- frame[["(obstrue)"]] > 0
  emission <- if (isTRUE(x$emodel$misc)) unclass(x$Ematrices$baseline)
  initial <- unique(matrix(x$hmodel$initprobs, ncol = length(chain$states)))
  sound <- !is.null(emission) && x$ecmodel$ncovs == 0L && nrow(initial) == 1L &&
    !isTRUE(x$hmodel$est.initprobs) && length(unique(true[first])) == 1L &&
    all(diag(emission)[frame[["(state)"]][true & !first]] %in% 1)
  if (!sound) {
    abort(c(
      "{.arg {arg}} has hidden states of a kind that cannot be converted.",
      i = "It needs misclassification without covariates, a fixed start, and no
           true records but the first. Fit any other with {.fn fit_hidden}."
    ), "model")
  }
  dimnames(emission) <- list(chain$states, chain$states)
  new_hidden_chain(
    chain, emission, if (!true[1L]) stats::setNames(c(initial), chain$states)
  )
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
