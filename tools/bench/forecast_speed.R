# Forecasts, passage times and rewards over a horizon on large sparse chains:
# time for each entry and step, beside a loop over Matrix's product, and the
# memory added at the peak.
#
#   Rscript tools/bench/forecast_speed.R

library(ergodic)
options(cli.progress_show_after = Inf)
source("tools/bench/memory.R")
timing <- new.env()
sys.source("tools/bench/timing.R", timing)
chains <- new.env()
sys.source("tools/bench/analytics_chains.R", chains)
set.seed(1)

calls <- alist(
  forecast = predict(chain, even, times = steps),
  passage = passage_times(chain, 1:1000, times = steps),
  reward = expected_reward(chain, even, horizon = steps)
)

# Prints a line for `steps` (number) steps of `x` (sparse matrix), named `case`.
report <- function(case, x, steps) {
  n <- nrow(x)
  inputs <- list(chain = markov_chain(x), even = rep(1 / n, n), steps = steps)
  works <- lapply(calls, \(call) \() eval(call, inputs))
  works$Matrix <- function() {
    Reduce(\(v, step) as.vector(x %*% v), seq_len(steps), inputs$even)
  }
  seconds <- vapply(works, timing$seconds, 0, rounds = 1L)
  each <- 1e9 * seconds / length(x@x) / steps
  cat(sprintf(
    "%-12s %.0e states, %3d steps: ns per entry and step: %s\n", case, n, steps,
    toString(paste(names(each), signif(each, 2L)))
  ))
  invisible(inputs)
}

for (n in c(1e4, 1e5, 1e6)) {
  report("Random graph", chains$random_graph(n)$matrix, 100)
}
for (n in c(1e4, 1e5)) {
  report("Birth-death", chains$birth_death(n, 0.3, 0.2), 100)
}
queue <- chains$birth_death(1e6, 0.3, 0.2)
report("Birth-death", queue, 400)
inputs <- report("Birth-death", queue, 100)
for (name in names(calls)) {
  peak <- fresh_peak(calls[[name]], inputs, quote(loadNamespace("Matrix")))
  cat(sprintf("The last %s adds %.0f MB\n", name, peak$added / 1e6))
}
