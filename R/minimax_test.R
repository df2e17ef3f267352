#' The minimax identity tester
#'
#' Wolfer and Kontorovich's Algorithm 1. It decides between "the path came from
#' the reference" and "it came from a chain that has some row at total variation
#' `eps` or more", and bounds both errors. It gives no p-value, and needs more
#' data than [identity_test()]: [sample_size()] says how much.
#'
#' It first checks the visits, a stage that the result's fields call the `gate`:
#' it rejects if any state is left under half, or over one and a half
#' times, as often as the stationary distribution predicts. Then the first
#' \eqn{\lceil n \pi_i / 2 \rceil} successors of each state, which are
#' independent draws from its row, go to a row tester. The paper's listing
#' passes all successors, but its proof covers a fixed number, which is followed
#' here. The paper's distance is the l1 one, twice `eps`.
#'
#' @section What the guarantee needs:
#' `summary()` lists these assumptions, which the data cannot confirm.
#'
#' * The path is one unbroken run of one Markov chain, with every step recorded.
#'   Sessions joined end to end, or a log of changes only, are not. Only
#'   one-step moves are examined, and only about the first half of those from
#'   each state, so memory and a late change can both be accepted: see
#'   [order_test()] and [homogeneity_test()].
#' * Its length was fixed beforehand, and it is tested once. To look again as
#'   data arrive, use [chain_monitor()].
#' * The reference is exact, not rounded, and was chosen without these data.
#'
#' A reference that is an estimate is refused, and so are irregular visits.
#'
#' @section Row testers:
#' Each has level `delta / (2 d)` on `d` states, and misses a far row with
#' probability at most `delta`.
#'
#' * `"l1"` rejects when the l1 distance of the observed row is large. Its
#'   bounds are McDiarmid's and Hoeffding's inequalities.
#' * `"collision"` has the \eqn{\sqrt d} rate of Theorem 4.1. It cuts the
#'   successors into blocks, computes in each an unbiased estimate of a weighted
#'   squared distance, and takes a majority vote. By Cantelli's inequality a
#'   block errs at most one time in eight.
#' * `"instance"` has the 2/3-norm rate of Theorem 4.2. It is the same vote,
#'   after pooling the smallest cells and weighing the rest by \eqn{p^{-2/3}}.
#' * `"auto"` takes the one that needs least data. That is nearly always `"l1"`:
#'   the better rates pay only on rows of tens of thousands of cells.
#'
#' @param x One path without missing states: a vector, a factor or
#'   [trajectories()].
#' @param reference An irreducible chain, or anything that [markov_chain()]
#'   takes.
#' @param eps Number up to 1: the total variation, of the worst row, to detect.
#' @param delta Number between 0 and 1: the bound on each error.
#' @param row_test String: `"auto"`, `"l1"`, `"collision"` or `"instance"`.
#' @param ... Named arguments of [trajectories()], with which to read `x`.
#' @return An `ergodic_minimax_test`, with fields:
#' \describe{
#'   \item{`rejected`}{The output of Algorithm 1.}
#'   \item{`decision`}{`"reject"` if it rejected a path of at least `gate`
#'     states, `"accept"` if it accepted one of at least `required`, and
#'     otherwise `"inconclusive"`, since no error bound then applies.}
#'   \item{`length`, `required`, `gate`}{The length of the path, and the two
#'     from [sample_size()].}
#'   \item{`exact`, `cautions`, `assumptions`}{Whether the decision's error
#'     bound is guaranteed, any reasons to doubt it, and what it rests on.}
#'   \item{`row_test`}{The row tester used.}
#'   \item{`states`}{A data frame: `state`, `n` and `expected` moves out of it,
#'     whether that passes the check of visits (`passed_gate`), and its row's
#'     `statistic`, `threshold` and `rejected`, which are `NA` if it had too few
#'     successors.}
#' }
#' `tidy()` and `as.data.frame()` give `states`, and `glance()` one row.
#' @references Wolfer, G. and Kontorovich, A. (2020). Minimax testing of
#'   identity to a reference ergodic Markov chain. *Proceedings of AISTATS*.
#'   arXiv:1902.00080.
#' @examples
#' reference <- markov_chain(rbind(c(0.7, 0.3), c(0.4, 0.6)))
#' needed <- sample_size(reference, eps = 0.1)$length
#' path <- simulate(reference, length = needed, seed = 1)
#' minimax_test(path, reference, eps = 0.1)
#' @export
minimax_test <- function(x, reference, eps, delta = 0.05,
                         row_test = c("auto", "l1", "collision", "instance"),
                         ...) {
  check_given(x)
  reference <- as_reference(reference)
  path <- one_path(x, reference, ...)
  plan <- minimax_plan(reference, eps, delta, row_test)
  outcome <- run_minimax(path, reference, plan)
  result <- new_minimax(outcome, path, reference, plan)
  if (result$length < plan$gate) {
    warn(c(
      "The path has {format_count(result$length)} states, and the check of
       visits needs {format_length(plan$gate)}.",
      "!" = "On a shorter path it may well reject the true chain.",
      i = "{.fn identity_test} is valid at any length."
    ), "short_path")
  }
  result
}

