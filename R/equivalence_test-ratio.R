# Equivalence as a ratio: an interval for each chosen move's chance, as a
# multiple of the reference's.

# The findings on the moves of `counts` from the rows `judged` to the states
# `to` (positions) of `reference` (chain), as for row_findings(). `asked`
# (positions) are the rows that were chosen before the data.
ratio_findings <- function(counts, reference, asked, judged, to, settings) {
  labels <- reference$states
  cells <- compare_cells(counts, reference)
  cells <- cells[cells$to %in% to, ]
  n_chosen <- sum(cells$p > 0 & cells$from %in% asked)
  cells <- cells[cells$from %in% judged, ]
  if (nrow(cells) == 0L) {
    abort(c(
      "There is no ratio to judge.",
      x = "The reference allows no move from {list_labels(labels[judged])} to
           {list_labels(labels[to])}."
    ), "states")
  }
  # Minus the logs of the chances that a limit may fail. Each chosen move has
  # two limits that could prove a departure, and they all share the first.
  surprises <- -log(settings$alpha) - log(error_shares / c(2 * n_chosen, 1))
  execution <- new_execution(1L, "Bounding the ratios")
  solve <- function(chosen, tolerance) {
    core(cpp_ratio_limits(
      cells[chosen, ], surprises, settings$fixed, tolerance, execution
    ))
  }
  # One move that the reference forbids proves an infinite ratio.
  limits <- matrix(Inf, nrow(cells), 2L)
  limits[cells$p > 0, ] <- solve(cells$p > 0, NA_real_)
  factors <- factor_limits(limits[, 1L], limits[, 2L])
  decision <- judge_interval(factors$lower, factors$upper, settings$tolerance)
  open <- decision == "inconclusive"
  more <- numeric(nrow(cells))
  more[open] <- signif(solve(open, settings$tolerance) - cells$total[open], 2L)
  ratio <- ifelse(cells$total > 0, cells$n / cells$expected, NA_real_)
  c(factors, list(
    estimates = pmax(ratio, 1 / ratio),
    states = list2DF(list(
      state = labels[cells$from], to = labels[cells$to], n = cells$total,
      observed = cells$n, expected = cells$expected, ratio = ratio,
      lower = limits[, 1L], upper = limits[, 2L], decision = decision,
      more = more
    )),
    cautions = c(
      if (length(to) < length(labels)) {
        paste0("Only moves to ", list_labels(labels[to]), " were judged.")
      },
      zeros_caution(cells, judged, to, labels)
    )
  ))
}

# The `lower` and `upper` limits of the factor by which a ratio differs from 1,
# from its own (numeric).
factor_limits <- function(lower, upper) {
  list(lower = pmax(1, lower, 1 / upper), upper = pmax(upper, 1 / lower))
}

# Says how many moves from `judged` to `to` (positions in `labels`) are not
# among the `cells`. NULL if there are none.
zeros_caution <- function(cells, judged, to, labels) {
  lacking <- tabulate(cells$from, length(labels))[judged] < length(to)
  if (any(lacking)) {
    paste0(
      "No ratio can be judged where the reference has a zero and no such move ",
      "was seen, as for some moves from ", list_labels(labels[judged[lacking]]),
      "."
    )
  }
}
