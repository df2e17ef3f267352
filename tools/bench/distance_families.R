# Chains for the studies of distances.

# `weights` (matrix) with each row divided by its sum.
stochastic <- function(weights) {
  weights / rowSums(weights)
}

# Rows uniform on the simplex, on `n` (number) states.
dense_chain <- function(n) {
  stochastic(matrix(stats::rexp(n^2), n))
}

walk_chain <- local({
  source("tests/testthat/helper-distances.R", local = TRUE)
  bounded_walk
})

# Values that tell only the two ends of a walk on `n` (number) states apart.
end_values <- function(n) {
  c(0, rep(0.5, n - 2), 1)
}

# `n` (number) values spread evenly over [0, 1].
even_values <- function(n) {
  seq(0, 1, length.out = n)
}
