# The monitor against markovchain's counting: a million steps on ten states, one
# thread.
#
#   Rscript tools/bench/assumptions_speed.R

library(ergodic)
timing <- new.env()
sys.source("tools/bench/timing.R", timing)
options(ergodic.threads = 1L, cli.progress_show_after = Inf)

set.seed(1)
chain <- markov_chain(proportions(matrix(rgamma(100L, 2), 10L), 1L))

path <- as.character(as.list(simulate(chain, length = 1e6))[[1L]])
counting <- timing$seconds(function() markovchain::createSequenceMatrix(path))
monitors <- list(
  monitor = chain_monitor(chain),
  "detector, run length 1e9" = chain_monitor(chain, run_length = 1e9)
)
for (name in names(monitors)) {
  ours <- timing$seconds(function() update(monitors[[name]], path))
  timing$report_ratio(name, ours, counting)
}
