#' The log-likelihood of data under a model
#'
#' Sums the log of the chance of each move, given the first state of its path,
#' or the first `order` states. A move that the model rules out gives `-Inf`. In
#' discrete time a move across a gap counts as `across_gaps` says. In continuous
#' time each pair of successive known states counts, over the time between them.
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
#' @param ...,n Arguments of [trajectories()], for `newdata`.
#' @param timed As in [trajectories()]. By default as the data say, or else as
#'   in the fit.
#' @param across_gaps Logical: in discrete time, also count the moves that span
#'   a gap? By default as in the fit, and otherwise not. With `timed` or
#'   `censored` they always count.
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
                                 timed = NULL, across_gaps = NULL, n = NULL) {
  model <- as_model(object)
  check_flag(by_path)
  df <- if (is_fit(model)) fit_freedom(model) else 0
  own <- is.null(newdata)
  if (own) {
    check_no_dots(...)
    if (!is.null(n)) abort("{.arg n} needs {.arg newdata}.")
    if (all(is_fit(model), !by_path, is.null(c(timed, across_gaps)))) {
      return(new_log_lik(own_log_likelihood(model), df, nobs(model)))
    }
  }
  newdata <- newdata %||% model[["data"]]
  if (is.null(newdata)) {
    abort("{.arg newdata} is needed, since {.arg object} holds no paths.")
  }
  across_gaps <- check_flag(
    across_gaps %||% isTRUE(model[["spec"]]$across_gaps)
  )
  counted <- !holds_paths(newdata, rlang::names2(list(...))) ||
    all(traits(model)$plain, is_path(newdata), !across_gaps, is.null(timed))
  records <- if (counted && !by_path) {
    counts <- as_counts(newdata, "newdata", ...,
      timed = timed, n = n, lagged = TRUE
    )
    check_same_lag(counts, traits(model))
    count_records(counts, model, "newdata")
  } else {
    paths <- model_paths(newdata, model, "newdata", ...,
      timed = timed, n = n, across_gaps = across_gaps
    )
    model <- with_path_states(model, paths)
    if (!own) check_model_recording(paths, model)
    scale_weights(
      read_records(paths, model, "newdata", across_gaps, skip = own)
    )
  }
  if (nrow(records$units) == 0L) abort_no_data("newdata", newdata)
  records_log_lik(records, df, by_path)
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

# The result of logLik() for `records`, whose model has `df` (number) free
# parameters: one value, or one for each path if `by_path` (logical).
records_log_lik <- function(records, df, by_path) {
  values <- unit_log_likelihoods(new_panel(records, exact = TRUE))
  units <- records$units
  if (by_path) {
    paths <- records$paths
    values <- replace(numeric(length(paths$lengths)), units$path, values)
    return(stats::setNames(values, path_names(paths)))
  }
  used <- units$weight > 0
  moves <- records$rows$unit[
    records$rows$sight %in% sights[c("visit", "entry")]
  ]
  new_log_lik(
    sum(values[used] * units$weight[used]), df, sum((units$n * used)[moves])
  )
}

# The free parameters of `fit`.
fit_freedom <- function(fit) {
  fit[["df"]] %||% sum(vapply(model_members(fit), function(member) {
    if (fit$spec$continuous) nrow(member$parameters) else row_freedom(member)
  }, 0))
}

# The log-likelihood of its own data under `fit`.
own_log_likelihood <- function(fit) {
  if (!is.null(fit[["log_likelihood"]])) {
    return(fit$log_likelihood)
  }
  if (fit$spec$continuous || isTRUE(fit$spec$filtered)) {
    return(as.double(records_log_lik(fit_records(fit), 0, FALSE)))
  }
  sum(vapply(model_members(fit), function(member) {
    cells <- fit_cells(member)
    sum(cells$weight * log(member$matrix[cbind(cells$from, cells$to)]))
  }, 0))
}

# Refuses `counts` whose moves span other steps than those of a model with the
# traits `about`.
check_same_lag <- function(counts, about) {
  if (!about$continuous && !identical(counts$lag %||% 1, about$lag)) {
    abort("The counts and the model must have the same {.arg lag}.", "lag")
  }
}
