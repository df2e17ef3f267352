# The mixing time and the pseudo-spectral gap against base R, on one thread,
# from a bare matrix and so with its checks.
#
#   Rscript tools/bench/analytics.R [mixing] [pseudo]
#
# For the ratio on another BLAS, preload it:
#
#   apt-get download libopenblas0-serial && dpkg -x libopenblas0*.deb blas
#   LD_PRELOAD=$(find "$PWD/blas" -name libopenblas.so.0) \
#     Rscript tools/bench/analytics.R mixing

library(ergodic)
timing <- new.env()
sys.source("tools/bench/timing.R", timing)
chains <- new.env()
sys.source("tools/bench/analytics_chains.R", chains)
options(ergodic.threads = 1L, cli.progress_show_after = Inf)
set.seed(1)

# Times `ours` and `peer` (functions) on `work` (string), once their answers
# agree. `rounds` is a number.
compare <- function(work, ours, peer, rounds = 3L) {
  spent <- sum(system.time(answer <- peer())[1:2])
  stopifnot(all.equal(as.double(ours()), as.double(answer), tolerance = 1e-8))
  peer_time <- if (rounds > 1L) timing$seconds(peer, rounds) else spent
  timing$report_ratio(work, timing$seconds(ours), peer_time)
}

# The mixing time of `x` (matrix) in base R: square, then descend. It is given
# the stationary `law` (numeric) for nothing.
squaring <- function(x, law) {
  far <- function(power) max(colSums(abs(t(power) - law))) / 2 > 1 / 4
  compose <- function(left, right) {
    power <- left %*% right
    power / rowSums(power)
  }
  squares <- list(x)
  while (far(x)) squares <- c(squares, list(x <- compose(x, x)))
  top <- length(squares) - 1L
  power <- squares[[top]]
  steps <- 2^(top - 1L)
  for (level in rev(seq_len(top - 1L))) {
    later <- compose(power, squares[[level]])
    if (far(later)) {
      power <- later
      steps <- steps + 2^(level - 1L)
    }
  }
  steps + 1
}

mixing <- function() {
  blocks <- chains$dense(1000) * (diag(2) %x% matrix(1, 500, 500) + 1e-4)
  cases <- list(
    "birth-death" = as.matrix(chains$birth_death(1000, 0.3, 0.2)),
    "biased lazy cycle" = chains$cycle(1000, 0.4, 0.1),
    "two dense blocks" = blocks / rowSums(blocks)
  )
  for (name in names(cases)) {
    x <- cases[[name]]
    law <- stationary_distribution(x)
    compare(paste("Mixing time,", name), function() mixing_time(x), function() {
      squaring(x, law)
    }, rounds = 1L)
  }
}

# The pseudo-spectral gap of `x` (matrix) in base R, trying every k that could
# win.
every_k <- function(x) {
  root <- sqrt(stationary_distribution(x))
  step <- power <- x * outer(root, 1 / root) - outer(root, root)
  best <- 0
  k <- 1
  while (1 / k > best) {
    top <- eigen(crossprod(power), symmetric = TRUE, only.values = TRUE)$values
    best <- max(best, (1 - top[1L]) / k)
    power <- power %*% step
    k <- k + 1
  }
  best
}

pseudo <- function() {
  x <- chains$cycle(100, 0.4, 0.1)
  compare(
    "Pseudo-spectral gap, biased lazy cycle, 100 states",
    function() pseudo_spectral_gap(x), function() every_k(x)
  )
}

parts <- list(mixing = mixing, pseudo = pseudo)
asked <- commandArgs(trailingOnly = TRUE)
for (part in if (length(asked) > 0L) parts[asked] else parts) part()
