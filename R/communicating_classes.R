#' Communicating classes and periods
#'
#' Two states are in one class if each can be reached from the other. A class is
#' closed if it cannot be left; the states of the others are transient. The
#' period of a class is the greatest common divisor of the lengths of its
#' cycles. Every positive entry counts as a move, however small, so the result
#' is exact. The time is linear in the number of entries.
#'
#' @param chain A chain, or anything that [markov_chain()] takes.
#' @return A data frame with a row for each `state`: the number of its `class`
#'   (classes are numbered in the order of their first states), whether that is
#'   `closed`, and its `period`, which is `NA` for a state that can never be
#'   visited twice.
#' @inheritSection summary.ergodic_chain Estimated chains
#' @family chain analytics
#' @examples
#' communicating_classes(rbind(
#'   c(0.2, 0.3, 0, 0.5), c(0, 0, 1, 0), c(0, 1, 0, 0), c(0, 0, 0, 1)
#' ))
#' @export
communicating_classes <- function(chain) {
  chain <- as_chain(chain)
  classes <- chain_classes(chain)
  own <- classes$of_state
  period <- replace(classes$period, classes$period == 0L, NA)
  data.frame(
    state = chain$states, class = own, closed = classes$closed[own],
    period = period[own]
  )
}
