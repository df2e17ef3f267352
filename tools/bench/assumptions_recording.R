# False rejections at level 0.05 when data are recorded as users record them:
# stopped, padded, staggered, thinned or copied.
#
#   Rscript tools/bench/assumptions_recording.R [pattern] [runs] [paths] [tools]
#
# `pattern` picks designs by name, and `tools` picks tools, whatever each design
# would run. A run has 19 replicates, which leaves an exact level at 0.05. Each
# line gives the share of runs that reject, and the share that are guaranteed.

library(ergodic)
options(ergodic.threads = 1L)
arguments <- commandArgs(trailingOnly = TRUE)
arguments <- replace(c(".", 1000L, 100L, NA), seq_along(arguments), arguments)
runs <- as.integer(arguments[2L])
n <- as.integer(arguments[3L])

set.seed(1)
goes_on <- 0.5 * diag(4L) + 0.5 * proportions(matrix(rgamma(16L, 3), 4L), 1L)
absorbs <- rbind(goes_on[1:3, ], c(0, 0, 0, 1))
group <- rep_len(1:2, n)
time <- col(matrix(0, n, 30L))

# Paths of `rows` (matrix) from `start` (integer), one to a row.
draw <- function(rows, start = sample.int(3L, n, replace = TRUE)) {
  x <- matrix(start, n, ncol(time))
  sums <- t(apply(rows, 1L, cumsum))[, -4L]
  for (i in 2:ncol(x)) x[, i] <- 1L + rowSums(runif(n) > sums[x[, i - 1L], ])
  x
}

# The paths of `x` (matrix) as a list, each ended at its `horizon` or `extra`
# (both numeric) steps after the first time that it `stops` (logical matrix).
record <- function(x, horizon = 10, stops = time < 0, extra = 0) {
  first <- max.col(cbind(stops, TRUE), "first")
  kept <- t(time <= pmin(first + extra, horizon))
  unname(split(t(x)[kept], col(kept)[kept]))
}

exits <- function(rows, ...) {
  x <- draw(rows)
  record(x, stops = x == 4L, ...)
}
running_sum <- function(x) x %*% upper.tri(diag(ncol(x)), diag = TRUE)
by_group <- function() ifelse(runif(n) < c(0.7, 0.3)[group], 5, 10)

# `make` (function) gives the data, whose truth is `rows`, for the `tools`
# (string). `first` (numeric) has the period in which each path enters.
design <- function(tools, make, rows = absorbs, first = 1) {
  list(tools = tools, make = make, rows = rows, first = first)
}

designs <- list(
  "stopped at an absorbing exit" =
    design("order groups stepwise", function() exits(absorbs)),
  "stopped at an exit that the chain leaves" =
    design("order within stepwise", function() exits(goes_on), goes_on),
  "half stopped, half padded" = design("order groups", function() {
    exits(absorbs, extra = 30 * (runif(n) < 0.5))
  }),
  "one group stopped, the other padded" = design("groups within", function() {
    exits(absorbs, extra = 30 * (group == 1L))
  }),
  "exit logged twice, follow-up by group" = design("order groups", function() {
    exits(absorbs, horizon = by_group(), extra = 1)
  }),
  "padded, staggered entry" = design("order groups periods", function() {
    record(draw(absorbs), 10 - 4 * (seq_len(n) > n / 2))
  }, first = 1 + 4 * (seq_len(n) > n / 2)),
  "follow-up by group" = design("order groups", function() {
    record(draw(goes_on), by_group())
  }, goes_on),
  "starts by group" = design("groups", function() {
    record(draw(goes_on, 1L + (runif(n) < c(0.7, 0.3)[group])))
  }, goes_on),
  "drop-out by state" = design("order groups stepwise", function() {
    x <- draw(goes_on)
    record(x, by_group(), runif(length(x)) < ifelse(x == 1L, 0.4, 0.02))
  }, goes_on),
  "stopped at the third visit" = design("order groups periods", function() {
    x <- draw(goes_on)
    record(x, 30, running_sum(x == 1L) == 3L)
  }, goes_on),
  "stopped at the second stay in a row" = design("order within", function() {
    x <- draw(goes_on)
    stays <- cbind(FALSE, x[, -1L] == x[, -ncol(x)])
    record(x, 30, stays & cbind(FALSE, stays[, -ncol(x)]))
  }, goes_on),
  "only changes recorded" = design("order groups stepwise", function() {
    lapply(record(draw(goes_on), 2 * by_group()), function(x) rle(x)$values)
  }, goes_on),
  "one state missing half the time" = design("order stepwise", function() {
    x <- draw(goes_on)
    record(replace(x, x == 1L & runif(length(x)) < 0.5, NA), 30)
  }, goes_on),
  "every path copied" = design("order groups", function() {
    record(draw(goes_on))[(seq_len(n) - 1L) %% (n / 2) + 1L]
  }, goes_on)
)

# Each tool takes trajectories and their true chain, and tells whether it
# rejects and whether it says that its level is guaranteed.
outcome <- function(test) c(test$p.value <= 0.05, test$exact)
compare <- function(...) outcome(homogeneity_test(..., replicates = 19))
tools <- list(
  order = function(x, chain) outcome(order_test(x, replicates = 19)),
  groups = function(x, chain) compare(x, group = group),
  periods = function(x, chain) compare(x, periods = 2),
  within = function(x, chain) compare(x, periods = 2, pool = FALSE),
  "stepwise: equivalence" = function(x, chain) {
    test <- equivalence_test(x, chain, 0.999)
    c(test$conf.int[1L] > 0, test$exact)
  },
  "stepwise: monitor" = function(x, chain) {
    unlist(glance(update(chain_monitor(chain), x))[c("alarm", "exact")])
  }
)

cat(sprintf("Standard error: %.4f\n", sqrt(0.05 * 0.95 / runs)))
for (name in grep(arguments[1L], names(designs), value = TRUE)) {
  set.seed(match(name, names(designs)))
  one <- designs[[name]]
  wanted <- if (is.na(arguments[4L])) one$tools else arguments[4L]
  used <- tools[grep(chartr(" ", "|", wanted), names(tools))]
  chain <- markov_chain(one$rows)
  shares <- rowMeans(dims = 2L, replicate(runs, {
    x <- trajectories(one$make())
    x$first <- rep_len(one$first, n)
    vapply(used, function(tool) tool(x, chain), logical(2L))
  }))
  cat(sprintf(
    "%-42s %-12s rejects %.3f  guaranteed %.2f\n",
    name, sub("stepwise: ", "", names(used)), shares[1L, ], shares[2L, ]
  ), sep = "")
}
