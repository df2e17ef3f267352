# The speed of the exact distance, on one thread.
#
#   Rscript tools/bench/distance_speed.R [ours]
#
# "ours" skips the peers, which need Rglpk and Debian's python3-pot.

library(ergodic)
source("tools/bench/timing.R")
source("tools/bench/memory.R")
source("tools/bench/distance_families.R")
source("tests/testthat/helper-distances.R")

options(cli.progress_show_after = Inf)
# nolint start: object_usage_linter.

with_peers <- !"ours" %in% commandArgs(trailingOnly = TRUE)
gamma <- 0.95

# Two dense chains on `n` (number) states, with values drawn at random.
dense_case <- function(n) {
  set.seed(n)
  list(
    p = dense_chain(n), q = dense_chain(n),
    cost = abs(outer(stats::runif(n), stats::runif(n), "-"))
  )
}

walk_case <- function(n) {
  list(
    p = walk_chain(n, 0.5), q = walk_chain(n, 0.6),
    cost = abs(outer(end_values(n), end_values(n), "-"))
  )
}

# A function that solves `case` (list), from chains that are already built.
exact_solver <- function(case) {
  x <- markov_chain(case$p)
  y <- markov_chain(case$q)
  function() {
    bisimulation_distance(x, y, case$cost, gamma, threads = 1)$distance
  }
}

# Each peer gives the distance of `case` (list), and its seconds.
glpk_peer <- function(case) {
  program <- bisimulation_program(case$p, case$q, case$cost, gamma)
  solve <- function() do.call(Rglpk::Rglpk_solve_LP, program)$optimum
  c(solve(), seconds(solve))
}

pot_peer <- function(case) {
  files <- vapply(case, function(table) {
    file <- tempfile()
    write(sprintf("%.17g", t(table)), file, ncol(table))
    file
  }, "")
  scan(quiet = TRUE, text = system2("/usr/bin/python3",
    c("tools/bench/distance_pot.py", files, gamma),
    stdout = TRUE, env = "OMP_NUM_THREADS=1"
  ))
}

for (n in c(10, 25, 50)) {
  case <- dense_case(n)
  solve <- exact_solver(case)
  peer <- c(NA, NA)
  if (with_peers) {
    peer <- if (n == 10) glpk_peer(case) else pot_peer(case)
    stopifnot(abs(peer[1L] - solve()) < 1e-7)
  }
  report_ratio(
    paste("Exact, dense", n, "against", if (n == 10) "GLPK" else "POT"),
    seconds(solve), peer[2L], if (n == 10) 1000 else 15
  )
}

# The peak memory, in bytes, that one solve of walks on `n` (number) states adds
# to a fresh R process. Linux only.
walk_memory <- function(n) {
  fresh_peak(
    quote(bisimulation_distance(x, y, list(v, v), 0.95, threads = 1)$distance),
    list(
      x = markov_chain(walk_chain(n, 0.5)),
      y = markov_chain(walk_chain(n, 0.6)), v = end_values(n)
    )
  )$added
}

for (n in c(100, 300, 1000)) {
  time <- seconds(exact_solver(walk_case(n)), rounds = 2L)
  cat(sprintf(
    "Exact, walks of %4d: %8.3g s, %5.2f us and %4.0f bytes a pair\n",
    n, time, 1e6 * time / n^2, walk_memory(n) / n^2
  ))
}
# nolint end
