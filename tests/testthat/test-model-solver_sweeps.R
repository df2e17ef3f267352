test_that("sweeps apply to a dense chain, and agree with elimination", {
  set.seed(1)
  x <- proportions(matrix(runif(500^2), 500), 1L)
  by_sweeps <- function(...) swept(markov_chain(x), new_solver("Test"), ...)
  sparse <- sparse_form(x)
  expect_relative(by_sweeps(), as.vector(stationary_distribution(sparse)))
  expect_equal(by_sweeps(c(70L, 3L, 3L)),
    unname(hitting_times(sparse, c(3, 70))),
    tolerance = 1e-13
  )
  expect_equal(by_sweeps(c(70L, 3L), 9L),
    unname(hitting_probabilities(sparse, c(3, 70), 9)),
    tolerance = 1e-13
  )
})

test_that("a dense chain with traps or extreme numbers is not misread", {
  set.seed(2)
  traps <- scattered_matrix(130, 1)
  traps[1:4, ] <- diag(130)[c(2, 1, 3, 4), ]
  expect_error(stationary_distribution(traps), "3 closed classes")
  expect_identical(hitting_times(traps, 3)[[130]], Inf)
  expect_identical(
    colnames(absorption_probabilities(traps)), c("{1, 2}", "3", "4")
  )

  weights <- 10^(-2.5 * (0:129))
  steep <- outer(1:130, 1:130, function(i, j) 10^(-2.5 * pmax(j - i, 0)) / 130)
  diag(steep) <- diag(steep) + 1 - rowSums(steep)
  expect_relative(
    stationary_distribution(steep)[1:100], weights[1:100] / sum(weights)
  )
})

test_that("a large dense chain keeps its digits, whether it mixes or not", {
  set.seed(3)
  n <- 320
  flows <- matrix(rexp(n^2), n)
  flows <- flows + t(flows)
  half <- seq_len(n) > n / 2
  scale <- 10^seq(0, -60, length.out = n)
  for (weights in list(
    flows, flows * outer(scale, scale), flows + diag(1e15 * runif(n)),
    flows * (outer(half, half) + 3 * outer(!half, !half) + 1e-20)
  )) {
    mass <- rowSums(weights)
    x <- weights / mass
    expect_relative(stationary_distribution(x), mass / sum(mass))
    # A return takes 1 / mass steps.
    expect_relative(1 + sum(x[n, ] * hitting_times(x, n)), sum(mass) / mass[n])
    # In a reversible chain, as much flows from 1 to n as back.
    there <- hitting_probabilities(x, n, 1)
    back <- hitting_probabilities(x, 1, n)
    expect_relative(sum(weights[1, ] * there), sum(weights[n, ] * back))
    expect_relative(there + back, rep(1, n))
  }
})

test_that("a large dense chain with a faint leak ends where it leaks to", {
  set.seed(4)
  x <- scattered_matrix(320, 1)
  x[319:320, ] <- 0
  x[, 319:320] <- 1e-25
  x[319:320, 319:320] <- 0.5
  x[319:320, 1:318] <- 0
  x <- x / rowSums(x)
  expect_equal(unname(stationary_distribution(x)), rep(c(0, 0.5), c(318, 2)))
  expect_identical(hitting_times(x, 1)[[2]], Inf)
})

test_that("a chain that can be followed needs no memory for a copy", {
  set.seed(5)
  chain <- markov_chain(matrix(runif(1200^2), 1200), normalize = TRUE)
  withr::local_options(ergodic.max_memory = 1e6)
  mass <- stationary_distribution(chain)
  expect_relative(mass %*% chain$matrix, unname(mass))
})
