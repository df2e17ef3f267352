# CPU seconds and added memory of each job at a usual size, and at ten times
# that. Each runs in a forked process, on one thread. It needs Linux.

library(ergodic)
memory <- new.env()
sys.source("tools/bench/memory.R", memory)
options(ergodic.threads = 1L, cli.progress_show_after = Inf)
set.seed(1)

random_chain <- function(d) {
  markov_chain(matrix(stats::rexp(d^2), d), normalize = TRUE)
}
chain <- random_chain(10)
other <- random_chain(10)

# Each job maps a multiple `k` of its usual size to the call that is measured.
steps <- function(k, from = chain) simulate(from, length = 1e5 * k)
cells <- function(k) random_chain(round(sqrt(1e5 * k)))
jobs <- alist(
  "1e5 steps" = identity_test(.(steps(k)), chain),
  "1e4 paths" = identity_test(.(simulate(chain, 1e4 * k, length = 10)), chain),
  "2e3 replicates" = identity_test(.(steps(1)), chain, replicates = .(2e3 * k)),
  "1e5 steps" = minimax_test(.(steps(k)), chain, 0.1),
  "1e5 steps" = equivalence_test(.(steps(k)), chain, 0.1),
  "1e5 steps" = homogeneity_test(.(steps(k)), .(steps(k))),
  "1e5 steps" = order_test(.(steps(k))),
  "1e5 steps" = update(chain_monitor(chain), .(steps(k))),
  "1e5 steps" = bisimulation_distance(.(steps(k)), .(steps(k, other))),
  "1e5 samples" = somcot(chain, other, n = .(1e5 * k)),
  "1,000 runs" = identity_power(chain, other, length = 50, runs = .(1e3 * k)),
  "1e5 cells" = sample_size(.(cells(k)), 0.1),
  "1e5 cells" = summary(.(cells(k)))
)

measure <- function(job, k) {
  parallel::mccollect(parallel::mcparallel({
    call <- do.call(bquote, list(job, environment()))
    run <- memory$with_peak(eval(call))
    sprintf("%6.2f s %5.0f MB", run$seconds, run$added / 1e6)
  }))[[1L]]
}
for (i in seq_along(jobs)) {
  cat(sprintf(
    "%-22s %-17s %s | %s\n", deparse(jobs[[i]][[1L]]), names(jobs)[i],
    measure(jobs[[i]], 1), measure(jobs[[i]], 10)
  ))
}
