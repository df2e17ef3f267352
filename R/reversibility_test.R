#' Would the paths look the same run backward?
#'
#' Tests whether a chain is reversible: whether it goes round every loop of
#' states as readily in one direction as in the other. For a chain in which all
#' states communicate, that is detailed balance. If it fails, there is a net
#' flow round some loop, and the result names the moves that carry it.
#'
#' Each run of known states is cut into *loops* at the state that it enters most
#' often, and what is left at its two ends is cut likewise. With \eqn{X_{ij}}
#' moves from \eqn{i} to \eqn{j} in these loops, the statistic is the sum over
#' pairs of \eqn{(X_{ij} - X_{ji})^2 / (X_{ij} + X_{ji})}. A replicate reverses
#' each loop with probability one half.
#'
#' @section What is guaranteed:
#' Under a reversible chain, reversing a loop changes neither the probability of
#' the path nor where it is cut. So the chance that `p.value <= alpha` is at
#' most `alpha`, for any amount of data and any starts. The paths must be
#' independent, and each may have its own chain. Each must keep one first-order
#' chain throughout: seasons that drive a path round a loop are a flow.
#'
#' Paths may have gaps, and may stop at an exit. How they end must not depend on
#' the *order* of their states, as it does if recording stops at the first move
#' from one given state to another. The level is called approximate if the
#' data show a sign listed in [order_test()].
#'
#' The p-values by pair are Westfall and Young's step-down values. They control
#' the chance of naming any move when the chain is reversible.
#'
#' @section What is not tested:
#' Only loops are examined. A move that cannot be undone, such as a default, is
#' on none. A chain with such moves is not reversible as a whole, and the test
#' speaks only of the states among which it can return. The result lists the
#' moves that went one way only and were on no loop.
#'
#' A loop that retraces its steps has no direction, so a chain on two states, or
#' one that moves only between neighbours on a line, is always reversible. With
#' \eqn{m} loops that have a net flow, the exact p-value is at least
#' \eqn{2^{1 - m}}. If that is above `alpha`, the result says that there is too
#' little to test. Paths of under four states have no such loop.
#'
#' @inheritParams order_test
#' @param ... Arguments of [trajectories()], such as the columns of a data frame
#'   or its [recording].
#'
#' @return An `ergodic_reversibility_test`, which is also an `htest`. Its
#'   fields:
#' \describe{
#'   \item{`statistic`, `p.value`}{The test.}
#'   \item{`loops`, `testable`}{The number of loops with a net flow, and whether
#'     that is enough to reach `alpha`.}
#'   \item{`exact`}{Is the level guaranteed?}
#'   \item{`replicates`, `mc_error`, `null`}{The number of replicates, the
#'     standard error that they leave in the p-value, and their statistics.}
#'   \item{`states`}{A data frame with a row for each pair of states that can
#'     carry a flow, strongest first: `from` and `to` in the direction of the
#'     flow, the moves `forward` and `backward` within loops, their difference
#'     `flow`, that in standard deviations as `residual`, and `p_adjusted`.}
#'   \item{`cautions`, `assumptions`}{Reasons to distrust the result, and what
#'     its level rests on.}
#' }
#' `tidy()` and `as.data.frame()` give `states`, and `glance()` one row.
#' `plot()` shows the strongest flows, and the statistic against its null
#' distribution.
#'
#' @references
#' Kelly, F. P. (1979). *Reversibility and Stochastic Networks*. Wiley. Section
#' 1.5 has Kolmogorov's criterion.
#' @seealso [time_reversal()] gives the chain that a known one is, run backward.
#' @examples
#' set.seed(1)
#' cycle <- markov_chain(
#'   rbind(c(0.5, 0.35, 0.15), c(0.15, 0.5, 0.35), c(0.35, 0.15, 0.5)),
#'   states = c("boom", "bust", "recovery")
#' )
#' reversibility_test(simulate(cycle, length = 300))
#' reversibility_test(alofi_rain$rain)
#' @export
reversibility_test <- function(x, replicates = 1999, alpha = 0.05,
                               threads = getOption("ergodic.threads", 2L),
                               ...) {
  data_name <- argument_text(substitute(x))
  alpha <- check_probability(alpha)
  replicates <- check_replicates(replicates, alpha)
  threads <- check_whole(threads, 1, 1024)
  check_given(x)
  if (is_count_table(x) && ...length() == 0L) {
    abort(c(
      "The test of reversibility needs paths, and {.arg x} holds counts.",
      i = "Counts have lost the loops. They cannot tell a flow from the drift of
           paths that began far from the stationary distribution."
    ), "design")
  }
  paths <- sort_states(
    drop_unseen_states(ignore_weights(step_paths(x, "x", ...)))
  )
  if (length(paths$codes) < 2L) abort_no_data("x", x)
  check_memory(20 * length(paths$codes), "Reversing the loops of these paths")
  counts <- as_counts(paths, "x")

  coded <- core_paths(paths)
  loops <- core(cpp_loop_flows(coded))
  test <- rank_among(loops$scores, resample(
    "cpp_resample_loops", list(coded), loops$scores, replicates, loops$cost,
    draw_key(), threads, "Reversing loops"
  ))
  names(test$statistic) <- "flow"
  new_test("ergodic_reversibility_test",
    c(test, list(
      states = pair_flows(loops$pairs, test$p_families[[1L]], paths$states),
      loops = loops$n_loops, testable = 2^(1 - loops$n_loops) <= alpha,
      alpha = alpha, design = counts_text(counts), data.name = data_name
    )),
    method = "Test of reversibility",
    verdict = level_verdict(
      counts = counts, approximations = screen_paths(paths)$doubts,
      assumes = c(
        paste(
          "The paths are independent, and each keeps one first-order chain",
          "throughout: seasons or memory can look like a flow."
        ),
        "selection"
      )
    ),
    cautions = one_way_caution(counts, loops$pairs), notes = paths$notes
  )
}

