#' Is the chain's memory long enough?
#'
#' Tests whether the next state depends only on the last `order` states, against
#' its depending on one more. `order = 1` asks whether the data are a Markov
#' chain at all, and `order = 0` whether they are independent draws.
#'
#' Each *history* of `order` states has a table: the state before it by the
#' state after it. The statistic sums a test of independence over these tables.
#' A table with \eqn{r} rows and \eqn{c} columns that are not empty adds
#' \eqn{(r - 1)(c - 1)} degrees of freedom. No word runs across a missing state,
#' or from one path to the next.
#'
#' @section What is guaranteed:
#' Under the null hypothesis, all paths with the same start and the same counts
#' of words of `order + 1` states are equally likely. The replicates are uniform
#' draws among them, so the chance that `p.value <= alpha` is at most `alpha`,
#' for any amount of data. `summary()` lists what that assumes: the paths are
#' independent, and their lengths and gaps do not depend on their states, apart
#' from stopping at an exit. Each must also keep one chain throughout: *change
#' over time*, such as seasons, looks like memory.
#'
#' A short path has few such rearrangements. So where paths are short, those in
#' the same history with as many steps to go also trade their futures. That is
#' exact too, but it assumes *one chain for all paths*: units that differ from
#' each other then look like memory. `pool = FALSE` allows each its own chain.
#'
#' The p-values by history are Westfall and Young's step-down values, or Holm's
#' if asymptotic. They control the chance of naming any history when the order
#' is right.
#'
#' @section How the data were recorded:
#' An *exit* is a state that no path leaves. Paths may stop on arriving there,
#' log it twice or stay to the end, in any mixture. Unless all were followed
#' equally long or to the same period, the stays in an exit are left out, with a
#' note. They add nothing to the statistic, except at order 0.
#'
#' Irregular visits are refused, and so are paths that are copies beyond doubt:
#' see [recording]. The level is called approximate, with the reason, if
#' * paths end or break off in one state far more often than in others, as with
#'   drop-out that depends on the state, or stopping at the third visit to one;
#' * some paths seem to be copies of others, or every row is repeated.
#'
#' Each sign is seen in at most 1 in 200 sound data sets. They can go unseen
#' among few paths, and so can a few copies of short ones. No data reveal
#' that paths were kept for what happened in them, such as only those that
#' reached the exit. That can look like change over time.
#'
#' @section Cost and limits:
#' Long paths and large panels are shuffled on their counts, at a cost that does
#' not grow with the data. This is still exact: it leaves each word's last
#' successor in place. Otherwise a replicate is one pass over the data.
#'
#' With \eqn{d} states, an order whose full table of \eqn{d^{order + 2}} cells
#' passes 1e9 is refused, and so are 2e7 cells in the tables of the histories
#' that occur. So is an order whose histories occur less than twice on average.
#' The data take 25 to 50 bytes for each step and 150 for each cell, within the
#' option `ergodic.max_memory`.
#'
#' @param x Paths: a vector or factor of states, a list of them, or
#'   [trajectories()]. Counts are not enough.
#' @param order Whole number from 0: the order under the null hypothesis.
#' @param method String: `"g"` (the likelihood ratio) or `"pearson"`.
#' @param asymptotic Logical. Use the chi-square distribution, not replicates.
#'   It warns if an expected count is under 1, or a fifth of them are under 5.
#' @param replicates Whole number of rearrangements. The smallest p-value is
#'   `1 / (replicates + 1)`.
#' @param pool Logical or `NULL`. May paths trade their futures? By default they
#'   do if the average path has under 50 steps for each history.
#' @inheritParams identity_test
#' @param ... Arguments of [trajectories()], such as the columns of a data frame
#'   or its [recording].
#'
#' @return An `ergodic_order_test`, which is also an `htest`. Its fields:
#' \describe{
#'   \item{`statistic`, `parameter`, `p.value`}{The test, with its degrees of
#'     freedom.}
#'   \item{`order`}{The order that was tested.}
#'   \item{`exact`, `calibration`}{Is the level guaranteed, and by what means
#'     was the p-value found?}
#'   \item{`replicates`, `mc_error`, `null`}{The number of replicates, the
#'     standard error that they leave in the p-value, and their statistics.}
#'   \item{`states`}{A data frame with a row for each `history`, oldest state
#'     first: `n` (moves out of it), its `statistic` and `df`, `tv` (the mean
#'     total variation by which knowing the state before changes the next) and
#'     `p_adjusted`, which is `NA` without a degree of freedom.}
#'   \item{`cells`}{The 20 words that differ most: `before`, `history`, `to`,
#'     `observed`, `expected` and the deviance `residual`.}
#'   \item{`cautions`, `assumptions`}{Reasons to distrust the result, and what
#'     its level rests on.}
#' }
#' `tidy()` and `as.data.frame()` give `states`, and `glance()` one row.
#' `plot()` shows the worst histories, and the statistic against its null
#' distribution.
#'
#' @references
#' Anderson, T. W. and Goodman, L. A. (1957). Statistical inference about Markov
#' chains. *Annals of Mathematical Statistics* 28, 89-110.
#' \doi{10.1214/aoms/1177707039}
#'
#' Besag, J. and Clifford, P. (1989). Generalized Monte Carlo significance
#' tests. *Biometrika* 76, 633-642. \doi{10.1093/biomet/76.4.633}
#' @seealso [homogeneity_test()] checks that the chain stays the same.
#' @examples
#' set.seed(1)
#' order_test(alofi_rain$rain)
#' order_test(preproglucacon, order = 0, asymptotic = TRUE)
#' @export
order_test <- function(x, order = 1, method = c("g", "pearson"),
                       asymptotic = FALSE, replicates = 1999, alpha = 0.05,
                       pool = NULL,
                       threads = getOption("ergodic.threads", 2L), ...) {
  data_name <- argument_text(substitute(x))
  order <- check_whole(order, 0)
  settings <- table_settings(
    method, c("g", "pearson"), asymptotic, replicates, alpha, pool, threads
  )
  paths <- drop_unseen_states(ignore_weights(step_paths(x, "x", ...)))
  if (length(paths$codes) < 2L) abort_no_data("x", x)
  check_path_memory(length(paths$codes), order_step_bytes)
  counts <- as_counts(paths, "x")
  screened <- screen_paths(paths, order)
  paths <- screened$paths
  check_order(order, paths)
  coded <- core_paths(paths)
  tables <- history_tables(coded, order)
  test <- test_tables(tables, order_plan(coded, order, settings$pool), settings)

  histories <- spell_words(tables$histories, order, paths$states)
  test$states <- data.frame(history = histories, test$by_table)
  test$states <- test$states[test$states$n > 0, ]
  rownames(test$states) <- test$by_table <- NULL
  cells <- largest_residuals(test$cells)
  base <- length(paths$states)
  earlier <- tables$words[sort.list(tables$words %% base^order)[cells$row]]
  test$cells <- list2DF(list(
    before = paths$states[earlier %/% base^order + 1],
    history = histories[cells$table],
    to = paths$states[tables$words[cells$column] %% base + 1],
    observed = cells$n, expected = cells$expected, residual = cells$residual
  ))
  new_test("ergodic_order_test",
    c(test, list(
      order = order, design = counts_text(counts), data.name = data_name
    )),
    method = paste0(
      "Test of Markov order ", order, " against ", order + 1, " (",
      names(test$statistic), " statistic)"
    ),
    verdict = level_verdict(
      counts = counts, approximations = screened$doubts,
      asymptotic = asymptotic, assumes = c(
        paste(
          "The paths are independent, and each keeps one chain throughout:",
          "change over time looks like memory."
        ),
        "selection"
      )
    ),
    cautions = c(test$cautions, if (test$parameter == 0) {
      "No history varies both in the state before it and in the state after it."
    }),
    notes = paths$notes
  )
}

