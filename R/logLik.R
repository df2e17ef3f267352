#' The log-likelihood of data under a model
#'
#' Sums the log of the chance of each move, given the first state of its path,
#' or the first `order` states. A move that the model rules out gives `-Inf`. In
#' discrete time no move is counted across a gap. In continuous time each pair
#' of successive known states counts, over the time between them.
#'
#' The degrees of freedom are the free parameters of a fit, and zero for a model
#' that was not fitted. In discrete time, each row that has data adds one less
#' than its allowed moves. A reversible fit has one for each allowed pair of
#' states or stay, less one. In continuous time, each free rate adds one.
#'
#' Survey weights are scaled to average 1 over the moves. The total is then a
#' pseudo-likelihood, for which [AIC()] and [BIC()] are only rough guides. The
#' value for each path is not weighted.
#'
#' @param object Any model, or a fit from [fit_chain()].
#' @param newdata Data: paths, or counts if the model has order 1 and they have
#'   the strata by which it varies. By default, the data of a fit.
#' @param by_path Logical: give one value for each path?
#' @param ... Refused.
#' @param timed In continuous time, as in [fit_chain()]. By default, as in the
#'   fit.
#'
#' @return A `logLik` object, with the attributes `df` and `nobs`, the number of
#'   moves. With `by_path`, a numeric vector, named by any ids of the paths.
#' @examples
#' first <- fit_chain(alofi_rain$rain[1:730])
#' logLik(first)
#' logLik(first, alofi_rain$rain[731:1096])
#' logLik(first, list(dry = rep("0", 5), wet = rep("6+", 5)), by_path = TRUE)
#' @importFrom stats logLik
#' @export
logLik.ergodic_model <- function(object, newdata = NULL, by_path = FALSE, ...,
                                 timed = NULL) {
  check_no_dots(...)
  check_flag(by_path)
  fitted <- inherits(object, "ergodic_fit")
  model <- if (fitted) check_fit(object, "object") else as_model(object)
  df <- if (fitted) sum(vapply(fit_members(model), fit_freedom, 0)) else 0
  if (fitted && is.null(newdata) && !by_path && is.null(timed)) {
    value <- sum(vapply(fit_members(model), own_log_likelihood, 0))
    return(new_log_lik(value, df, nobs(model)))
  }
  newdata <- newdata %||% model[["data"]]
  if (is.null(newdata)) {
    abort("{.arg newdata} is needed, since {.arg object} holds no paths.")
  }
  timed <- timed %||% if (fitted) fit_spec(model)$timed
  data_log_lik(newdata, model, df, by_path, timed)
}

# The result of logLik() for `newdata` under `model`, which has `df` (number)
# free parameters. The other arguments are the user's.
data_log_lik <- function(newdata, model, df, by_path, timed) {
  if (isFALSE(timed) || length(timed) == 0L) timed <- NULL
  if (!by_path && is.null(timed) && is_counted_alike(newdata, model)) {
    counts <- as_counts(newdata, "newdata")
    value <- count_log_likelihood(counts, model)
    return(new_log_lik(value, df, sum(counts$cells$n)))
  }
  paths <- model_paths(newdata, model, "newdata")
  moves <- model_moves(paths, model, "newdata")
  values <- move_log_likelihoods(moves, model, timed)
  if (by_path) {
    values <- sum_by(values, moves$path, length(paths$lengths))
    if (!is.null(paths$ids)) names(values) <- as_label(paths$ids)
    return(values)
  }
  weights <- paths$weights[moves$path] %||% rep(1, length(values))
  used <- weights > 0
  value <- sum(values[used] * weights[used] / mean(weights[used]))
  new_log_lik(value, df, as.double(sum(used)))
}

#' @rdname logLik.ergodic_model
#' @export
logLik.ergodic_chain <- logLik.ergodic_model

#' @rdname logLik.ergodic_model
#' @export
logLik.ergodic_fit <- logLik.ergodic_model

new_log_lik <- function(value, df, nobs) {
  structure(value, df = df, nobs = nobs, class = "logLik")
}

# The free parameters of `fit`, which does not vary.
fit_freedom <- function(fit) {
  if (is_continuous(fit)) nrow(fit$parameters) else row_freedom(fit)
}

# The log-likelihood of its own data under `fit`, which does not vary.
own_log_likelihood <- function(fit) {
  if (is_continuous(fit)) {
    return(fit$log_likelihood)
  }
  cells <- fit_cells(fit)
  sum(cells$weight * log(fit$matrix[cbind(cells$from, cells$to)]))
}

# Is `data` (any value) counts, or a bare path whose counts are enough for
# `model`?
is_counted_alike <- function(data, model) {
  is_count_table(data) || is_plain(model) && is_path(data)
}

# The log-likelihood of `counts` under `model`.
count_log_likelihood <- function(counts, model) {
  by <- model[["by"]]
  if (!all(by %in% strata_keys(counts)) || model_order(model) > 1L ||
    is_continuous(model) && isTRUE(counts$design$irregular)) {
    abort(c(
      "{.arg newdata} must be paths for this model.",
      x = "These counts lack the histories, times or strata that it depends on."
    ), "model")
  }
  moves <- if (is.null(by)) counts$cells else counts$strata
  regimes <- distinct_keys(moves[by])
  keys <- regimes$keys
  if (is_continuous(model)) keys$lag <- period_length(counts)
  table <- context_table(model, keys)
  used <- unique(c(moves$from, moves$to))
  codes <- integer(length(counts$states))
  codes[used] <- match_states(
    counts$states[used], table$states, "newdata", "the model"
  )
  context <- (regimes$ranks - 1L) * length(table$states) + codes[moves$from]
  sum(moves$n * log(table$matrix[cbind(context, codes[moves$to])]))
}

# The log-likelihood of each of `moves` (from model_moves()) under `model`.
# `timed` is NULL, TRUE or the user's labels.
move_log_likelihoods <- function(moves, model, timed) {
  table <- moves$table
  values <- log(table$matrix[cbind(moves$context, moves$to)])
  if (is.null(timed)) {
    return(values)
  }
  size <- length(table$states)
  from <- context_states(moves$context, table)
  regime <- (moves$context - 1L) %/% size + 1L
  chain <- rep(1L, length(regime))
  if (is_varying(model)) {
    model <- tabulate_chains(model, table$regimes)
    chain <- find_chains(model, table$regimes)[regime]
  }
  if (!is_continuous(model)) {
    abort("{.arg timed} needs a model in continuous time.", "combination")
  }
  rates <- stack_rows(lapply(fit_members(model), `[[`, "rates"))
  rate <- function(from, to, at = TRUE) {
    rates[cbind((chain[at] - 1L) * size + from, to)]
  }
  if (isTRUE(timed)) {
    jump <- ifelse(from == moves$to, 1, rate(from, moves$to))
    return(rate(from, from) * table$regimes$lag[regime] + log(jump))
  }
  timed <- match_states(timed, table$states, "timed", "the model")
  if (!all(timed %in% absorbing_states(model))) {
    abort("Each state in {.arg timed} must be absorbing.", "states")
  }
  at <- which(moves$to %in% timed & from != moves$to)
  density <- numeric(length(at))
  for (last in seq_len(size * (length(at) > 0L))) {
    density <- density +
      table$matrix[moves$context[at], last] * rate(last, moves$to[at], at)
  }
  replace(values, at, log(density))
}
