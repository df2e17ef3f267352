# The speed of a SOMCOT round on dense chains: against a copy of mu, against the
# plain loop with an exp() for each entry, and on two threads.
#
#   Rscript tools/bench/somcot_speed.R
#
# It needs a compiler, and two idle cores.

library(ergodic)
source("tools/bench/distance_families.R")
options(cli.progress_show_after = Inf)
# nolint start: object_usage_linter.

folders <- paste0("-I", shQuote(normalizePath(c("src", "tests/cpp"))))
Sys.setenv(
  PKG_CPPFLAGS = paste(c(folders, "-Wno-ignored-attributes"), collapse = " ")
)
Rcpp::sourceCpp("tools/bench/somcot_rounds.cpp")

# The elapsed seconds of each of `jobs` (named list of functions), at their best
# in `turns` (number) turns. They take turns so that all meet the same load.
best_seconds <- function(jobs, turns) {
  times <- replicate(turns, vapply(jobs, function(job) {
    begun <- Sys.time()
    job()
    as.double(Sys.time() - begun, units = "secs")
  }, 0))
  apply(times, 1L, min)
}

for (n in c(25, 50)) {
  set.seed(n)
  x <- dense_chain(n)
  y <- dense_chain(n)
  cost <- abs(outer(stats::runif(n), stats::runif(n), "-"))
  race <- new_race(x, y, t(cost))
  count <- 5e7 / n^4
  each <- best_seconds(list(
    one = \() tuned_rounds(race, count, 1L),
    two = \() tuned_rounds(race, count, 2L),
    copy = \() copies_of_mu(race, count),
    plain = \() plain_rounds(race, count / 4)
  ), 20L) / (count / c(1, 1, 1, 4))
  cat(sprintf(
    paste(
      "Dense, %d states: a round takes %.3g ms, or %.2f copies of mu. It is",
      "%.1f times as fast as the plain loop, and %.2f on two threads.\n"
    ),
    n, 1e3 * each[["one"]], each[["one"]] / each[["copy"]],
    each[["plain"]] / each[["one"]], each[["one"]] / each[["two"]]
  ))

  fits <- list()
  whole <- best_seconds(lapply(1:2, function(threads) {
    function() {
      set.seed(1)
      fits[[threads]] <<- somcot(x, y, cost, threads = threads)
    }
  }), 1L)
  stopifnot(identical(fits[[1L]], fits[[2L]]))
  cat(sprintf(
    "  A whole call of %d rounds: %.2f s, and %.2f s on two threads.\n",
    fits[[1L]]$rounds, whole[1L], whole[2L]
  ))
}
# nolint end
