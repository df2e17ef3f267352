# Equivalence in total variation: an interval for each row's distance.

# The shares of `alpha` for the lower and the upper limit. The upper gets most,
# since it is the one that can show equivalence.
error_shares <- c(0.2, 0.8)

# The findings on the rows `judged` (positions) of `reference` (chain): the
# table of `states`, and the `estimates` and `lower` and `upper` limits of their
# distances. `settings` (list) has the `tolerance`, `alpha`, and whether the row
# totals of `counts` were `fixed` beforehand.
row_findings <- function(counts, reference, judged, settings) {
  n_states <- length(reference$states)
  tolerance <- settings$tolerance
  cells <- compare_cells(counts, reference)
  allowed <- cells$p > 0
  forbidden <- sum_by(cells$n[!allowed], cells$from[!allowed], n_states)
  # Minus the logs of the chances that a lower and an upper limit may fail. All
  # rows share the first, as the data decide which absorbing ones are judged.
  surprises <- -log(settings$alpha) - log(error_shares / c(n_states, 1))
  execution <- new_execution(1L, "Bounding the rows")
  solve <- function(states, tolerance) {
    core(cpp_row_limits(
      reference$matrix, cells$n[allowed], forbidden, states, surprises,
      settings$fixed, tolerance, execution
    ))
  }
  limits <- solve(judged, NA_real_)
  decision <- judge_interval(limits[, 1L], limits[, 2L], tolerance)
  moves <- state_totals(counts)[judged]
  open <- decision == "inconclusive"
  more <- numeric(length(judged))
  more[open] <- signif(solve(judged[open], tolerance) - moves[open], 2L)
  table <- list2DF(list(
    state = reference$states[judged], n = moves,
    tv = row_distances(cells, n_states)[judged], lower = limits[, 1L],
    upper = limits[, 2L], decision = decision, more = more
  ))
  list(
    states = table, estimates = table$tv, lower = table$lower,
    upper = table$upper
  )
}

# Where each interval from `lower` to `upper` (numeric) lies beside `tolerance`.
judge_interval <- function(lower, upper, tolerance) {
  ifelse(upper < tolerance, "within",
    ifelse(lower > tolerance, "beyond", "inconclusive")
  )
}
