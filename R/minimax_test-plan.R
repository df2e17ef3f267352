# What Algorithm 1 needs of a path, worked out from the reference alone.

row_tests <- c("l1", "collision", "instance")

# sample_size() without the rates, for `reference` (chain).
minimax_plan <- function(reference, eps, delta, row_test) {
  eps <- check_number(eps, 1e-12, 1)
  delta <- check_number(delta, 1e-100, 1, open = c(FALSE, TRUE))
  row_test <- check_choice(row_test, c("auto", row_tests))
  classes <- core(cpp_classes(reference$matrix))$of_state
  if (any(classes > 1L)) {
    abort(c(
      "{.arg reference} must be irreducible: a path has to visit every state.",
      x = "{quoted(reference$states[1L])} and
           {quoted(reference$states[match(2L, classes)])} do not communicate.",
      i = "{.fn identity_test} takes any chain."
    ), "reducible")
  }
  hitting <- as.vector(worst_hitting_times(reference))
  stationary <- as.vector(stationary_distribution(reference))
  tried <- if (row_test == "auto") row_tests else row_test
  needs <- lapply(match(tried, row_tests), function(method) {
    core(cpp_row_requirements(reference$matrix, method, eps, delta))
  })
  best <- which.min(vapply(needs, function(r) max(r / stationary), 0))
  # The last bits of a stationary mass must not add a step.
  lengths <- 1 + ceiling(2 * needs[[best]] / stationary * (1 - 1e-13))
  gate <- 1 + gate_transitions(hitting, delta / 2)
  limiting <- which.max(if (gate > max(lengths)) hitting else lengths)
  list(
    length = max(gate, lengths), gate = gate,
    limiting_state = reference$states[limiting], row_test = tried[best],
    eps = eps, delta = delta,
    states = data.frame(
      state = reference$states, stationary = stationary, hitting_time = hitting,
      successors = needs[[best]], length = lengths
    )
  )
}

# The least transitions at which the gate fails with at most `chance` (number),
# given each state's worst `hitting` (numeric) time.
gate_transitions <- function(hitting, chance) {
  failure <- function(n) {
    sum(1.42 * exp(-0.0857 * n / hitting) + 1.15 * exp(-n / (24 * hitting)))
  }
  low <- 0
  high <- ceiling(24 * max(hitting) * log(2.57 * length(hitting) / chance))
  while (high - low > max(1, 1e-15 * high)) {
    middle <- floor((low + high) / 2)
    if (failure(middle) <= chance) high <- middle else low <- middle
  }
  high
}
