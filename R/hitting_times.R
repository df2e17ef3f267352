#' Expected steps to reach a set of states
#'
#' @section Method and accuracy:
#' The graph of the chain settles which times are infinite. The others come from
#' the elimination of [stationary_distribution()], with the target as the exit,
#' so each has a small relative error even if the exits are as rare as 1e-20.
#'
#' A sparse chain that is too large to eliminate is iterated until a lower and
#' an upper bound on each entry agree to a relative 1e-11. The lower ones are
#' returned as an [ergodic_estimate], whose `residual` is the largest relative
#' distance between the two. If they do not meet, you are warned.
#'
#' @inheritParams communicating_classes
#' @param target Vector of labels: the states to reach, any one of which will
#'   do.
#' @return A numeric vector named by the start: 0 inside the target, and `Inf`
#'   wherever there is a chance of never reaching it.
#' @inheritSection summary.ergodic_chain Estimated chains
#' @family chain analytics
#' @examples
#' weather <- markov_chain(
#'   rbind(c(0.7, 0.2, 0.1), c(0.3, 0.4, 0.3), c(0.2, 0.4, 0.4)),
#'   states = c("sun", "cloud", "rain")
#' )
#' hitting_times(weather, "rain")
#' hitting_times(weather, c("cloud", "rain"))
#' @export
hitting_times <- function(chain, target) {
  chain <- as_chain(chain)
  check_given(target)
  target <- match_states(target, chain$states, "target")
  if (is_estimate(chain)) {
    labels <- chain$states[target]
    return(analyse_estimate(chain, hitting_times, labels, unused = labels))
  }
  solver <- new_solver("Hitting times")
  times <- shortcut_times(chain, target, solver)
  if (!is.null(times)) {
    return(times)
  }
  check_system_memory(chain, "Finding the hitting times")
  result <- core(cpp_hitting_times(chain$matrix, target, solver))
  if (result$overflowed) {
    warn(c(
      "Some hitting times are finite, but too large for a double.",
      i = "Times above 1.8e308 are given as {.code Inf}."
    ), "overflow")
  }
  times <- stats::setNames(result$times, chain$states)
  with_report(times, result$report, "the hitting times")
}

# For each state of `chain` (irreducible ergodic_chain), the longest expected
# time to reach it or to return to it; Inf past the range of a double.
worst_hitting_times <- function(chain) {
  check_dense_size(length(chain$states), "Finding all the hitting times",
    copies = 4.5, instead = "`hitting_times()` takes one target at a time."
  )
  times <- core(cpp_worst_hitting_times(
    convert_matrix(chain$matrix, FALSE), new_solver("Hitting times")
  ))
  stats::setNames(times, chain$states)
}
