# A fit as tables: its estimates, its figures of merit, and its residuals.

#' A fit as tables, and a fit made again
#'
#' `tidy()` has a row for each of [coef()][fit_chain-methods], and `glance()`
#' one row for the whole fit. `residuals()` compares each move with what the fit
#' expected of it, given the earlier records of its path. `update()` fits the
#' data that a fit keeps again, with some settings changed.
#'
#' @param x,object A fit from [fit_chain()].
#' @param exponentiate Logical: give hazard or odds ratios in place of the
#'   coefficients of a `formula`? Their standard errors stay on the log scale.
#' @param conf.int Logical: add the intervals of `confint()`?
#' @param conf.level Number between 0 and 1: their level.
#' @param ... For `update()`, arguments of [fit_chain()] to change, with `x` for
#'   other data, or a formula such as `~ . + sex`. Only covariates that the fit
#'   kept can be used with its own. Otherwise not used.
#' @return `tidy()` gives any columns of `by`, then `from`, `to`, `term`,
#'   `estimate`, `std.error`, `statistic` and `p.value`, and `conf.low` and
#'   `conf.high`. `"(Intercept)"` is at covariates of zero, and a shared effect
#'   is repeated for each move. A chance or a rate has no test of its own, so
#'   its `statistic` and `p.value` are `NA`. A hidden chain adds the terms
#'   `"emission"` and `"start"`, and a mixture the term `"share"` and the column
#'   `class`.
#'
#'   `glance()` gives `logLik`, `AIC`, `BIC`, `df`, `nobs` and `converged`.
#'
#'   `residuals()` gives a row for each move: the `id` of its path, its `time`,
#'   `from` and `to`, the `expected` number of changes of state, and the
#'   `residual`: observed less expected changes, over the root of the variance.
#'   A move of a fit to counts is a cell, with its `n`.
#' @examples
#' fit <- fit_chain(alofi_rain$rain)
#' tidy(fit, conf.int = TRUE)
#' head(residuals(fit))
#' glance(update(fit, reversible = TRUE))
#' @name fit_chain-tidy
NULL

#' @rdname fit_chain-tidy
#' @export
tidy.ergodic_fit <- function(x, exponentiate = FALSE, conf.int = FALSE,
                             conf.level = 0.95, ...) {
  check_no_dots(...)
  fit <- check_model(x, "x")
  if (check_flag(exponentiate)) abort_no_logs()
  estimates <- fit_estimates(fit)
  size <- nrow(estimates)
  table <- list2DF(list(
    from = history_labels(estimates$from, fit$states, fit$spec$order),
    to = fit$states[estimates$to],
    term = rep(if (fit$spec$continuous) "rate" else "probability", size),
    estimate = estimates$estimate, std.error = unname(sqrt(diag(vcov(fit)))),
    statistic = rep(NA_real_, size), p.value = rep(NA_real_, size)
  ))
  n_members <- length(model_members(fit))
  if (check_flag(conf.int)) {
    limits <- confint(fit, level = conf.level)
    cells <- utils::tail(as.list(limits), 6L)
    member <- rep(seq_len(n_members), each = nrow(limits) / n_members)
    ranks <- key_ranks(list2DF(list(
      c(estimates$member, member), c(table$from, cells$from),
      c(table$to, cells$to)
    )))
    at <- match(ranks[seq_len(size)], ranks[-seq_len(size)])
    table[c("conf.low", "conf.high")] <- list(cells$lower[at], cells$upper[at])
  }
  rows <- split(seq_len(size), factor(estimates$member, seq_len(n_members)))
  bind_members(lapply(rows, take_rows, table = table), fit)
}

#' @rdname fit_chain-tidy
#' @export
glance.ergodic_fit <- function(x, ...) {
  check_no_dots(...)
  value <- logLik(x)
  criterion <- function(of) if (traits(x)$lag > 1) NA_real_ else of(value)
  data.frame(
    logLik = as.double(value), AIC = criterion(stats::AIC),
    BIC = criterion(stats::BIC), df = attr(value, "df"),
    nobs = attr(value, "nobs"), converged = x[["converged"]] %||% TRUE
  )
}

