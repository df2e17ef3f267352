# The identity test's result: its fields, text and picture.

# What the data show in the contexts of `table`. `cells` is from
# compare_cells(), and `forbidden` (logical) marks the impossible moves. Gives
# the `cells` pooled by state, the `impossible` moves, whether tables are
# `sparse`, and any `strata_cells` with the `levels` of their keys.
context_findings <- function(cells, forbidden, table) {
  keyed <- length(table$strata) > 0L
  list(
    cells = if (is_plain_table(table)) cells else pool_contexts(cells, table),
    sparse = is_sparse(table$matrix),
    impossible = sum_moves(list(
      from = context_states(cells$from[forbidden], table),
      to = cells$to[forbidden], n = cells$n[forbidden]
    )),
    strata_cells = if (keyed) strata_cells(cells, table),
    levels = if (keyed) lapply(table$strata, levels)
  )
}

# `test` (list) holds the p-values, and `found` is as from context_findings().
# `plan` (list) has the `counts`, and may say what the test `assumes` and what
# its `design` was.
identity_result <- function(test, found, plan, reference, settings) {
  states <- reference$states
  counts <- plan$counts
  cells <- found$cells
  impossible <- found$impossible
  test$p_families[[1L]][impossible$from] <- 0
  if (!is.null(found$levels)) {
    test$strata_cells <- found$strata_cells
    p <- if (!settings$asymptotic) test$p_families[[2L]]
    test$strata <- strata_table(found$strata_cells, found$levels, p)
  }
  moves <- sum_by(cells$n, cells$from, length(states))
  as_table <- function(values) {
    some <- values > 0
    cells_matrix(
      cells$from[some], cells$to[some], values[some], states,
      found$sparse
    )
  }
  tested <- sum_by(cells$total, cells$from, length(states)) > 0
  name <- switch(settings$method, g = "G", pearson = "Pearson", "combined")
  names(test$statistic) <- name
  test$alpha <- settings$alpha
  test$correlation <- settings$correlation
  test$design <- plan[["design"]] %||% counts_text(counts)
  test$observed <- as_table(cells$n)
  test$expected <- as_table(cells$expected)
  test$states <- list2DF(list(
    state = states, n = moves, tv = row_distances(cells, length(states)),
    p_adjusted = replace(test$p_families[[1L]], !tested, NA)
  ))
  test$cells <- worst_cells(cells, states)
  test$impossible <- list2DF(list(
    from = states[impossible$from], to = states[impossible$to], n = impossible$n
  ))
  untested <- states[setdiff(which(!tested), absorbing_states(reference))]
  new_test("ergodic_identity_test", test,
    method = sprintf("Identity test of a Markov chain (%s statistic)", name),
    verdict = level_verdict(
      reference, counts, test$approximations, settings$asymptotic,
      assumes = plan$assumes %||% c(
        if (is.null(settings$correlation)) "independence" else "shock",
        "selection", "reference"
      )
    ),
    cautions = if (length(untested) > 0L) {
      paste0(
        "Not tested, as the data never leave: ", list_labels(untested), "."
      )
    },
    notes = data_notes(counts, traits(reference)$continuous)
  )
}

# The order of a test's `states` (data frame), from the worst fit.
worst_first <- function(states) {
  order(states$p_adjusted, -states$tv * sqrt(states$n))
}

# The `most` (number) possible moves of `cells` with the largest residuals.
worst_cells <- function(cells, states, most = 20L) {
  used <- which(cells$p > 0 & cells$total > 0)
  residual <- cell_residuals(cells$n[used], cells$expected[used])
  worst <- utils::head(order(abs(residual), decreasing = TRUE), most)
  at <- used[worst]
  list2DF(list(
    from = states[cells$from[at]], to = states[cells$to[at]],
    observed = cells$n[at], expected = cells$expected[at],
    residual = residual[worst]
  ))
}

