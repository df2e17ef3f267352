# Fits in continuous time: the rates, and how well the data determine each.

# The free rates on `states` (character) under `spec`, row by row, as the core
# takes them.
rate_pattern <- function(states, spec) {
  size <- length(states)
  check_dense_size(size, "A matrix of rates", 4)
  free <- spec$allowed %||% matrix(TRUE, size, size)
  free[states %in% spec$absorbing, ] <- FALSE
  diag(free) <- FALSE
  moves <- matrix_cells(free)
  list(
    n_states = size, from = moves$from, to = moves$to,
    timed = which(states %in% if (is.character(spec$timed)) spec$timed),
    all_timed = isTRUE(spec$timed)
  )
}

# The model on `states` (character) for `moves` (from sample_moves()) under
# `spec`. The search starts from the rates of `pooled` (fit or NULL).
fit_rates <- function(moves, states, spec, pooled = NULL) {
  pattern <- rate_pattern(states, spec)
  n_rates <- length(pattern$from)
  units <- unique(moves$unit)
  # The core holds some ten square matrices, and usually under a hundred powers.
  check_memory(
    8 * n_rates * (10 * n_rates + 100 * length(states) +
      if (length(units) > 0L) 3 * length(units) + nrow(moves) else 0),
    paste("A fit of", count_of(n_rates, "rate")),
    "Name the moves that are possible in `allowed`."
  )
  fit <- core(cpp_fit_rates(
    pattern, moves, as.double(pooled$parameters$rate),
    match(moves$unit, units), length(units), most_fit_iterations
  ))
  if (!is.finite(fit$log_likelihood)) {
    abort(c(
      "No rates were found under which the data are possible.",
      i = "Look for a time that is far out of line with the others."
    ), "convergence")
  }
  rates <- cells_matrix(pattern$from, pattern$to, fit$rates, states, FALSE)
  diag(rates) <- -rowSums(rates)
  errors <- rate_errors(fit)
  model <- new_continuous_chain(rates)
  model[c("converged", "iterations", "log_likelihood", "covariance")] <- list(
    fit$converged, fit$iterations, fit$log_likelihood, errors$covariance
  )
  model$parameters <- list2DF(c(
    pattern[c("from", "to")], list(rate = fit$rates),
    errors[c("status", "slope", "curvature")]
  ))
  if (length(units) > 0L) {
    model$units <- list(
      unit = units, influence = fit$unit_scores %*% errors$covariance
    )
  }
  model
}

# A rate's scale is itself, or one jump in a mean lag if that is more. It is not
# identified if its standard error is more than this many times its scale.
most_relative_error <- 10

# An eigenvalue of the information, scaled to a unit diagonal, below which the
# likelihood is flat: the fit stops with an error of about this size.
least_curvature <- 1e-6

# At this many jumps in a mean lag, under 1% of stays last from visit to visit.
many_jumps <- 5

# For the core's `fit`, the `covariance` of the rates, which is zero where it is
# unknown, and each one's `status`. The log-likelihood of a rate at zero falls
# with that rate by its `slope` and `curvature`, as the other rates adapt.
rate_errors <- function(fit) {
  information <- fit$information
  scale <- pmax(fit$rates, 1 / fit$mean_lag)
  zero <- fit$rates == 0 & -fit$gradient * scale > sqrt(least_curvature)
  free <- !zero & diag(information) * scale^2 > least_curvature
  flat <- !zero & !free
  covariance <- 0 * information
  # The information is diagonal where every move is timed.
  apart <- count_entries(abs(information)) == sum(diag(information) != 0)
  if (apart) {
    covariance[cbind(which(free), which(free))] <- 1 / diag(information)[free]
  } else if (any(free)) {
    root <- sqrt(diag(information)[free])
    parts <- eigen(
      information[free, free] / outer(root, root), symmetric = TRUE
    )
    curved <- parts$values > least_curvature
    flat[free] <- rowSums(parts$vectors[, !curved, drop = FALSE]^2) >
      least_curvature
    vectors <- parts$vectors[, curved, drop = FALSE] / root
    covariance[free, free] <- vectors %*% (t(vectors) / parts$values[curved])
  }
  flat <- flat | diag(covariance) > (most_relative_error * scale)^2
  status <- rep("estimated", length(scale))
  status[fit$rates == 0] <- "zero"
  status[flat] <- "unidentified"
  status[fit$rates >= fit$ceiling | flat & fit$gradient != 0 &
    fit$rates * fit$mean_lag > many_jumps] <- "infinite"
  adapted <- if (apart) {
    diag(information) * free
  } else {
    rowSums(information %*% covariance * information)
  }
  list(
    covariance = covariance, status = status, slope = pmax(-fit$gradient, 0),
    curvature = pmax(diag(information) - adapted, 0)
  )
}

# What each doubtful status of a rate means, as the start of a sentence.
rate_doubts <- c(
  unidentified = "The data cannot identify these rates, so their values are
                  arbitrary",
  infinite = "These rates run to infinity, or are too fast for the visits to
              show, so their values are arbitrary",
  zero = "These rates run to zero, so the fit takes their moves as impossible"
)

# The sentences on the doubtful rates of `fits` (list, in continuous time),
# which are told apart by their `labels` (character).
rate_cautions <- function(fits, labels) {
  if (all(unlist(lapply(fits, \(fit) fit$parameters$status)) == "estimated")) {
    return(character())
  }
  rates <- data.table::rbindlist(
    lapply(fits, `[[`, "parameters"), idcol = "fit"
  )
  states <- fits[[1L]]$states
  vapply(intersect(names(rate_doubts), rates$status), function(status) {
    at <- rates$status == status
    paste0(gsub("\\s+", " ", rate_doubts[[status]]), ": ", list_some(paste0(
      quoted(states[rates$from[at]]), " to ", quoted(states[rates$to[at]]),
      labels[rates$fit[at]]
    )), ".")
  }, "", USE.NAMES = FALSE)
}
