#' The entropy rate of a chain
#'
#' The uncertainty of one step in the long run:
#' \eqn{-\sum_i \pi_i \sum_j P_{ij} \log P_{ij}}{-sum(pi[i] P[i, j] log P[i,
#' j])}, where \eqn{\pi} is the [stationary_distribution()]. Logarithms are
#' natural, so divide by `log(2)` for bits. A chance near 1 is taken as 1 less
#' the rest of its row, so a very sticky chain keeps its relative accuracy.
#'
#' A path in continuous time has no finite entropy. Take the chain that is seen
#' at intervals of `t`, which is `chain^t`.
#'
#' @inheritSection stationary_distribution Other models
#' @inheritParams stationary_distribution
#' @return A number.
#' @inheritSection summary.ergodic_chain Estimated chains
#' @family chain analytics
#' @examples
#' entropy_rate(rbind(c(0.9, 0.1), c(0.4, 0.6)))
#' entropy_rate(matrix(0.25, 4, 4)) / log(2)
#' @export
entropy_rate <- function(chain, start = NULL, at = NULL, after = NULL) {
  model <- new_outlook(as_model(chain), at, after)$model
  about <- traits(model)
  if (about$continuous || about$latent) {
    abort_not_plain(model_members(model)[[1L]], "chain")
  }
  check_single_steps(about)
  unfolded <- unfold_model(model, at, after)
  check_rows(model)
  x <- unfolded$chain$matrix
  check_matrix_memory(x, "The entropy rate", 100, per_state = 130)
  cells <- matrix_cells(x)
  p <- cells$value
  large <- p > 0.5
  rest <- sum_by(p * !large, cells$from, nrow(x))
  logs <- replace(log(p), large, log1p(-rest[cells$from[large]]))
  rate <- long_run_mean(unfolded, sum_by(-p * logs, cells$from, nrow(x)), start)
  rate
}
