#' Does a model fit the data that it was fitted to?
#'
#' A fit follows its own data wherever it is free to, so [identity_test()]
#' cannot judge it. This test looks where it was not free: across time, earlier
#' states, lags and covariates. It takes any result of [fit_chain()] without
#' weights, and says where the model fails.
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
#' Each part but the two scores is a table of observed against expected moves,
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
#' * `"lag"`: for regular steps, the moves over 2, 4 and 8 steps against powers
#'   of the fit (Chapman and Kolmogorov). For irregular visits, thirds of the
#'   time between them. With `timed = TRUE`, thirds of the time in the state.
#' * A covariate: its values, or its thirds if it is a number with more than 12.
#'   Moves that lack it are left out of this part.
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
  plan <- fit_plan(fit, stop, horizon)
  chosen <- choose_parts(fit, plan, against)
  problem <- fit_problem(fit, plan, chosen$parts)
  check_memory(
    threads * fit_test_bytes(fit, problem), "This test",
    "Use fewer `threads`, or name fewer parts in `against`."
  )
  report <- core(cpp_examine_fit(problem, plan$sample))
  kind <- if (is.null(problem$steps)) "visit" else "step"
  null <- resample(
    "cpp_bootstrap_fit", list(problem), report$scores, replicates,
    nrow(plan$moves) * move_draws[[kind]], draw_key(), threads,
    "Simulating and refitting"
  )
  result <- fit_test_result(report, null, chosen, fit, plan, alpha)
  result$data.name <- data_name
  result
}

# About how many single draws it costs to simulate, refit and score one move.
move_draws <- c(step = 20, visit = 300)

# `fit` (the user's argument), checked, and without its prior.
testable_fit <- function(fit) {
  check_given(fit)
  if (!"ergodic_fit" %in% class(fit)) {
    abort(c(
      "{.arg fit} must be a result of {.fn fit_chain}, not {describe(fit)}.",
      i = "To test data against a model that was not fitted to them, use
           {.fn identity_test}."
    ), "model")
  }
  fit <- check_fit(fit, "fit")
  spec <- fit_spec(fit)
  if (!is.null(spec$n_weighted)) {
    abort(c(
      "{.arg fit} has survey weights, which {.fn fit_test} cannot simulate.",
      i = "To test the model in the sample, fit it without {.arg weight}."
    ), "combination")
  }
  if (!has_prior(spec)) {
    return(fit)
  }
  sample <- list(counts = fit$counts, paths = fit_paths(fit))
  plain <- suppressMessages(fit_sample(sample, replace(spec, "prior", 0)))
  plain$data <- sample$paths
  plain$cautions <- "The prior was set aside, and the fit without it tested."
  plain
}

# What the core needs in order to test `fit` under `plan` by these `parts`.
fit_problem <- function(fit, plan, parts) {
  spec <- fit_spec(fit)
  problem <- c(
    plan[c("units", "moves", "stop")],
    list(parts = parts, reversible = spec$reversible),
    list(steps = NULL, rates = NULL)
  )
  keys <- fit[["keys"]]
  if (spec$continuous) {
    spec$absorbing <- fit$states[absorbing_states(fit)]
    pattern <- rate_pattern(fit$states, spec)
    free <- cbind(pattern$from, pattern$to)
    problem$rates <- list(
      pattern = pattern,
      groups = lapply(fit_members(fit), \(member) member$rates[free])
    )
    lags <- rep(plan$moves$lag[1L], length(fit_members(fit)))
    keys <- list2DF(c(keys, list(lag = lags)))
  }
  if (in_steps(fit, plan)) problem$steps <- context_table(fit, keys)
  problem
}

# About the memory that one thread takes for the `problem` of `fit`: a record
# for each move, and for each table an index and the rows that a sample meets.
fit_test_bytes <- function(fit, problem) {
  size <- length(fit$states)
  n_moves <- nrow(problem$moves)
  histories <- size^model_order(fit)
  width <- if (is.null(problem$steps)) {
    size
  } else {
    length(entry_values(problem$steps$matrix)) / nrow(problem$steps$matrix)
  }
  rows <- histories * vapply(problem$parts, \(part) length(part$levels), 0)
  n_moves * (150 + 8 * size * is.null(problem$steps)) +
    sum(4 * rows + pmin(rows, n_moves) * (32 + 16 * width))
}
