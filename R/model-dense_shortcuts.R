# Answers straight from a large dense matrix, without a search of its graph.
# Each takes `chain` (ergodic_chain) and `solver` (from new_solver()), and gives
# NULL where the general route is needed.

shortcut_stationary <- function(chain, solver) {
  stationary <- if (is.matrix(chain$matrix)) {
    core(cpp_shortcut_stationary(chain$matrix, solver))
  }
  if (!is.null(stationary)) stats::setNames(stationary, chain$states)
}

# `target` (integer) holds positions.
shortcut_times <- function(chain, target, solver) {
  times <- if (is.matrix(chain$matrix)) {
    core(cpp_shortcut_times(chain$matrix, target, solver))
  }
  if (!is.null(times)) stats::setNames(times, chain$states)
}

# It applies where each closed class is one state, and there are several.
shortcut_absorption <- function(chain, solver) {
  x <- chain$matrix
  if (!is.matrix(x)) {
    return(NULL)
  }
  ends <- which(diag(x, names = FALSE) == 1)
  ends <- ends[rowSums(x[ends, , drop = FALSE] > 0) == 1]
  chances <- if (length(ends) > 1L) core(cpp_shortcut_entry(x, ends, solver))
  if (!is.null(chances)) {
    dimnames(chances) <- list(chain$states[-ends], chain$states[ends])
  }
  chances
}
