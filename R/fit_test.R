#' Does a model fit the data that it was fitted to?
#'
#' A fit follows its own data wherever it is free to, so [identity_test()]
#' cannot judge it. This test looks where it was not free: across time, earlier
#' states, lags and covariates. It takes any result of [fit_chain()],
#' [fit_hidden()] or [fit_mixture()], and says where the model fails.
#'
#' Each replicate is simulated from the fit with the data's starts, times, gaps
#' and covariates. It is then refitted, and scored against its own fit. The
#' level of such a parametric bootstrap is approximate; `vignette("evidence")`
#' has measurements. The visits and the covariates must not depend on the path.
#'
#' A path that ended at an exit, such as death, is simulated for as long as a
#' survivor was followed. A `prior` is set aside, since the question is whether
#' any chain of the fit's form explains the data. A refit that does not converge
#' is scored where it stopped, and counted in a caution.
#'
#' @section Parts:
#' Each part but the scores is a table of observed against expected moves,
#' within strata, and its value is the deviance G. Tables are ranked by G over
#' their degrees of freedom, since a replicate may meet fewer states than the
#' data.
#'
#' * `"moves"`: all the moves of each group, if the fit has fewer parameters
#'   than moves, as one may that is reversible or in continuous time.
#' * `"time"`: thirds of the time since a path's entry, which is in steps for a
#'   discrete chain. It adds `trend`, the score for a speed that rises or falls
#'   with that time.
#' * `"history"`: the state before those that the fit remembers. For several
#'   paths it adds `frailty`, the score for a speed that differs between them.
#'   For a hidden chain or a mixture it adds `duration`, the score for a speed
#'   that changes with the time in a state. If one of these fails, another class
#'   or hidden state is needed.
#' * `"lag"`: for regular steps, the moves over 2, 4 and 8 steps against powers
#'   of the fit (Chapman and Kolmogorov). For irregular visits, thirds of the
#'   time between them. With `timed = TRUE`, thirds of the time in the state.
#' * A covariate: its values, or its thirds if it is a number with more than 12.
#'   Moves that lack it are left out of this part. One that the fit lacks shows
#'   an omitted effect, and one that it has shows a wrong form.
#'
#' Apart from `"moves"` and the longer steps, the strata of a table are compared
#' with each other. That of a covariate also allows for units that differ, so
#' that it is not blamed for them.
#'
#' Speed is a factor on all rates, or in discrete time on the odds of leaving a
#' state. Runs of several steps overlap, which makes their residuals look larger
#' than they are. The p-values allow for that. Each interval expects its
#' cumulative hazard of exactly dated exits, and its other moves are taken given
#' that it ended in a visit.
#'
#' The statistic is the sum over the parts of a weight over the data's rank
#' among the replicates. One fault often shows in several parts: paths that
#' differ in speed also seem to remember, and to slow down.
#'
#' Counts keep no earlier states. A fit to them can be tested only against
#' `"moves"`, and against the time and the covariates by which they are split.
#'
#' @param fit A result of [fit_chain()].
#' @param against Character: any of `"moves"`, `"time"`, `"history"`, `"lag"`
#'   and the names of the data's covariates. By default, all that apply. One
#'   that is named and cannot apply is an error.
#' @param replicates Whole number of simulated data sets.
#' @param alpha Number: the level at which the printed verdict is given.
#' @inheritParams identity_test
#'
#' @return An `htest` with `statistic`, `p.value`, `mc_error`, `replicates`,
#'   `cautions` and these fields:
#'   * `parts`: a data frame of each `part`, with its `value`, its `weight`, its
#'     own `p.value`, and `p_adjusted` by Holm's method. The value of a score is
#'     a z statistic: positive if paths speed up, or differ. `tidy()` gives it.
#'   * `strata`: a row for each `level` of each table (`key`), with its `n`
#'     moves, a step-down `p_adjusted`, and its worst move. `as.data.frame()`
#'     gives it.
#'   * `strata_cells`: the `observed` and `expected` count of every move in
#'     every stratum, and its deviance `residual`.
#'   * `skipped`: why each question that does not apply was left out.
#'   * `failed`: the number of refits that did not converge.
#'
#'   It has `print()`, `summary()`, `plot()` and `glance()` too.
#' @seealso [order_test()] and [homogeneity_test()], whose level is guaranteed,
#'   for a plain chain; `vignette("health-model")`; `vignette("seasonal-rain")`.
#' @examples
#' set.seed(1)
#' result <- fit_test(fit_chain(alofi_rain$rain))
#' result
#' plot(result)
#' fit_test(fit_chain(alofi_rain$rain, reversible = TRUE), "moves")$p.value
#' @export
fit_test <- function(fit, against = NULL, replicates = 999, alpha = 0.05,
                     stop = NULL, horizon = NULL,
                     threads = getOption("ergodic.threads", 2L)) {
  data_name <- argument_text(substitute(fit))
  fit <- testable_fit(fit)
  alpha <- check_probability(alpha)
  replicates <- check_replicates(replicates, alpha)
  threads <- check_whole(threads, 1, 1024)
  if (!is.null(horizon)) horizon <- check_whole(horizon, 2)
  trial <- fit_trial(fit, list(stop = stop, horizon = horizon))
  chosen <- choose_parts(trial, against)
  examination <- fit_examination(trial, chosen$parts)
  report <- core(cpp_examine(examination))
  null <- examine_replicates(
    examination, examination$process, report$scores, replicates, draw_key(),
    threads
  )
  result <- fit_test_result(report, null, chosen, trial, alpha)
  result$data.name <- data_name
  result
}

