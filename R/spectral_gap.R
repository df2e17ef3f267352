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
#' For a dense chain, Arnoldi's (1951) iteration seeks only the outermost
#' eigenvalues, with a few squarings where they are crowded. Its answer counts
#' if it leaves no room for a larger eigenvalue, is not sensitive to rounding,
#' and is found again in the transpose. That is strong evidence, and not proof.
#'
#' Failing that, a chain that is not reversible is made smaller. States whose
#' rows agree to rounding, in the chain or in its reversal, are merged, which
#' keeps the gap. That solves winning streaks, and reduces a chain of pairs of
#' states to the chain itself. If over 400 states remain and the chain commutes
#' with its reversal, as every circulant does, its singular values give the gap
#' as accurately as for a reversible chain.
#'
#' Otherwise a dense chain's largest modulus comes from [eigen()] or, over 400
#' states, from the norms of up to 50 further squares. Eigenvalues can be so
#' sensitive that rounding moves them far. This is checked by disturbing the
#' matrix by 1e-14. If the gap moves by over a millionth of itself, and the
#' methods below do no better, the call is refused. The error gives a bracket
#' from the singular values \eqn{s_k} of the scaled powers, as the gap is at
#' least \eqn{1 - s_k^{1/k}}. [pseudo_spectral_gap()] has no such weakness.
#'
#' @section Large sparse chains:
#' With over 2,000 states, a reversible chain is solved by the Lanczos
#' iteration. For any other, three methods take turns until one settles the gap:
#'
#' * Arnoldi's iteration on ever higher powers of the matrix, until the largest
#'   eigenvalue stands clear of all that have not converged.
#' * The same on inverses at points round the unit circle, until no room is left
#'   outside the largest eigenvalue found.
#' * The rate at which the chain shrinks a vector, until it is steady to eight
#'   digits and does not change when the matrix is disturbed.
#'
#' An eigenvalue counts only if its left and right eigenvectors show that it is
#' well conditioned. These checks are strong evidence, and not proof. The error
#' is at least about 1e-16, so a gap under about 1e-12 may not settle. If no
#' method does within `options(ergodic.max_work)` multiplications, an error
#' gives a bracket that holds the gap.
#'
#' @inheritParams mixing_time
#' @return A number from 0 to 1. For a large sparse chain it may be
#'   an [ergodic_estimate], whose `residual` is relative to the gap.
#' @inheritSection summary.ergodic_chain Estimated chains
#' @family chain analytics
#' @examples
#' spectral_gap(rbind(c(0.99, 0.01), c(0.01, 0.99)))
#' spectral_gap(rbind(c(1, 1e-20), c(3e-20, 1)))
#' @export
spectral_gap <- function(chain, threads = getOption("ergodic.threads", 2L)) {
  chain <- as_chain(chain)
  check_rows(chain)
  lag <- traits(chain)$lag
  if (lag > 1) {
    gap <- spectral_gap(new_chain(chain$matrix), threads)
    return(-expm1(log1p(-gap) / lag))
  }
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
  lesser_gap(
    closed, reported_gap(leaving, "inverse iteration", is_large_sparse(chain))
  )
}

# `chain` (ergodic_chain) on the closed ones of its `classes` (list).
closed_part <- function(chain, classes) {
  inside <- classes$closed[classes$of_state]
  new_chain(chain$matrix[inside, inside, drop = FALSE])
}

# The gap of `chain` (irreducible, aperiodic ergodic_chain), with `solver` (from
# new_solver()).
irreducible_gap <- function(chain, solver) {
  # Merging states and the like cost little only where the moves are few.
  gap <- if (!is_large_sparse(chain) && !is_thin(chain)) {
    outermost_gap(chain, solver)
  }
  if (!is.null(gap)) {
    return(gap)
  }
  reversible <- is_reversible(chain)
  if (!reversible) chain <- sparse_if_thin(chain)
  large <- is_large_sparse(chain)
  check_gap_memory(chain, reversible)
  if (reversible) {
    gap <- core(cpp_reversible_gap(chain$matrix, !large, solver))
    return(reported_gap(gap, "Lanczos iteration", large))
  }
  lumped <- core(cpp_lump_equal_rows(chain$matrix, solver))
  if (is.null(lumped)) {
    return(general_gap(chain, solver))
  }
  states <- as_label(seq_len(length(lumped$rows$offsets) - 1L))
  smaller <- new_chain(
    rows_matrix(lumped$rows, states, is_sparse(chain$matrix))
  )
  lesser_gap(irreducible_gap(smaller, solver), lumped$removed_gap)
}

check_gap_memory <- function(chain, reversible) {
  if (is_large_sparse(chain)) {
    check_matrix_memory(chain$matrix, "The spectral gap", 90, per_state = 200)
  } else {
    check_matrix_memory(chain$matrix, "The whole spectrum",
      bytes = if (reversible) 24 else 12, dense = if (reversible) 2 else 5,
      instead = "The gap of a large sparse matrix is found by iteration."
    )
  }
}

# The lesser of two gaps, `a` and `b` (each a number or an ergodic_estimate),
# with what is known of its error.
lesser_gap <- function(a, b) {
  if (b < a) {
    return(lesser_gap(b, a))
  }
  ends <- pmin(true_range(a), true_range(b))
  if (all(ends == true_range(a))) {
    return(a)
  }
  new_approximation(plain(a), "the lesser of two gaps", bracket = ends)
}
