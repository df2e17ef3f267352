#' The mixing time of a chain
#'
#' The first number of steps after which the distribution of the chain is within
#' `eps` of the stationary distribution in total variation, from every start.
#'
#' @section Method and accuracy:
#' The distance never grows with time, so squaring the matrix and then
#' multiplying the squares finds the exact time `t` with about `2 log2(t)`
#' products. Rows are rescaled after each product, which keeps rounding from
#' compounding. A distance within rounding of `eps` can fall either way, and
#' times above 2^53 are right to about 15 digits. The squares take
#' `8 d^2 log2(t)` bytes for `d` states; those that do not fit under
#' `options(ergodic.max_memory)` are recomputed.
#'
#' @section Large sparse chains:
#' A sparse chain with more than 2,000 states is followed step by step from
#' `start`, or else from a few starts that tend to be slow: the least likely
#' state, the state farthest from the likeliest one, and the first and last.
#' Other starts may be slower, so the result is then a **lower bound**, and
#' says so. If the chain is also reversible, with absolute gap \eqn{\gamma} and
#' least mass \eqn{\pi_*}, the result carries a bracket from
#' \deqn{(1/\gamma - 1) \log(1 / (2 \epsilon)) \le t \le
#'   \log(1 / (\epsilon \pi_*)) / \gamma.}
#' For the exact value, pass `as.matrix(chain)`.
#'
#' @inheritParams communicating_classes
#' @param eps Number from 1e-12 to below 1: the distance to reach.
#' @param start Vector of labels: take the worst of these starts only. By
#'   default all states count, whatever the chain's own start is.
#' @param threads Whole number: how many threads to use. The result does not
#'   depend on it.
#' @return A number. It is `Inf` if the chain is periodic or has several closed
#'   classes, as it then never forgets its start. A lower bound is an
#'   [ergodic_estimate].
#' @references Levin, D. A., Peres, Y. and Wilmer, E. L. (2009). *Markov Chains
#'   and Mixing Times*. American Mathematical Society.
#' @inheritSection summary.ergodic_chain Estimated chains
#' @family chain analytics
#' @examples
#' sticky <- rbind(c(0.99, 0.01), c(0.01, 0.99))
#' mixing_time(sticky)
#' mixing_time(sticky, eps = 0.01)
#' mixing_time(rbind(c(1, 1e-12), c(1e-12, 1)))
#' @export
mixing_time <- function(chain, eps = 1 / 4, start = NULL,
                        threads = getOption("ergodic.threads", 2L)) {
  chain <- as_chain(chain)
  lag <- traits(chain)$lag
  if (is_estimate(chain) || lag > 1) {
    check_rows(chain)
    time <- mixing_time(new_chain(chain$matrix), eps, start, threads)
    # The time grows about as log(1 / eps) does.
    check_path_length(
      chain, exploring_time(time, chain) / max(log(eps, 1 / 4), 1)
    )
    return(with_time_unit(if (lag > 1) time * lag else time, chain))
  }
  eps <- check_number(eps, 1e-12, 1, open = c(FALSE, TRUE))
  if (!is.null(start)) start <- match_states(start, chain$states, "start")
  solver <- new_solver("Mixing time", threads)
  if (!ever_mixes(chain_classes(chain))) {
    return(Inf)
  }
  time <- follow_mixing(mixing_problem(chain, start), eps, solver)
  if (is.null(start) && is_large_sparse(chain)) {
    time <- bracket_mixing(time, chain, eps)
  }
  time
}

# The `matrix` of `chain` (ergodic_chain with one closed class) in the form to
# work on, its `stationary` distribution, the `starts` (integer, or NULL for the
# default) and whether these are `partial`: a few that stand in for all.
mixing_problem <- function(chain, starts = NULL) {
  large <- is_large_sparse(chain)
  if (!large) {
    check_dense_size(length(chain$states), "Following the chain as it mixes",
      copies = 4.5, instead = paste(
        "A sparse matrix is followed from a few starts instead, and",
        "`stationary_distribution()` and `hitting_times()` need less."
      )
    )
  }
  stationary <- as.double(stationary_distribution(chain))
  partial <- large && is.null(starts)
  if (partial) {
    steps <- core(cpp_steps_to(chain$matrix, which.max(stationary)))
    starts <- c(
      order(stationary, -steps)[1L], which.max(steps), 1L, length(stationary)
    )
  }
  list(
    matrix = convert_matrix(chain$matrix, large), stationary = stationary,
    starts = unique(starts %||% seq_along(stationary)), partial = partial
  )
}

# The mixing time of `problem` (from mixing_problem()) at `eps` (number), with
# `solver` (from new_solver()).
follow_mixing <- function(problem, eps, solver) {
  time <- core(cpp_mixing_time(
    problem$matrix, problem$stationary, problem$starts, eps, solver
  ))
  if (time$reached && !problem$partial) {
    return(time$steps)
  }
  if (!problem$partial) {
    warn(c(
      "The chain had not mixed after {format_number(time$steps, 7L)} steps.",
      i = "The result is a lower bound. For a sparse chain, raise
           {.code options(ergodic.max_work)} to go further."
    ), "convergence")
  }
  new_approximation(time$steps,
    paste0(
      "followed from ", count_of(length(problem$starts), "start"),
      if (!time$reached) ", and stopped before it had mixed"
    ),
    bound = "lower"
  )
}

# `time` (ergodic_estimate), a lower bound for `chain` at `eps`, with what the
# gap adds to it if the chain is reversible.
bracket_mixing <- function(time, chain, eps) {
  if (!is_reversible(chain)) {
    return(time)
  }
  gap <- tryCatch(spectral_gap(chain), ergodic_error_convergence = \(e) NULL)
  if (is.null(gap)) {
    return(time)
  }
  least <- min(stationary_distribution(chain, log = TRUE))
  ends <- reversible_bounds(gap, least, eps)
  steps <- max(time, ceiling(ends[1L] * (1 - 1e-9)))
  new_approximation(steps,
    if (steps > time) "from the spectral gap" else attr(time, "method"),
    bound = "lower", bracket = c(steps, ceiling(ends[2L]))
  )
}

# Bounds on the mixing time at `eps` (number) of a reversible chain, from its
# absolute `gap` (number or ergodic_estimate) and the logarithm of its `least`
# stationary mass (number). Each uses the end of the gap that keeps it true.
reversible_bounds <- function(gap, least, eps = 1 / 4) {
  ends <- true_range(gap)
  c(
    (1 / ends[2L] - 1) * max(log(1 / (2 * eps)), 0),
    (-log(eps) - least) / ends[1L]
  )
}
