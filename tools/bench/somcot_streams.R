# What a long stream costs SOMCOT, on one thread: its peak memory against a
# short one's, and an update of 1% against starting afresh.
#
#   Rscript tools/bench/somcot_streams.R [memory] [updates]

library(ergodic)
source("tools/bench/timing.R")
source("tools/bench/memory.R")
source("tools/bench/distance_families.R")
source("tools/bench/somcot_families.R")
options(cli.progress_show_after = Inf, ergodic.threads = 1L)
# nolint start: object_usage_linter.

# Prints the peak of a fresh process that evaluates `call` (a call) at each of
# `sizes` (numeric), as `n`, for two walks `x` and `y`.
report_peaks <- function(work, call, sizes) {
  for (n in sizes) {
    run <- fresh_peak(
      bquote(suppressWarnings(.(call))[c("distance", "samples")]),
      list(x = walk_chain(4, 0.5), y = walk_chain(4, 0.6), n = n),
      quote(set.seed(1))
    )
    stopifnot(run$value$samples == n)
    cat(sprintf(
      "%-28s %5.0e samples: peak %4.0f MB, %6.2f s, distance %.5f\n",
      work, n, run$peak / 1e6, run$seconds, run$value$distance
    ))
  }
}

memory <- function() {
  report_peaks("Chains, automatic", quote(somcot(x, y, n = n)), c(1e5, 1e9))
  report_peaks(
    "Chains, minibatch", quote(somcot(x, y, steps = "minibatch", n = n)),
    c(1e5, 1e9)
  )
  report_peaks(
    "Chains, theory", quote(somcot(x, y, steps = "theory", n = n)), c(1e5, 3e6)
  )
  report_peaks("A simulator, automatic", quote(
    somcot(function(state) 1 + (runif(1) < 0.4), y, NULL, 0.1, 1, n = n)
  ), c(1e5, 1e6))
  report_peaks("Updates of 1e5, automatic", quote({
    fit <- somcot(x, y, n = 1e5)
    while (fit$samples[["x"]] < n) {
      fit <- update(fit, sample_occupancy(x, 1e5), sample_occupancy(y, 1e5))
    }
    fit
  }), c(1e5, 1e8))
}

# Prints the time to add 1% to `n` (number) samples of the chains `x` and `y`
# (matrices) under `steps` (string), beside that of one call on them all.
report_update <- function(work, x, y, n, steps) {
  cost <- list(even_values(nrow(x)), even_values(nrow(y)))
  old <- lapply(list(x, y), sample_occupancy, n)
  new <- lapply(list(x, y), sample_occupancy, n / 100)
  all <- Map(c, old, new)
  run <- function(samples) {
    suppressWarnings(somcot(samples[[1L]], samples[[2L]], cost, steps = steps))
  }
  fit <- run(old)
  report_ratio(
    sprintf("%s, %.0e samples, %s", work, n, steps),
    seconds(\() suppressWarnings(update(fit, new[[1L]], new[[2L]])), 2L),
    seconds(\() run(all), 2L), 10
  )
}

updates <- function() {
  grids <- function(side) {
    lapply(list(rep(1, 4), c(3, 2, 3, 2)), grid_chain,
      rows = side, columns = side
    )
  }
  cases <- list(
    "Walks of 6 states" = list(walk_chain(6, 0.5), walk_chain(6, 0.6)),
    "5 by 5 grids" = grids(5), "10 by 10 grids" = grids(10),
    "Dense, 25 states" = list(dense_chain(25), dense_chain(25))
  )
  for (name in names(cases)) {
    pair <- cases[[name]]
    for (n in c(1e5, 1e6)) report_update(name, pair[[1]], pair[[2]], n, "auto")
    if (name %in% names(cases)[1:2]) {
      report_update(name, pair[[1]], pair[[2]], 1e5, "minibatch")
    }
  }
  walks <- cases[[1]]
  report_update(names(cases)[1], walks[[1]], walks[[2]], 1e5, "theory")
}

parts <- list(memory = memory, updates = updates)
wanted <- commandArgs(trailingOnly = TRUE)
if (length(wanted) == 0L) wanted <- names(parts)
for (name in match.arg(wanted, names(parts), several.ok = TRUE)) {
  set.seed(1)
  parts[[name]]()
}
# nolint end
