# The search among one-row alternatives at a given distance.

# For `study` (as in simulate_power()): the `alternative` at `eps` (number) with
# least power, and the `state` that it changes. One of `length` and `power`
# (numbers) is NULL.
hardest_alternative <- function(study, eps, length, power) {
  reference <- study$reference
  if (traits(reference)$continuous) {
    abort(c(
      "In continuous time a row has no one total variation.",
      i = "In place of {.arg eps}, give the rates of an {.arg alternative}."
    ), "model")
  }
  first <- model_members(reference)[[1L]]
  candidates <- list()
  for (state in least_visited(study, length)) {
    for (way in seq_along(moved_rows(as.vector(first$matrix[state, ]), eps))) {
      candidates[[length(candidates) + 1L]] <- list(
        alternative = move_state(reference, state, eps, way), eps = eps,
        state = reference$states[state]
      )
    }
  }
  if (length(candidates) == 0L) {
    abort(c(
      "No row that the paths visit can be moved by {.code eps = {eps}}.",
      i = "Use a smaller {.arg eps}, or name an {.arg alternative}."
    ), "unreachable")
  }
  truths <- lapply(candidates, `[[`, "alternative")
  if (is.null(length)) {
    # Compare them where the first has about the power asked for.
    length <- crossing(pilot_curve(study, truths[[1L]], power), power)
  }
  # Rounds of more runs on fewer candidates, at lengths that tell them apart.
  for (runs in pilot_runs * c(1, 4)) {
    repeat {
      found <- simulate_power(study, truths, length, runs)$power
      if (min(found) < 0.99 || length == 2) break
      length <- 1 + ceiling((length - 1) / 4)
    }
    kept <- utils::head(order(found), 4L)
    truths <- truths[kept]
    candidates <- candidates[kept]
  }
  candidates[[1L]]
}

# The positions of at most six states that the paths of `study` reach and leave
# least often, in `length` (number or NULL) states or the first 1,000.
least_visited <- function(study, length) {
  # A model's first chain, with its histories weighted alike, stands for it.
  first <- model_members(study$reference)[[1L]]
  rows <- first$matrix
  latest <- rep_len(seq_along(first$states), nrow(rows))
  if (nrow(rows) > ncol(rows)) {
    rows <- rowsum(as.matrix(rows), latest) * ncol(rows) / nrow(rows)
  }
  matrix <- transpose(rows)
  standing <- sum_by(study$starts, latest, ncol(rows))
  visits <- 0 * standing
  for (step in seq_len(min(length - 1, 1000))) {
    visits <- visits + standing
    standing <- as.vector(matrix %*% standing)
  }
  # A row with one possible move is caught at its first change, so comes last.
  certain <- row_sums(rows > 0) == 1
  ranked <- order(certain, visits)
  utils::head(ranked[visits[ranked] > 0], 6L)
}

# Distributions at total variation `eps` (number) from `row` (numeric), as a
# list.
moved_rows <- function(row, eps) {
  cells <- order(-row)[seq_len(sum(row > 0))]
  half <- integer()
  for (cell in cells) {
    if (sum(row[c(half, cell)]) <= 0.5 + 1e-12) half <- c(half, cell)
  }
  sets <- list(cells[1L], cells[c(TRUE, FALSE)], half)
  sets <- unique(lapply(c(sets, lapply(sets, setdiff, x = cells)), sort))
  givers <- Filter(function(set) {
    sum(row[set]) >= eps && length(set) < length(cells)
  }, sets)
  moved <- lapply(givers, function(set) {
    row[-set] <- row[-set] * (1 + eps / sum(row[-set]))
    row[set] <- row[set] * (1 - eps / sum(row[set]))
    row
  })
  if (length(moved) > 0L || min(row) > 1 - eps) {
    return(moved)
  }
  # Only a move to the least likely state, perhaps a forbidden one, goes so far.
  least <- which.min(row)
  share <- eps / (1 - row[least])
  list((1 - share) * row + share * (seq_along(row) == least))
}

# `model`, in which each row of `state` (position) is moved by `eps` (number),
# in that `way` (position) of moved_rows(). A row that cannot move so far stays.
move_state <- function(model, state, eps, way) {
  map_members(model, function(chain) {
    matrix <- chain$matrix
    for (row in seq(state, nrow(matrix), by = ncol(matrix))) {
      moved <- moved_rows(as.vector(matrix[row, ]), eps)
      if (length(moved) > 0L) matrix[row, ] <- moved[[min(way, length(moved))]]
    }
    matrix_model(matrix, chain)
  })
}
