# False rejections at 5% by the default test with 199 replicates, and by the
# chi-square test on the same data.
#
#   Rscript tools/bench/identity_level.R [runs]

library(ergodic)
options(ergodic.threads = 1L)
runs <- as.integer(c(commandArgs(trailingOnly = TRUE), 3000L)[1L])
set.seed(1)

random_rows <- function(d, shape) {
  weights <- matrix(stats::rgamma(d^2, shape), d)
  weights / rowSums(weights)
}
dense <- markov_chain(random_rows(5, 3))
sparse <- markov_chain(random_rows(20, 0.2))
sticky <- markov_chain(diag(0.95, 8) + 0.05 * random_rows(8, 1))
periodic <- markov_chain(rbind(
  cbind(matrix(0, 4, 4), random_rows(4, 1)),
  cbind(random_rows(4, 1), matrix(0, 4, 4))
))
jump <- abs(outer(1:7, 1:8, "-"))
rating <- markov_chain(
  rbind(ifelse(jump == 0, 3, 0.2^jump), 1:8 == 8),
  normalize = TRUE
)
printed <- suppressMessages(markov_chain(round(as.matrix(rating), 3)))

panel <- function() simulate(rating, 140, length = 8, start = rep(1:7, 20))
until_default <- function() {
  lapply(as.list(panel()), function(path) {
    path[seq_len(min(match("8", path), 8L, na.rm = TRUE))]
  })
}
with_gaps <- function() {
  replace(simulate(sparse, length = 1000)$codes, seq(10, 990, 20), NA)
}
# One period of 1,000 units in each grade, which share a shock.
cohort <- function(correlation = 0) {
  shock <- sqrt(correlation) * stats::rnorm(1L)
  counts <- t(apply(as.matrix(rating)[1:7, ], 1L, function(row) {
    edges <- stats::qnorm(cumsum(row)[1:7])
    below <- stats::pnorm((edges - shock) / sqrt(1 - correlation))
    stats::rmultinom(1L, 1000L, diff(c(0, below, 1)))
  }))
  transition_counts(unname(rbind(counts, 0)), design = "cohort")
}
one_path <- function(chain, size) function() simulate(chain, length = size)

level <- function(design, draw, reference, ...) {
  rejects <- function(run) {
    x <- draw()
    ours <- identity_test(x, reference, replicates = 199, ...)
    classical <- suppressWarnings(identity_test(x, reference, "pearson", TRUE))
    c(ours$p.value, classical$p.value) <= 0.05
  }
  rates <- rowMeans(vapply(seq_len(runs), rejects, logical(2L)))
  cat(sprintf("%-42s ours %.3f  chi-square %.3f\n", design, rates[1], rates[2]))
}
cat(sprintf("Standard error at 5%%: %.4f\n", sqrt(0.05 * 0.95 / runs)))
level("Dense, d = 5, 500 steps", one_path(dense, 501), dense)
level("Dense, d = 5, 1e5 steps", one_path(dense, 100001), dense)
level("Sparse, d = 20, 2,000 steps", one_path(sparse, 2001), sparse)
level("Sparse, with 50 gaps", with_gaps, sparse)
level("Sticky, d = 8, 300 steps", one_path(sticky, 301), sticky)
level("Periodic, d = 8, 200 steps", one_path(periodic, 201), periodic)
level("Absorbing panel of 140 paths", panel, rating)
level("Stopped at absorption, with horizon", until_default, rating, horizon = 8)
level("Stopped at absorption, without", until_default, rating)
level("Counts of a sticky path, of unknown design", function() {
  as.matrix(transition_counts(simulate(sticky, length = 301)))
}, sticky)
level("Rounded reference, digits = 3", cohort, printed, digits = 3)
runs <- runs %/% 2L
level("Common shock of 0.05, half the runs", function() cohort(0.05), rating,
  correlation = 0.05
)
