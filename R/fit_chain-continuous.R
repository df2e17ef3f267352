# Fits in continuous time: the rates, and how well the data determine each.

# A continuous chain for each group of `records`, on `threads` (number). The
# search starts from the rates of `pooled` (fit or NULL). The list has the
# attribute "log_likelihood".
fit_rates <- function(records, pooled, threads) {
  members <- model_members(records$model)
  pattern <- members[[1L]]$parameters
  states <- records$model$states
  size <- nrow(pattern)
  # The core holds some ten square matrices, and usually under a hundred powers.
  check_memory(
    8 * size * (10 * size + 100 * length(states)),
    paste("A fit of", count_of(size, "rate")),
    "Name the moves that are possible in `allowed`."
  )
  start <- pooled$parameters$rate
  start <- if (is.null(start)) NaN else log(pmax(start, 1e-3 * mean(start)))
  fit <- check_possible(fit_panel(
    new_panel(records, free = TRUE), rep_len(start, size * length(members)),
    threads,
    rates = TRUE
  ))
  rates <- exp(fit$theta)
  width <- length(rates) / length(fit$blocks)
  blocks <- Map(function(information, block) {
    at <- (block - 1L) * width + seq_len(width)
    rate_errors(list(
      rates = rates[at], gradient = fit$gradient[at], information = information,
      lag = fit$lag, ceiling = fit$ceiling * (1 - 1e-9)
    ))
  }, fit$blocks, seq_along(fit$blocks))
  chains <- lapply(seq_along(members), function(member) {
    at <- (member - 1L) * size + seq_len(size)
    errors <- blocks[[min(member, length(blocks))]]
    own <- if (length(blocks) > 1L) seq_len(size) else at
    chain <- new_continuous_chain(rate_matrix(pattern, rates[at], states))
    chain[c("converged", "iterations", "covariance", "parameters")] <- list(
      fit$converged, fit$iterations, errors$covariance[own, own, drop = FALSE],
      list2DF(c(
        pattern, list(rate = rates[at]),
        lapply(errors[c("status", "slope", "curvature")], `[`, own)
      ))
    )
    chain
  })
  structure(chains, log_likelihood = fit$log_likelihood)
}

# A rate's scale is itself, or one jump in a typical lag if that is more. It is
# not identified if its standard error is more than this many times its scale.
most_relative_error <- 10

# An eigenvalue of the information, scaled to a unit diagonal, below which the
# likelihood is flat: the fit stops with an error of about this size.
least_curvature <- 1e-6

# At this many jumps in a typical lag, under 1% of stays last from visit to
# visit.
many_jumps <- 5

# For the core's `fit`, the `covariance` of the rates, which is zero where it is
# unknown, and each one's `status`. The log-likelihood of a rate at zero falls
# with that rate by its `slope` and `curvature`, as the other rates adapt.
rate_errors <- function(fit) {
  information <- fit$information
  scale <- pmax(fit$rates, 1 / fit$lag)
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
    fit$rates * fit$lag > many_jumps] <- "infinite"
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
