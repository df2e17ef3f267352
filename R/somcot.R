#' Estimate the bisimulation distance from samples, by SOMCOT
#'
#' The primal-dual method of Calo and others, which estimates the distance of
#' [bisimulation_distance()] from samples of each chain's discounted occupancy.
#' It keeps no sample, and [update()][update.ergodic_somcot] adds more. It also
#' fits both chains to the same samples and solves that problem exactly. This is
#' the plug-in value, and a warning says if the two differ by more than 0.01 of
#' the cost's range.
#'
#' Write \eqn{\nu_X(x, x')} and \eqn{\nu_Y(y, y')} for the two occupancies. The
#' distance is the least mean cost under a distribution \eqn{\mu(x, y, x', y')}
#' such that, for some conditional distributions \eqn{\lambda_X} and
#' \eqn{\lambda_Y},
#' \deqn{\sum_{y'} \mu = \nu_X(x, x') \lambda_X(y | x), \quad
#'   \sum_{x'} \mu = \nu_Y(y, y') \lambda_Y(x | y),}
#' and the mass that leaves each pair is \eqn{\gamma} times the mass that enters
#' it, plus \eqn{1 - \gamma} at the start. SOMCOT seeks the saddle point of the
#' Lagrangian, by entropic descent on \eqn{\mu} and ascent on the duals.
#'
#' No rule stores \eqn{\mu} whole. Memory is of the order \eqn{n m (n + m)} for
#' chains of \eqn{n} and \eqn{m} states, whatever the number of samples, and
#' less for sparse chains except under theory steps. Work past
#' `options(ergodic.max_memory)` is refused. Rounds run on one thread.
#'
#' @section When to fit and solve exactly instead:
#' If you want the distance, and your samples or their counts fit in memory, use
#' [bisimulation_distance()]. It takes the same samples and paths. It gives the
#' distance from every start, and an interval. Without the interval
#' (`replicates = 0`) it is quicker, and needs less memory for its work.
#' SOMCOT is not more accurate: automatic steps arrive at the same value, and
#' the one-pass rules add an error of their own. If you know both matrices,
#' there is no reason to sample at all.
#'
#' Use `somcot()` to follow a stream with [update()][update.ergodic_somcot], to
#' draw more samples than memory holds, or to study the method. Only theory
#' steps have a proven bound against the true distance, and it is seldom small.
#'
#' @section Automatic steps:
#' The default needs no tuning. Every round uses the counts of all the samples,
#' through the most likely chains. It holds \eqn{\mu} as the share of time in
#' each pair of states, times a plan for that pair's next moves.
#' * Each plan takes an entropic step, with the duals of its two constraints
#'   found by Newton's method. The duals give a lower bound.
#' * The plan is rounded to a true coupling, and kept if it is cheaper than the
#'   last.
#' * The duals of the third constraint become the expected costs of the plans.
#'   That of the start is the estimate, and an upper bound.
#'
#' So within a call the estimate never rises from one round to the next, and is
#' never under the plug-in value, up to rounding. It has settled when the bounds
#' are within 0.0005 of the cost's range, which takes about five to ten rounds.
#' The bounds concern the fitted chains, and leave out sampling error. This is
#' nearer to policy iteration than to the paper's algorithm, for which see the
#' other two rules. Only an update uses the exact solver's work, to stop sooner.
#'
#' @section Minibatch steps:
#' One pass over the samples, in order, with no tuning and no proof. The paper's
#' experiments use batches and decaying steps, tuned by hand. Here, after
#' \eqn{K} samples a round takes about \eqn{\sqrt{K} / 3} more. The duals move
#' by their gradient on that batch alone. Their step and the weight of the
#' entropy both decay as \eqn{1 / \sqrt{K}}, and are scaled for each pair of
#' states by the spread of its costs and by the frequencies so far. Each plan is
#' then rounded to a coupling of those frequencies, which keeps the noise of a
#' batch out of \eqn{\mu}. The estimate is an average over rounds in which later
#' samples weigh more.
#'
#' The samples must be in random order; the moves of paths are shuffled. If one
#' chain has fewer new samples, its frequencies so far fill up its batches. The
#' pass needs many more rounds than `1 / (1 - gamma)`, and 1e5 samples give
#' about 1,900. Otherwise expect the warning that it disagrees with the plug-in
#' value.
#'
#' @section Theory steps:
#' This is the paper's Algorithm 1: \eqn{K} rounds, each on one sample from each
#' chain, with every move allowed. It takes mirror descent on \eqn{\mu} and both
#' conditionals, and averages over rounds. With the cost scaled to \eqn{[0, 1]},
#' the duals stay within \eqn{A = 6 / (1 - \gamma)} of zero for the first two
#' constraints and \eqn{B = 2 / (1 - \gamma)} for the third. It converges as
#' \eqn{1 / \sqrt{K}}, and is far off at everyday sample sizes.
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
#' In an update, round \eqn{k} takes the steps for \eqn{k} rounds. So all steps
#' are in proportion to \eqn{w_k = 1 / \sqrt{\max(k, K_1)}}, where the first
#' call made \eqn{K_1} rounds, and the averages have those weights. Each
#' weighted regret is then \eqn{(1 + \sum w_k^2) / (2 \sum w_k)} times what
#' multiplies \eqn{1 / \sqrt{K}} above, and the martingale is no larger. The
#' bound holds with that factor in place of \eqn{1 / \sqrt{K}}. It is for one
#' look, at a number of samples that was chosen without regard to the results.
#'
#' @param x,y Each the result of [sample_occupancy()], a chain or a simulator to
#'   draw samples from, or data. Data stand for the occupancy of their fitted
#'   chain, with a message: the pairs of a path follow the long-run
#'   distribution, and would give a wrong answer at any length. Theory steps
#'   draw `n` samples from that chain.
#' @inheritParams bisimulation_distance
#' @param gamma Number strictly between 0 and 1: the discount. By default that
#'   of the samples, else 0.9.
#' @param start Vector or list with one state for each chain, as in
#'   [bisimulation_distance()]. A simulator needs one.
#' @param steps String: `"auto"`, `"theory"` or `"minibatch"`.
#' @param n Whole number: the samples to draw where they are not given, up to
#'   1e15. By default as many as the other chain has, else 1e5.
#' @param delta Number strictly between 0 and 1: the chance that `error_bound`
#'   fails.
#' @param max_rounds Whole number: the most rounds for automatic steps. By
#'   default 1,000.
#' @param threads Whole number: the most threads for the plug-in problem.
#'
#' @return An `ergodic_somcot`, a list with:
#'   * `distance`, which is always SOMCOT's own estimate, and `plug_in`.
#'   * `coupling`, `encoder` and `decoder`, laid out as in
#'     [bisimulation_distance()]: \eqn{\mu} by pair of states, \eqn{\lambda_Y}
#'     and \eqn{\lambda_X}.
#'   * `trace`: a data frame of `round` and the `estimate` after it.
#'   * `error_bound`: the bound above for theory steps, else `NA`. For data, it
#'     bounds the error against their fitted chain only. It is `NA` once that
#'     chain has been refitted, or if the samples are plainly not in random
#'     order.
#'   * `sampling_error`: a rough guide to how far `plug_in` may be from the true
#'     distance. It is the bias plus two standard errors, from 20 bootstrap
#'     replicates. Over 0.02 of the cost's range, it brings a warning.
#'   * `samples`: the number of samples, or of transitions, of `x` and of `y`.
#'   * `stream`: what [update()][update.ergodic_somcot] goes on from.
#'   * `rounds`, `converged` (`NA` after one pass), `steps`, `delta`, and the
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
#'
#' somcot(coast, inland, steps = "minibatch")
#' @export
somcot <- function(x, y, cost = NULL, gamma = NULL, start = NULL,
                   steps = c("auto", "theory", "minibatch"), n = NULL,
                   delta = 0.05, max_rounds = NULL,
                   threads = getOption("ergodic.threads", 2L)) {
  check_given(x)
  check_given(y)
  inputs <- list(x = x, y = y)
  gamma <- settle_gamma(gamma, inputs)
  rule <- step_rule(steps, max_rounds)
  delta <- check_probability(delta)
  threads <- check_whole(threads, 1, 1024)
  opened <- open_sides(inputs, split_starts(start), gamma, n, rule$steps)
  x <- opened$x$side
  y <- opened$y$side
  check_solver_memory(x, y, rule$steps)
  comparison <- new_comparison(
    x, y, cost_matrix(cost, x$states, y$states), gamma
  )
  advance_somcot(opened, comparison, rule, delta, threads)
}
