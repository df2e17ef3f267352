#' Estimate the bisimulation distance from samples, by SOMCOT
#'
#' The primal-dual method of Calo and others, which estimates the distance of
#' [bisimulation_distance()] from samples of each chain's discounted occupancy.
#' It needs no tuning, and stops when bounds from its own iterates are within
#' 0.002 of the cost's range. It keeps no sample, and
#' [update()][update.ergodic_somcot] adds more.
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
#' @section What is the paper's, and what is ours:
#' The paper's are the six variables and their updates: entropic mirror descent
#' on \eqn{\mu} and both conditionals, and projected ascent on the three duals.
#' Every setting of `steps` runs that one loop, and no step solves a transport
#' problem or a linear system. `"theory"` is Algorithm 1 as published.
#'
#' Ours, in the other two settings, replace the authors' tuning by hand:
#' * Gradients use the occupancies of the chains fitted to all samples so far,
#'   and \eqn{\mu} is held on the moves seen, above a small floor.
#' * The step sizes depend on `gamma` alone. Each dual's is divided by the mass
#'   in its constraint, and the primal step looks one dual step ahead.
#' * After rounds 16, 24, 32, 48 and so on, all variables restart from their
#'   means.
#'
#' The bounds are ours too. That these steps converge is measured, not proved:
#' see `vignette("evidence")`. The bounds hold whether they do or not.
#'
#' @section The bounds:
#' At each restart, \eqn{\mu} is rounded to a true coupling, whose cost is an
#' upper bound. The duals are made feasible, which gives a lower one. Both
#' concern the distance between the two fitted chains, the plug-in value, and
#' leave out sampling error. The estimate is the mean cost under the mean of
#' \eqn{\mu}, so it can lie just outside them. A run has *settled* when all
#' three are within 0.002 of the cost's range.
#'
#' @section The three settings:
#' * `"auto"` pools the samples, and takes rounds until it has settled: some
#'   hundreds at `gamma = 0.9`, and a few thousand at 0.99.
#' * `"minibatch"` reads the samples once, in up to 256 batches, with a few
#'   rounds after each. If that pass has not settled, it goes on with rounds on
#'   the counts, and `print()` says so.
#' * `"theory"` takes one round for each pair of samples, which must be in
#'   random order. It alone has a proven bound against the true distance. It
#'   converges as \eqn{1 / \sqrt{K}} in \eqn{K} samples, and is far off at
#'   everyday sizes: a warning says if it is 0.01 of the cost's range from the
#'   plug-in value.
#'
#' @section Limits:
#' \eqn{\mu} has an entry for each move of `x` with each move of `y`, which is
#' \eqn{n^2 m^2} for dense chains of \eqn{n} and \eqn{m} states, and for any
#' under theory steps. An entry takes about 24 bytes, of which the result keeps
#' 8. Every round updates every entry. A call is refused at once if it needs
#' more than `options(ergodic.max_memory)`, or would make more updates than 10
#' times `options(ergodic.max_work)`. By default that allows about 100 dense
#' states, or 30 under theory steps. A run that fails to settle is an error.
#'
#' If you only want the distance, use [bisimulation_distance()]. It takes the
#' same samples and paths, follows a stream with `update()`, and gives the
#' plug-in value exactly, with an interval, and without that table.
#'
#' @section The bound for theory steps:
#' With the cost scaled to \eqn{[0, 1]}, the duals stay within
#' \eqn{A = 6 / (1 - \gamma)} of zero for the first two constraints and
#' \eqn{B = 2 / (1 - \gamma)} for the third.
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
#' @param max_rounds Whole number: stop after this many rounds, besides those of
#'   a pass, and warn if the run has not settled. Not for theory steps.
#' @param threads Whole number: the most threads to use. The result does not
#'   depend on it.
#'
#' @return An `ergodic_somcot`, a list with:
#'   * `distance`, which is always SOMCOT's own estimate, and `plug_in`, from
#'     the exact solver. SOMCOT itself makes no use of that.
#'   * `bounds`: a `lower` and an `upper` limit for `plug_in`.
#'   * `coupling`, `encoder` and `decoder`, laid out as in
#'     [bisimulation_distance()]: \eqn{\mu} by pair of states, \eqn{\lambda_Y}
#'     and \eqn{\lambda_X}.
#'   * `trace`: a data frame of `round`, and the `estimate`, `lower` and
#'     `upper` after it. The last two are `NA` during a pass of batches. Rows
#'     from before an update concern the data of their time.
#'   * `one_pass`: for minibatch steps, the row of `trace` at which the last
#'     pass ended, as a named vector.
#'   * `error_bound`: the bound above for theory steps, else `NA`. For data, it
#'     bounds the error against their fitted chain only. It is `NA` once that
#'     chain has been refitted, or if the samples are plainly not in random
#'     order.
#'   * `sampling_error`: a rough guide to how far `plug_in` may be from the true
#'     distance. It is the bias plus two standard errors, from 20 bootstrap
#'     replicates. Over 0.02 of the cost's range, it brings a warning.
#'   * `samples`: the number of samples, or of transitions, of `x` and of `y`.
#'   * `stream`: what [update()][update.ergodic_somcot] goes on from.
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
  check_somcot_size(x, y, gamma, rule, paired_samples(opened))
  comparison <- new_comparison(
    x, y, cost_matrix(cost, x$states, y$states), gamma
  )
  advance_somcot(opened, comparison, rule, delta, threads)
}
