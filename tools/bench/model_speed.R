# The cost of a whole identity test from counts with strata, as the number of
# units grows: 20 periods, 10 groups and 8 states.

library(ergodic)
timing <- new.env()
sys.source("tools/bench/timing.R", timing)
options(ergodic.threads = 1L, cli.progress_show_after = Inf)
set.seed(1)

random_chain <- function(...) prop.table(matrix(stats::rgamma(64, 1), 8), 1L)
model <- varying_chain(
  lapply(1:10, \(group) lapply(1:20, random_chain)), c("group", "time")
)
each <- vapply(c(1e4, 1e6), function(n) {
  paths <- simulate(model, n,
    length = 21, start = rep(1 / 8, 8),
    covariates = list(group = rep_len(1:10, n))
  )
  counts <- transition_counts(paths, by = c("group", "time"))
  stopifnot(identity_test(counts, model, replicates = 19)$exact)
  timing$seconds(function() identity_test(counts, model))
}, 0)
timing$report_ratio("1e4 units, peer 1e6 (at most)", each[1L], each[2L], 3)
