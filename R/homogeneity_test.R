#' Do these samples share one chain?
#'
#' Tests whether two samples, several groups of paths or several periods have
#' the same transition matrix. Nothing is assumed of that matrix, or of where
#' the paths start.
#'
#' Each state has a table: the groups by the next state. The statistic sums a
#' test of independence over these tables. A state that \eqn{r} groups leave,
#' for \eqn{c} different successors, adds \eqn{(r - 1)(c - 1)} degrees of
#' freedom. A move that no group makes therefore adds none.
#'
#' @section What is guaranteed:
#' Where `exact` is `TRUE`, the chance that `p.value <= alpha` under a common
#' chain is at most `alpha`, for any amount of data: the replicates are
#' rearrangements of the data with the same likelihood under every chain. The
#' summary lists what that assumes: the paths are independent, the groups were
#' not defined by the moves in them, and lengths and gaps do not depend on the
#' states, apart from stopping at an exit. It names the calibration that suited
#' the design:
#'
#' * **Groups of many paths.** Whole paths are permuted among the groups, within
#'   blocks of one start. This is exact if each block has one length and one
#'   pattern of gaps, as in a balanced panel. Otherwise blocks hold neighbouring
#'   lengths, and the level is approximate. It holds even if the units of a
#'   group differ from one another. A path that stops in a state which nobody
#'   leaves draws its planned length from the Kaplan-Meier estimate of its
#'   group's follow-up, which is approximate too.
#' * **A few paths, or their periods.** Stretches with the same first state,
#'   last state and length change places. This is exact. Long paths are cut into
#'   such stretches once, which is much faster. For periods, one unbroken path
#'   is shuffled uniformly instead, keeping its start and counts.
#' * **Counts of cohorts**, where each unit moved once: the units of each state
#'   are permuted, which is exact.
#' * **Counts of single paths**, up to 5e6 moves: a path with those counts is
#'   drawn, and tested as above. This is exact if the counts reveal its start.
#' * **Other counts, and the periods of many short paths.** The p-value is the
#'   larger of two: that of cohorts, and that of paths simulated from the pooled
#'   fit. It is approximate. Cohorts alone would reject sticky chains far too
#'   often, so the second is left out only past 500 changes of state, or 500
#'   paths, for each state.
#'
#' Only one-step moves are compared. Unless whole paths are permuted, each must
#' be a first-order chain, and memory can look like a difference.
#'
#' The p-values by state are Westfall and Young's step-down values, or Holm's if
#' asymptotic. They control the chance of naming any state when the chains are
#' the same. Tables of over 2e7 cells, groups times distinct moves, are refused.
#' Paths take about 50 bytes for each step, within the option
#' `ergodic.max_memory`: give longer samples as counts.
#'
#' @section A common shock:
#' With `correlation`, all moves of one period share a standard normal factor,
#' as in [identity_details]. Rearranging would be wrong, so every group is
#' simulated from the pooled fit, and the level is approximate. The states must
#' run from best to worst: give a factor, or `states` in [trajectories()].
#'
#' Groups that are observed at the same times share those times' shocks, and
#' paths without times all begin together. But a separate sample without times,
#' or whose paths all begin at time 1, has periods of its own. Counts without
#' paths are one period. `summary()` says what was taken.
#'
#' @param x,y Two samples, each in any form of data: a vector or factor of
#'   states, a list of them, [trajectories()], [transition_counts()], a square
#'   matrix of counts or a [fit_chain()]. Without `y`, `x` holds paths to divide
#'   by `group` or `periods`, or is a list of several samples, each of them
#'   counts, trajectories or a list of paths.
#' @param group Vector with one label for each path of `x`. If both have names,
#'   they are matched by name. `seq_along(x)` compares the paths of a list. For
#'   a long data frame, it may name a column.
#' @param periods A whole number of equal periods, or a vector of labels, from
#'   the first time in the data to the last. With one label for each *time*, a
#'   move from one period into another is left out. With one fewer, a label for
#'   each *step*, every move counts. A number divides the times of one path, and
#'   the steps of several.
#' @param method String: `"pearson"` or `"g"` (the likelihood ratio).
#' @param pool Logical or `NULL`. May parts of different paths change places?
#'   That assumes one chain for all units, and has more power if paths are few.
#'   With `FALSE` each unit may have a chain of its own: groups permute whole
#'   paths, and periods shuffle within each path. By default, groups keep their
#'   paths whole if they have enough permutations, and periods pool.
#' @param id,time,state Strings or numbers: the columns of a long data frame, as
#'   in [trajectories()]. They apply to every sample.
#' @param correlation Number from 0 to under 1: the share of variance that the
#'   moves of a period have in common.
#' @inheritParams order_test
#' @inheritSection order_test How the data were recorded
#' @param ... Arguments of [trajectories()], such as the columns of a data frame
#'   or its [recording].
#'
#' @return An `ergodic_homogeneity_test`, which is also an `htest`. Its fields:
#' \describe{
#'   \item{`statistic`, `parameter`, `p.value`}{The test, with its degrees of
#'     freedom.}
#'   \item{`full_df`}{The degrees of freedom if no row or cell were empty, which
#'     is what many textbooks quote.}
#'   \item{`exact`, `calibration`}{Is the level guaranteed for this design, and
#'     by what means was the p-value found?}
#'   \item{`replicates`, `mc_error`, `null`}{The number of replicates, the
#'     standard error that they leave in the p-value, and their statistics.}
#'   \item{`groups`}{A data frame: each `group`, and its `n` moves.}
#'   \item{`states`}{A data frame: `state`, `n` (moves out of it), its
#'     `statistic` and `df`, `tv` (the mean total variation between a group's
#'     row and the pooled one, weighted by moves) and `p_adjusted`, which is
#'     `NA` without a degree of freedom.}
#'   \item{`cells`}{The 20 cells that differ most: `group`, `from`, `to`,
#'     `observed`, `expected` and the deviance `residual`.}
#'   \item{`group_cells`}{The same for every group, in the 10 worst moves.}
#'   \item{`cautions`, `assumptions`}{Reasons to distrust the result, and what
#'     its level rests on.}
#' }
#' `tidy()` and `as.data.frame()` give `states`, and `glance()` one row.
#' `plot()` shows the worst states, the statistic against its null distribution,
#' and the residuals of each group in the worst moves.
#'
#' @inherit order_test references
#' @seealso [identity_test()] compares data with a chain that is known.
#' @examples
#' set.seed(1)
#' homogeneity_test(alofi_rain$rain, periods = 2)
#'
#' cohort <- function(x) transition_counts(x, design = "cohort")
#' homogeneity_test(
#'   cohort(rbind(c(90, 10), c(5, 45))), cohort(rbind(c(70, 30), c(6, 44)))
#' )
#' @export
homogeneity_test <- function(x, y = NULL, group = NULL, periods = NULL,
                             method = c("pearson", "g"), asymptotic = FALSE,
                             replicates = 1999, alpha = 0.05, pool = NULL,
                             threads = getOption("ergodic.threads", 2L),
                             id = NULL, time = NULL, state = NULL,
                             correlation = NULL, ...) {
  check_given(x)
  data_name <- paste(collapse = " and ", c(
    argument_text(substitute(x)), if (!is.null(y)) argument_text(substitute(y))
  ))
  settings <- table_settings(
    method, c("pearson", "g"), asymptotic, replicates, alpha, pool, threads
  )
  columns <- list(id = id, time = time, state = state, ...)
  correlation <- check_shock(correlation, settings)
  rearranged <- !asymptotic && is.null(correlation)
  data <- compared_groups(x, y, group, periods, columns, rebuild = rearranged)
  tables <- group_tables(data)
  plan <- if (!is.null(data$weights)) {
    weighted_plan(data, settings, correlation)
  } else if (rearranged) {
    homogeneity_plan(data, settings$pool)
  } else if (!asymptotic) {
    shock_plan(data, correlation)
  }
  test <- test_tables(tables, plan, settings)

  test$statistic[] <- plan$test$statistic %||% test$statistic
  n_groups <- length(data$groups)
  n_states <- length(data$states)
  moves <- matrix(tables$counts, n_groups)
  test$states <- data.frame(state = data$states, test$by_table)
  test$by_table <- NULL
  test$correlation <- correlation
  test$group_cells <- label_cells(worst_moves(test$cells), data)
  test$cells <- label_cells(largest_residuals(test$cells), data)
  alone <- data$states[tables$leavers == 1L]
  cautions <- c(test$cautions, if (length(alone) > 0L) {
    paste0("Not tested, as only one group leaves: ", list_labels(alone), ".")
  }, if (asymptotic && has_many_paths(data)) {
    paste(
      "The chi-square distribution takes the paths of a group to share one",
      "chain. Units that differ from each other make it reject far too often."
    )
  })
  new_test("ergodic_homogeneity_test",
    notes = data$notes,
    c(test, list(
      full_df = (n_groups - 1) * n_states * (n_states - 1),
      groups = data.frame(group = data$groups, n = rowSums(moves)),
      compared = data$compared, data.name = data_name
    )),
    method = paste0(
      "Homogeneity test of Markov chains (", names(test$statistic),
      " statistic)"
    ),
    verdict = level_verdict(
      counts = data$pooled, asymptotic = asymptotic,
      approximations = c(test$approximations, data$doubts),
      assumes = homogeneity_assumptions(data, plan)
    ),
    cautions = cautions
  )
}