# `x` (the user's data) as a list of its `codes`, and of the position among the
# reference's `labels` (character) that each code stands for. It also says
# whether the times were `irregular`.
one_path <- function(x, reference, ...) {
  # The row testers keep half the successors, and a vector is coded first.
  bytes <- if (inherits(x, "ergodic_trajectories")) {
    2 * length(x$codes)
  } else {
    6 * max(length(x), if (is.list(x)) lengths(x))
  }
  check_memory(bytes, "Testing so long a path",
    "`identity_test()` needs only its counts."
  )
  paths <- ignore_weights(step_paths(x, "x", ..., reference = reference))
  if (length(paths$codes) < 2L) abort_no_data("x", x)
  if (length(paths$lengths) > 1L || anyNA(paths$codes)) {
    abort(c(
      "{.arg x} must be one path, without missing states.",
      x = "It has {length(paths$lengths)} path{?s} and
           {sum(is.na(paths$codes))} missing state{?s}.",
      i = "{.fn identity_test} takes panels and gaps."
    ), "design")
  }
  paths <- drop_unseen_states(paths)
  list(
    codes = paths$codes,
    states = match_states(paths$states, reference$states, "x", "the reference"),
    irregular = is_irregular(paths)
  )
}

# Algorithm 1 on `path` (from one_path()) against `reference` (chain), with
# `plan` from minimax_plan().
run_minimax <- function(path, reference, plan) {
  problem <- c(reference["matrix"], plan$states, plan[c("eps", "delta")])
  core(cpp_minimax_test(
    problem, match(plan$row_test, row_tests), plan$gate, plan$length,
    path$codes, path$states
  ))
}

# The result for the `outcome` (list) of run_minimax() on the other arguments.
new_minimax <- function(outcome, path, reference, plan) {
  fields <- c(
    outcome[c("rejected", "decision")],
    list(
      length = length(path$codes), required = plan$length,
      states = list2DF(c(list(state = reference$states), outcome$states))
    ),
    plan[c("gate", "row_test", "eps", "delta")]
  )
  verdict <- level_verdict(reference,
    approximations = irregular_reason(path), assumes = minimax_assumptions
  )
  new_result("ergodic_minimax_test", fields, minimax_title(plan$row_test),
    verdict,
    cautions = changes_only_caution(outcome, reference)
  )
}

# A log that records only changes of state is rejected whatever its source. It
# is suspected where the `outcome` (list) has no stay, and the `reference`
# (chain) expects so many that none has a chance under 1e-4.
changes_only_caution <- function(outcome, reference) {
  expected <- sum(outcome$states$n * diagonal(reference$matrix))
  if (outcome$stays == 0 && expected > -log(1e-4)) {
    paste0(
      "The path never stays in a state, and the reference expects about ",
      format_count(expected), " stays. If only changes of state were ",
      "recorded, no guarantee holds."
    )
  }
}
