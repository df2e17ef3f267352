# The coverage of equivalence_test(scale = "ratio"), where one chance of default
# is exactly at the tolerance: twice the reference's.
#
#   Rscript tools/bench/equivalence_ratio.R [runs]

library(ergodic)
options(ergodic.threads = 1L)
runs <- as.integer(c(commandArgs(trailingOnly = TRUE), 2000L)[1L])

set.seed(1)

# `risk` (number) is the chance of default from the first state.
ratings <- function(risk) {
  rbind(c(0.9 - risk, 0.1, risk), c(0.1, 0.85, 0.05), c(0, 0, 1))
}
reference <- markov_chain(ratings(0.005))
truth <- markov_chain(ratings(0.01))

designs <- list(
  "500 paths of length 10" = \() simulate(truth, 500, length = 10),
  "a cohort of 4,000 in each grade" = function() {
    draw <- \(row) stats::rmultinom(1L, 4000, ratings(0.01)[row, ])[, 1L]
    transition_counts(rbind(draw(1L), draw(2L), 0), design = "cohort")
  }
)

for (name in names(designs)) {
  shares <- rowMeans(replicate(runs, {
    test <- equivalence_test(designs[[name]](), reference, 2,
      states = 1:2, scale = "ratio", to = 3
    )
    c(
      test$conf.int[1L] <= 2 && test$conf.int[2L] >= 2,
      test$states$lower <= 2:1 & test$states$upper >= 2:1,
      test$decision == c("within", "beyond")
    )
  }))
  cat("|", paste(c(name, sprintf("%.3f", shares)), collapse = " | "), "|\n")
}
