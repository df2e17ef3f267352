test_that("hitting times solve their linear system", {
  set.seed(1)
  for (n in c(4, 20, 150)) {
    x <- scattered_matrix(n, min(0.5, 6 / n))
    times <- hitting_times(x, c(1, 3))
    expect_identical(times[c(1, 3)], c("1" = 0, "3" = 0))
    rest <- -c(1, 3)
    expected <- solve(diag(n - 2) - x[rest, rest], rep(1, n - 2))
    expect_relative(times[rest], expected, 1e-10)
    expect_equal(hitting_times(sparse_form(x), c(1, 3)), times)
  }
  expect_identical(hitting_times(matrix(1), 1), c("1" = 0))
})

test_that("a target that may be missed is infinitely far", {
  expect_equal(unname(hitting_times(two_traps, 3)), c(Inf, 1, 0, Inf))
  expect_equal(unname(hitting_times(two_traps, 3:4)), c(1.625, 1, 0, 0))
  line <- diag(3)[c(2, 3, 3), ]
  expect_equal(unname(hitting_times(line, 2)), c(1, 0, Inf))
})

test_that("stiff chains keep their digits", {
  x <- queue_matrix(60, 0.1, 0.4)
  expect_relative(hitting_times(x, 60)[1], 1.47691999531657e36)
  expect_relative(hitting_times(x, 59)[60], 2.5)
  set.seed(2)
  leaky <- rbind(cbind(scattered_matrix(50), 1e-20), c(numeric(50), 1))
  expect_relative(hitting_times(leaky, 51)[1:50], rep(1e20, 50))
})

test_that("a time past the range of a double comes with a warning", {
  expect_warning(times <- hitting_times(queue_matrix(600, 0.1, 0.4), 599),
    class = "ergodic_warning_overflow"
  )
  expect_equal(unname(times[c(1, 599, 600)]), c(Inf, 0, 2.5))
})

test_that("iterated times obey Kac's formula for the mean return", {
  set.seed(3)
  walk <- graph_walk(5000)
  times <- hitting_times(walk$matrix, 7)
  expect_identical(attr(times, "method"), "iteration")
  expect_relative(
    1 + sum(walk$matrix[7, ] * times), sum(walk$weight) / walk$weight[7], 1e-10
  )
})

test_that("the target must name states", {
  expect_error(hitting_times(two_traps, 9), class = "ergodic_error_states")
})

test_that("the worst times agree with one target at a time", {
  set.seed(4)
  for (x in list(scattered_matrix(23), queue_matrix(60, 0.1, 0.4), matrix(1))) {
    reach <- vapply(seq_len(nrow(x)), function(i) max(hitting_times(x, i)), 0)
    expect_relative(
      worst_hitting_times(markov_chain(x)),
      pmax(reach, 1 / stationary_distribution(x))
    )
  }
})

test_that("all pairs of a stiff queue keep their relative accuracy", {
  truth <- queue_times(60, 0.1, 0.4)
  apart <- row(truth) != col(truth)
  for (sparse in c(FALSE, TRUE)) {
    times <- hitting_times(queue_matrix(60, 0.1, 0.4, sparse))
    expect_relative(times[apart], truth[apart])
    expect_identical(diag(times), stats::setNames(numeric(60), 1:60))
  }
  expect_relative(
    hitting_times(rbind(c(1, 1e-20), c(4e-20, 1)))[2:3], c(2.5e19, 1e20)
  )
})

test_that("all pairs of a reducible chain agree with one target at a time", {
  set.seed(1)
  for (n in rep(1:9, 4)) {
    x <- matrix(stats::runif(n^2) < 0.25, n) * (1 + 3 * upper.tri(diag(n)))
    chain <- markov_chain(x + diag(rowSums(x) == 0, n), normalize = TRUE)
    each <- vapply(1:n, \(j) hitting_times(chain, j), numeric(n))
    expect_equal(c(hitting_times(chain)), unname(c(each)), tolerance = 1e-13)
  }
})

test_that("pairs that overflow leave the others right, on any threads", {
  x <- queue_matrix(130, 1e-4, 0.5)
  expect_warning(times <- hitting_times(x), class = "ergodic_warning_overflow")
  expect_identical(times[1, 130], Inf)
  expect_relative(times[130, 1:129], queue_times(130, 1e-4, 0.5)[130, 1:129])
  set.seed(1)
  x <- scattered_matrix(200)
  expect_identical(hitting_times(x, threads = 1), hitting_times(x, threads = 2))
})
