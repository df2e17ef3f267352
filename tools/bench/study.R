# What the studies of level and coverage share. Each takes the number of runs,
# and a pattern that picks designs:
#
#   Rscript tools/bench/contract_level.R [runs] [pattern]
#
# Their data come from the tests' simulator, which shares no code with the
# package.

library(ergodic)
source("tests/testthat/helper-simulator.R")
source("tests/testthat/helper-contract.R")
options(ergodic.threads = 1L, cli.progress_show_after = Inf)
data.table::setDTthreads(1L)
arguments <- commandArgs(trailingOnly = TRUE)
runs <- as.integer(c(arguments, 1000L)[1L])
chosen <- c(arguments[-1L], "")[1L]

# Prints the means of `run` (code that gives named numbers), and the share of
# runs in which the recording was questioned. Any other refusal is counted
# apart.
study <- function(design, run) {
  if (!grepl(chosen, design, perl = TRUE)) {
    return(invisible())
  }
  run <- rlang::enquo(run)
  set.seed(sum(utf8ToInt(design)))
  time <- system.time(results <- lapply(seq_len(runs), function(i) {
    tryCatch(suppressWarnings(quiet(rlang::eval_tidy(run))),
      ergodic_error_recording = \(error) "asked",
      ergodic_error = \(error) "refused"
    )
  }))
  failed <- vapply(results, is.character, NA)
  means <- c(
    if (!all(failed)) colMeans(do.call(rbind, results[!failed]), na.rm = TRUE),
    table(unlist(results[failed])) / runs
  )
  cat(sprintf(
    "%-52s %s (%.0f s)\n", design,
    paste(names(means), sprintf("%.3f", means), collapse = "  "), time[[1L]]
  ))
}

# With 19 replicates, a p-value of 0.05 means that the data were the most
# extreme.
rejects <- function(test, ...) {
  result <- test(..., replicates = 19)
  c(level = result$p.value <= 0.05, guaranteed = result$exact)
}

# Do the `limits` (list with `lower` and `upper`) hold the `truth`?
holds <- function(limits, truth) {
  c(limits$lower) <= truth & truth <= c(limits$upper)
}

# `n` units of `truth`, as one of the `recordings`.
recorded <- function(truth, recording, n = 150) {
  as_recorded(draw_recorded(truth, recording, n), recording)
}
