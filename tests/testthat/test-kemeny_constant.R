test_that("Kemeny's constant is the sum over the eigenvalues of a queue", {
  truth <- function(n, up, down) {
    sum(1 / (up + down - 2 * sqrt(up * down) * cos(1:(n - 1) * pi / n)))
  }
  for (n in c(2, 30, 700)) {
    for (sparse in c(FALSE, TRUE)) {
      x <- queue_matrix(n, 0.1, 0.4, sparse)
      expect_relative(kemeny_constant(x), truth(n, 0.1, 0.4))
    }
  }
  n <- 2e4
  x <- queue_matrix(n, 0.25, 0.25, sparse = TRUE)
  expect_relative(kemeny_constant(x), (n^2 - 1) * 2 / 3, 1e-10)
})

test_that("it holds for stiff, periodic, tiny and irregular chains", {
  expect_relative(kemeny_constant(rbind(c(1, 1e-20), c(3e-20, 1))), 2.5e19)
  expect_equal(kemeny_constant(ring_matrix(5, 1, 0)), 2)
  expect_identical(kemeny_constant(matrix(1)), 0)
  set.seed(1)
  x <- scattered_matrix(150, 0.01)
  expect_equal(kemeny_constant(x), Re(sum(1 / (1 - eigen(x)$values[-1]))))
})

test_that("it takes rates and groups, and refuses what has no constant", {
  rates <- continuous_chain(rbind(c(-3, 3), c(2, -2)))
  expect_equal(kemeny_constant(rates), 1 / 5)
  groups <- varying_chain(list(f = rates), "sex")
  expect_equal(kemeny_constant(groups, at = list(sex = "f")), 1 / 5)
  expect_error(kemeny_constant(groups), "`at` must say")
  expect_error(kemeny_constant(two_traps), class = "ergodic_error_reducible")
  expect_error(
    kemeny_constant(higher_order_chain(memory_array)), "one fixed matrix"
  )
})