# `paths` (trajectories) with their states in the order of their labels. Ties
# for the cutting state go by this order, which no reversal of a loop changes.
sort_states <- function(paths) {
  sorted <- sort(paths$states, method = "radix")
  paths$codes <- match(paths$states, sorted)[paths$codes]
  paths$states <- sorted
  paths
}

# The table of the core's `pairs` (list) of `states` (character), which have the
# adjusted p-values `p` (numeric).
pair_flows <- function(pairs, p, states) {
  rising <- pairs$flow >= 0
  flow <- abs(pairs$flow)
  table <- list2DF(list(
    from = states[ifelse(rising, pairs$low, pairs$high)],
    to = states[ifelse(rising, pairs$high, pairs$low)],
    forward = (pairs$moves + flow) / 2, backward = (pairs$moves - flow) / 2,
    flow = flow, residual = flow / sqrt(pairs$variance), p_adjusted = p
  ))
  table <- take_rows(table, pairs$variance > 0)
  strongest <- order(-table$residual, table$from, table$to, method = "radix")
  take_rows(table, strongest)
}

# Names the moves of `counts` that are never seen backward and are not among the
# `pairs` (list) of any loop. NULL if there are none.
one_way_caution <- function(counts, pairs) {
  cells <- counts$cells
  key <- function(a, b) a * as.double(length(counts$states)) + b
  low <- pmin(cells$from, cells$to)
  high <- pmax(cells$from, cells$to)
  one_way <- !key(cells$to, cells$from) %in% key(cells$from, cells$to) &
    !key(low, high) %in% key(pairs$low, pairs$high)
  if (any(one_way)) {
    moves <- cells[one_way, ]
    paste0(
      "Not tested, as they went one way only and were on no loop: ",
      quoted_moves(counts$states[moves$from], counts$states[moves$to]),
      ". If such a move cannot be undone, the chain as a whole is not ",
      "reversible."
    )
  }
}
