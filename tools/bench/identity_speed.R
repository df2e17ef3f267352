# The speed of counting, simulating and testing, beside markovchain and base R,
# and the memory that they take. It needs two idle cores.

library(ergodic)
timing <- new.env()
sys.source("tools/bench/timing.R", timing)
source("tools/bench/memory.R")
seconds <- timing$seconds
report <- timing$report_ratio
options(ergodic.threads = 1L, cli.progress_show_after = Inf)
set.seed(1)

random_chain <- function(d) {
  weights <- matrix(stats::rgamma(d^2, 0.3), d)
  markov_chain(weights / rowSums(weights), paste0("s", seq_len(d)))
}
as_peer <- function(chain) {
  methods::new(
    methods::getClass("markovchain", where = asNamespace("markovchain")),
    transitionMatrix = as.matrix(chain)
  )
}
text_path <- function(chain, size) {
  state_names(chain)[simulate(chain, length = size)$codes]
}
small <- random_chain(10)
large <- random_chain(100)

path <- text_path(small, 1e7)
ours <- seconds(function() transition_counts(path))
report("Count 1e7 states: markovchain", ours, seconds(function() {
  markovchain::createSequenceMatrix(path)
}, 1L), 100)
report("Count 1e7 states: match() and tabulate()", ours, seconds(function() {
  codes <- match(path, state_names(small))
  tabulate((codes[-length(codes)] - 1L) * 10L + codes[-1L], 100L)
}), 20)

for (chain in list(small, large)) {
  peer <- as_peer(chain)
  d <- length(state_names(chain))
  report(
    paste("Simulate 1e6 steps, d =", d),
    seconds(function() simulate(chain, length = 1e6)),
    10 * seconds(function() markovchain::rmarkovchain(1e5, peer)),
    if (d == 10) 50 else 400
  )
}

short <- path[1:1e6]
report(
  "Test 1e6 steps: markovchain counting them",
  seconds(function() identity_test(short, small)),
  seconds(function() markovchain::createSequenceMatrix(short)), 1
)

counts <- lapply(c(1e6, 1e8), function(size) {
  transition_counts(simulate(large, length = size))
})
each <- vapply(counts, function(x) {
  seconds(function() identity_test(x, large), 2L)
}, 0)
report("Test, d = 100: 1e6 steps, peer 1e8 (at most)", each[1], each[2], 3)
totals <- rowSums(as.matrix(counts[[2L]]))
rows <- asplit(as.matrix(large), 1L)
report(
  "A replicate of 1e8 steps: rmultinom() for each row", each[2] / 1999,
  seconds(function() Map(stats::rmultinom, 1L, totals, rows))
)
wall <- vapply(2:1, function(threads) {
  seconds(function() {
    identity_test(counts[[1L]], large, threads = threads)
  }, clock = "wall")
}, 0)
report("Two threads against one", wall[1], wall[2], 1.7)

with_gap <- replace(path, 5L, NA)
cat(sprintf(
  "Bytes for each step in counting: %.2f for a whole path, %.2f with a gap\n",
  fresh_peak(quote(transition_counts(x)), list(x = path))$added / 1e7,
  fresh_peak(quote(transition_counts(x)), list(x = with_gap))$added / 1e7
))
