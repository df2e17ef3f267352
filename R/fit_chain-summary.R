#' The summary of a fit, with intervals
#'
#' The summary of the fit's model, with the approximate intervals of
#' [chain_interval()]. A plain fit gets them for its stationary masses, its
#' absolute gap and its mixing time. A fit in continuous time gets them for the
#' mean stay in each state, and one of higher order for its long-run
#' distribution. A fit by groups lists those of [confint()][fit_chain-methods].
#'
#' The chains are drawn from a fixed seed, so a summary is always the same, and
#' leaves R's generator as it was.
#'
#' @inheritSection chain_interval What to trust
#' @inheritParams predict.ergodic_chain
#' @param object A fit from [fit_chain()].
#' @param ... Passed to the summary of the model, such as `start` for
#'   [summary.ergodic_chain()].
#' @param draws Whole number: how many chains to draw. By default 199 for up to
#'   50 states, and 99 up to 120. A larger fit gets intervals only if `draws` is
#'   given.
#' @return The model's summary, with the `level` and a data frame of
#'   `intervals`. For a plain fit that has `quantity`, `estimate`, `lower` and
#'   `upper`, and the field `states` gains the `lower` and `upper` limit of each
#'   mass.
#' @examples
#' summary(fit_chain(alofi_rain$rain))
#' @export
summary.ergodic_fit <- function(object, ..., level = 0.95, draws = NULL) {
  fit <- check_model(object, "object")
  if (!is.null(level)) level <- check_probability(level)
  if (!is.null(draws)) draws <- check_draws(draws, level %||% 0)
  draws <- if (!is.null(level)) draws %||% summary_draws(fit, level)
  if (traits(fit)$plain) {
    result <- summary.ergodic_chain(fit, ...)
    return(plain_fit_summary(result, fit, level, draws))
  }
  result <- summary(as_known(fit), ...)
  cautions <- c(fit$cautions, warn_short_paths(fit))
  if (!is.null(fit$spec$by) && !is.null(level)) {
    result$intervals <- confint(fit, level = level)
  } else if (!is.null(draws)) {
    found <- summary_intervals(fit, state_figures(fit), level, draws)
    result$intervals <- found$table
    cautions <- c(cautions, limits_text(level, draws), found$cautions)
  }
  if (!is.null(result$intervals)) result$level <- level
  result$text <- paste(c(fit_text(fit), cautions), collapse = " ")
  result
}

# The default number of draws for `fit` at `level`, or NULL if it is too large.
summary_draws <- function(fit, level) {
  size <- length(fit$states)^model_order(fit)
  if (size <= 120) {
    max(if (size <= 50) 199 else 99, min(ceiling(4 / (1 - level)), 1e4))
  }
}

# `result` (ergodic_chain_summary) for the plain `fit`, with its intervals.
plain_fit_summary <- function(result, fit, level, draws) {
  if (length(invented_states(fit)) == 0L) {
    short <- check_path_length(fit, exploring_time(result$mixing_time, fit))
    result$cautions <- c(result$cautions, short)
  }
  if (is.null(draws)) {
    result$cautions <- c(result$cautions, if (!is.null(level)) {
      "The fit is large, so it gets intervals only if `draws` is given."
    })
    return(result)
  }
  masses <- paste("mass of", fit$states)
  figures <- function(chain) {
    stats::setNames(c(
      stationary_distribution(chain, result$start %||% fit$states[1L]),
      spectral_gap(chain, threads = 1L), mixing_time(chain, threads = 1L)
    ), c(masses, "absolute gap", "mixing time"))
  }
  found <- summary_intervals(fit, figures, level, draws)
  result[c("intervals", "level")] <- list(found$table, level)
  result$states[c("lower", "upper")] <-
    found$table[seq_along(masses), c("lower", "upper")]
  result$cautions <- c(
    estimate_text(fit, "A figure with no interval leaves out sampling error."),
    limits_text(level, draws), result$cautions[-1L], found$cautions
  )
  result
}

# A function that gives a figure for each state of a model like `fit`, which
# remembers or runs in continuous time.
state_figures <- function(fit) {
  if (fit$spec$continuous) {
    names <- paste("mean stay in", fit$states)
    return(\(model) stats::setNames(1 / abs(diag(as.matrix(model))), names))
  }
  start <- fit$start %||% fit$states[1L]
  names <- paste("long-run share of", fit$states)
  \(model) stats::setNames(c(stationary_distribution(model, start)), names)
}

# The `table` of intervals for `figures` (function) of `fit`, and its
# `cautions`.
summary_intervals <- function(fit, figures, level, draws) {
  check_draws(draws, level)
  estimate <- suppressWarnings(figures(as_known(fit)))
  check_memory(interval_bytes(length(estimate), draws), "So many draws")
  limits <- keep_seed({
    set.seed(1L)
    fit_limits(fit, figures, estimate, level, draws)
  })
  list(cautions = c(limits$notes, limits$cautions), table = data.frame(
    quantity = names(estimate), estimate = unname(estimate),
    lower = unname(limits$lower), upper = unname(limits$upper)
  ))
}
