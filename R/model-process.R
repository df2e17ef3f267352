# A model in the form that the core's likelihood and simulator take.

# A table of `n_rows` (number) rows, whose `cells` (list of `from` and `to`) are
# in the order of the rows. `base` has their values, with a column for each
# regime or one for all. `parameters` (integer, NA for none) and `design`
# (matrix or NULL) are as in the core's CellTable, with the terms of one cell
# after those of another.
cell_table <- function(n_rows, cells, base = 1, parameters = integer(),
                       design = NULL) {
  list(
    n_rows = n_rows, from = cells$from, to = cells$to,
    base = if (is.matrix(base)) base else matrix(base, length(cells$from), 1L),
    parameters = as.integer(parameters), design = design
  )
}

# A process with these `moves` (from cell_table()) that records `n_recorded`
# (number) states, in `continuous` (logical) time or not. `theta` (numeric) has
# its parameters. Without an `emission` and an `initial` table, its true states
# are the recorded histories.
new_process <- function(moves, n_recorded, continuous, theta = numeric(),
                        emission = NULL, initial = NULL) {
  true <- seq_len(moves$n_rows)
  certain <- function(to) cell_table(length(true), list(from = true, to = to))
  list(
    continuous = continuous, direct = is.null(emission),
    n_recorded = n_recorded, moves = moves, theta = theta,
    emission = emission %||% certain(latest_states(true, n_recorded)),
    initial = initial %||% certain(true)
  )
}

# core_model() for a model that lists its matrices. If it is `free`, the log of
# each chance or rate in each of them is a parameter, regime by regime.
tabled_model <- function(model, keys = NULL, needed = TRUE, free = FALSE) {
  found <- transitions(model, keys, needed)
  size <- ncol(found$matrices[[1L]])
  n_rows <- nrow(found$matrices[[1L]])
  cells <- lapply(found$matrices, move_cells)
  regime <- rep.int(seq_along(cells), vapply(cells, nrow, 0L))
  cells <- data.table::rbindlist(cells)
  # A fit of rates has parameters whose estimate is zero too.
  pattern <- if (free) model_members(model)[[1L]][["parameters"]]
  if (is.null(pattern)) {
    pattern <- list2DF(list(from = cells$from, to = cells$to))
    if (length(found$matrices) > 1L) pattern <- distinct_keys(pattern)$keys
  }
  n_regimes <- length(found$matrices)
  check_memory(40 * nrow(pattern) * n_regimes, "The matrices of this model")
  values <- matrix(0, nrow(pattern), n_regimes)
  values[cbind(match_cells(cells, pattern, size), regime)] <- cells$value
  if (size < n_rows) {
    pattern$to <- next_histories(pattern$from, pattern$to, size, n_rows)
  }
  moves <- if (free) {
    cell_table(n_rows, pattern, array(1, dim(values)), seq_along(values))
  } else {
    cell_table(n_rows, pattern, values)
  }
  list(regime = found$member, process = new_process(
    moves, size, traits(model)$continuous,
    if (free) log(c(values)) else numeric()
  ))
}

# `process` with the chances in `matrix` as its table `name` (string). If they
# are `free` (logical), their logs are further parameters.
with_chance_table <- function(process, name, matrix, free) {
  cells <- matrix_cells(matrix)
  process[[name]] <- cell_table(
    nrow(matrix), cells, if (free) 1 else cells$value,
    if (free) length(process$theta) + seq_along(cells$value)
  )
  if (free) process$theta <- c(process$theta, log(cells$value))
  process
}

# The positive chances or rates of `matrix`, as from matrix_cells().
move_cells <- function(matrix) {
  cells <- matrix_cells(matrix)
  if (all(cells$value > 0)) cells else take_rows(cells, cells$value > 0)
}

# The latest state of each of `histories` (positions) on `size` (number) states.
latest_states <- function(histories, size) {
  as.integer((histories - 1L) %% size + 1L)
}

# The history after each move `from` a history `to` a state, where `size` states
# make `n_histories` (numbers).
next_histories <- function(from, to, size, n_histories) {
  as.integer((from - 1) %% (n_histories / size) * size + to)
}

# For each of `cells` (list of `from` and `to`, on `size` states), its place
# among `known` (the same), or NA.
match_cells <- function(cells, known, size) {
  number <- function(x) as.double(x$from) * size + x$to
  match(number(cells), number(known))
}