# What the core needs to score the `parts` (list) of `trial`.
fit_examination <- function(trial, parts) {
  tables <- lapply(parts, `[[`, "strata")
  tabled <- lengths(tables) > 0L
  questions <- Map(function(part, table) {
    new_question(part$kind, table, part$values)
  }, parts, cumsum(tabled))
  new_examination(trial$panel, tables[tabled], questions, trial$shared,
    refit = TRUE, reversible = trial$fit$spec$reversible
  )
}

# `fit` (the user's argument), checked, and without its prior.
testable_fit <- function(fit) {
  check_given(fit)
  if (!is_fit(fit)) {
    abort(c(
      "{.arg fit} must be a result of {.fn fit_chain}, not {describe(fit)}.",
      i = "To test data against a model that was not fitted to them, use
           {.fn identity_test}."
    ), "model")
  }
  fit <- check_model(fit, "fit")
  if (isTRUE(fit$counts$lag > 1)) {
    abort(c(
      "{.arg fit} was fitted to pairs of states {fit$counts$lag} steps apart.",
      x = "Such pairs overlap, so no test takes them as independent."
    ), "design")
  }
  if (!has_prior(fit$spec)) {
    return(fit)
  }
  plain <- suppressMessages(update(fit, prior = 0))
  plain$cautions <- "The prior was set aside, and the fit without it tested."
  plain
}

# All that the parts of a test of `fit` are made from. `settings` (list) has the
# user's `stop` and `horizon`. Beside the `fit` it has its planned `records`,
# their `panel` and its `shared` visits. For each row of the panel it has the
# `unit`, and the `time` since entry at which it begins. The rows `seen`
# (positions) hold the data's own moves.
fit_trial <- function(fit, settings) {
  records <- fit_records(fit)
  counted <- is.null(records[["paths"]])
  if (counted) {
    check_needs_paths(settings)
    records$approximations <- paste(
      "The fit has counts and no paths, so the moves out of each state were",
      "held fixed."
    )
  } else {
    records <- plan_records(records, settings)
  }
  trial <- with_panel(list(fit = fit, records = records, counted = counted))
  if (length(trial$seen) == 0L) {
    abort(
      "The data of {.arg fit} never change state, so nothing can be tested.",
      "empty"
    )
  }
  dated <- records$about$continuous && length(records$timed) > 0L
  times <- trial$time + if (follows_by_time(records)) trial$panel$lag else 0
  events <- trial$seen
  if (follows_by_time(records)) {
    events <- events[trial$panel$sight[events] == sights$entry]
  }
  if (length(events) > 0L) {
    trial$periods <- thirds(times[events], records$units$n[trial$unit[events]])
  }
  if (dated && length(trial$periods$breaks) > 0L) {
    # A hazard is shared among the periods that its stretch of time crosses.
    rows <- records$rows
    since <- rows$time - rows$time[records$units$begin][rows$unit]
    trial$records <- cut_records(records, since, trial$periods$breaks)
    trial <- with_panel(trial)
  }
  trial
}

# `trial` with all that follows from its records, as in fit_trial().
with_panel <- function(trial) {
  records <- trial$records
  rows <- records$rows
  panel <- new_panel(records, free = TRUE)
  unit <- rows$unit[panel$row]
  elapsed <- c(0, cumsum(panel$lag))[seq_along(unit)]
  trial$time <- if (trial$counted) {
    records$keys[["time"]][panel$row] %||% numeric(length(unit))
  } else {
    # Subtraction leaves noise in the last digits, which would set equal times
    # apart.
    signif(elapsed - elapsed[panel$units$begin][unit], 7L)
  }
  seen <- panel$sight %in% sights[c("visit", "entry")] & panel$lag > 0 &
    seq_along(unit) <= panel$units$end[unit] & panel$units$weight[unit] > 0 &
    !rows$state[pmax(panel$row - 1L, 1L)] %in% records$absorbing
  trial[c("panel", "unit", "seen", "shared")] <- list(
    panel, unit, which(seen), shared_visits(panel)
  )
  trial
}
