#' The bisimulation distance between two chains
#'
#' How far apart are two chains, even on different states? Run them side by
#' side, as closely in step as their distributions allow, and pay `cost` at each
#' step. For known chains the answer is exact, with certified bounds. From data
#' it comes with an interval and a noise floor.
#'
#' The distance is the least value of
#' \deqn{(1 - \gamma) \sum_{t \ge 0} \gamma^t E\, c(X_t, Y_t)}
#' over couplings in which neither chain sees the other's future. It is a
#' weighted mean of costs, and looks about `1 / (1 - gamma)` steps ahead. If the
#' cost is a metric, the distance is symmetric and obeys the triangle
#' inequality. It is zero between a chain and a copy whose states are split or
#' merged in a way that the cost cannot see.
#'
#' @section The solver:
#' The distances \eqn{W} from all pairs of starts solve \eqn{W = TW}, where
#' \eqn{(TW)(x, y)} is \eqn{(1 - \gamma) c(x, y)} plus \eqn{\gamma} times the
#' cost of the best transport of row \eqn{x} onto row \eqn{y} at prices \eqn{W}.
#' Policy iteration alternates between solving those transport problems, each by
#' the simplex method from its last basis, and evaluating the plans. \eqn{T} is
#' monotone, and adding \eqn{a} to \eqn{W} adds \eqn{\gamma a} to \eqn{TW}. So
#' the solution exceeds \eqn{TW} by \eqn{\gamma / (1 - \gamma)} times a number
#' between the least and the greatest entry of \eqn{TW - W}. That gives `lower`
#' and `upper`, with a small allowance for rounding.
#'
#' The solver stops when they are within 1e-10 of the cost's range, or within
#' `4e-14 / (1 - gamma)` of it if that is more. It warns if they stay further
#' apart than 1e-6 of it. A cost with one huge entry therefore blurs the rest.
#'
#' Dense chains of \eqn{n} and \eqn{m} states take about \eqn{32 n m (n + m)}
#' bytes, and sparse ones less. Work past `options(ergodic.max_memory)`, by
#' default 4e9 bytes, is refused.
#'
#' @section Hidden states:
#' For a [hidden_chain()] or a [chain_mixture()] in discrete time, `cost` is on
#' the recorded states. Two hidden states cost as much as the optimal transport
#' between their emissions, and random starts are coupled optimally too. The
#' chains may have different numbers of hidden states. The result is an upper
#' bound on the distance between the recorded processes, since it couples them
#' only through their hidden states. It is zero for two models that differ only
#' in their labels, or by splitting a state. Its tables are by hidden state, and
#' so is `start` for a hidden chain.
#'
#' @section The gradient:
#' With `gradient = TRUE`, a small change `D` to the matrix of `x` changes the
#' distance by about `sum(gradient$x * D)`, and likewise for `y`. The rows of
#' `D` must sum to zero, and so do those of the gradient: only differences
#' within a row have a meaning. At an entry of zero it is the derivative as
#' that entry rises, to within 2e-6 of the cost's range. From data, it is taken
#' at the estimated chain.
#'
#' By the envelope theorem, the derivative in the move from \eqn{x} to \eqn{x'}
#' is \eqn{\gamma / (1 - \gamma)} times the sum over \eqn{y} of the `coupling`
#' of \eqn{(x, y)} times the dual price of \eqn{x'} in that pair's transport
#' problem. So it needs no further solve.
#'
#' The distance has kinks: at zero, where two couplings are equally good, and
#' where some moves of `x` have just the same total chance as some of `y`, as
#' round numbers often do. There the gradient holds in some directions at best,
#' and nothing warns of it.
#'
#' @section From data:
#' Each chain is estimated by maximum likelihood, and the estimates are compared
#' exactly. Transitions are divided by their row totals. Occupancy samples say
#' more, since the share of samples that leave a state must equal
#' \eqn{\gamma} times the share that enter it, plus \eqn{1 - \gamma} at the
#' start. Their likelihood is maximised under that flow equation.
#'
#' Noise pushes the estimate up, most of all near zero, where ordinary bootstrap
#' intervals fail. The lower end of `conf.int` therefore uses the triangle
#' inequality: the error is at most the sum of each chain's distance from its
#' estimate, whose `conf.level` quantile is bootstrapped and subtracted. The
#' upper end is the larger of the percentile and the basic bootstrap limits. The
#' interval is approximate and usually cautious, and it knows nothing of moves
#' that were never seen.
#'
#' A state that the data never leave is taken to stay put. Any other row for it
#' changes the distance by at most `unvisited` times the cost's range, because
#' the two versions can be run together until they reach such a state. A warning
#' says when much rests on states with few or no counts. One long path cannot
#' cure that for states which it leaves for good: use many paths.
#'
#' @param x,y Each a chain, data (paths or [transition_counts()]), or the result
#'   of [sample_occupancy()]. A bare matrix is a chain. `x` may also be a result
#'   of [somcot()], without `y`: its counts are then compared at its cost.
#' @param cost The cost of each state of `x` against each of `y`, in any finite
#'   units. One of:
#'   * `NULL`: equal labels cost 0, and others 1.
#'   * A numeric matrix, with rows for `x` and columns for `y`.
#'   * A function of two character vectors of labels, giving a number for each
#'     pair.
#'   * A list of two numeric vectors of state values. The cost is their absolute
#'     difference.
#'
#'   Names are matched to the states. Without names, order is used.
#' @param gamma Number strictly between 0 and 1: the discount. If it is left
#'   out, occupancy samples supply their own.
#' @param start Vector or list with one label for each chain, or one for both.
#'   By default a chain's own start, else its first state; the first state of
#'   the first path; or, for counts, the commonest start of their paths. A gap
#'   between the two starts counts as distance, so to compare the dynamics
#'   alone, give both the same one.
#' @param conf.level Number strictly between 0 and 1: the level of the interval
#'   from data. `NULL` means 0.95. Two known chains need no interval.
#' @param replicates Whole number: the bootstrap replicates, each of which
#'   solves up to four problems. Zero skips the interval and the noise floor.
#'   They are spread over the workers of a `future::plan()`, if one is set.
#' @param threads Whole number: the most threads to use. The result does not
#'   depend on it.
#' @param gradient Logical: also give the derivatives of the distance in the
#'   entries of each chain?
#'
#' @return An `ergodic_bisimulation`, a list with:
#'   * `distance`, and the solver's bounds on it, `lower` and `upper`. They say
#'     nothing of sampling error.
#'   * `by_start`: the matrix of distances from every pair of starts.
#'   * `coupling`: the discounted share of time in each pair of states, under an
#'     optimal coupling. Others may be as good.
#'   * `encoder`, with a row for each state of `y`, the distribution of the
#'     state of `x` that goes with it; and `decoder`, the same with a row for
#'     each state of `x`. A row is `NA` if its state has a share under 1e-12.
#'   * `cost`, `gamma`, `start`, `inputs` (what was compared, in words),
#'     `sweeps` and `notes`.
#'   * `gradient`, if asked for: a list of the square matrices `x` and `y`.
#'
#'   From data it also has:
#'   * `conf.int`.
#'   * `noise_floor`: the mean distance between two samples of these sizes from
#'     one chain, taking each estimate in turn as that chain. If only one chain
#'     was sampled, it is the mean distance of such a sample from its source.
#'     Two states of a chain cost the most that swapping them changes `cost` by.
#'   * `unvisited`: the discounted share of time in states that the data never
#'     leave, summed over both chains.
#'   * `stream`: the counts, to which [update()][update.ergodic_somcot] adds.
#'
#'   See [distance_methods] for tables and plots.
#' @references Calo, S., Jonsson, A., Neu, G., Schwartz, L. and Segovia-Aguas,
#'   J. (2024). Bisimulation metrics are optimal transport distances, and can be
#'   computed efficiently. *Advances in Neural Information Processing Systems*.
#'   arXiv:2406.04056.
#' @seealso [somcot()], [distance_matrix()], and [chain_distance()] to compare
#'   rows. [nearest_chain()] fits a model by this distance, and
#'   [lump_states()] shrinks a chain by it.
#' @examples
#' coast <- markov_chain(rbind(c(0.8, 0.2), c(0.4, 0.6)), c("dry", "wet"))
#' hills <- markov_chain(
#'   rbind(c(0.6, 0.3, 0.1), c(0.3, 0.5, 0.2), c(0.2, 0.4, 0.4)),
#'   c("dry", "showers", "storm")
#' )
#' millimetres <- list(c(0, 8), c(0, 5, 20))
#' bisimulation_distance(coast, hills, cost = millimetres)
#'
#' guess <- rbind(c(0.75, 0.25), c(0.55, 0.45))
#' bisimulation_distance(guess, hills, millimetres, gradient = TRUE)$gradient$x
#'
#' set.seed(1)
#' bisimulation_distance(simulate(coast, length = 2000), hills, millimetres)
#' @export
bisimulation_distance <- function(x, y, cost = NULL, gamma = 0.9, start = NULL,
                                  conf.level = NULL, replicates = 199,
                                  threads = getOption("ergodic.threads", 2L),
                                  gradient = FALSE) {
  check_given(x)
  settings <- list(
    level = check_probability(conf.level %||% 0.95, "conf.level"),
    replicates = check_whole(replicates, 0, 1e7),
    gradient = check_flag(gradient)
  )
  if (inherits(x, "ergodic_somcot")) {
    if (!missing(y) || !missing(gamma) || !is.null(c(cost, start))) {
      abort("A result of {.fn somcot} brings its own {.arg y}, {.arg cost},
             {.arg gamma} and {.arg start}. Leave them out.", "conflict")
    }
    sides <- check_stream(check_distance(x), "somcot")[c("x", "y")]
    return(compare_sides(sides, x$cost, x$gamma, settings, threads))
  }
  check_given(y)
  inputs <- list(x = x, y = y)
  gamma <- settle_gamma(if (!missing(gamma)) gamma, inputs)
  starts <- split_starts(start)
  sides <- Map(first_side, inputs, names(inputs), starts, hidden = TRUE)
  compare_sides(Map(stored_side, sides, starts), cost, gamma, settings, threads)
}

# The result for `sides` (list of two, from stored_side()) at `gamma` (number).
# `settings` (list) has the `level`, `replicates` and `gradient`, checked.
# `cost` and `threads` are the user's.
compare_sides <- function(sides, cost, gamma, settings, threads) {
  x <- sides$x
  y <- sides$y
  level <- settings$level
  replicates <- settings$replicates
  gradient <- settings$gradient
  sampled <- x$source != "chain" || y$source != "chain"
  if (has_hidden_side(x, y)) {
    return(hidden_distance(x, y, cost, gamma, threads, sampled || gradient))
  }
  check_solver_memory(x, y)
  if (gradient) check_gradient_memory(x, y, list(x, y))
  if (sampled && replicates > 0) {
    check_bootstrap(x, y, level, replicates, threads)
  }
  comparison <- new_comparison(
    x, y, cost_matrix(cost, x$states, y$states), gamma
  )
  solved <- solve_exactly(comparison, threads, TRUE, if (gradient) c("x", "y"))
  result <- new_bisimulation(solved, comparison)
  if (gradient) {
    result$gradient <- lapply(c(x = "x", y = "y"), function(side) {
      slopes <- as_cost_gap(solved[[paste0("gradient_", side)]], comparison)
      dimnames(slopes) <- rep(list(comparison[[side]]$states), 2L)
      slopes
    })
  }
  if (sampled) {
    result <- add_thin_data(result, comparison)
    result$stream <- c(sides, list(settings = settings))
    if (replicates > 0) {
      result[c("conf.int", "noise_floor")] <- bootstrap_interval(
        comparison, solved$distance, level, replicates, threads
      )
    }
  }
  result
}

# compare_sides() where `x` or `y` has hidden states. It is refused if the user
# has asked for `more` (logical) than the distance of two models.
hidden_distance <- function(x, y, cost, gamma, threads, more) {
  if (more) {
    abort(
      "A hidden chain or a mixture is compared only with a model, and has no
       {.arg gradient}. Fit the data first.", "model"
    )
  }
  check_solver_memory(x, y)
  cost <- cost_matrix(cost, shown_states(x), shown_states(y))
  comparison <- new_comparison(x, y, true_cost(cost, x, y), gamma)
  result <- new_bisimulation(
    solve_hidden(comparison, threads, TRUE), comparison
  )
  result$start[
    vapply(list(x, y), \(side) sum(side[["chances"]] > 0) > 1L, NA)
  ] <- NA
  result$notes <- c(result$notes, paste(
    "This compares the hidden states, each pair at the cost of its cheapest",
    "records. It bounds the distance between the recorded processes from above."
  ))
  result
}

# Refuses the distance of `x` and `y` (from as_chain_input()) if it leaves no
# room for the gradient in `sides` (a list of one or both).
check_gradient_memory <- function(x, y, sides) {
  sizes <- vapply(sides, function(side) length(side$states), 0)
  check_memory(
    solver_bytes(x, y) + 20 * sum(sizes^2),
    paste0("The gradient, on ", format_count(max(sizes)), " states,")
  )
}

# `solved` (from solve_exactly()) in the units of `comparison`.
new_bisimulation <- function(solved, comparison) {
  ends <- as_cost(solved$distance + c(-solved$below, solved$above), comparison)
  # Adding the least cost back rounds once more.
  ends <- ends + c(-2, 2) * .Machine$double.eps * abs(ends)
  ends <- c(max(ends[1L], comparison$least), min(ends[2L], comparison$most))
  by_start <- as_cost(solved$by_start, comparison)
  dimnames(by_start) <- dimnames(comparison$cost)
  new_distance("ergodic_bisimulation", comparison, solved$distance,
    solved$coupling, solved$coupling, solved$coupling,
    lower = ends[1L], upper = ends[2L], by_start = by_start,
    sweeps = solved$sweeps,
    notes = c(
      if (solved$loose) {
        caution(c(
          "The solver could only place the distance between
           {format_number(ends[1L], 8L)} and {format_number(ends[2L], 8L)}.",
          i = "Precision falls as {.arg gamma} nears 1."
        ), "convergence")
      } else if (solved$coupling_error > solver_tolerance) {
        caution(c(
          "The iteration for the coupling did not converge.",
          i = "The distance holds, but the coupling's shares may be off by
               {format_number(solved$coupling_error, 2L)} in all."
        ), "convergence")
      }
    )
  )
}
