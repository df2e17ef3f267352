every_k <- function(x) {
  root <- sqrt(stationary_distribution(x))
  step <- power <- x * outer(root, 1 / root) - outer(root, root)
  best <- 0
  k <- 1
  while (1 / k > best) {
    best <- max(best, (1 - norm(power, "2")^2) / k)
    power <- power %*% step
    k <- k + 1
  }
  best
}

test_that("known values are met, at their k", {
  clock <- ring_matrix(30, 1, 0)
  clock[1, 1:2] <- c(0.1, 0.9)
  cases <- list(
    list(carries_matrix(52), 0.74998673091578, 1),
    list(ring_matrix(100, 0.4, 0.1), 1.6174596807e-3, 1),
    list(clock, 1.7617599006e-4, 30), list(streak_matrix(50), 0.5, 1),
    list(rbind(c(0.99, 0.01), c(0.01, 0.99)), 1 - 0.98^2, 1),
    list(matrix(1), 1, 1)
  )
  for (case in cases) {
    gap <- pseudo_spectral_gap(case[[1]])
    expect_relative(gap, case[[2]], 1e-10)
    expect_identical(attr(gap, "k"), case[[3]])
  }
})

test_that("the bracket holds the result of trying every k", {
  set.seed(1)
  for (run in 1:30) {
    x <- scattered_matrix(sample(3:9, 1), 0.15, reversible = run %% 5 == 0)
    truth <- every_k(x)
    expect_relative(pseudo_spectral_gap(x, tolerance = 0), truth, 1e-9)
    ends <- attr(pseudo_spectral_gap(sparse_form(x), 0.2), "bracket")
    expect_lte(ends[1], truth * (1 + 1e-9))
    expect_gte(ends[2], truth * (1 - 1e-9))
    expect_lte(ends[2], 1.2 * ends[1])
  }
})

test_that("a tiny gap keeps its digits", {
  gap <- pseudo_spectral_gap(ring_matrix(5, 1e-20, 0))
  expect_relative(gap, 2e-20 * (1 - cos(2 * pi / 5)), 1e-10)
  expect_lte(attr(gap, "bracket")[2], 1.001 * gap)
})

test_that("the bracket closes on very lazy chains, whose values are flat", {
  set.seed(2)
  for (run in 1:10) {
    x <- scattered_matrix(6, 0.3)
    lazy <- function(pace) pace * x + (1 - pace) * diag(6)
    expect_silent(pseudo_spectral_gap(lazy(1e-10)))
    ends <- attr(pseudo_spectral_gap(lazy(0.05), 0.01), "bracket")
    expect_gte(ends[2], every_k(lazy(0.05)) * (1 - 1e-9))
  }
})

test_that("chains that never mix give 0, and transient states are refused", {
  expect_identical(as.double(pseudo_spectral_gap(ring_matrix(5, 1, 0))), 0)
  expect_identical(as.double(pseudo_spectral_gap(two_traps)), 0)
  expect_error(pseudo_spectral_gap(rbind(c(0.9, 0.1), 0:1)),
    class = "ergodic_error_reducible"
  )
})

test_that("too large a chain is refused, naming what can be done", {
  x <- scrapped_case(1e5, 1e-5)$matrix
  expect_error(pseudo_spectral_gap(x), "mixing_time",
    class = "ergodic_error_limit"
  )
})