#' @rdname fit_chain-tidy
#' @importFrom stats residuals
#' @export
residuals.ergodic_fit <- function(object, ...) {
  check_no_dots(...)
  records <- fit_records(check_model(object, "object"))
  rows <- records$rows
  records$units$weight[] <- 1
  panel <- new_panel(records)
  # A move is all that happens up to a row with a record, or to the last row.
  ends <- which(
    rows$sight != sights$pass | !duplicated(rows$unit, fromLast = TRUE)
  )
  cells <- expected_moves(panel, ends[findInterval(panel$row - 1L, ends) + 1L])
  states <- records$model$states
  changes <- latest_states(cells$from, length(states)) != cells$to
  at <- sort(unique(cells$stratum))
  total <- function(x) sum_by(x, cells$stratum, nrow(rows))[at]
  expected <- total(cells$expected * changes)
  dated <- records$about$continuous & cells$to %in% records$timed
  hazard <- total(cells$expected * dated)
  variance <- hazard + pmax((expected - hazard) * (1 - expected + hazard), 0)
  unit <- take_rows(records$units, rows$unit[at])
  paths <- records[["paths"]]
  list2DF(c(
    if (is.null(paths)) {
      list(n = unit$n)
    } else {
      list(
        id = paths$ids[unit$path] %||% unit$path,
        time = user_times(rows$time[at], paths)
      )
    },
    list(
      from = states[
        latest_states(cells$from[match(at, cells$stratum)], length(states))
      ],
      to = states[rows$state[at]], expected = expected,
      residual = (total(cells$observed * changes) - expected) /
        sqrt(pmax(variance, 1e-300))
    )
  ))
}

#' @rdname fit_chain-tidy
#' @importFrom stats update
#' @export
update.ergodic_fit <- function(object, ...) {
  fit <- check_model(object, "object")
  changed <- list(...)
  if (length(changed) > 0L && rlang::is_formula(changed[[1L]])) {
    names(changed)[1L] <- sub("^$", "formula", rlang::names2(changed)[1L])
  }
  check_passed_on(rlang::names2(changed), setdiff(names(changed), ""))
  spec <- fit$spec
  absorbing <- setdiff(spec$absorbing, fit[["assumed"]])
  arguments <- c(
    spec[intersect(fit_settings(), names(spec))], spec[["latent"]]$arguments,
    list(x = fit[["data"]] %||% fit$counts)
  )
  arguments["absorbing"] <- list(
    if (is.null(spec$allowed) && (has_prior(spec) || length(absorbing) > 0L)) {
      absorbing
    }
  )
  arguments["running"] <- list(
    if (!is.null(spec$running)) as.character(names(spec$running))
  )
  if (!is.null(changed$formula)) {
    changed$formula <- stats::update(
      spec$formula %||% changed$formula, changed$formula
    )
  }
  arguments[names(changed)] <- changed
  # The data go by name, so that an error does not spell them out in its call.
  data <- arguments$x # nolint: object_usage_linter.
  arguments$x <- quote(data)
  do.call(spec[["latent"]]$name %||% "fit_chain", arguments)
}

# A stated model, and a result that is a table already, have nothing to add to
# as.data.frame().
tidy_as_frame <- function(x, ...) {
  check_no_dots(...)
  as.data.frame(x)
}

#' @export
tidy.ergodic_chain <- tidy_as_frame

#' @export
tidy.ergodic_model <- tidy_as_frame

#' @export
tidy.ergodic_curves <- tidy_as_frame

#' @export
tidy.ergodic_hidden_states <- tidy_as_frame

#' @export
tidy.ergodic_prevalence <- tidy_as_frame
