# Fits in discrete time: a row of chances for each state, or each history.

# The model on `states` (character) for `moves` (from sample_moves()) under
# `spec`. A row with no data and no prior is `empty` (positions), and takes the
# row of its latest state in `pooled` (chain or NULL).
fit_rows <- function(moves, states, spec, pooled = NULL) {
  size <- length(states)
  n_rows <- size^spec$order
  cells <- total_moves(moves)
  weights <- list(from = cells$from, to = cells$to, n = cells$weight)
  status <- list(converged = TRUE, iterations = 0L)
  if (spec$reversible) {
    status <- reversible_cells(weights, states)
    weights <- status$cells
  }
  if (has_prior(spec)) {
    weights <- sum_rows(Map(c, weights, prior_cells(spec, states)))
  }
  empty <- setdiff(seq_len(n_rows), weights$from)
  weights <- Map(c, weights, filler_cells(empty, size, spec$allowed, pooled))
  chances <- weights$n / sum_by(weights$n, weights$from, n_rows)[weights$from]
  model <- if (spec$order == 1L) {
    sparse <- size > most_dense_states && length(chances) < size^2 / 4
    new_chain(cells_matrix(weights$from, weights$to, chances, states, sparse))
  } else {
    matrix <- matrix(0, n_rows, size)
    matrix[cbind(weights$from, weights$to)] <- chances
    new_higher_order_chain(matrix, states, spec$order)
  }
  model[c("converged", "iterations", "empty")] <- list(
    status$converged, status$iterations,
    empty[!states[latest_states(empty, size)] %in% spec$absorbing]
  )
  if (spec$order > 1L || !is.null(moves$unit)) model$cells <- cells
  if (!is.null(moves$unit)) {
    model$units <- total_moves(moves, c("from", "unit", "to"))
  }
  model
}

# The pseudo-counts of `spec` as cells, on the moves that it allows. A history
# takes those of its latest state among `states` (character).
prior_cells <- function(spec, states) {
  size <- length(states)
  prior <- spec$prior
  if (is_number(prior)) {
    check_dense_size(size, "A prior on every cell", 18)
    prior <- matrix(prior, size, size)
  }
  cells <- matrix_cells(prior)
  kept <- !states[cells$from] %in% spec$absorbing
  if (!is.null(spec$allowed)) {
    kept <- kept & spec$allowed[cbind(cells$from, cells$to)]
  }
  earlier <- size * (seq_len(size^(spec$order - 1L)) - 1L)
  list(
    from = c(outer(cells$from[kept], earlier, `+`)),
    to = rep(cells$to[kept], length(earlier)),
    n = rep(cells$value[kept], length(earlier))
  )
}

# Cells for the `empty` rows of fit_rows(), on `size` (number) states. Without
# `pooled` each stays put, or if that is not `allowed` goes anywhere that is.
filler_cells <- function(empty, size, allowed, pooled) {
  if (is.null(pooled) && is.null(allowed)) {
    return(list(from = empty, to = empty, n = rep(1, length(empty))))
  }
  if (is.null(pooled)) {
    stays <- diag(allowed)
    allowed[stays, ] <- diag(size)[stays, ]
  }
  rows <- pooled$matrix %||% allowed
  cells <- matrix_cells(rows[latest_states(empty, size), , drop = FALSE])
  list(from = empty[cells$from], to = cells$to, n = as.double(cells$value))
}

# The free parameters of `fit`, a chain of any order that does not vary.
row_freedom <- function(fit) {
  spec <- fit_spec(fit)
  size <- length(fit$states)
  latest <- latest_states(unique(fit_cells(fit)$from), size)
  if (spec$reversible) {
    return(reversible_freedom(latest, spec$allowed))
  }
  choices <- rep(size, size)
  if (!is.null(spec$allowed)) choices <- rowSums(spec$allowed)
  sum((choices - 1)[latest[!fit$states[latest] %in% spec$absorbing]])
}
