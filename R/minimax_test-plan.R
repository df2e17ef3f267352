# What Algorithm 1 needs of a path, worked out from the reference alone.

# The row testers, in the order of the core's RowMethod.
row_tests <- c("l1", "collision", "instance")

# What the error bounds rest on, for level_verdict().
minimax_assumptions <- c(
  paste(
    "The path is one unbroken run of one Markov chain, with every step",
    "recorded. Only one-step moves are examined, and mostly the earlier ones."
  ),
  "Its length was fixed beforehand, and it is tested once.",
  "The reference is exact, and was chosen without these data."
)

# sample_size() without the rates, for `reference` (chain).
minimax_plan <- function(reference, eps, delta, row_test) {
  eps <- check_number(eps, 1e-12, 1)
  delta <- check_number(delta, 1e-100, 1, open = c(FALSE, TRUE))
  row_test <- check_choice(row_test, c("auto", row_tests))
  reference <- as_known(reference)
  classes <- chain_classes(reference)$of_state
  if (any(classes > 1L)) {
    abort(c(
      "{.arg reference} must be irreducible: a path has to visit every state.",
      x = "{quoted(reference$states[1L])} and
           {quoted(reference$states[match(2L, classes)])} do not communicate.",
      i = "{.fn identity_test} takes any chain."
    ), "reducible")
  }
  problem <- list(
    matrix = reference$matrix,
    hitting_time = as.vector(worst_hitting_times(reference)),
    stationary = as.vector(stationary_distribution(reference)),
    eps = eps, delta = delta
  )
  tried <- if (row_test == "auto") row_tests else row_test
  plan <- core(cpp_minimax_plan(problem, match(tried, row_tests)))
  list(
    length = plan$length, gate = plan$gate,
    limiting_state = reference$states[plan$limiting_state],
    row_test = row_tests[plan$method], eps = eps, delta = delta,
    states = list2DF(list(
      state = reference$states, stationary = problem$stationary,
      hitting_time = problem$hitting_time, successors = plan$successors,
      length = plan$lengths
    ))
  )
}
