eigen_gap <- function(x) 1 - sort(Mod(eigen(x)$values), TRUE)[2]

ring_gap <- function(n, forward, back) {
  angle <- 2 * pi * seq_len(n - 1) / n
  real <- 2 * (forward + back) * sin(angle / 2)^2
  loss <- real * (2 - real) - ((forward - back) * sin(angle))^2
  min(loss / (1 + sqrt(1 - loss)))
}

test_that("known gaps are met", {
  expect_equal(spectral_gap(rbind(c(0.99, 0.01), c(0.01, 0.99))), 0.02)
  expect_silent(gap <- spectral_gap(carries_matrix(52)))
  expect_relative(gap, 0.5)
  expect_relative(
    spectral_gap(ring_matrix(100, 0.4, 0.1)), 8.0905712707e-4, 1e-10
  )
  expect_relative(
    spectral_gap(queue_matrix(1000, 0.3, 0.2)), 0.0101044689908506
  )
  expect_identical(spectral_gap(matrix(1)), 1)
  expect_equal(spectral_gap(matrix(1:4 / 10, 4, 4, byrow = TRUE)), 1)
  expect_identical(spectral_gap(ring_matrix(4, 0.5, 0.5)), 0)
  expect_identical(spectral_gap(two_traps), 0)
})

test_that("tiny gaps keep their digits, at either end of the spectrum", {
  expect_relative(spectral_gap(rbind(c(1, 1e-200), c(3e-200, 1))), 4e-200)
  expect_relative(spectral_gap(rbind(c(1e-18, 1), c(1, 2e-18))), 3e-18)
  for (back in c(1e-20, 3e-20)) {
    expect_relative(
      spectral_gap(ring_matrix(9, 3e-20, back)), ring_gap(9, 3e-20, back), 1e-11
    )
  }
  spinning <- ring_matrix(3, 1, 0) + diag(1e-19, 3)
  expect_relative(spectral_gap(spinning), 1.5e-19, 1e-11)
})

test_that("transient classes count", {
  expect_equal(spectral_gap(rbind(c(0.9, 0.1), 0:1)), 0.1)
  set.seed(1)
  leaky <- rbind(cbind(scattered_matrix(20), 1e-20 * (1:20 == 1)), 0:20 %/% 20)
  mass <- stationary_distribution(leaky[1:20, 1:20])[[1]]
  expect_relative(spectral_gap(leaky), 1e-20 * mass, 1e-10)
  ruin <- queue_matrix(300, 0.1, 0.4)
  ruin[1, 1:2] <- 1:0
  ruin[300, c(1, 300)] <- c(0.1, 0.5)
  expect_relative(spectral_gap(ruin), 0.5 - 0.4 * cos(pi / 300), 1e-10)
})

test_that("random chains agree with their eigenvalues, in either form", {
  set.seed(2)
  for (run in 1:24) {
    x <- scattered_matrix(sample(3:15, 1), 0.4, reversible = run %% 2 == 0)
    if (run %% 3 == 0) x[2, ] <- seq_len(nrow(x)) == 2
    expect_relative(spectral_gap(x), eigen_gap(x), 1e-9)
    expect_equal(spectral_gap(sparse_form(x)), spectral_gap(x))
  }
})

test_that("an ill-conditioned gap is refused, with a true bracket", {
  skip_on_cran()
  expect_lte(gap_bracket(hidden_streak(50))[1], 0.5)
  expect_gt(gap_bracket(hidden_streak(50))[1], 0.2)
})

test_that("large reversible chains are solved by iteration", {
  skip_on_cran()
  gap <- spectral_gap(two_queues(50, 0.2, 0.2))
  expect_relative(gap, 0.2 * (1 - cos(pi / 50)), 1e-10)
  expect_lt(attr(gap, "residual"), 1e-10)

  # The eigenvalues of a product of chains are the products of theirs.
  set.seed(3)
  for (reversible in c(TRUE, FALSE)) {
    parts <- replicate(3, scattered_matrix(13, 0.15, reversible), FALSE)
    x <- Reduce(Matrix::kronecker, lapply(parts, sparse_form))
    expect_relative(spectral_gap(x), min(vapply(parts, eigen_gap, 0)), 1e-8)
  }
})

test_that("a crowded spectrum is resolved, past a thousand Lanczos steps", {
  gap <- spectral_gap(queue_matrix(2001, 0.005, 0.5, sparse = TRUE))
  expect_relative(gap, 0.505 - 0.1 * cos(pi / 2001), 1e-10)
})

test_that("the gap of a large dense chain is found, or refused", {
  skip_on_cran()
  expect_relative(
    spectral_gap(ring_matrix(401, 0.4, 0.1)), ring_gap(401, 0.4, 0.1), 1e-10
  )
  set.seed(4)
  parts <- list(scattered_matrix(20), scattered_matrix(21))
  expect_relative(
    spectral_gap(Reduce(kronecker, parts)), min(vapply(parts, eigen_gap, 0)),
    1e-10
  )
  expect_refusal(spectral_gap(hidden_streak(201)), "convergence")
})

test_that("a transient class and the closed one give the lesser gap", {
  unsure <- new_approximation(0.5, "a search", bracket = c(0.1, 1))
  expect_identical(lesser_gap(unsure, 0.05), 0.05)
  expect_identical(attr(lesser_gap(unsure, 0.3), "bracket"), c(0.1, 0.3))
  expect_identical(attr(lesser_gap(0.7, unsure), "bracket"), c(0.1, 0.7))
})

test_that("the outermost eigenvalues settle the gaps of dense chains", {
  set.seed(5)
  n <- 200
  noise <- scattered_matrix(n, 1)
  cases <- list(
    disc = noise, lazy = 0.1 * noise + 0.9 * diag(n),
    turning = 0.3 * noise + 0.7 * ring_matrix(n, 1, 0),
    reversible = scattered_matrix(n, 1, reversible = TRUE),
    swinging = 0.01 * noise + 0.99 * (1 - diag(2)) %x% scattered_matrix(n / 2)
  )
  for (x in cases) {
    gap <- outermost_gap(markov_chain(x), new_solver("Test"))
    expect_relative(gap, eigen_gap(x), 1e-9)
  }
})

test_that("a stiff dense chain's gap keeps its digits", {
  set.seed(6)
  fast <- scattered_matrix(40, 1)
  for (rate in c(1e-5, 1e-12, 1e-30)) {
    for (back in c(rate, 0)) {
      slow <- ring_matrix(5, 3 * rate, back)
      gap <- ring_gap(5, 3 * rate, back)
      expect_relative(spectral_gap(slow %x% fast), gap, 1e-10)
    }
    swinging <- rbind(c(rate, 1 - rate), c(1 - 2 * rate, 2 * rate))
    expect_relative(spectral_gap(swinging %x% fast), 3 * rate, 1e-10)
  }
})
