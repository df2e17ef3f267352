test_that("the committor of a stiff queue is the gambler's formula", {
  truth <- (10^(1:59) - 1) / (10^59 - 1)
  for (sparse in c(FALSE, TRUE)) {
    x <- queue_matrix(60, 0.05, 0.5, sparse)
    chances <- hitting_probabilities(x, target = 60, avoid = 1)
    expect_named(chances, as.character(1:60))
    expect_relative(chances[-1], truth)
    expect_identical(unname(chances[c(1, 60)]), c(0, 1))
  }
})

test_that("certain and impossible targets are exact", {
  expect_equal(unname(hitting_probabilities(two_traps, 3)), c(0.375, 1, 1, 0))
  set.seed(1)
  x <- scattered_matrix(120, 1)
  expect_true(all(hitting_probabilities(x, 7) == 1))
  x[-2, 1] <- 0
  chances <- hitting_probabilities(x / rowSums(x), 2, avoid = 1)
  expect_true(all(chances[-1] == 1))
})

test_that("the two sets must be given, known and apart", {
  expect_error(hitting_probabilities(two_traps), "`target` is needed")
  expect_error(hitting_probabilities(two_traps, 1, 9), "`avoid` has 1 state")
  expect_error(hitting_probabilities(two_traps, 1:2, 2:3), "Both have \"2\"")
})
