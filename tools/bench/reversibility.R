# The level and power of reversibility_test().
#
#   Rscript tools/bench/reversibility.R [runs]

library(ergodic)
options(ergodic.threads = 1L)
runs <- as.integer(c(commandArgs(trailingOnly = TRUE), 2000L)[1L])

set.seed(1)

# A reversible chain on `size` (number) states, whose weights of staying are
# `stickiness` (number) times the others. `drive` (number) multiplies the weight
# of each move to the next state on a ring, and so breaks reversibility.
walk <- function(size, stickiness = 1, drive = 1) {
  weights <- outer(seq_len(size), seq_len(size), \(i, j) 1 + (i * j) %% 4)
  diag(weights) <- stickiness * diag(weights)
  ring <- cbind(seq_len(size), c(2:size, 1L))
  weights[ring] <- drive * weights[ring]
  markov_chain(weights / rowSums(weights))
}

# Paths of `chain` from its first state. They stop at the last state, and the
# second state goes missing a fifth of the time.
stopped_panel <- function(chain) {
  paths <- lapply(as.list(simulate(chain, 150, length = 20)), as.integer)
  lapply(paths, function(path) {
    path <- path[seq_len(match(length(chain$states), path, length(path)))]
    replace(path, path == 2L & stats::runif(length(path)) < 0.2, NA)
  })
}

designs <- list(
  "one path of 500, 5 states" = list(
    size = 5, stickiness = 1, draw = \(chain) simulate(chain, length = 500)
  ),
  "one sticky path of 500, 4 states" = list(
    size = 4, stickiness = 30, draw = \(chain) simulate(chain, length = 500)
  ),
  "150 stopped paths with gaps, 8 states" = list(
    size = 8, stickiness = 1, draw = stopped_panel
  )
)

for (name in names(designs)) {
  design <- designs[[name]]
  study <- function(drive, runs) {
    chain <- walk(design$size, design$stickiness, drive)
    rowMeans(replicate(runs, {
      test <- reversibility_test(design$draw(chain), replicates = 99)
      c(test$p.value <= 0.05, test$exact, test$loops)
    }))
  }
  null <- study(1, runs)
  cat(sprintf(
    "| %s | %.0f | %.3f | %.0f%% | %.2f |\n", name, null[3L], null[1L],
    100 * null[2L], study(2, runs / 10)[1L]
  ))
}
