# The freedom and the errors of a fit under detailed balance.

# The free parameters of a reversible chain on the `seen` states (positions): a
# flow for each pair that is `allowed` (matrix or NULL), less a scale for each
# set of states that those pairs join.
reversible_freedom <- function(seen, allowed) {
  if (is.null(allowed)) {
    return(length(seen) * (length(seen) + 1) / 2 - 1)
  }
  allowed <- allowed[seen, seen, drop = FALSE]
  class <- cell_classes(matrix_cells(allowed), rownames(allowed))
  (sum(allowed) + sum(diag(allowed))) / 2 - max(class)
}

# The large-sample covariance of the chances `p` of `cells` (data frame, with
# the `total` of each one's row) in a reversible fit on `states` (character), or
# only its `diagonal` (logical).
#
# A fitted count is its pair's total times a share, and the two are
# uncorrelated. The log odds of the shares are differences of the states' log
# strengths, whose information is the Laplacian of the pairs' binomial
# variances.
reversible_covariance <- function(cells, states, diagonal = FALSE) {
  size <- length(states)
  check_dense_size(size, "The errors of a reversible fit", 4)
  from <- cells$from
  to <- cells$to
  fitted <- cells$p * cells$total
  back <- match_cells(list(from = to, to = from), cells, size)
  pair <- ifelse(from == to, fitted, fitted + fitted[back])
  spread <- (from != to) * fitted * fitted[back] / pair
  laplacian <- -cells_matrix(from, to, spread, states, FALSE)
  # Only differences within a class matter, so one state of each is pinned.
  pinned <- !duplicated(cell_classes(cells, states))
  diag(laplacian) <- -rowSums(laplacian) * (1 + pinned) + pinned
  inverse <- chol2inv(chol(laplacian))
  if (diagonal) {
    odds <- diag(inverse)[from] + diag(inverse)[to] -
      2 * inverse[cbind(from, to)]
    counts <- fitted^2 / pair + spread^2 * odds
    return(counts / cells$total^2 - cells$p^2 / cells$total)
  }
  odds <- inverse[from, , drop = FALSE] - inverse[to, , drop = FALSE]
  odds <- odds[, from, drop = FALSE] - odds[, to, drop = FALSE]
  same_pair <- pmin(seq_along(back), back)
  counts <- outer(same_pair, same_pair, `==`) * outer(fitted / pair, fitted) +
    outer(spread, spread) * odds
  counts / outer(cells$total, cells$total) -
    outer(from, from, `==`) * outer(cells$p / cells$total, cells$p)
}

# The chances of `basis` (from parameters()), as reversible_covariance() takes
# them.
chance_cells <- function(basis) {
  list(
    from = basis$from, to = basis$to, p = basis$value,
    total = basis$weight / basis$value
  )
}
