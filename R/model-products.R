# Products and powers of transition matrices.

# `matrix` (stochastic matrix or dgCMatrix) to the power `k` (whole number).
# A power that fills up becomes dense.
matrix_power <- function(matrix, k) {
  if (k == 0) {
    at <- seq_len(nrow(matrix))
    return(cells_matrix(at, at, 1, rownames(matrix), is_sparse(matrix)))
  }
  if (k == 1) {
    return(matrix)
  }
  half <- matrix_power(matrix, k %/% 2)
  cells <- nrow(half)^2
  if (is_sparse(half) && 16 * count_entries(half) > cells &&
    32 * cells <= memory_limit()) {
    half <- as.matrix(half)
  }
  square <- chain_product(half, half)
  if (k %% 2 == 0) {
    return(square)
  }
  chain_product(square, if (is_sparse(square)) matrix else as.matrix(matrix))
}

# The product of two stochastic matrices. Its rows are rescaled, since an error
# in their sums would double with every squaring.
chain_product <- function(left, right) {
  entries <- as.double(nrow(left))^2
  if (is_sparse(left)) {
    entries <- min(entries, sum(diff(left@p) * row_sums(right != 0)))
  }
  check_memory(32 * entries, "The chain over so many steps")
  if (is.matrix(left) && is.matrix(right) && nrow(left) > 32L) {
    product <- core(cpp_compose(left, right, new_execution(
      getOption("ergodic.threads", 2L), "Multiplying matrices"
    )))
    dimnames(product) <- list(rownames(left), colnames(right))
    return(product)
  }
  product <- left %*% right
  product / row_sums(product)
}
