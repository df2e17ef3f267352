# Models as the samplers of counts see them: a row of chances for each context.
#
# A context is a history (the last `order` states) under a regime (a season, a
# group). A plain chain has one context for each state.

# The table of a model on `states` (character). `matrix` (matrix or dgCMatrix)
# has a column for each next state. Its rows go regime by regime, and within one
# by history, with the latest state changing fastest. `regimes` (data frame or
# NULL) has the keys of each regime. A test may add `strata`: for each key, a
# factor over the contexts.
new_context_table <- function(matrix, states, order = 1L, regimes = NULL) {
  list(
    matrix = matrix, states = states, order = order, regimes = regimes,
    strata = list()
  )
}

# The bytes that work on a table takes for each of its entries.
context_bytes <- 32

# The table of `model`, with a regime for each row of `keys` (data frame, or
# NULL for one regime). In continuous time, a move spans the time `lag`
# (number).
context_table <- function(model, keys = NULL, lag = 1,
                          found = transitions(model, keys)) {
  about <- traits(model)
  matrices <- found$matrices
  if (length(found$member) > 1L) {
    check_memory(
      context_bytes * length(found$member) *
        length(entry_values(matrices[[1L]])),
      paste("A table for", count_of(nrow(keys), "combination"), "of the keys"),
      "Round or group the covariates and times."
    )
  }
  if (about$continuous) {
    used <- unique(found$member)
    matrices[used] <- lapply(matrices[used], transition_matrices, lag)
  }
  new_context_table(
    stack_rows(matrices[found$member]), model$states, about$order, keys
  )
}

# `matrices` (list, dense or sparse), one below another.
stack_rows <- function(matrices) {
  if (length(matrices) == 1L) {
    return(matrices[[1L]])
  }
  if (!any(vapply(matrices, is_sparse, NA))) {
    return(unname(do.call(rbind, matrices)))
  }
  cells <- lapply(matrices, matrix_cells)
  ends <- cumsum(vapply(matrices, nrow, 0L))
  above <- rep(c(0L, ends[-length(ends)]), vapply(cells, nrow, 0L))
  cells <- data.table::rbindlist(cells)
  Matrix::sparseMatrix(cells$from + above, cells$to,
    x = cells$value, dims = c(max(ends), ncol(matrices[[1L]]))
  )
}

# The number of histories in each regime of `table`.
n_histories <- function(table) {
  length(table$states)^table$order
}

# The latest state of each of `contexts` (positions) of `table`.
context_states <- function(contexts, table) {
  latest_states(contexts, length(table$states))
}

# Is `table` that of a plain chain, with one context for each state?
is_plain_table <- function(table) {
  nrow(table$matrix) == length(table$states)
}

# Refuses records of `n_rows` (number) rows that would not fit in memory.
check_records_size <- function(n_rows) {
  check_memory(record_bytes * n_rows, "Following each path row by row",
    "Count the paths first, with `by` in transition_counts()."
  )
}

# The bytes that the work on records takes for each row, at its peak.
record_bytes <- 240
