# Dense and sparse matrices behind one set of operations. Matrix is loaded only
# when a sparse matrix is met.

# Edge lists and counts on more states than this become sparse matrices.
most_dense_states <- 500L

is_sparse <- function(x) {
  isS4(x) && methods::is(x, "sparseMatrix")
}

row_sums <- function(x) {
  if (is_sparse(x)) Matrix::rowSums(x) else rowSums(x)
}

# The same for weights, with NaN among the sums if one is negative.
weight_sums <- function(x) {
  if (is_sparse(x)) {
    negative <- any(entry_values(x) < 0, na.rm = TRUE)
    row_sums(x) + if (negative) NaN else 0
  } else {
    stats::setNames(core(cpp_weight_sums(x)), rownames(x))
  }
}

transpose <- function(x) {
  if (is_sparse(x)) Matrix::t(x) else t(x)
}

diagonal <- function(x) {
  if (is_sparse(x)) Matrix::diag(x) else diag(x)
}

# The entries of `x` (matrix or dgCMatrix) that are not zero or NA, row by row:
# a data frame of positions `from` and `to`, and `value`.
matrix_cells <- function(x) {
  x <- transpose(x)
  if (is_sparse(x)) {
    kept <- which(x@x != 0)
    from <- rep.int(seq_len(ncol(x)), diff(x@p))[kept]
    list2DF(list(from = from, to = x@i[kept] + 1L, value = x@x[kept]))
  } else {
    kept <- which(x != 0)
    at <- arrayInd(kept, dim(x))
    list2DF(list(from = at[, 2L], to = at[, 1L], value = x[kept]))
  }
}

# The square matrix on `states` (character) with `value` (numeric) at the
# distinct positions `from` and `to` (integer). `sparse` (logical) is its form.
cells_matrix <- function(from, to, value, states, sparse) {
  n <- length(states)
  if (sparse) {
    return(Matrix::sparseMatrix(from, to,
      x = as.double(value), dims = c(n, n), dimnames = list(states, states)
    ))
  }
  check_dense_size(n, "A dense matrix", instead = "Use `sparse = TRUE`.")
  x <- matrix(0, n, n, dimnames = list(states, states))
  x[cbind(from, to)] <- value
  x
}

# The same where positions may repeat, and their values add up.
summed_matrix <- function(from, to, value, states,
                          sparse = length(states) > most_dense_states) {
  cell <- (from - 1) * length(states) + to
  value <- rep_len(as.double(value), length(cell))
  first <- !duplicated(cell)
  if (!all(first)) value <- c(rowsum(value, cell, reorder = FALSE))
  cells_matrix(from[first], to[first], value, states, sparse)
}

# `x` (matrix or dgCMatrix) in the form that `sparse` (logical) asks for.
convert_matrix <- function(x, sparse) {
  if (check_flag(sparse) == is_sparse(x)) {
    return(x)
  }
  cells <- matrix_cells(x)
  cells_matrix(cells$from, cells$to, cells$value, rownames(x), sparse)
}

# The stored entries of `x` (matrix or dgCMatrix). Matrix's own routines trust
# their input, so a sparse matrix is validated here first.
entry_values <- function(x) {
  if (!is_sparse(x)) {
    return(x)
  }
  loadNamespace("Matrix")
  methods::validObject(x)
  x@x
}

# The sums of `values` (numeric) in each `group` (integer) from 1 to `n`.
sum_by <- function(values, group, n) {
  sums <- numeric(n)
  sums[unique(group)] <- rowsum(values, group, reorder = FALSE)
  sums
}
