#' Estimate the bisimulation distance from samples, by SOMCOT
#'
#' The primal-dual method of Calo and others, which estimates the distance of
#' [bisimulation_distance()] from samples of each chain's discounted occupancy.
#' It also solves the plug-in problem on the same samples exactly, and warns if
#' the two differ by more than 0.01 of the cost's range. If only the number
#' matters, [bisimulation_distance()] is quicker and gives an interval.
#'
#' Write \eqn{\nu_X(x, x')} and \eqn{\nu_Y(y, y')} for the two occupancies. The
#' distance is the least mean cost under a distribution \eqn{\mu(x, y, x', y')}
#' such that, for some conditional distributions \eqn{\lambda_X} and
#' \eqn{\lambda_Y},
#' \deqn{\sum_{y'} \mu = \nu_X(x, x') \lambda_X(y | x), \quad
#'   \sum_{x'} \mu = \nu_Y(y, y') \lambda_Y(x | y),}
#' and the mass that leaves each pair is \eqn{\gamma} times the mass that enters
#' it, plus \eqn{1 - \gamma} at the start. SOMCOT seeks the saddle point of the
#' Lagrangian, by mirror descent on \eqn{\mu} and both conditionals and by
#' projected ascent on the duals. With the cost scaled to \eqn{[0, 1]}, those
#' stay within \eqn{A = 6 / (1 - \gamma)} of zero for the first two constraints
#' and \eqn{B = 2 / (1 - \gamma)} for the third. The outputs are averages over
#' rounds, and the estimate is neither an upper nor a lower bound.
#'
#' The logarithm of \eqn{\mu} is always a sum of four smaller tables, so memory
#' is of the order \eqn{n m (n + m)} for chains of \eqn{n} and \eqn{m} states,
#' and less for sparse ones under automatic steps. Work past
#' `options(ergodic.max_memory)` is refused. Rounds run on one thread.
#'
#' @section Automatic steps:
#' The default needs no tuning, and has no proof. It changes four things.
#' * Every round uses all the samples, through the most likely occupancies that
#'   obey the flow equation. No coupling fits raw frequencies, which break it.
#' * Each dual step is divided by the mass in its constraint, so that rare pairs
#'   of states move as fast as common ones.
#' * The descent uses extrapolated duals, which damps oscillation.
#' * After each epoch, all variables restart from their averages. The descent
#'   step, which starts small, then doubles if the average nearly met every
#'   constraint, and otherwise the epoch does. Long epochs settle chains
#'   that are sticky or that split into closed classes.
#'
#' It stops when the average is nearly feasible and has ceased to move, and
#' warns if `max_rounds` comes first. The result is the last epoch's average. It
#' aims at the plug-in value, but never uses the exact solver's work. Expect
#' a few thousand rounds at `gamma = 0.9`, and ten times as many at 0.99.
#'
#' @section Theory steps:
#' This is the paper's Algorithm 1: \eqn{K} rounds, each on one sample from each
#' chain, with every move allowed. It converges as \eqn{1 / \sqrt{K}}, and is
#' far off at everyday sample sizes.
#'
#' Mirror descent from a start of entropy \eqn{H}, with gradients at most
#' \eqn{G} and step \eqn{\sqrt{2 H / K} / G}, has regret at most
#' \eqn{G \sqrt{2 H K}}. For \eqn{\mu}, \eqn{H = 2 \log(n m)} and
#' \eqn{G = (15 + \gamma) / (1 - \gamma)}. For \eqn{\lambda_X},
#' \eqn{H = n \log m} and \eqn{G = A}. A dual's gradient is a difference of two
#' distributions, so its squared length is at most 2. Ascent within a distance
#' \eqn{D} of zero, with step \eqn{D / \sqrt{2 K}}, then has regret at most
#' \eqn{D \sqrt{2 K}}, where \eqn{D} is \eqn{A \sqrt{n^2 m}},
#' \eqn{A \sqrt{n m^2}} or \eqn{B \sqrt{n m}}.
#'
#' The duality gap of the averages is the sum of the regrets and the sampling
#' noise, over \eqn{K}. An imagined second ascent on the noise alone bounds its
#' worst case over the duals by the first two dual regrets again. What is left
#' is a martingale whose steps span at most \eqn{8 A}, to which the
#' Azuma-Hoeffding inequality applies. By the paper's rounding lemma the gap
#' bounds the error. So, with chance at least \eqn{1 - \delta}, the error is at
#' most the cost's range times
#' \deqn{\sqrt{2 / K} \, [ G \sqrt{2 \log(n m)} + B \sqrt{n m} +
#'   A (\sqrt{n \log m} + \sqrt{m \log n} + 2 n \sqrt{m} + 2 m \sqrt{n} +
#'   4 \sqrt{\log(1 / \delta)}) ],}
#' with the \eqn{G} of \eqn{\mu}. This is Theorem 1 with explicit constants.
#'
#' @param x,y Each the result of [sample_occupancy()], or a chain or a simulator
#'   to draw samples from, or data. Data are replaced by samples from their
#'   fitted chain, with a message: the pairs of a path follow the long-run
#'   distribution, and would give a wrong answer at any length.
#' @inheritParams bisimulation_distance
#' @param gamma Number strictly between 0 and 1: the discount. By default that
#'   of the samples, else 0.9.
#' @param start Vector or list with one state for each chain, as in
#'   [bisimulation_distance()]. A simulator needs one.
#' @param steps String: `"auto"` or `"theory"`.
#' @param n Whole number: the samples to draw where they are not given. By
#'   default as many as the other chain has, else 1e5.
#' @param delta Number strictly between 0 and 1: the chance that `error_bound`
#'   fails.
#' @param max_rounds Whole number: the most rounds for automatic steps. By
#'   default `1000 / (1 - gamma)`, but from 2e4 to 1e6.
#' @param threads Whole number: the most threads for the plug-in problem.
#'
#' @return An `ergodic_somcot`, a list with:
#'   * `distance`, which is always SOMCOT's own estimate, and `plug_in`.
#'   * `coupling`, `encoder` and `decoder`, laid out as in
#'     [bisimulation_distance()]: the averages of \eqn{\mu} by pair of states,
#'     of \eqn{\lambda_Y} and of \eqn{\lambda_X}.
#'   * `trace`: a data frame of `round` and the running average, `estimate`.
#'   * `error_bound`: the bound above for theory steps, else `NA`. For data, it
#'     bounds the error against their fitted chain only.
#'   * `sampling_error`: a rough guide to how far `plug_in` may be from the true
#'     distance. It is the bias plus two standard errors, from 20 bootstrap
#'     replicates. Over 0.02 of the cost's range, it brings a warning.
#'   * `rounds`, `converged` (`NA` for theory steps), `steps`, `delta`, and the
#'     `unvisited`, `cost`, `gamma`, `start`, `inputs` and `notes` of
#'     [bisimulation_distance()].
#'
#'   See [distance_methods] for tables and plots.
#' @references Calo, S., Jonsson, A., Neu, G., Schwartz, L. and Segovia-Aguas,
#'   J. (2025). Distances for Markov chains from sample streams. *Advances in
#'   Neural Information Processing Systems*. arXiv:2505.18005.
#' @examples
#' coast <- markov_chain(rbind(c(0.8, 0.2), c(0.4, 0.6)), c("dry", "wet"))
#' inland <- markov_chain(rbind(c(0.9, 0.1), c(0.6, 0.4)), c("dry", "wet"))
#' set.seed(1)
#' fit <- somcot(sample_occupancy(coast, 2e4), sample_occupancy(inland, 2e4))
#' fit
#' plot(fit)
#' bisimulation_distance(coast, inland)$distance
#' @export
somcot <- function(x, y, cost = NULL, gamma = NULL, start = NULL,
                   steps = c("auto", "theory"), n = NULL, delta = 0.05,
                   max_rounds = NULL,
                   threads = getOption("ergodic.threads", 2L)) {
  check_given(x)
  check_given(y)
  inputs <- list(x = x, y = y)
  gamma <- settle_gamma(gamma, inputs)
  rule <- step_rule(steps, max_rounds, gamma)
  delta <- check_probability(delta)
  threads <- check_whole(threads, 1, 1024)
  sides <- somcot_sides(inputs, split_starts(start), gamma, n)
  x <- sides$x$samples
  y <- sides$y$samples
  check_solver_memory(x, y, rule$steps)
  comparison <- new_comparison(
    x, y, cost_matrix(cost, x$states, y$states), gamma
  )
  if (rule$steps == "theory" && x$size != y$size) {
    inform("Theory steps use only the first {format_count(min(x$size, y$size))}
            samples of each chain.")
  }
  solved <- run_somcot(comparison, rule, threads)
  result <- new_somcot(solved, comparison, rule$steps, delta)

  # Samples drawn from a fitted chain are no surer than the data behind it.
  plug_in <- solved$plug_in
  if ("transitions" %in% c(sides$x$data$source, sides$y$data$source)) {
    comparison[c("x", "y")] <- list(sides$x$data, sides$y$data)
    plug_in <- solve_exactly(comparison, threads)$distance
  }
  result <- add_thin_data(result, comparison)
  add_sampling_error(result, comparison, plug_in, threads)
}

# The user's `steps` and `max_rounds`, checked, for the discount `gamma`.
step_rule <- function(steps, max_rounds, gamma) {
  steps <- check_choice(steps, c("auto", "theory"))
  if (steps == "theory" && !is.null(max_rounds)) {
    abort("{.arg max_rounds} is for automatic steps. Theory steps take one round
           for each sample.")
  }
  max_rounds <- max_rounds %||% round(min(max(1000 / (1 - gamma), 2e4), 1e6))
  list(steps = steps, max_rounds = check_whole(max_rounds))
}

# SOMCOT's answer to `comparison` (list) under `rule` (from step_rule()), on the
# unit scale, with the `plug_in` value, whether that is `loose`, and whether the
# two `disagree`.
run_somcot <- function(comparison, rule, threads) {
  execution <- new_execution(label = "SOMCOT")
  if (rule$steps == "auto") {
    solved <- core(cpp_somcot_auto(comparison, rule$max_rounds, execution))
  } else {
    solved <- core(cpp_somcot_theory(comparison, execution))
    solved$converged <- NA
  }
  exact <- solve_exactly(comparison, threads)
  solved[c("plug_in", "loose")] <- exact[c("distance", "loose")]
  solved$disagree <- abs(solved$distance - solved$plug_in) > 0.01
  solved
}

# `solved` (from run_somcot()) in the units of `comparison`.
new_somcot <- function(solved, comparison, steps, delta) {
  size <- dim(comparison$cost)
  bound <- if (steps == "theory") {
    core(cpp_somcot_error_bound(
      size[1L], size[2L], comparison$gamma, solved$rounds, delta
    ))
  }
  result <- new_distance("ergodic_somcot", comparison, solved$distance,
    solved$coupling, solved$x_given_y, solved$y_given_x,
    plug_in = as_cost(solved$plug_in, comparison),
    error_bound = as_cost_gap(bound %||% NA_real_, comparison),
    trace = data.frame(
      round = solved$trace_rounds,
      estimate = as_cost(solved$trace_estimates, comparison)
    ),
    rounds = solved$rounds, converged = solved$converged, steps = steps,
    delta = delta
  )
  # Nothing pins down the conditional distribution given a state that is never
  # reached.
  result$decoder[comparison$x$shares < least_share, ] <- NA
  result$encoder[comparison$y$shares < least_share, ] <- NA
  result$notes <- c(
    result$notes, convergence_note(result, solved$disagree),
    if (solved$loose) {
      caution(c(
        "The solver for the plug-in value did not converge.",
        i = "{.fn bisimulation_distance} gives bounds on it."
      ), "convergence")
    }
  )
  result
}

# The warning that `result` (ergodic_somcot) needs, if any, as a note.
convergence_note <- function(result, disagree) {
  if (disagree) {
    caution(c(
      "SOMCOT's estimate, {format_number(result$distance)}, disagrees with the
       plug-in value, {format_number(result$plug_in)}.",
      i = if (result$steps == "auto") {
        "Trust the plug-in value, or raise {.arg max_rounds}."
      } else {
        "Trust the plug-in value, or use automatic steps."
      }
    ), "disagreement")
  } else if (isFALSE(result$converged)) {
    caution(c(
      "SOMCOT had not settled after {count_of(result$rounds, 'round')}, though
       it is near the plug-in value.",
      i = "Raise {.arg max_rounds} for a surer coupling."
    ), "convergence")
  } else {
    character()
  }
}

# `result` (ergodic_somcot) with the error due to the data in `comparison`,
# whose exact distance on the unit scale is `plug_in` (number).
add_sampling_error <- function(result, comparison, plug_in, threads) {
  error <- rough_error(comparison, plug_in, threads)
  result$sampling_error <- as_cost_gap(error, comparison)
  result$notes <- c(result$notes, if (error > 0.02) {
    caution(c(
      "Sampling error may move the distance by about
       {format_number(result$sampling_error, 2L)}.",
      i = "Use more samples, or {.fn bisimulation_distance} for an interval."
    ), "sampling")
  })
  result
}
