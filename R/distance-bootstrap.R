# The sampling error of a distance between estimated chains.

# Refuses a bootstrap of `x` and `y` (from as_chain_input()) that has too few
# `replicates` for its `level`, or too little memory for its `threads`.
check_bootstrap <- function(x, y, level, replicates, threads) {
  needed <- ceiling(2 / (1 - level) - 1 - 1e-9)
  if (replicates < needed) {
    abort(c(
      "A {.arg conf.level} of {level} needs at least {format_count(needed)}
       {.arg replicates}.",
      x = "There {?is/are} {replicates}."
    ))
  }
  own <- function(side) {
    if (side$source == "chain") 0 else solver_bytes(side, side)
  }
  check_memory(
    check_whole(threads, 1, 1024) * max(solver_bytes(x, y), own(x), own(y)),
    "The interval, which compares each chain with itself on every thread,",
    "Use fewer `threads`, or skip it with `replicates = 0`."
  )
}

# A matrix of `replicates` (number) rows for `comparison` (list), on the unit
# scale: `distance` and, unless `distance_only` (logical), `drift` and `noise`.
bootstrap_distance <- function(comparison, replicates, threads,
                               distance_only = FALSE) {
  # Workers need not be sent where each path ended.
  comparison$x$ends <- comparison$y$ends <- NULL
  key <- draw_key()
  parts <- spread_ranges(replicates, bootstrap_range,
    comparison = comparison, key = key, distance_only = distance_only,
    threads = threads,
    large = replicates * solver_bytes(comparison$x, comparison$y) > 1e7
  )
  values <- do.call(rbind, parts)
  colnames(values) <- c("distance", "drift", "noise", "bracket")
  widest <- max(values[, "bracket"])
  if (widest > solver_tolerance) {
    warn(c(
      "The solver did not converge on some bootstrap replicates.",
      i = "Their distances may be off by
           {format_number(as_cost_gap(widest, comparison), 2L)}."
    ), "convergence")
  }
  values
}

# The replicates in `range` (first and count) of the stream `key`.
bootstrap_range <- function(range, comparison, key, distance_only, threads) {
  execution <- new_execution(threads, "Bootstrapping")
  core(cpp_bootstrap_distance(
    comparison, key, range[1L], range[2L], distance_only, execution
  ))
}

# The interval at `level` (number) around the unit `estimate` (number), and the
# noise floor, both as costs.
bootstrap_interval <- function(comparison, estimate, level, replicates,
                               threads) {
  values <- bootstrap_distance(comparison, replicates, threads)
  quantile <- function(column, p) {
    stats::quantile(values[, column], p, names = FALSE, type = 6L)
  }
  tails <- quantile("distance", c(1 - level, 1 + level) / 2)
  ends <- c(
    estimate - quantile("drift", level),
    max(tails[2L], 2 * estimate - tails[1L])
  )
  list(
    structure(as_cost(ends, comparison), conf.level = level),
    as_cost(mean(values[, "noise"]), comparison)
  )
}

# Roughly how far the unit `estimate` (number) may be from the true chains'
# distance: its bias and two standard errors. A replicate carries twice the
# variance of the data, and at worst the bias grows as the root of the variance.
rough_error <- function(comparison, estimate, threads) {
  distances <- bootstrap_distance(comparison, 20, threads, TRUE)[, "distance"]
  abs(mean(distances) - estimate) / (sqrt(2) - 1) + 2 * stats::sd(distances)
}
