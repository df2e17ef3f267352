# The R side of the one resampling loop: where replicates run, and how the data
# are ranked among them.
#
# `scores` (list) are a data set's statistics, as the core gives them: `parts`
# (numeric), which the p-value combines, and `families` (list of numeric), the
# scores of states or strata that get p-values of their own.

# About the seconds that one random draw takes in the core.
seconds_per_draw <- 3e-9
# Under this many draws, starting work on a cluster takes longer than the work.
least_cluster_draws <- 1e8
# The bytes that ranking takes for each part of a replicate, and for itself.
ranking_bytes <- c(part = 28, replicate = 80)

# Runs `n` (number) replicates of about `cost` (number) draws each, on `threads`
# (number) or the user's cluster, under the progress `label` (string). `binding`
# (string) names a binding that takes `arguments` (list), then the data's
# `scores`, the `key` from draw_key(), a range of replicates and an execution.
# Gives the replicates' `parts`, one column each, and by family how often they
# `reached` the data's scores.
resample <- function(binding, arguments, scores, n, cost, key, threads, label) {
  check_memory(
    n * sum(ranking_bytes * c(length(scores$parts), 1)),
    paste("Ranking", count_of(n, "replicate")), "Use fewer."
  )
  ranges <- spread_ranges(n, resample_range,
    binding = binding, inputs = c(arguments, list(scores, key)), label = label,
    threads = threads, large = n * cost > least_cluster_draws,
    seconds = seconds_per_draw * n * cost
  )
  join_ranges(ranges, length(scores$parts))
}

# The results for several `ranges` (list) of replicates with `n_parts` (number)
# parts each, as one.
join_ranges <- function(ranges, n_parts) {
  parts <- unlist(lapply(ranges, `[[`, "parts"))
  dim(parts) <- c(n_parts, length(parts) / n_parts)
  add <- function(a, b) Map(`+`, a, b)
  list(parts = parts, reached = Reduce(add, lapply(ranges, `[[`, "reached")))
}

resample_range <- function(range, binding, inputs, label, threads) {
  execution <- new_execution(threads, label)
  core(do.call(binding, c(unname(inputs), list(range, execution))))
}

# Ranks `scores` among `null`, from resample(). `weights` (numeric) has one
# for each part. Gives the `statistic`, its `null` values, the `p.value` and its
# `mc_error`, the number of `replicates`, each part's own `p_parts`, and the
# step-down `p_families`. The statistic is the one part that has weight, or else
# the sum of weight over rank.
rank_among <- function(scores, null, weights = 1) {
  n <- as.double(ncol(null$parts))
  pool <- core(cpp_pool_test(null$parts, scores$parts, weights))
  values <- if (sum(weights > 0) > 1L) {
    c(if (pool$p_value > 0) pool$scores[1L] else Inf, pool$scores[-1L])
  } else {
    c(scores$parts[weights > 0], null$parts[weights > 0, ])
  }
  list(
    statistic = values[1L], p.value = pool$p_value, null = values[-1L],
    replicates = n, mc_error = mc_error(pool$p_value, n),
    p_parts = is.finite(scores$parts) * pool$ranks / (n + 1),
    p_families = Map(step_down, scores$families, null$reached, n)
  )
}

# The test with the largest p-value among `tests` (list, from rank_among()),
# with the largest p-value of each item. It is valid if any one of them is.
least_significant <- function(tests) {
  test <- tests[[which.max(vapply(tests, `[[`, 0, "p.value"))]]
  families <- lapply(tests, `[[`, "p_families")
  test$p_families <- do.call(Map, c(list(pmax), families))
  test
}

# Each part of `scores`, with its `weights` (named numeric) and its own p-value
# in `test`, from rank_among().
parts_table <- function(test, scores, weights) {
  list2DF(list(
    part = names(weights), value = scores$parts, weight = unname(weights),
    p.value = test$p_parts
  ))
}

# The known models that stand for an estimate in a test. Each needs matrices of
# its own, so the replicates share them.
n_test_draws <- 200

# The result of resample() for `n` (number) replicates of a model, whose known
# neighbours are `around` (from model_draws(), or NULL if it is the known
# `model`). `simulate` (function) takes a known model, a number of replicates
# and a key.
resample_model <- function(model, around, n, key, simulate) {
  if (is.null(around)) {
    return(simulate(model, n, key))
  }
  shares <- even_ranges(n, n_test_draws)
  ranges <- keep_seed({
    set.seed(key[1L] %% .Machine$integer.max)
    lapply(cli::cli_progress_along(shares, "Simulating"), function(i) {
      simulate(around$draw(), shares[[i]][2L], draw_key())
    })
  })
  join_ranges(ranges, nrow(ranges[[1L]]$parts))
}

# About how many single draws it costs to simulate and score one row of a panel,
# and to refit it too.
row_draws <- c(known = 30, refit = 300)

# The result of resample() for `n` (number) replicates of `examination` (from
# new_examination()), drawn from the process `truth`. The rest is as there.
examine_replicates <- function(examination, truth, scores, n, key, threads) {
  panel <- examination$panel
  process <- panel$process
  width <- if (examination$sparse) {
    length(process$moves$from) / process$moves$n_rows
  } else {
    process$n_recorded
  }
  rows <- process$moves$n_rows * vapply(examination$tables, `[[`, 0, "size")
  size <- length(panel$lag)
  check_memory(
    threads * (130 * size + sum(
      4 * rows + pmin(rows, size) * (32 + 56 * width)
    )),
    "This test", "Use fewer `threads`, or test fewer things at once."
  )
  examination$panel <- panel[c(
    "lag", "regime", "record", "sight", "watched", "censoring", "stop", "units"
  )]
  resample(
    "cpp_examine_replicates", list(examination, truth), scores, n,
    size * row_draws[[1L + examination$refit]], key, threads,
    if (examination$refit) {
      "Simulating and refitting"
    } else {
      "Simulating data sets"
    }
  )
}
