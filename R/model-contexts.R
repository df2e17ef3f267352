# Models as the core sees them: one row of probabilities for each context.
#
# A context is a history (the last `order` states) under a regime (a season, a
# group, a time lag). A plain chain has one context for each state.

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
# NULL for one regime). `keys` has the columns by which the model varies. For a
# continuous chain, `lag` is the time that a move spans, by default 1.
context_table <- function(model, keys = NULL) {
  if (is_varying(model)) model <- tabulate_chains(model, keys)
  n_regimes <- max(NROW(keys), 1L)
  first <- first_chain(model)
  if (n_regimes > 1L) {
    check_memory(
      context_bytes * n_regimes *
        length(entry_values(first[["rates"]] %||% first$matrix)),
      paste("A table for", count_of(n_regimes, "combination"), "of the keys"),
      "Round or group the covariates and times."
    )
  }
  lags <- keys[["lag"]] %||% rep(1, n_regimes)
  matrix <- if (is_varying(model)) {
    chains <- find_chains(model, keys)
    blocks <- lapply(split(seq_along(chains), chains), function(at) {
      regime_rows(model$chains[[chains[at[1L]]]], lags[at])
    })
    size <- length(model$states)^model_order(model)
    stack_rows(blocks)[block_rows(order(order(chains)), size), , drop = FALSE]
  } else {
    regime_rows(model, lags)
  }
  new_context_table(matrix, model$states, model_order(model), keys)
}

# The rows of `chain` (a model that does not vary), once for each of `lags`.
regime_rows <- function(chain, lags) {
  if (is_continuous(chain)) {
    transition_matrices(chain, lags)
  } else {
    stack_rows(rep(list(chain$matrix), length(lags)))
  }
}

# The rows of the `blocks` (positions) of a matrix, each of `size` (number).
block_rows <- function(blocks, size) {
  rep((blocks - 1) * size, each = size) + seq_len(size)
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
  as.integer((contexts - 1L) %% length(table$states) + 1L)
}

# Is `table` that of a plain chain, with one context for each state?
is_plain_table <- function(table) {
  nrow(table$matrix) == length(table$states)
}

# Refuses a plan of `n_rows` (number) moves that would not fit in memory.
check_schedule_size <- function(n_rows) {
  check_memory(400 * n_rows, "Following each path through its keys",
    "Count the paths first, with `by` in transition_counts()."
  )
}
