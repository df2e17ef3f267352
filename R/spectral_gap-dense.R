# The absolute gap of a chain, from dense matrices.

# The gap of `chain` (irreducible, aperiodic ergodic_chain) from its outermost
# eigenvalues. NULL if they do not settle it, or if that would not fit in
# memory. `solver` is from new_solver().
outermost_gap <- function(chain, solver) {
  if (4 * 8 * length(chain$states)^2 <= solver$max_bytes) {
    check_dense_size(length(chain$states), "The spectral gap", 3)
    core(cpp_dense_gap(chain$matrix, solver))
  }
}

# The gap of `chain` (irreducible, aperiodic ergodic_chain). A small gap would
# lose its digits in 1 - modulus, so the matrix is squared until the gap of the
# power is over 0.001. `solver` is from new_solver().
squared_gap <- function(chain, solver) {
  level <- 0
  repeat {
    power <- core(cpp_centred_square(chain$matrix, level, solver))
    largest <- log_radius(power, solver)
    if (largest < -1e-3 || level > 980) break
    level <- level + floor(log2(0.1 / max(-largest, 1e-12)))
  }
  # The noise is fixed, to leave the user's random numbers alone.
  disturbed <- log_radius(power + 1e-14 * sin(seq_along(power)^2), solver)
  gaps <- pmax(-expm1(c(largest, disturbed) / 2^level), 0)
  if (abs(diff(gaps)) <= 1e-6 * gaps[1L]) {
    return(gaps[1L])
  }
  # The methods for sparse chains round each entry relative to its own size.
  solver$max_iteration_work <- min(
    solver$max_iteration_work / 5,
    2e4 * length(chain$states) * count_entries(chain$matrix)
  )
  found <- core(cpp_search_gap(chain$matrix, solver))
  if (found$settled && found$error <= 1e-6 * found$value) {
    return(found$value)
  }
  abort_unsettled_gap(
    -expm1(core(cpp_log_radius(power, TRUE, solver)) / 2^level), 1
  )
}

# eigen() takes about a second on this many states.
most_eigen_states <- 400L

# The logarithm of the spectral radius of `x` (matrix). eigen() suffers less
# from ill-conditioned small eigenvalues, but on a large matrix it is slow and
# cannot be interrupted.
log_radius <- function(x, solver) {
  if (nrow(x) > most_eigen_states) {
    return(core(cpp_log_radius(x, FALSE, solver)))
  }
  log(max(Mod(eigen(x, symmetric = FALSE, only.values = TRUE)$values)))
}

# Refuses a gap that is only known to lie from `lower` to `upper` (numbers).
abort_unsettled_gap <- function(lower, upper) {
  abort(c(
    "The spectral gap did not settle. It lies between {format_number(lower)} and
     {format_number(upper)}.",
    x = "The eigenvalues are crowded, or sensitive to rounding.",
    i = "For a sparse chain, raising {.code options(ergodic.max_work)} may help.
         {.fn mixing_time} does not have this weakness."
  ), "convergence")
}