# Refuses an `order` (number) that is too high for `paths` (trajectories).
check_order <- function(order, paths) {
  base <- length(paths$states)
  if (base < 2L) {
    abort(c(
      "The data cannot support a test of order.",
      x = "They show only the state {quoted(paths$states)}."
    ), "order")
  }
  missing <- which(is.na(paths$codes))
  longest <- max(diff(sort(c(0, cumsum(paths$lengths), missing - 1, missing))))
  if (longest < order + 2) {
    abort(c(
      "The data cannot support order {format_count(order)}.",
      x = "It needs {format_count(order + 2)} states in a row, and the longest
           unbroken run has {format_count(longest)}.",
      i = "Use a lower {.arg order}."
    ), "order")
  }
  if (base^(order + 2) > 1e9) {
    abort(c(
      "Order {format_count(order)} on {format_count(base)} states has a table of
       {base}^{format_count(order + 2)} cells.",
      x = "The limit is 1e9.",
      i = "Use a lower {.arg order}, or merge states."
    ), "limit")
  }
}

# The tables of `coded`, from core_paths(), for test_tables(): one for each of
# the `histories` of `order` (number) states, with a row for each of the `words`
# that enter it and a column for each that leaves. Both are for spell_words().
history_tables <- function(coded, order) {
  tables <- core(cpp_history_tables(coded, order))
  n_words <- length(tables$cells)
  if (n_words < 2 * tables$n_followed) {
    abort(c(
      "The data cannot support order {order}.",
      x = "Their {count_of(n_words, 'word')} of {order + 2} states fall in
           {format_count(tables$n_followed)} histories, which hardly repeat.",
      i = "Use more data, or a lower {.arg order}."
    ), "order")
  }
  size <- sum(as.double(tables$rows) * tables$columns)
  check_table_size(
    size, n_words, "Use a lower `order`, or merge states.", order_step_bytes
  )
  tables$counts <- as.double(tabulate(tables$cells, size))
  tables$cells <- NULL
  tables
}

# The core's plan for test_tables(), in words. `pool` is logical or NULL.
order_plan <- function(coded, order, pool) {
  plan <- core(cpp_plan_order(coded, order, pool %||% NA))
  list(
    binding = "cpp_resample_order", arguments = list(list(coded, order, plan)),
    moves = if (plan$on_counts) 0 else length(coded$codes),
    calibration = if (plan$pooled) {
      "shuffles that keep the starts, the lengths and the pooled counts"
    } else {
      "shuffles that keep each path's start and counts"
    },
    cautions = if (plan$pooled && plan$n_paths > 1L) {
      paste(
        "All paths are taken to share one chain, so units that differ would",
        "look like memory. To allow each its own, use `pool = FALSE`."
      )
    }
  )
}

# The words of `size` (number) states whose digits are `keys` (numeric), as text
# in `states` (character).
spell_words <- function(keys, size, states) {
  if (size == 0) {
    return("(none)")
  }
  base <- length(states)
  letters <- lapply((size - 1):0, function(place) {
    states[keys %/% base^place %% base + 1]
  })
  do.call(paste, c(letters, sep = " > "))
}