# Those of `cells` (from test_tables()) that belong to the `most` (number) moves
# with the largest residual in any group.
worst_moves <- function(cells, most = 10L) {
  worst <- unique(cells$column[order(abs(cells$residual), decreasing = TRUE)])
  cells[cells$column %in% utils::head(worst, most), ]
}

# `cells` (from test_tables()) with the labels of `data`.
label_cells <- function(cells, data) {
  list2DF(list(
    group = data$groups[(cells$row - 1L) %% length(data$groups) + 1L],
    from = data$states[cells$table], to = data$states[data$to[cells$column]],
    observed = cells$n, expected = cells$expected, residual = cells$residual
  ))
}

# What the test of `data` by `plan` (list or NULL) rests on, for
# level_verdict(). Where whole paths changed groups, they need not be Markov
# chains.
homogeneity_assumptions <- function(data, plan) {
  c(
    plan$assumes %||% paste0(
      "The paths are independent",
      if (!isTRUE(plan$whole)) {
        ", and each is a first-order chain: memory can look like a difference"
      }, "."
    ),
    "selection",
    paste0(
      "The ", data$compared, "s were defined without regard to the moves in ",
      "them."
    )
  )
}

# table_shapes() for `data`, from compared_groups(), with `leavers`: the number
# of groups that leave each state.
group_tables <- function(data) {
  n_groups <- length(data$groups)
  n_states <- length(data$states)
  by_group <- matrix(data$counts, ncol = n_groups, byrow = TRUE)
  leavers <- integer(n_states)
  leavers[unique(data$from)] <- rowSums(rowsum(by_group, data$from) > 0)
  if (all(leavers < 2L)) {
    abort(c(
      "The {data$compared}s have no state in common, so there is nothing to
       compare.",
      x = "{quoted(data$groups[1L])} leaves {states_left(data, 1L)}, and
           {quoted(data$groups[2L])} leaves {states_left(data, 2L)}.",
      i = "States are matched by label.",
      i = if (identical(data$groups, c("x", "y"))) {
        "If {.arg y} labels the paths of {.arg x}, give it as {.arg group}."
      }
    ), "groups")
  }
  c(table_shapes(data), list(leavers = leavers))
}

# Does a group or sample of `data` hold several paths, some of several moves?
has_many_paths <- function(data) {
  if (is.null(data$paths)) {
    return(any(vapply(data$samples, function(counts) {
      paths <- counts$design$paths
      sum(paths$n) > 1 && any(paths$length > 2)
    }, NA)))
  }
  data$compared != "period" && length(data$labels) > data$n_runs &&
    data$n_paths > length(data$groups)
}

# The states that one `group` (number) of `data` leaves, as a phrase.
states_left <- function(data, group) {
  moves <- matrix(data$counts, length(data$groups))[group, ]
  list_labels(data$states[unique(data$from[moves > 0])])
}
