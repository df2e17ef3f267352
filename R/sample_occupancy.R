#' Sample a chain's discounted occupancy
#'
#' Draws the samples that [somcot()] needs, from a chain or from a simulator, or
#' imports your own. [bisimulation_distance()] takes them too.
#'
#' One sample is the move \eqn{(X_T, X_{T+1})} of a fresh path from `start`,
#' where \eqn{T} is \eqn{t = 0, 1, \ldots} with chance \eqn{(1 - \gamma)
#' \gamma^t}. The samples are independent. Consecutive pairs of one long path
#' are no substitute, because they follow the long-run distribution instead.
#'
#' A simulator is restarted for every sample, so it is called about
#' `n / (1 - gamma)` times; more than 1e10 calls are refused. For a chain, the
#' distribution of \eqn{X_T} is solved for once, and each draw then takes
#' constant time. The result keeps every sample, in 8 bytes. For more than fit,
#' give the chain or the simulator to [somcot()], or pass the samples to
#' [update()][update.ergodic_somcot] in parts.
#'
#' @section Your own draws:
#' `sample_occupancy(x, gamma = , start = )`, without `n`, imports a data frame
#' with the columns `from` and `to`. Each row is one draw, made as above. With a
#' column `n` of counts, the draws are put in random order. Both `gamma` and
#' `start` must be given. A warning says if the draws plainly do not fit them,
#' as when they are the moves of one path.
#'
#' @param x A chain, or anything that [markov_chain()] takes. Or a simulator: a
#'   `function(state)` that returns the next state, using R's generator. Its
#'   states may be any R values. Or a data frame of your own draws.
#' @param n Whole number: how many samples to draw.
#' @param gamma Number strictly between 0 and 1: the discount.
#' @param start For a chain, one label; by default the chain's own start, else
#'   its first state. For a simulator, its first state; without `observe`, the
#'   default is the first of `states`.
#' @param states Vector of labels, for a simulator or your own draws: all that
#'   may show. Any other is an error. By default, those that the samples show.
#' @param observe Function, for a simulator: it maps a state to one label. By
#'   default a state is its own label. If the labels do not form a Markov chain,
#'   distances refer to the chain that has the same occupancy.
#'
#' @return An `ergodic_occupancy`: a list with `states`, the positions `from`
#'   and `to` of each sample, `gamma`, `start` and the version of its `format`.
#'   Using it with another `gamma` or `start` is an error. `as.data.frame()`
#'   gives one row for each sample, and `summary()` each state's share.
#' @examples
#' weather <- markov_chain(rbind(c(0.8, 0.2), c(0.4, 0.6)), c("dry", "wet"))
#' sample_occupancy(weather, 1000, start = "wet")
#'
#' # A simulator on the real line, seen through three bins.
#' samples <- sample_occupancy(function(level) 0.8 * level + rnorm(1), 1000,
#'   start = 3, states = c("low", "mid", "high"),
#'   observe = function(level) {
#'     c("low", "mid", "high")[findInterval(level, c(-1, 1)) + 1]
#'   }
#' )
#' summary(samples)
#'
#' # Draws made elsewhere, pooled with ours.
#' draws <- as.data.frame(sample_occupancy(weather, 500))
#' own <- sample_occupancy(draws, gamma = 0.9, start = "dry")
#' c(own, sample_occupancy(weather, 500))
#' @export
sample_occupancy <- function(x, n, gamma = 0.9, start = NULL, states = NULL,
                             observe = NULL) {
  check_given(x)
  # With a number of samples and a third column, it lists a chain's edges.
  if (is_move_frame(x) && (missing(n) || ncol(x) == 2L || is_fraction(n))) {
    check_unused(list(observe = observe), "a simulator")
    given <- list(gamma = if (!missing(gamma)) gamma, start = start)
    if (!missing(n)) given <- without_n(n, given)
    return(import_occupancy(x, given$gamma, given$start, states))
  }
  n <- check_sample_count(n, if (is.function(x)) 40 else 8)
  gamma <- check_probability(gamma)
  if (is.function(x)) {
    return(simulate_occupancy(x, "x", n, gamma, start, states, observe))
  }
  check_unused(list(states = states, observe = observe), "a simulator")
  if (holds_data(x)) {
    abort(c(
      "{.arg x} must be a chain or a simulator.",
      x = "It is {describe(x)}.",
      i = "For data, estimate a chain with {.fn fit_chain} first."
    ))
  }
  chain <- as_chain_input(x, "x", start)
  draws <- next_draws(occupancy_sampler(chain, gamma), n)
  new_occupancy(
    chain$states, draws$from, draws$to, gamma, chain$states[chain$start]
  )
}
