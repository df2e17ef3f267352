# Estimates in discrete time: a row of chances for each state, or each history.

# The model on `states` (character) for `moves` (as for total_moves()) under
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
  if (spec$order > 1L || !is.null(moves$weight)) model$cells <- cells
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

# The reversible estimate for `weights` (list of `from`, `to` and `n`) on
# `states` (character): its `cells`, in the rows with data, and the fit's
# status.
reversible_cells <- function(weights, states) {
  class <- cell_classes(weights, states)
  one_way <- take_rows(weights, class[weights$from] != class[weights$to])
  if (nrow(one_way) > 0L) {
    abort(c(
      "No reversible chain fits best, since some moves have no way back.",
      x = "The data never return after {list_moves(one_way, states)}.",
      i = "Keep the largest communicating class with {.code connected = TRUE}.
           With {.arg by}, each group needs its own ways back."
    ), "reducible")
  }
  counts <- cells_matrix(
    weights$from, weights$to, weights$n, states,
    length(states) > most_dense_states
  )
  fit <- core(cpp_fit_reversible(counts, new_execution(1L, "Fitting")))
  from <- rep.int(seq_along(states), diff(fit$offsets))
  kept <- from %in% weights$from
  fit$cells <- list(from = from[kept], to = fit$to[kept], n = fit$value[kept])
  fit
}

# The totals `n` and `weight` of `moves` (list of `from`, `to`, `n` and any
# `weight`), for each cell.
total_moves <- function(moves) {
  cell <- as.list(moves)[c("from", "to")]
  totals <- sum_rows(c(cell, list(n = moves$n)))
  totals$weight <- totals$n
  if (!is.null(moves$weight)) {
    totals$weight <- sum_rows(c(cell, list(n = moves$weight)))$n
  }
  totals
}

# The communicating class of each of `states` (character), under the moves in
# `cells` (list of `from` and `to`, none repeated).
cell_classes <- function(cells, states) {
  sparse <- length(states) > most_dense_states
  ones <- rep(1, length(cells$from))
  matrix <- cells_matrix(cells$from, cells$to, ones, states, sparse)
  chain_classes(list(matrix = matrix))$of_state
}

# The first few `moves` (list of `from` and `to` among `states`), as a phrase.
list_moves <- function(moves, states) {
  list_some(paste(quoted(states[moves$from]), "to", quoted(states[moves$to])))
}
