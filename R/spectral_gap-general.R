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
  if (found$settled && residual <= 1e-5) {
    return(new_approximation(found$value, found$method, residual = residual))
  }
  if (found$settled) {
    warn_ill_conditioned(residual)
    return(new_approximation(found$value, found$method,
      residual = residual,
      bracket = pmax(found$value + c(-1, 1) * found$error, 0)
    ))
  }
  warn(c(
    "The search for the spectral gap did not settle, and its result may be
     wrong.",
    x = "The gap lies between {format_number(found$lower)} and
         {format_number(found$upper)}. The eigenvalues are crowded, or sensitive
         to rounding.",
    i = "Raising {.code options(ergodic.max_work)} may help. {.fn mixing_time}
         does not have this weakness."
  ), "convergence")
  new_approximation(found$value, found$method,
    bracket = c(found$lower, found$upper)
  )
}

# `gap` (list, from a binding) as the user's result. It names its `method`
# (string) if it was cut short, or if the chain is `large` (logical).
reported_gap <- function(gap, method, large) {
  report <- gap$report
  if (report$converged) {
    return(if (large) {
      new_approximation(gap$value, method, residual = report$spread)
    } else {
      gap$value
    })
  }
  warn(c(
    "The iteration for the gap did not converge.",
    x = if (gap$bounded) {
      "The result is an upper bound, with a relative residual of
       {format_number(report$spread, 2L)}."
    } else {
      "Nor did that for the stationary distribution, so the gap may be wrong."
    },
    i = "Raise {.code options(ergodic.max_work)} to go further."
  ), "convergence")
  new_approximation(gap$value, method,
    residual = report$spread, bound = if (gap$bounded) "upper",
    bracket = if (!gap$bounded) c(0, 1)
  )
}
