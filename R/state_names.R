#' The labels of the states
#'
#' @param x A chain or model, trajectories or transition counts, or anything
#'   that [markov_chain()] takes.
#' @return A character vector, in the order of the rows and columns.
#' @examples
#' state_names(trajectories(c("wet", "dry", "dry")))
#' state_names(diag(2))
#' @export
state_names <- function(x) {
  check_given(x)
  if (inherits(x, "ergodic_counts")) {
    check_counts(x, "x")$states
  } else if (inherits(x, "ergodic_trajectories")) {
    check_trajectories(x, "x")$states
  } else {
    as_model(x, "x")$states
  }
}
