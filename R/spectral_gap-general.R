# The absolute gap of a chain that is not reversible. Here `chain` is an
# irreducible, aperiodic ergodic_chain, and `solver` is from new_solver().

# The gap of a `chain` in which no states can be merged.
general_gap <- function(chain, solver) {
  large <- is_large_sparse(chain)
  normal <- normal_gap(chain, solver)
  if (!is.null(normal)) {
    normal
  } else if (large) {
    check_memory(search_bytes(chain), "The search for the spectral gap")
    searched_gap(core(cpp_search_gap(chain$matrix, solver)))
  } else {
    # Any chain that is not thin has had this attempt already.
    gap <- if (is_thin(chain)) outermost_gap(chain, solver)
    gap %||% squared_gap(chain, solver)
  }
}

# The gap if `chain` commutes with its reversal, and else NULL. A small chain
# gains nothing from that, and is not examined.
normal_gap <- function(chain, solver) {
  gap <- if (length(chain$states) > most_eigen_states) {
    core(cpp_normal_gap(chain$matrix, solver))
  }
  if (!is.null(gap)) {
    reported_gap(gap, "singular values", is_large_sparse(chain))
  }
}

# Two bases of 30 complex vectors, and four copies of the moves.
search_bytes <- function(chain) {
  1100 * length(chain$states) + 60 * count_entries(chain$matrix)
}

# `found` (list, from cpp_search_gap()) as the user's result.
searched_gap <- function(found) {
  residual <- found$error / found$value
  if (!found$settled) abort_unsettled_gap(found$lower, found$upper)
  bracket <- pmax(found$value + c(-1, 1) * found$error, 0)
  if (residual > 1e-3) abort_unsettled_gap(bracket[1L], bracket[2L])
  new_approximation(found$value, found$method,
    residual = residual, bracket = if (residual > 1e-5) bracket
  )
}

# `gap` (list, from a binding) as the user's result. It names its `method`
# (string) if the chain is `large` (logical).
reported_gap <- function(gap, method, large) {
  if (!gap$report$converged) {
    abort_unsettled_gap(0, if (gap$bounded) gap$value else 1)
  }
  if (!large) {
    return(gap$value)
  }
  new_approximation(gap$value, method, residual = gap$report$spread)
}
