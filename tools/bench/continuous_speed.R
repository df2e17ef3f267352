# The cost of a test in continuous time on 1e5 rows of 12 states, with distinct
# lags beside lags that are rounded to a tenth.
#
#   Rscript tools/bench/continuous_speed.R

library(ergodic)
source("tools/bench/timing.R")
source("tests/testthat/helper-simulator.R")
options(ergodic.threads = 1L, cli.progress_show_after = Inf)
set.seed(1)

states <- letters[1:12]
rates <- labelled(matrix(stats::runif(144, 0, 0.1), 12), states)
diag(rates) <- diag(rates) - rowSums(rates)
model <- continuous_chain(rates)
log <- draw_jumps(1e4, 16, rates, states, sample(12, 1e4, TRUE))
visits <- visit_times(1e4, 10)
costs <- sapply(list(visits, round(visits, 1)), function(visits) {
  x <- quiet(trajectories(observe(log, visits)))
  before <- sum(gc(reset = TRUE)[, 2L])
  test <- \() identity_test(x, model, replicates = 199)
  c(seconds(test), sum(gc()[, 6L]) - before)
})
report_ratio(
  "Rounded lags, peer distinct (at most)", costs[1, 2], costs[1, 1], 3
)
cat("R's peak memory in MB, distinct and rounded:", round(costs[2, ]), "\n")
