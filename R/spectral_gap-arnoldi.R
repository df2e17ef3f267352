# The absolute gap of a large sparse chain that is not reversible.

# `chain` (ergodic_chain) is irreducible and aperiodic, and `solver` is from
# new_solver().
arnoldi_gap <- function(chain, solver) {
  n <- length(chain$states)
  check_memory(8 * 100 * n, "The Arnoldi iteration")
  stationary <- stationary_distribution(chain, log = TRUE)
  half <- as.double(stationary) / 2
  cells <- matrix_cells(chain$matrix)
  scaled <- Matrix::sparseMatrix(cells$from, cells$to,
    x = exp(log(cells$value) + half[cells$from] - half[cells$to]),
    dims = c(n, n)
  )
  method <- "Arnoldi iteration"
  search <- list(tol = 1e-10)
  pair <- second_eigenpair(scaled, search, solver)
  if (is.null(pair)) {
    # A chain whose distribution was eliminated can be factored again.
    if (attr(stationary, "method") != "iteration") {
      search$inverse <- core(
        cpp_shifted_inverse(chain$matrix, arnoldi_shift, solver)
      )
    }
    if (is.null(search$inverse)) {
      search$tol <- 1e-2
    } else {
      method <- "the eigenvalues nearest to 1"
    }
    pair <- second_eigenpair(scaled, search, solver)
  }
  if (is.null(pair)) {
    abort(c(
      "The iteration for the gap found no eigenvalue.",
      i = "{.fn mixing_time} gives a lower bound on the time to mix."
    ), "convergence")
  }
  gap <- max(1 - Mod(pair$value), .Machine$double.eps)
  # The reversal has the same eigenvalues, and rounds differently.
  twin <- second_eigenpair(scaled, search, solver, transposed = TRUE)
  change <- abs(Mod(twin$value %||% 0) - Mod(pair$value)) / gap
  change <- max(change, 1e-15 / gap)
  if (search$tol > 1e-10) {
    warn(c(
      "The iteration for the gap converged only roughly.",
      i = "Many eigenvalues have nearly the same modulus. Trust two digits at
           most."
    ), "convergence")
  } else if (change > 1e-6) {
    warn_ill_conditioned(change)
  }
  new_approximation(gap, method,
    residual = pair$residual / gap,
    bound = if (!is.null(search$inverse)) "upper"
  )
}

# Eigenvalues near 1 are sought through the inverse at 1 plus this shift.
arnoldi_shift <- 1e-9

# The `value` of largest modulus, apart from 1, among the eigenvalues of
# `scaled` (dgCMatrix), perhaps `transposed` (logical), that `search` (list of
# `tol` and perhaps a shifted `inverse`) finds, and its `residual`. NULL if the
# search does not converge.
second_eigenpair <- function(scaled, search, solver, transposed = FALSE) {
  if (transposed) scaled <- transpose(scaled)
  calls <- 0
  # Given a function and not a matrix, RSpectra can be interrupted.
  operator <- function(x, args) {
    calls <<- calls + 1
    if (calls %% 10 == 0) solver$execution$progress(calls / (calls + 300))
    if (is.null(search$inverse)) {
      as.double(scaled %*% x)
    } else {
      cpp_apply_inverse(search$inverse, x, transposed)
    }
  }
  wanted <- 6L
  # RSpectra warns of a shortfall, which is handled here.
  found <- suppressWarnings(RSpectra::eigs(operator, wanted,
    n = nrow(scaled), opts = list(tol = search$tol, ncv = 40L, maxitr = 30L)
  ))
  if (found$nconv < wanted) {
    return(NULL)
  }
  values <- found$values
  if (!is.null(search$inverse)) values <- 1 + arnoldi_shift - 1 / values
  size <- replace(Mod(values), which.min(Mod(values - 1)), -1)
  value <- values[which.max(size)]
  x <- found$vectors[, which.max(size)]
  image <- as.double(scaled %*% Re(x)) + 1i * as.double(scaled %*% Im(x))
  list(
    value = value,
    residual = sqrt(sum(Mod(image - value * x)^2) / sum(Mod(x)^2))
  )
}
