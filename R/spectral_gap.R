#' The absolute spectral gap of a chain
#'
#' One minus the largest modulus of an eigenvalue, leaving out one copy of the
#' eigenvalue 1. In the long run the distance to stationarity shrinks by this
#' share at each step. It is 0 if the chain is periodic or has several closed
#' classes, and 1 for a single state.
#'
#' @section Method and accuracy:
#' The matrix is first scaled by the square roots of its stationary
#' distribution, which makes a reversible chain symmetric. A gap under 0.001 is
#' not found by subtracting from 1, so it keeps its relative accuracy however
#' small it is:
#'
#' * For a reversible chain, its reciprocal is the largest eigenvalue of an
#'   operator that is applied by elimination without subtraction.
#' * Any other chain is squared until the gap of the power is large enough.
#' * Transient classes are solved one by one, between bounds that close on
#'   their largest eigenvalue.
#'
#' For a chain that is not reversible and has over 400 states, the largest
#' modulus comes from the growth of the norms of up to 50 further squares.
#'
#' The eigenvalues of a chain that is not reversible can be so sensitive that
#' rounding moves them far. This is checked by disturbing the matrix by 1e-14.
#' If the gap moves by over a millionth of itself you are warned, and the result
#' carries a bracket from the singular values \eqn{s_k} of the scaled powers, as
#' the gap is at least \eqn{1 - s_k^{1/k}}. [pseudo_spectral_gap()] has no such
#' weakness.
#'
#' A sparse chain with over 2,000 states is solved by the Lanczos iteration if
#' it is reversible, and else by Arnoldi's, which can miss an eigenvalue. Where
#' Arnoldi's does not converge, the eigenvalues nearest to 1 give an upper
#' bound.
#'
#' @inheritParams mixing_time
#' @return A number from 0 to 1. For a large sparse or an ill-conditioned chain
#'   it is an [ergodic_estimate], whose `residual` is relative to the gap.
#' @family chain analytics
#' @examples
#' spectral_gap(rbind(c(0.99, 0.01), c(0.01, 0.99)))
#' spectral_gap(rbind(c(1, 1e-20), c(3e-20, 1)))
#' @export
spectral_gap <- function(chain, threads = getOption("ergodic.threads", 2L)) {
  chain <- as_chain(chain)
  solver <- new_solver("Spectral gap", threads)
  classes <- chain_classes(chain)
  if (!ever_mixes(classes)) {
    return(0)
  }
  if (length(classes$closed) == 1L) {
    return(irreducible_gap(chain, solver))
  }
  # The eigenvalues of a reducible chain are those of its classes.
  closed <- irreducible_gap(closed_part(chain, classes), solver)
  leaving <- core(cpp_transient_gap(chain$matrix, solver))
  if (closed <= leaving$value) {
    return(closed)
  }
  reported_gap(leaving, "inverse iteration", is_large_sparse(chain))
}

# `chain` (ergodic_chain) on the closed ones of its `classes` (list).
closed_part <- function(chain, classes) {
  inside <- classes$closed[classes$of_state]
  new_chain(chain$matrix[inside, inside, drop = FALSE])
}

# The gap of `chain` (irreducible, aperiodic ergodic_chain), with `solver` (from
# new_solver()).
irreducible_gap <- function(chain, solver) {
  large <- is_large_sparse(chain)
  if (!large) {
    check_dense_size(length(chain$states), "The whole spectrum",
      copies = 8, instead = "The gap of a sparse matrix is found by iteration."
    )
  }
  if (is_reversible(chain)) {
    gap <- core(cpp_reversible_gap(chain$matrix, !large, solver))
    reported_gap(gap, "Lanczos iteration", large)
  } else if (large) {
    arnoldi_gap(chain, solver)
  } else {
    squared_gap(chain, solver)
  }
}

# `gap` (list, from a binding) as the user's result. It names its `method`
# (string) if it was cut short, or if the chain is `large` (logical).
reported_gap <- function(gap, method, large) {
  report <- gap$report
  if (report$converged && !large) {
    return(gap$value)
  }
  if (!report$converged) {
    warn(c(
      "The iteration for the gap did not converge.",
      i = "The result is an upper bound, with a relative residual of
           {format_number(report$spread, 2L)}. Raise
           {.code options(ergodic.max_work)} to go further."
    ), "convergence")
  }
  new_approximation(gap$value, method,
    residual = report$spread, bound = if (!report$converged) "upper"
  )
}
