# What the level studies of recording habits and of models share. Each takes the
# number of runs, and a pattern that picks designs:
#
#   Rscript tools/bench/model_level.R [runs] [pattern]

library(ergodic)
options(ergodic.threads = 1L)
arguments <- commandArgs(trailingOnly = TRUE)
runs <- as.integer(c(arguments, 2000L)[1L])
chosen <- c(arguments[-1L], "")[1L]

# `reference` may be a function that gives one for each run.
level <- function(design, draw, reference, ...) {
  if (!grepl(chosen, design)) {
    return(invisible())
  }
  set.seed(1)
  rates <- rowMeans(vapply(seq_len(runs), function(run) {
    test <- suppressWarnings(suppressMessages(identity_test(
      draw(), if (is.function(reference)) reference() else reference,
      replicates = 19, ...
    )))
    c(test$p.value <= 0.05, test$exact)
  }, logical(2L)))
  cat(
    sprintf("%-52s level %.3f  guaranteed %.2f\n", design, rates[1], rates[2])
  )
}
cat(sprintf("Standard error at 5%%: %.4f\n", sqrt(0.05 * 0.95 / runs)))
