#' The chance of reaching one set of states before another
#'
#' From each start, the chance that the chain ever reaches `target`, and does so
#' before it reaches `avoid`. With two sets this is the *committor*. For the
#' chance by a given step, see [passage_times()].
#'
#' @section Method and accuracy:
#' The graph of the chain settles which chances are exactly 0 or 1. The others
#' are found as in [hitting_times()], each to a small relative error however
#' tiny it is. So for the chance of *missing* the target, swap the two sets
#' instead of subtracting from 1.
#'
#' @inheritSection stationary_distribution Other models
#' @inheritParams stationary_distribution
#' @param target Vector of labels: the states to reach, any one of which will
#'   do.
#' @param avoid Vector of labels of other states, at which the attempt fails.
#' @return A numeric vector named by the start: 1 in `target`, and 0 in `avoid`.
#' @inheritSection summary.ergodic_chain Estimated chains
#' @family chain analytics
#' @examples
#' # A gambler wins each round with chance 0.4. Does 4 come before 0?
#' rounds <- matrix(0, 5, 5, dimnames = list(0:4, 0:4))
#' rounds[cbind(1:5, c(2:5, 5))] <- 0.4
#' rounds[cbind(1:5, c(1, 1:4))] <- 0.6
#' hitting_probabilities(rounds, target = 4, avoid = 0)
#' @export
hitting_probabilities <- function(chain, target, avoid = NULL, at = NULL,
                                  after = NULL) {
  model <- as_model(chain)
  check_given(target)
  if (is_population(at, model)) {
    return(mean_over(
      at, model, \(at) hitting_probabilities(model, target, avoid, at, after)
    ))
  }
  ends <- as.character(c(given_labels(target), given_labels(avoid)))
  unfolded <- unfold_model(model, at, after, ends)
  states <- unfolded$states
  target <- match_states(target, states, "target")
  if (!is.null(avoid)) avoid <- match_states(avoid, states, "avoid")
  if (any(target %in% avoid)) {
    abort(c(
      "{.arg target} and {.arg avoid} must have no state in common.",
      x = "Both have {list_labels(states[intersect(target, avoid)])}."
    ), "states")
  }
  check_rows(unfolded$model, states[c(target, avoid)])
  chain <- unfolded$chain
  target <- unfolded_states(unfolded, target)
  avoid <- unfolded_states(unfolded, avoid)
  solver <- new_solver("Hitting probabilities")
  result <- list(
    chances = if (length(avoid) > 0L) swept(chain, solver, target, avoid)
  )
  if (is.null(result$chances)) {
    check_system_memory(chain, "Finding the hitting probabilities")
    result <- core(
      cpp_hitting_probabilities(chain$matrix, target, avoid, solver)
    )
  }
  chances <- at_starts(result$chances, unfolded)
  with_report(chances, result$report, "the hitting probabilities")
}
