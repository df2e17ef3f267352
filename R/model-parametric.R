# Models that a vector of parameters describes: regressions, hidden chains and
# mixtures. An estimate of one has the `covariance` of its parameters, and the
# directions in which its likelihood is `flat`. The covariance leaves those out.

# A model of the `class` (string), with the fields in the dots.
new_parametric <- function(class, ...) {
  new_stored(c(class, "ergodic_parametric", "ergodic_model"),
    notes = character(), ...
  )
}

# What an estimate has, and the model itself does not.
estimate_fields <- c(
  "counts", "data", "prior", "spec", "absorbing", "assumed", "flags",
  "cautions",
  "converged", "log_likelihood", "df", "n_moves", "search", "selection",
  "estimated", "covariance", "flat"
)

# The chains inside `model`: its classes, its hidden chain, or else itself.
inner_chains <- function(model) {
  model[["chains"]] %||% list(model[["chain"]] %||% model)
}

# `model` with `convert` (function) applied to each of those.
map_inner <- function(model, convert) {
  if (!is.null(model[["chains"]])) {
    replace(model, "chains", list(lapply(model$chains, convert)))
  } else if (!is.null(model[["chain"]])) {
    replace(model, "chain", list(convert(model$chain)))
  } else {
    convert(model)
  }
}

# The parameters of `process` that are none: the largest chance of each row,
# since only its ratios to the others matter.
pinned_parameters <- function(process) {
  tables <- Filter(\(table) is.null(table$design), process[c(
    if (!process$continuous) "moves", "initial", "emission"
  )])
  unique(unlist(lapply(tables, function(table) {
    own <- table$parameters
    sorted <- order(table$from[seq_along(own)], -process$theta[own])
    own[sorted][!duplicated(table$from[sorted])]
  })))
}

# The likelihood is flat where it leaves a standard error over 5, on the scale
# of a log or of a standardised covariate. Differences also give the information
# a relative error.
least_information <- c(absolute = 0.04, relative = 1e-5)

# The `covariance` and the `flat` directions at the parameters of `panel`, on
# `threads` (number). `flat` is a matrix with a column for each. Its attribute
# "information" has that of each one that is a single parameter.
fit_curvature <- function(panel, threads = 1L) {
  size <- length(panel$process$theta)
  check_memory(64 * size^2, paste("The errors of", count_of(size, "estimate")))
  information <- core(cpp_information(
    panel$process, panel, new_execution(threads, "Finding the errors")
  ))
  open <- setdiff(seq_len(size), pinned_parameters(panel$process))
  faint <- open[!diag(information)[open] > least_information[["absolute"]]]
  firm <- setdiff(open, faint)
  vectors <- matrix(0, size, length(firm))
  values <- numeric()
  if (length(firm) > 0L) {
    scale <- sqrt(diag(information)[firm])
    parts <- eigen(information[firm, firm] / outer(scale, scale), TRUE)
    vectors[firm, ] <- parts$vectors / scale
    values <- parts$values
  }
  lengths <- sqrt(colSums(vectors^2))
  curved <- values > least_information[["relative"]] &
    values > least_information[["absolute"]] * lengths^2
  flat <- cbind(
    diag(size)[, faint, drop = FALSE],
    times_factor(vectors, 1 / lengths)[, !curved, drop = FALSE]
  )
  list(
    covariance = tcrossprod(
      times_factor(vectors[, curved, drop = FALSE], 1 / sqrt(values[curved]))
    ),
    flat = structure(flat, information = diag(information)[faint])
  )
}

# The panel of the data of `fit`, with its parameters free.
own_panel <- function(fit) {
  new_panel(fit_records(fit), free = TRUE, exact = TRUE)
}

# A list of the parameters of `model` that lie along each of its `flat`
# directions, where the log-likelihood has fallen by `fall` (number).
flat_limits <- function(model, flat, fall) {
  theta <- model_theta(model)
  information <- attr(flat, "information")
  delayedAssign("panel", own_panel(model))
  value_at <- function(theta) {
    panel$process$theta <- theta
    sum(unit_log_likelihoods(panel) * panel$units$weight)
  }
  limits <- lapply(seq_len(ncol(flat)), function(at) {
    direction <- flat[, at]
    if (at <= length(information) && sum(theta * direction) < -5) {
      # The information of a move that was never made is its expected count.
      step <- if (information[at] > 0) log(fall / information[at]) else 0
      return(list(theta + max(step, 0) * direction))
    }
    least <- value_at(theta) - fall
    lapply(c(-1, 1), function(sign) {
      ends <- c(0, 64)
      for (round in 1:10) {
        falls <- !isTRUE(
          value_at(theta + sign * mean(ends) * direction) > least
        )
        ends[1L + falls] <- mean(ends)
      }
      if (ends[2L] < 64) theta + sign * ends[1L] * direction
    })
  })
  Filter(Negate(is.null), unlist(limits, recursive = FALSE))
}

# nolint start: object_name_linter.
#' @export
as_known.ergodic_parametric <- function(model) {
  model[estimate_fields] <- NULL
  class(model) <- setdiff(
    class(model), c("ergodic_parametric_fit", "ergodic_fit")
  )
  if (traits(model)$latent) map_inner(model, as_known) else model
}

#' @export
parameters.ergodic_parametric <- function(model) {
  # A large fit leaves its errors until they are wanted.
  error <- model
  if (is.null(model[["covariance"]])) error <- fit_curvature(own_panel(model))
  theta <- model_theta(model)
  list(
    index = seq_along(theta), value = theta, bread = error$covariance,
    root = covariance_root(error$covariance), flat = error$flat
  )
}

#' @export
neighbours.ergodic_parametric <- function(model, basis, wanted) {
  known <- as_known(model)
  centre <- basis$value
  if (wanted$unseen) {
    # A move that the data lack is worth a quarter of one.
    for (limit in flat_limits(model, basis$flat, 0.25)) {
      centre <- centre + limit - basis$value
    }
  }
  limits <- if (wanted$most > 0) {
    flat_limits(model, basis$flat, -log((1 - wanted$level) / 2))
  }
  list(
    centre = with_theta(known, centre),
    draw = function(noise) {
      own <- drop(stats::rnorm(nrow(basis$root)) %*% basis$root)
      with_theta(known, centre + own + (noise %||% 0))
    },
    probe = function(i) with_theta(known, limits[[i]]),
    to = integer(length(limits)), seen = logical(length(limits)),
    normal = !traits(model)$latent
  )
}
# nolint end
