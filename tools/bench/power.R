# The power study: the data that the better of the simulated G and Pearson tests
# needs for 80% power at level 0.05, over the data that the default test needs.
#
#   Rscript tools/bench/power.R [seed] [tuning]
#
# Each reference's draws are saved under tools/bench/results, so a stopped run
# resumes. "tuning" leaves out the held-out kinds of alternative.

library(ergodic)
options(cli.progress_show_after = Inf)
scenarios <- new.env()
sys.source("tools/bench/power_scenarios.R", scenarios)
internal <- asNamespace("ergodic")

arguments <- commandArgs(trailingOnly = TRUE)
seed <- as.integer(c(arguments, 4L)[1L])
families <- lapply(
  list(
    grid = scenarios$grid_alternatives,
    predictable = scenarios$predictable_alternatives,
    held_out = if (!"tuning" %in% arguments) scenarios$held_out_alternatives
  ),
  names
)
methods <- c("combined", "g", "pearson")

# The share of data sets in `parts` (matrix) that each method rejects, given the
# `null` (matrix) replicates.
powers <- function(null, parts) {
  vapply(methods, function(method) {
    weights <- internal$part_weights
    if (method != "combined") weights[] <- names(weights) == method
    mean(internal$cpp_pool_test(null, parts, weights)$p_value <= 0.05)
  }, 0)
}

# For one reference and each of its alternatives, the statistics of data sets of
# 10, 20, 40, ... transitions, until both sides of the comparison have power.
draw_study <- function(type, d, rare) {
  p <- scenarios$study_reference(type, d, rare, seed)
  kinds <- if (rare) "rarerow" else setdiff(unlist(families), "rarerow")
  if (type == "unif") kinds <- setdiff(kinds, families$predictable)
  open <- expand.grid(
    kind = kinds, weak = c(FALSE, TRUE), stringsAsFactors = FALSE
  )
  truths <- Map(function(kind, weak) {
    markov_chain(scenarios$study_alternative(p, kind, weak, seed))
  }, open$kind, open$weak)
  names(truths) <- paste(open$kind, ifelse(open$weak, "weak", "strong"))
  reference <- markov_chain(p)
  steps <- list()
  for (n in 10 * 2^(0:26)) {
    design <- internal$core_design(scenarios$study_paths(type, d, rare, n))
    draw <- function(truth, size) {
      key <- internal$draw_key()
      tables <- lapply(list(truth, reference), internal$context_table)
      internal$simulate_scores(
        tables[[1L]], tables[[2L]], design, size, key, 1L
      )$parts
    }
    null <- draw(reference, 1999)
    # A pilot of 40 data sets spares the full 400 where no test has power yet.
    drawn <- lapply(truths, function(truth) {
      pilot <- draw(truth, 40)
      if (max(powers(null, pilot)) < 0.3) pilot else draw(truth, 400)
    })
    power <- vapply(drawn, powers, numeric(3L), null = null)
    steps[[length(steps) + 1L]] <- list(
      n = n, null = null, drawn = drawn, power = power
    )
    truths <- truths[power[1L, ] < 0.9 | pmax(power[2L, ], power[3L, ]) < 0.85]
    if (length(truths) == 0L) break
  }
  steps
}

study <- function(type, d, rare) {
  file <- sprintf(
    "tools/bench/results/power-%s.rds",
    paste(c(seed, arguments[-1L], type, d, rare), collapse = "-")
  )
  if (!file.exists(file)) {
    saveRDS(draw_study(type, d, rare), paste0(file, ".part"), compress = FALSE)
    file.rename(paste0(file, ".part"), file)
  }
  steps <- readRDS(file)
  do.call(rbind, lapply(names(steps[[1L]]$drawn), function(name) {
    own <- Filter(function(step) name %in% names(step$drawn), steps)
    n <- vapply(own, `[[`, 0, "n")
    power <- vapply(own, function(step) step$power[, name], numeric(3L))
    needs <- apply(power, 1L, scenarios$needed, n = n)
    data.frame(
      type, d, name, kind = sub(" .*", "", name), ours = needs[[1L]],
      classical = min(needs[-1L]), ratio = min(needs[-1L]) / needs[[1L]]
    )
  }))
}

dir.create("tools/bench/results", showWarnings = FALSE)
grid <- expand.grid(
  type = c("unif", "dir", "band"), rare = c(FALSE, TRUE), d = c(5, 20, 100),
  stringsAsFactors = FALSE
)
results <- do.call(rbind, Map(study, grid$type, grid$d, grid$rare))

report <- function(label, ratio) {
  cat(sprintf(
    "%-14s %3d scenarios: geometric mean %.2f, from %.2f to %.1f\n",
    label, length(ratio), exp(mean(log(ratio))), min(ratio), max(ratio)
  ))
}
for (family in names(Filter(length, families))) {
  own <- results[results$kind %in% families[[family]], ]
  report(family, own$ratio)
  for (d in unique(own$d)) report(paste("  d =", d), own$ratio[own$d == d])
  for (kind in families[[family]]) {
    report(paste(" ", kind), own$ratio[own$kind == kind])
  }
}
print(utils::head(results[order(results$ratio), ], 8L), row.names = FALSE)
