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
  least <- -expm1(core(cpp_log_radius(power, TRUE, solver)) / 2^level)
  warn_ill_conditioned(abs(diff(gaps)) / gaps[1L])
  new_approximation(max(gaps[1L], least), "ill-conditioned eigenvalues",
    residual = abs(diff(gaps)) / gaps[1L], bracket = c(least, 1)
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

# `change` (number) is the relative error that rounding may have caused.
warn_ill_conditioned <- function(change) {
  warn(c(
    "The spectral gap is ill-conditioned, and may be wrong.",
    x = "Errors the size of rounding can move it by a relative
         {format_number(change, 2L)} or more.",
    i = "{.fn pseudo_spectral_gap} and {.fn mixing_time} do not have this
         weakness."
  ), "conditioning")
}
