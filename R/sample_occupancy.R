#' Sample a chain's discounted occupancy
#'
#' Draws the samples that [somcot()] needs, from a chain or from a simulator.
#' [bisimulation_distance()] takes them too.
#'
#' One sample is the move \eqn{(X_T, X_{T+1})} of a fresh path from `start`,
#' where \eqn{T} is \eqn{t = 0, 1, \ldots} with chance \eqn{(1 - \gamma)
#' \gamma^t}. The samples are independent. Consecutive pairs of one long path
#' are no substitute, because they follow the long-run distribution instead.
#'
#' A simulator is restarted for every sample, so it is called about
#' `n / (1 - gamma)` times; more than 1e10 calls are refused. For a chain, the
#' distribution of \eqn{X_T} is solved for once, and each draw then takes
#' constant time.
#'
#' @param x A chain, or anything that [markov_chain()] takes. Or a simulator: a
#'   `function(state)` that returns the next state, using R's generator. Its
#'   states may be any R values.
#' @param n Whole number: how many samples.
#' @param gamma Number strictly between 0 and 1: the discount.
#' @param start For a chain, one label; by default the chain's own start, else
#'   its first state. For a simulator, its first state; without `observe`, the
#'   default is the first of `states`.
#' @param states Vector of labels, for a simulator: all that it may show. Any
#'   other is an error. By default, those that the samples show.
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
#' @export
sample_occupancy <- function(x, n, gamma = 0.9, start = NULL, states = NULL,
                             observe = NULL) {
  check_given(x)
  n <- check_sample_count(n, if (is.function(x)) 40 else 16)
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
  draw_occupancy(as_chain_input(x, "x", start), n, gamma)
}

# `n` (the user's number of samples), if it fits in memory at `bytes` (number)
# for each.
check_sample_count <- function(n, bytes) {
  n <- check_whole(n)
  check_memory(bytes * n, paste("Drawing", count_of(n, "sample")))
  n
}

# `n` (number) samples at `gamma` (number) from the chain that `input` (from
# as_chain_input()) gives or estimates.
draw_occupancy <- function(input, n, gamma) {
  # This warns if the distribution that is drawn from cannot be solved for.
  input_shares(input, gamma)
  execution <- new_execution(label = "Sampling")
  moves <- core(cpp_draw_occupancy(input, gamma, n, draw_key(), execution))
  new_occupancy(
    input$states, moves$from, moves$to, gamma,
    input$states[input$start]
  )
}
