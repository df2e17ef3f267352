# The identity test against an estimate that has its data: a comparison of two
# samples, where the first is the user's and the second the estimate's.

# The weight of each part of the combined statistic, in the core's order. They
# are not tuned: the sums over cells, the worst cell, and the two directions in
# which a risk model is feared to err count double.
two_sample_weights <- c(
  pearson = 2, g = 2, row_max = 1, cell_max = 2, diagonal = 1, inflow = 0.5,
  inflow_max = 1, drift = 2, absorption = 2
)

# Past this many moves, rearranging paths is slow, and their counts serve.
most_rearranged_moves <- 5e6

# Is `model` a plain chain with the independent moves that it was estimated
# from?
has_sample <- function(model) {
  traits(model)$plain &&
    (is_fit(model) && is_counted_fit(model) || !is.null(model[["n"]]))
}

# How to compare `data` (from identity_data()) with the sample behind their
# model: its `counts`, `cautions`, and the ways to calibrate, `rearranged` and
# `simulated`. Each has the `groups` from compared_groups() and a `plan` as for
# test_tables().
compared_estimate <- function(data, settings) {
  reference <- data$model
  counts <- data$counts
  stops <- length(settings$stop) > 0L
  if (stops && counts$design$kind != "unknown") {
    counts <- stopping_rules(counts, reference, settings$stop, NULL)$counts
  }
  own <- estimate_counts(reference, counts, settings$digits)
  samples <- lapply(list(data = counts, reference = own), function(sample) {
    sample[c("strata", "recording")] <- NULL
    sample
  })
  counted <- grouped_counts(samples, pool_counts(unname(samples)), "sample")
  correlation <- settings$correlation %||% 0
  estimate <- list(counts = own)
  if (settings$asymptotic) {
    estimate$rearranged <- list(groups = counted)
  } else if (!stops && correlation == 0) {
    paths <- with_paths(samples, data$paths, reference)
    groups <- if (can_rebuild(paths)) joined_samples(paths) else counted
    estimate$rearranged <- list(
      groups = groups, plan = homogeneity_plan(groups, NULL)
    )
  }
  if (!settings$asymptotic && (stops || !is.null(settings$correlation))) {
    estimate$simulated <- list(groups = counted, plan = pooled_fit_plan(
      counted, samples, correlation, FALSE, settings[c("horizon", "stop")]
    ))
  }
  estimate$cautions <- unused_settings(reference, settings, estimate)
  c(estimate, list(tested = counts))
}

# Warns of each of `settings` that the test against `reference`, by way of
# `estimate`, has no use for. Returns the sentences.
unused_settings <- function(reference, settings, estimate) {
  texts <- c(
    if (!is.null(settings$digits) && is.null(reference[["n"]])) {
      "`digits` was not used: a fit has its counts, which are not rounded."
    },
    if (!is.null(settings$horizon) && !is.null(estimate$rearranged)) {
      "`horizon` was not used: against an estimate, no path is simulated to it."
    }
  )
  for (text in texts) warn("{text}", "unused")
  texts
}

# The counts behind `reference`. A published matrix with `digits` (number or
# NULL) first moves toward the data's `counts`, as far as its rounding allows.
estimate_counts <- function(reference, counts, digits) {
  if (is.null(reference[["n"]])) {
    own <- check_counts(reference$counts, "reference")
    return(restate_counts(own, reference$states, "reference"))
  }
  if (is.null(digits)) {
    return(published_counts(reference))
  }
  cells <- compare_cells(counts, reference)
  cells$value <- shift_rows(cells, rounding_limits(cells, reference, digits))
  published_counts(reference, cells)
}

# `samples` (list of the counts of `x` and of `reference`) as trajectories on
# the same states, wherever there are paths.
with_paths <- function(samples, x, reference) {
  sizes <- vapply(samples, function(counts) sum(counts$cells$n), 0)
  if (sum(sizes) > most_rearranged_moves) {
    return(samples)
  }
  Map(function(counts, source) {
    if (is.null(source) || is_count_table(source)) {
      return(counts)
    }
    paths <- as_paths(source, "x")
    paths$codes <- match(paths$states, counts$states)[paths$codes]
    paths$states <- counts$states
    paths$recording <- paths$recording["repeated"]
    paths
  }, samples, list(x, reference[["data"]]))
}

