# Chains with known answers, for the tests of the analytics.

queue_matrix <- function(n, up, down, sparse = FALSE) {
  i <- seq_len(n - 1)
  hold <- pmax(1 - c(up, rep(up + down, n - 2), down), 0)
  x <- Matrix::sparseMatrix(c(i, i + 1, 1:n), c(i + 1, i, 1:n),
    x = c(rep(up, n - 1), rep(down, n - 1), hold)
  )
  if (sparse) x else as.matrix(x)
}

ring_matrix <- function(n, forward, back) {
  shift <- diag(n)[c(2:n, 1), ]
  forward * shift + back * t(shift) + (1 - forward - back) * diag(n)
}

# The carries when n binary numbers are added. Its stationary law is the
# Eulerian numbers over n!, and its eigenvalues are 1, 1/2, 1/4, ...
carries_matrix <- function(n) {
  carry <- seq_len(n) - 1
  outer(carry, carry, function(i, j) choose(n + 1, 2 * j - i + 1) / 2^n)
}

streak_matrix <- function(n) {
  x <- matrix(0, n, n)
  x[, 1] <- 0.5
  x[cbind(1:n, pmin(2:(n + 1), n))] <- 0.5
  x
}

# Irreducible and aperiodic, with about `density` of its cells filled.
scattered_matrix <- function(n, density = 0.5, reversible = FALSE) {
  x <- matrix(stats::rexp(n^2)^2 * (stats::runif(n^2) < density), n)
  x <- x + 0.05 * diag(n)[c(2:n, 1), ]
  x[1, 1] <- x[1, 1] + 0.05
  if (reversible) x <- x + t(x)
  x / rowSums(x)
}

# The walk on a random weighted graph. Its law is proportional to `weight`.
graph_walk <- function(n, degree = 3, blocks = 1, coupling = 0) {
  size <- n / blocks
  from <- rep(seq_len(n), degree)
  block <- (from - 1) %/% size
  to <- block * size +
    c(seq_len(n) %% size + 1, sample.int(size, n * (degree - 1), TRUE))
  x <- Matrix::sparseMatrix(from, to,
    x = stats::runif(n * degree, 1, 2) * (block + 1), dims = c(n, n)
  )
  if (blocks > 1) x[1, n] <- coupling
  x <- x + Matrix::t(x)
  weight <- Matrix::rowSums(x)
  list(matrix = x / weight, weight = weight)
}

# Two independent queues, one of which moves at each step.
two_queues <- function(side, up, down) {
  line <- queue_matrix(side, up, down, sparse = TRUE)
  still <- Matrix::Diagonal(side)
  (Matrix::kronecker(line, still) + Matrix::kronecker(still, line)) / 2
}

two_traps <- rbind(
  c(0.2, 0.3, 0, 0.5), c(0, 0, 1, 0), c(0, 1, 0, 0), c(0, 0, 0, 1)
)

sparse_form <- function(x) as.matrix(markov_chain(x), sparse = TRUE)

expect_relative <- function(actual, expected, tolerance = 1e-12) {
  testthat::expect_length(actual, length(expected))
  testthat::expect_lt(max(abs(as.double(actual) / expected - 1)), tolerance)
}

# The times between all pairs of a queue, from the times between neighbours.
queue_times <- function(n, up, down) {
  climbs <- cumsum((down / up)^(0:(n - 2))) / up
  falls <- rev(cumsum((up / down)^(0:(n - 2)))) / down
  outer(1:n, 1:n, Vectorize(function(i, j) {
    if (i < j) sum(climbs[i:(j - 1)]) else sum(falls[j + seq_len(i - j) - 1])
  }))
}

# A chain of order 2 on "a" and "b", and the same on its four histories.
memory_array <- array(
  c(0.9, 0.3, 0.5, 0.2, 0.1, 0.7, 0.5, 0.8), c(2, 2, 2),
  rep(list(c("a", "b")), 3)
)
memory_matrix <- rbind(
  c(0.9, 0.1, 0, 0), c(0, 0, 0.5, 0.5), c(0.3, 0.7, 0, 0), c(0, 0, 0.2, 0.8)
)

# Well, ill and dead, in continuous time.
ward_rates <- rbind(
  well = c(well = -0.25, ill = 0.2, dead = 0.05), ill = c(0.3, -0.7, 0.4),
  dead = 0
)

# `x` (matrix) to the power `n` (number), one product at a time.
slow_power <- function(x, n) Reduce(`%*%`, rep(list(x), n), diag(nrow(x)))

# One year of 200 obligors in each grade. None of the best default.
grade_counts <- function() {
  transition_counts(design = "cohort", labelled_rows(
    c("A", "B", "D"), 180, 20, 0, 20, 170, 10, 0, 0, 0
  ))
}

# The two ends that the refusal of the gap of `chain` gives.
gap_bracket <- function(chain) {
  error <- expect_error(
    spectral_gap(chain), class = "ergodic_error_convergence"
  )
  words <- scan(text = error$message[1L], what = "", quiet = TRUE)
  as.numeric(sub("\\.$", "", words[match("between", words) + c(1L, 3L)]))
}
