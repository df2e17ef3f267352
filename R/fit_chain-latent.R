# What the fits of hidden chains and of mixtures share: chains to start from.

# A function that gives a chain to start from for `request` (from
# fit_request()), given a matrix of positive weights, such as counts, on the
# `states` (character). Its moves are those that are `allowed` (logical matrix).
start_maker <- function(request, states, allowed) {
  spec <- request$spec
  lag <- if (spec$continuous) mean(known_intervals(request$sample$paths)$lag)
  regress <- if (is.null(spec$formula)) {
    identity
  } else {
    regression_maker(request, states)
  }
  function(weights) {
    chances <- proportions(
      array(weights * allowed, dim(allowed), list(states, states)), 1L
    )
    if (!spec$continuous) {
      return(regress(new_chain(chances)))
    }
    cells <- matrix_cells(chances)
    cells <- take_rows(cells, cells$from != cells$to)
    regress(new_continuous_chain(rate_matrix(cells, cells$value / lag, states)))
  }
}

# `x` (matrix), each entry times a log-normal factor with this `spread`
# (number).
jittered <- function(x, spread) {
  x * stats::rlnorm(length(x), sdlog = spread)
}

# The moves between the known states of the data of `request`, as a dense
# matrix.
sample_moves <- function(request) {
  counts <- request$sample$counts
  cells <- counts$cells
  cells_matrix(cells$from, cells$to, cells$n, counts$states, FALSE)
}

# The states of the data of `request` that they never leave, as labels.
unleft_states <- function(request) {
  counts <- request$sample$counts
  setdiff(
    counts$states,
    c(counts$states[left_states(counts$cells)], censored_states(counts))
  )
}
