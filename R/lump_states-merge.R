# Merging states into groups, and the error that it makes.
#
# A `problem` is a list of the `chain`, the `values` of its states (numeric or a
# factor), `gamma` and `threads`.

# The chain of `problem` on `groups` (integers from 1, none unused), which are
# first split until they are exact if `refine` (logical). A list of the
# `groups`, their `values`, the slots of their matrix, whether they are `exact`,
# and `errors`: a bound for all states, which costs no solve.
merge_states <- function(problem, groups, refine = FALSE) {
  execution <- new_execution(label = "Lumping")
  merged <- core(cpp_lump(problem$chain$matrix, groups, refine, execution))
  values <- problem$values
  merged$values <- group_values(values, merged$groups, length(merged$p) - 1L)
  gaps <- value_gaps(values, merged$values[merged$groups])
  gap <- max(gaps)
  widest <- if (is.factor(values)) {
    min(nlevels(values) - 1, 1)
  } else {
    diff(range(values))
  }
  # A state and its group can be run in step, but for a chance of `defect` at
  # each move. This is the discounted share of time after they part.
  leak <- problem$gamma * merged$defect
  apart <- leak / (1 - problem$gamma + leak)
  bound <- (1 - apart) * gap + apart * widest
  merged$errors <- if (bound > 1e-12 * widest) bound else 0
  merged$exact <- merged$exact && (refine || gap == 0 ||
    !is.factor(values) && all(gaps <= value_rounding * abs(values)))
  merged
}

# The relative difference at which two values count as one.
value_rounding <- 1e-15

# The cost of each of `a` against each of `b`: both numeric, or both factors.
value_gaps <- function(a, b) {
  if (is.factor(a)) as.double(unclass(a) != unclass(b)) else abs(a - b)
}

# The mean or the commonest of `values` in each of `n` `groups` (integer).
group_values <- function(values, groups, n) {
  member <- integer(n)
  member[groups] <- seq_along(groups)
  typical <- values[member]
  if (identical(typical[groups], values)) {
    return(typical)
  }
  if (!is.factor(values)) {
    shares <- (values - typical[groups]) / tabulate(groups, n)[groups]
    return(typical + sum_by(shares, groups, n))
  }
  cell <- (groups - 1) * as.double(nlevels(values)) + as.integer(values)
  cell <- match(cell, cell)
  rarest_first <- order(tabulate(cell)[cell], -as.integer(values))
  member[groups[rarest_first]] <- rarest_first
  values[member]
}

# The matrix of `merged` (from merge_states()) on `labels` (character).
group_matrix <- function(merged, labels, sparse) {
  n <- length(labels)
  if (!sparse) {
    to <- rep.int(seq_len(n), diff(merged$p))
    return(cells_matrix(merged$i + 1L, to, merged$x, labels, FALSE))
  }
  methods::new(methods::getClass("dgCMatrix", where = asNamespace("Matrix")),
    p = merged$p, i = merged$i, x = merged$x, Dim = c(n, n),
    Dimnames = list(labels, labels)
  )
}

# The coarsest exact lumping.
merge_exactly <- function(problem) {
  values <- problem$values
  if (is.factor(values)) {
    return(merge_states(problem, as.integer(values), refine = TRUE))
  }
  sorted <- sort(unique(values))
  steps <- diff(sorted)
  apart <- steps > value_rounding * abs(sorted[-1L])
  classes <- cumsum(c(TRUE, apart))[match(values, sorted)]
  merged <- merge_states(problem, classes, refine = TRUE)
  if (any(apart & steps < 1e-14 * sum(steps))) {
    merged$notes <- "Some values differ by under 1e-14 of their range, and were
      kept apart. If that is rounding error, round them to get fewer groups."
  }
  merged
}

# `merged` (from merge_states()) as as_chain_input() would give its chain.
merged_input <- function(merged) {
  n <- length(merged$values)
  states <- as.character(seq_len(n))
  list(
    source = "chain", states = states, start = 1L,
    table = group_matrix(merged, states, n > most_dense_states)
  )
}

# Upper bounds on the distance from each group of `a` to each of `b` (both from
# merge_states()), as a matrix.
group_distances <- function(problem, a, b) {
  x <- merged_input(a)
  y <- merged_input(b)
  check_memory(
    solver_bytes(x, y, "uncoupled"),
    paste(
      "Comparing", count_of(length(x$states), "exact group"), "with",
      format_count(length(y$states))
    ),
    "Exact lumping, and lumping by given `groups`, need far less."
  )
  n <- length(a$values)
  gaps <- value_gaps(rep(a$values, length(b$values)), rep(b$values, each = n))
  comparison <- new_comparison(x, y, matrix(gaps, n), problem$gamma)
  solved <- solve_exactly(comparison, problem$threads)
  as_cost(solved$by_start + solved$above, comparison)
}

# `merged` with the `errors` of a solve against `exact`, the exact lumping, and
# the group that is `nearest` to each exact one. The triangle inequality adds
# what rounding may have cost the exact lumping.
certify <- function(problem, merged, exact) {
  distances <- group_distances(problem, exact, merged)
  own <- distances[cbind(exact$groups, merged$groups)]
  merged$errors <- pmin(own + exact$errors, merged$errors)
  merged$nearest <- max.col(-distances, "first")
  merged
}

# The lumping by the user's `groups` (integer).
merge_given <- function(problem, groups) {
  merged <- merge_states(problem, groups)
  if (merged$errors == 0) {
    return(merged)
  }
  exact <- merge_exactly(problem)
  bytes <- solver_bytes(merged_input(exact), merged_input(merged), "uncoupled")
  if (bytes <= memory_limit()) {
    return(certify(problem, merged, exact))
  }
  merged$notes <- caution(c(
    "The chain is too large for a solve, so the error is bounded from the spread
     within groups, and may be far too high.",
    i = "To allow more, set {.code options(ergodic.max_memory)}, in bytes."
  ), "limit")
  merged
}
