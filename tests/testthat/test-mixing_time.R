stepped_time <- function(x, eps, starts = seq_len(nrow(x))) {
  law <- stationary_distribution(x)
  laws <- diag(nrow(x))[starts, , drop = FALSE]
  steps <- 0
  while (max(colSums(abs(t(laws) - law))) / 2 > eps) {
    laws <- laws %*% x
    steps <- steps + 1
  }
  steps
}

test_that("known mixing times are met exactly", {
  skip_on_cran()
  expect_identical(mixing_time(rbind(c(0.99, 0.01), c(0.01, 0.99))), 35)
  expect_identical(mixing_time(rbind(c(1, 1e-12), c(1e-12, 1))), 346573590280)
  expect_identical(mixing_time(carries_matrix(52)), 5)
  expect_identical(mixing_time(ring_matrix(100, 0.4, 0.1)), 1157)
  expect_identical(mixing_time(queue_matrix(1000, 0.3, 0.2)), 10345)
  expect_relative(
    mixing_time(rbind(c(1, 1e-200), c(1e-200, 1))), log(2) / 2e-200
  )
})

test_that("the edges of the definition hold", {
  expect_identical(mixing_time(matrix(1)), 0)
  expect_identical(mixing_time(matrix(0.5, 2, 2)), 1)
  expect_identical(mixing_time(matrix(0.5, 2, 2), eps = 0.5), 0)
  expect_identical(mixing_time(rbind(c(0.75, 0.25), c(0.25, 0.75))), 1)
  expect_identical(mixing_time(rbind(c(0.9, 0.1), 0:1)), 14)
  expect_identical(mixing_time(ring_matrix(4, 0.5, 0.5)), Inf)
  expect_identical(mixing_time(diag(2)), Inf)
  expect_error(mixing_time(diag(2), eps = 0), class = "ergodic_error")
})

test_that("squaring agrees with stepping, in either form", {
  set.seed(1)
  for (run in 1:20) {
    x <- scattered_matrix(sample(3:12, 1), 0.2)
    eps <- 10^stats::runif(1, -4, -0.3)
    expect_identical(mixing_time(x, eps), stepped_time(x, eps))
    expect_identical(mixing_time(sparse_form(x), eps), mixing_time(x, eps))
    expect_identical(mixing_time(x, eps, start = 2), stepped_time(x, eps, 2))
  }
})

test_that("little memory or more threads change nothing", {
  x <- markov_chain(ring_matrix(200, 0.4, 0.1))
  time <- mixing_time(x, threads = 1)
  expect_identical(mixing_time(x, threads = 2), time)
  rlang::local_options(ergodic.max_memory = 8 * 8 * 200^2)
  expect_identical(mixing_time(x), time)
  rlang::local_options(ergodic.max_memory = 1e6)
  expect_error(mixing_time(x), "sparse", class = "ergodic_error_limit")
})

test_that("a large sparse chain gives a labelled bound, or a start's time", {
  # The hub of a star is reached at a rate of 0.1 from every leaf.
  n <- 2500
  star <- Matrix::sparseMatrix(
    c(rep(1, n - 1), 2:n, 2:n), c(2:n, 2:n, rep(1, n - 1)),
    x = rep(c(1 / (n - 1), 0.9, 0.1), each = n - 1)
  )
  exact <- ceiling(log(0.25 / (1 - 1 / (n - 1))) / log(0.9))
  time <- mixing_time(star)
  expect_identical(as.double(time), exact)
  expect_identical(attr(time, "bound"), "lower")
  expect_equal(attr(time, "bracket"), c(exact, ceiling(10 * log(4.4 * 2499))))
  expect_output(print(time), "A lower bound")
  expect_identical(mixing_time(star, start = 9), exact)

  rlang::local_options(ergodic.max_work = 3e4)
  expect_warning(short <- mixing_time(star, start = 9),
    class = "ergodic_warning_convergence"
  )
  expect_lt(short, exact)
})

test_that("a distance of exactly eps counts as mixed", {
  # The distance after t steps is 2^-(t + 1), which doubles hold exactly.
  halving <- rbind(c(0.75, 0.25), c(0.25, 0.75))
  for (t in 1:6) expect_equal(as.double(mixing_time(halving, 2^-(t + 1))), t)
})
