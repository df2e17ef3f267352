# How long three heavy calls take with their default settings, on panels with
# ten rows for each unit.
#
#   Rscript tools/bench/defaults.R [pattern of the calls] [replicates]
library(ergodic)
options(cli.progress_show_after = Inf)
asked <- commandArgs(trailingOnly = TRUE)
replicates <- as.numeric(c(asked[-1L], 999)[1L])

# A data frame of `n_rows` (number) rows from a chain on `n_states` (number).
panel <- function(n_rows, n_states) {
  set.seed(1)
  chain <- markov_chain(
    matrix(stats::runif(n_states^2), n_states),
    normalize = TRUE
  )
  n <- n_rows / 10
  paths <- simulate(chain, n, length = 10, start = rep(1, n_states) / n_states)
  data.frame(
    id = rep(seq_len(n), each = 10), time = 1:10,
    state = as.data.frame(paths)$state,
    weight = rep(stats::runif(n, 0.5, 2), each = 10)
  )
}

fit_to <- function(data, ...) {
  fit_chain(data, id = "id", time = "time", state = "state", ...)
}

calls <- list(
  "fit_test(), 1e5 rows of 200 states" = function() {
    fit <- fit_to(panel(1e5, 200))
    system.time(fit_test(fit, replicates = replicates))
  },
  "fit_test(), 1e6 rows of 8 states" = function() {
    fit <- fit_to(panel(1e6, 8))
    system.time(fit_test(fit, replicates = replicates))
  },
  "predict(), a weighted fit to 1e6 rows" = function() {
    fit <- fit_to(panel(1e6, 8), weight = "weight")
    system.time(predict(fit, "1", 10))
  }
)
for (name in grep(c(asked, "")[1L], names(calls), value = TRUE)) {
  cat(sprintf("%-40s %6.2f s\n", name, calls[[name]]()[["elapsed"]]))
}
