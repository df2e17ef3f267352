# The identity test's p-values, by simulating the design of the data.

# The weight of each part of the combined statistic, in the core's order. They
# were chosen on seeds 1 and 3 of the power study: report it on another.
part_weights <- c(
  pearson = 4, g = 1, row_sum = 2, row_max = 2, cell_max = 2, diagonal = 1,
  inflow = 0.25, likelihood = 1, noise = 6, predictable = 4, inflow_max = 0.5,
  drift = 1
)
part_names <- names(part_weights)

# The same for a model with many contexts. Each of those holds few moves, so
# most of the weight goes to the sums over them. Each key shares the last three.
context_weights <- c(
  pearson = 1, g = 1, row_sum = 1, row_max = 1, cell_max = 1, diagonal = 1,
  inflow = 0.5, likelihood = 1, noise = 2, predictable = 1, inflow_max = 1,
  drift = 1, pooled_g = 3, pooled_max = 3, absorption = 9
)
key_weights <- c(g = 1.5, max = 2.5, trend = 2.5)

# The weights of the parts for each of `keys` (list of factors), named by part.
weights_by_key <- function(keys) {
  weights <- outer(key_weights, rep(1 / length(keys), length(keys)))
  weights["trend", !vapply(keys, is.ordered, NA)] <- 0
  stats::setNames(c(weights), outer(
    names(key_weights), names(keys), \(part, key) sprintf("%s_by_%s", part, key)
  ))
}

# The weights that `method` (string) gives to the parts of `table`, from
# context_table(), named by part.
method_weights <- function(method, table) {
  weights <- part_weights
  if (!is_plain_table(table)) {
    weights <- c(context_weights, weights_by_key(table$strata))
  }
  if (method != "combined") weights[] <- names(weights) == method
  weights
}

# `scores` (from cpp_score_counts()) ranked among replicates of the designs of
# `plan`, from identity_plan(). `p_zeros` (number or NULL) is from
# allow_rounding().
simulated_identity <- function(scores, plan, settings, key, p_zeros = NULL) {
  table <- plan$table
  weights <- method_weights(settings$method, table)
  test_at <- function(correlation) {
    least_significant(lapply(plan$designs, function(design) {
      design$correlation <- correlation
      simulate <- function(truth, n, key) {
        own <- if (is.null(plan$around)) table else planned_table(plan, truth)
        simulate_scores(own, table, design, n, key, settings$threads, scores)
      }
      rank_among(scores, weights = weights, resample_model(
        plan$model, plan$around, settings$replicates, key, simulate
      ))
    }))
  }
  test <- test_at(settings$correlation %||% 0)
  if (!is.null(settings$correlation)) {
    test$explaining_correlation <- least_correlation(function(correlation) {
      rounded_p(test_at(correlation)$p.value, p_zeros) > settings$alpha
    }, settings$correlation, rounded_p(test$p.value, p_zeros) > settings$alpha)
  }
  test$parts <- parts_table(test, scores, weights)
  test$approximations <- plan$approximations
  test
}

# The bytes that a test takes for each possible move of the reference, and that
# each thread adds.
identity_bytes <- c(cell = 330, thread = 24)

check_identity_memory <- function(table, settings) {
  n_cells <- sum(entry_values(table$matrix) > 0)
  check_memory(
    n_cells * sum(identity_bytes * c(1, settings$threads)),
    paste("A test against", count_of(n_cells, "possible move"))
  )
}

# A simulation of more draws than this would run for a day or so.
most_draws <- 1e13

# The result of resample() for `n` (number) data sets from `truth`, scored
# against `reference` (both from context_table()) under `design`. The data's
# `scores` are needed only for p-values by state.
simulate_scores <- function(truth, reference, design, n, key, threads,
                            scores = NULL) {
  cost <- core(cpp_replicate_cost(truth, design))
  if (n * cost > most_draws) {
    abort(c(
      "This simulation needs about {signif(n * cost, 1)} draws, over the limit
       of 1e13.",
      x = "The paths are very long, and the chain is too large or mixes too
           slowly for them to be drawn in bulk.",
      i = "Use fewer {.arg replicates}, or {.code asymptotic = TRUE}."
    ), "limit")
  }
  scores <- scores %||%
    list(parts = method_weights("combined", reference), families = list())
  resample(
    "cpp_calibrate", list(truth, reference, design), scores, n, cost, key,
    threads, "Simulating data sets"
  )
}

# About the least correlation that `explains` (function of one) the data, by
# bisection on a grid. It `holds` (logical) at the one that the user `gave`.
least_correlation <- function(explains, gave, holds) {
  grid <- c(0, signif(exp(seq(log(0.001), log(0.5), length.out = 30L)), 2L))
  grid <- if (holds) c(grid[grid < gave], gave) else c(grid[grid > gave], NA)
  low <- 0L
  high <- length(grid)
  while (high - low > 1L) {
    middle <- (low + high) %/% 2L
    if (explains(grid[middle])) high <- middle else low <- middle
  }
  grid[high]
}

# For `data` from identity_data(): what null_designs() gives, with the `table`
# of the model and the `moves` of the data in its contexts.
identity_plan <- function(data, settings) {
  if (is.null(data$records)) {
    plan <- null_designs(data$counts, data$model, settings)
    plan <- c(
      plan, list(table = context_table(data$model), moves = plan$counts$cells)
    )
  } else {
    plan <- model_designs(plan_records(data$records, settings))
  }
  plan$approximations <- c(plan$approximations, unname(data$doubts))
  plan
}

# The table of another `model` with the contexts of `plan`, from
# identity_plan().
planned_table <- function(plan, model) {
  context_table(model, plan$table$regimes, plan$lag %||% 1)
}

# What it means that replicates came from `around` (from model_draws(), or
# NULL).
drawn_text <- function(around) {
  if (!is.null(around)) {
    c(paste(
      "The reference is an estimate, and its error is allowed for by chains",
      "that are drawn around it."
    ), around$notes)
  }
}
