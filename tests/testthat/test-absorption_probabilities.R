test_that("rows are transient states and columns closed classes", {
  expect_equal(
    absorption_probabilities(two_traps),
    matrix(c(0.375, 0.625), 1, dimnames = list("1", c("{2, 3}", "4")))
  )
  expect_identical(dim(absorption_probabilities(streak_matrix(9))), c(0L, 1L))
  expect_identical(dim(absorption_probabilities(diag(2))), c(0L, 2L))
})

test_that("the gambler's ruin is right down to its smallest chance", {
  skip_on_cran()
  x <- queue_matrix(61, 0.05, 0.5)
  x[c(1, 61), ] <- diag(61)[c(1, 61), ]
  wins <- (10^(1:59) - 1) / (1e60 - 1)
  for (form in list(x, sparse_form(x))) {
    expect_relative(absorption_probabilities(form), c(1 - wins, wins))
  }
})

test_that("exits of 1e-20 keep their proportions", {
  set.seed(1)
  x <- diag(52)
  x[1:50, ] <- cbind(scattered_matrix(50), 1e-20, 3e-20)
  expect_relative(absorption_probabilities(x), rep(c(0.25, 0.75), each = 50))
})

test_that("a class that cannot be reached has chance exactly zero", {
  x <- diag(4)[c(3, 4, 3, 4), ]
  expect_identical(unname(absorption_probabilities(x)), diag(2))
})

test_that("iterated chances sum to one, and match the long-run law", {
  set.seed(2)
  x <- graph_walk(2100)$matrix
  x[1:3, ] <- 0
  x[cbind(1:3, 1:3)] <- 1
  chances <- absorption_probabilities(x)
  expect_identical(attr(chances, "method"), "iteration")
  expect_relative(
    chances[1, ], stationary_distribution(x, start = 4)[1:3], 1e-10
  )
  expect_relative(rowSums(chances), rep(1, 2097), 1e-10)
})

test_that("too large a table is refused", {
  chain <- markov_chain(two_traps)
  rlang::local_options(ergodic.max_memory = 10)
  expect_error(absorption_probabilities(chain), "stationary_distribution",
    class = "ergodic_error_limit"
  )
})