# test_identity() for `data` that have an `estimate`.
test_estimate <- function(data, settings, key) {
  reference <- data$model
  estimate <- data$estimate
  data$counts <- estimate$tested
  way <- estimate$rearranged %||% estimate$simulated
  table <- context_table(reference)
  check_identity_memory(table, settings)
  cells <- compare_cells(data$counts, table)
  forbidden <- cells$n > 0 & is_ruled_out(cells, reference)
  test <- if (settings$asymptotic) {
    asymptotic_estimate(way$groups, any(forbidden), settings)
  } else {
    simulated_estimate(estimate, any(forbidden), settings, key)
  }
  test$approximations <- c(
    estimate_approximations(way, reference), test$approximations,
    if (!isTRUE(data$counts$design$irregular)) {
      irregular_reason(estimate$counts$design)
    }
  )
  plan <- list(
    counts = data$counts,
    assumes = estimate_assumptions(way, reference, settings)
  )
  result <- identity_result(
    test, context_findings(cells, forbidden, table), plan, reference, settings
  )
  with_estimate(result, data, way, cells[forbidden, ], settings)
}

# For each of `cells` (list of `from` and `to`), was the estimate `reference`
# told that the move cannot happen?
is_ruled_out <- function(cells, reference) {
  fixed <- c(reference[["absorbing"]], names(which(is.na(reference[["n"]]))))
  leaves <- reference$states[cells$from] %in% fixed & cells$from != cells$to
  allowed <- reference[["spec"]]$allowed
  leaves | !(allowed[cbind(cells$from, cells$to)] %||% TRUE)
}

# The data ranked among the replicates of `estimate`, from compared_estimate().
# `impossible` (logical) says that they have a move that is ruled out.
simulated_estimate <- function(estimate, impossible, settings, key) {
  weights <- two_sample_weights
  if (settings$method != "combined") {
    weights[] <- names(weights) == settings$method
  }
  test_at <- function(correlation) {
    way <- if (correlation == 0) estimate$rearranged
    if (is.null(way)) {
      way <- estimate$simulated
      way$plan$arguments[[1L]]$design$correlation <- correlation
    }
    rank_two_samples(way, impossible, weights, settings, key)
  }
  test <- test_at(settings$correlation %||% 0)
  if (!is.null(settings$correlation)) {
    test$explaining_correlation <- least_correlation(
      function(correlation) test_at(correlation)$p.value > settings$alpha,
      settings$correlation, test$p.value > settings$alpha
    )
  }
  test
}

# The same for one `way` to calibrate, with the `weights` (numeric) of the
# parts.
rank_two_samples <- function(way, impossible, weights, settings, key) {
  plan <- way$plan
  scores <- core(cpp_score_two_samples(core_group_counts(way$groups)))
  if (impossible) scores$parts[] <- Inf
  test <- least_significant(lapply(plan$arguments, function(arguments) {
    rank_among(scores, weights = weights, resample(
      plan$binding, c(arguments, "two_sample"), scores, settings$replicates,
      plan$moves + length(way$groups$counts), key, settings$threads,
      "Comparing with the estimate's data"
    ))
  }))
  test$parts <- parts_table(test, scores, weights)
  test
}

# The chi-square test of two `groups`, from compared_groups().
asymptotic_estimate <- function(groups, impossible, settings) {
  tables <- c(table_shapes(groups), method = settings$method)
  scores <- core(cpp_score_tables(tables))
  tested <- scores$freedom > 0
  cells <- table_cells(tables)
  statistic <- if (impossible) Inf else scores$summary$parts
  unsafe <- sparse_table_text(cells$expected[tested[cells$table]])
  list(
    statistic = statistic, parameter = c(df = sum(scores$freedom)),
    p.value = chi_square_p(statistic, sum(scores$freedom)),
    p_families = list(
      holm(chi_square_p(scores$statistics, scores$freedom), tested)
    ),
    unsafe = unsafe, approximations = unsafe
  )
}
