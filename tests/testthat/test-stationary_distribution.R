test_that("small chains have their known laws, as plain named vectors", {
  expect_equal(
    stationary_distribution(rbind(a = c(a = 0.9, b = 0.1), b = c(0.4, 0.6))),
    c(a = 0.8, b = 0.2)
  )
  expect_identical(stationary_distribution(matrix(1)), c("1" = 1))
  expect_relative(stationary_distribution(ring_matrix(7, 1, 0)), rep(1 / 7, 7))
  rounded <- rbind(rep(0.333, 3), c(0.1, 0.8, 0.1), c(0, 0.25, 0.75))
  expect_message(law <- stationary_distribution(rounded))
  expect_relative(law, c(3, 20, 12) / 35)
})

test_that("every mass of a stiff chain keeps its digits", {
  expect_relative(
    stationary_distribution(rbind(c(1, 1e-17), c(3e-17, 1))), c(0.75, 0.25)
  )
  law <- stationary_distribution(queue_matrix(30, 0.01, 0.5))
  expect_relative(law, 0.02^(0:29) * 0.98)
  expect_relative(law[30], 5.261335e-50, 1e-6)

  eulerian <- 1
  for (n in 2:52) eulerian <- (1:n * c(eulerian, 0) + n:1 * c(0, eulerian)) / n
  law <- stationary_distribution(carries_matrix(52))
  expect_relative(law, eulerian)
  expect_relative(min(law), 1.2397999308571486e-68)
})

test_that("masses beyond the range of a double are kept as logarithms", {
  set.seed(1)
  expected <- log(0.75) + log(0.25) * (0:2499)
  x <- queue_matrix(2500, 0.1, 0.4, sparse = TRUE)
  for (order in list(1:2500, 2500:1, sample(2500))) {
    law <- stationary_distribution(x[order, order], log = TRUE)
    expect_lt(max(abs(law - expected[order])), 1e-11)
  }
  order <- sample(40)
  x <- queue_matrix(40, 1e-100, 0.5)[order, order]
  expected <- log(2e-100) * (order - 1)
  expect_lt(max(abs(stationary_distribution(x, log = TRUE) - expected)), 1e-11)
  expect_equal(unname(stationary_distribution(x)), exp(expected))
})

test_that("several closed classes need a start", {
  expect_error(stationary_distribution(two_traps), "2 closed classes",
    class = "ergodic_error_reducible"
  )
  from_first <- c("1" = 0, "2" = 0.1875, "3" = 0.1875, "4" = 0.625)
  expect_equal(stationary_distribution(two_traps, start = 1), from_first)
  expect_equal(
    stationary_distribution(markov_chain(two_traps, start = 1)), from_first
  )
  expect_equal(
    stationary_distribution(two_traps, c(0.5, 0, 0.5, 0)),
    (from_first + c(0, 0.5, 0.5, 0)) / 2
  )
  expect_equal(unname(stationary_distribution(diag(3), 2)), c(0, 1, 0))
  expect_error(stationary_distribution(two_traps, "x"), class = "ergodic_error")
})

test_that("transient states have no mass", {
  x <- rbind(c(0.5, 0.5, 0), c(0, 0.9, 0.1), c(0, 0.4, 0.6))
  expect_equal(unname(stationary_distribution(x)), c(0, 0.8, 0.2))
})

test_that("random chains are stationary, in either form", {
  set.seed(2)
  for (n in c(2, 3, 9, 17, 40, 130, 300)) {
    x <- scattered_matrix(n, min(0.5, 8 / n))
    law <- stationary_distribution(x)
    expect_relative(law %*% x, law)
    expect_relative(stationary_distribution(sparse_form(x)), law)
  }
})

test_that("a grid is eliminated, and a random graph iterated", {
  law <- stationary_distribution(two_queues(80, 0.2, 0.4))
  expect_identical(attr(law, "method"), "sparse elimination")
  expect_relative(law, as.double(kronecker(0.5^(1:80), 0.5^(1:80))))

  set.seed(3)
  walk <- graph_walk(5000)
  law <- stationary_distribution(walk$matrix)
  expect_identical(attr(law, "method"), "iteration")
  expect_lt(attr(law, "residual"), 1e-12)
  expect_relative(law, walk$weight / sum(walk$weight), 1e-10)
})

test_that("a nearly decoupled graph does not fool the iteration", {
  set.seed(4)
  walk <- graph_walk(2400, blocks = 2, coupling = 1e-14)
  expect_relative(
    stationary_distribution(walk$matrix), walk$weight / sum(walk$weight), 1e-10
  )
  rlang::local_options(ergodic.max_memory = 1e6, ergodic.max_work = 1e7)
  expect_refusal(stationary_distribution(walk$matrix), "convergence")
})
