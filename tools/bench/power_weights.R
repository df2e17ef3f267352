# Searches for the weights of the combined statistic, on the draws that
#
#   Rscript tools/bench/power.R <seed> tuning
#
# has saved. It raises the mean log ratio of lengths, less a penalty on the
# scenarios that fall under 0.9 and on the worst one.

internal <- asNamespace("ergodic")
scenarios <- new.env()
sys.source("tools/bench/power_scenarios.R", scenarios)

# 1 / rank among the `null` replicates, for each part of `drawn` (matrices).
reciprocal_ranks <- function(null, drawn, own) {
  vapply(seq_len(nrow(null)), function(part) {
    least <- drawn[part, ] - 1e-9 * (1 + abs(drawn[part, ]))
    1 / (ncol(null) - findInterval(least, sort(null[part, ])) + own)
  }, numeric(ncol(drawn)))
}

files <- list.files("tools/bench/results", "-tuning-", full.names = TRUE)
studies <- lapply(files, function(file) {
  lapply(readRDS(file), function(step) {
    list(
      n = step$n, null = reciprocal_ranks(step$null, step$null, 0),
      drawn = lapply(step$drawn, reciprocal_ranks, null = step$null, own = 0.5)
    )
  })
})

# The length that each scenario needs under `weights` (numeric).
needs <- function(weights) {
  unlist(lapply(studies, function(steps) {
    powers <- lapply(steps, function(step) {
      limit <- sort(step$null %*% weights, partial = 1900L)[1900L]
      vapply(step$drawn, function(ranks) mean(ranks %*% weights > limit), 0)
    })
    vapply(names(powers[[1L]]), function(name) {
      power <- stats::na.omit(vapply(powers, `[`, 0, name))
      scenarios$needed(steps[[1L]]$n * 2^(seq_along(power) - 1), power)
    }, 0)
  }))
}

alone <- function(method) needs((internal$part_names == method) + 0)
classical <- pmin(alone("g"), alone("pearson"))
kinds <- sub(" .*", "", names(classical))
in_grid <- kinds %in% names(scenarios$grid_alternatives)
merit <- function(weights) {
  gain <- log(classical / needs(weights))
  mean(gain) - 40 * mean(pmin(gain - log(0.9), 0)^2) + min(gain) / 4
}
report <- function(weights) {
  ratio <- classical / needs(weights)
  print(weights)
  cat(sprintf(
    "grid %.2f (least %.2f, %d under 0.9), predictable %.2f\n",
    exp(mean(log(ratio[in_grid]))), min(ratio), sum(ratio < 0.9),
    exp(mean(log(ratio[!in_grid])))
  ))
}

weights <- internal$part_weights
report(weights)
for (pass in 1:3) {
  for (part in seq_along(weights)) {
    tried <- lapply(c(0.25, 0.5, 1, 2, 4, 6), replace, x = weights, list = part)
    weights <- tried[[which.max(vapply(tried, merit, 0))]]
  }
  report(weights)
}
