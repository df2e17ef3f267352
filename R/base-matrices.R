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

# The same matrix as cells_matrix() from `rows` (list, from a binding): the
# `offsets` at which each row begins in `to` and `value`.
rows_matrix <- function(rows, states, sparse) {
  from <- rep.int(seq_along(states), diff(rows$offsets))
  cells_matrix(from, rows$to, rows$value, states, sparse)
}

# The number of entries of `x` (matrix or dgCMatrix) that the core would store.
count_entries <- function(x) {
  if (is_sparse(x)) as.double(length(x@x)) else core(cpp_count_positive(x))
}

# A copy of the input under this many bytes is never refused, so that a tiny
# limit can still choose an iteration over an elimination.
small_copy <- 1e7

# Refuses `task` (string) on the matrix `x` if it needs too much memory: `bytes`
# for each entry, `per_state` for each state, and `dense` dense matrices of that
# size (all numbers). `instead` is as for check_memory().
check_matrix_memory <- function(x, task, bytes, per_state = 0, dense = 0,
                                instead = NULL) {
  n <- as.double(nrow(x))
  needed <- bytes * count_entries(x) + per_state * n + 8 * dense * n^2
  if (dense > 0 || needed > small_copy) {
    check_memory(
      needed, paste0(task, ", on ", format_count(n), " states,"), instead
    )
  }
}

# A matrix whose crossprod() is `covariance` (matrix). The scales are taken out
# first, since the rates may differ by many orders.
covariance_root <- function(covariance) {
  if (length(covariance) == 0L) {
    return(covariance)
  }
  error <- pmax(sqrt(diag(covariance)), 1e-150)
  parts <- eigen(covariance / outer(error, error), symmetric = TRUE)
  sqrt(pmax(parts$values, 0)) * t(parts$vectors * error)
}