#' @export
print.ergodic_identity_test <- printer(say_identity)

#' @export
summary.ergodic_identity_test <- summariser("ergodic_identity_summary")

#' @export
print.ergodic_identity_summary <- printer(say_identity, full = TRUE)

# Prints the test `x`.
say_identity <- function(x, full) {
  say_result(x, x$design, full, {
    say_identity_verdict(x)
    say_identity_tables(x, full)
  })
}

say_identity_verdict <- function(x) {
  say_verdict(x,
    rejected = "The data do not fit the reference",
    kept = "The data are consistent with the reference"
  )
  if (x$p.value > x$alpha) {
    say(
      "Only one-step moves were examined: order_test() looks for memory, and ",
      "homogeneity_test() for change over time."
    )
  }
  if (!is.null(x$estimated_from)) {
    say(
      "The reference is an estimate: ", x$estimated_from, ". Its error ",
      "is allowed for, by ", x$calibration, "."
    )
  }
  if (!is.null(x[["correlation"]])) say(correlation_text(x))
  differ <- x$strata[which(pmax(x$strata$p_adjusted, x$p.value) <= x$alpha), ]
  for (key in unique(differ$key)) {
    say(
      "They differ from it at ", key, " ",
      list_some(differ$level[differ$key == key], 12L), "."
    )
  }
}

# Short of `full`, the one table that tells most.
say_identity_tables <- function(x, full) {
  forbidden <- nrow(x$impossible) > 0L
  if (forbidden) {
    say_findings("Moves that the reference forbids", x$impossible, full)
    say(if (!is.null(x$estimated_from)) {
      "The estimate rules these out, by `absorbing` or `allowed`."
    } else if (is.null(x$zero_limit)) {
      "If its zeros are only rounded, give `digits`."
    } else {
      paste(
        "These leave an absorbing state, which `digits` does not excuse. End",
        "the paths there, or give that state a row in the reference."
      )
    })
  }
  if (!full) {
    if (!forbidden && x$p.value <= x$alpha) say_cells(x$cells, full)
    return(invisible())
  }
  if (!is.null(x$strata)) say_worst_strata(x$strata)
  states <- x$states[!is.na(x$states$tv) | x$states$n > 0, ]
  say_states(states[worst_first(states), ], full)
  say_cells(x$cells, full)
  if (!is.null(x$parts)) {
    say_findings("Each statistic alone (not adjusted)", x$parts, full)
  }
}

correlation_text <- function(x) {
  least <- x$explaining_correlation
  paste0(
    "The moves of a period are taken to have correlation ", x$correlation, ". ",
    if (is.na(least)) {
      "No larger one, up to 0.5, would explain the data."
    } else if (least == 0) {
      "The data need none to explain them."
    } else {
      paste("It takes about", least, "to explain the data.")
    }
  )
}

#' @export
plot.ergodic_identity_test <- function(x, ...) {
  check_no_dots(...)
  cells <- matrix_cells(x$observed + x$expected)
  at <- cbind(cells$from, cells$to)
  observed <- x$observed[at]
  expected <- x$expected[at]
  if (!is.null(x$zero_limit)) {
    # A printed zero is judged by the most that it could stand for.
    most <- (x$zero_limit * x$states$n)[cells$from]
    expected <- ifelse(expected > 0, expected, pmin(most, observed))
  }
  residuals <- x[["residuals"]] %||% cells_matrix(
    cells$from, cells$to, cell_residuals(observed, expected),
    x$states$state, is_sparse(x$observed)
  )
  with_par(mfrow = c(1L, 1L), {
    graphics::layout(rbind(1:2, if (!is.null(x$strata)) 3L))
    draw_residuals(residuals, main = "Too many moves (red), too few (blue)")
    draw_null(x, log = names(x$statistic) == "combined")
    if (!is.null(x$strata)) draw_strata(x)
  })
  invisible(x)
}
