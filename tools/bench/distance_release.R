# The speed of the exact distance, against an earlier release in the same run.
#
#   Rscript tools/bench/distance_release.R LIBRARY
#
# LIBRARY is a folder in which that release is installed. The two take turns,
# each in a process of its own, on one thread.

source("tools/bench/timing.R")
source("tests/testthat/helper-lumping.R")
# nolint start: object_usage_linter.
release <- commandArgs(trailingOnly = TRUE)
stopifnot(length(release) == 1L)

# The seconds that the package in `library` (string or NULL) takes on two grids
# of this `side` (number), then its distance and any interval. With `steps`
# (number), each grid is seen through a path of that length.
measure <- function(library, side, steps = NULL) {
  job <- parallel::mcparallel({
    home <- loadNamespace("ergodic", lib.loc = c(library, .libPaths()))
    options(
      ergodic.threads = 1L, ergodic.max_memory = 1e10,
      cli.progress_show_after = Inf
    )
    set.seed(1)
    centre <- (side + 1) * (side %/% 2) + 1
    sides <- lapply(list(rep(0.25, 4), c(0.3, 0.2, 0.3, 0.2)), function(moves) {
      chain <- home$markov_chain(gridworld(side, moves), start = centre)
      if (is.null(steps)) chain else stats::simulate(chain, length = steps)
    })
    values <- c(outer(1:side, 1:side, "+")) / (2 * side)
    time <- system.time(result <- suppressWarnings(
      home$bisimulation_distance(sides[[1]], sides[[2]], list(values, values))
    ))
    c(sum(time[c("user.self", "sys.self")]), result$distance, result$conf.int)
  })
  parallel::mccollect(job)[[1L]]
}

# Prints the times of the `work` (string) that `...` describes, beside a
# `target` (number). The two answers must agree.
compare <- function(work, target, ...) {
  ours <- measure(NULL, ...)
  theirs <- measure(release, ...)
  stopifnot(abs(ours[-1L] - theirs[-1L]) < 1e-6)
  report_ratio(work, ours[1L], theirs[1L], target)
}

compare("Interval from 1e5 steps of two 10 by 10 grids", 5, 10, 1e5)
compare("Exact, two 50 by 50 grids", 2, 50)
# nolint end
