test_that("x[a, b, c] is the chance of c after a and then b", {
  path <- simulate(second_order, length = 1e5, seed = 1)$codes
  after <- function(a, b) {
    path[-(1:2)][path[1:99998] == a & path[2:99999] == b]
  }
  expect_share(mean(after(1, 2) == 2), 0.5, length(after(1, 2)))
  expect_share(mean(after(2, 1) == 2), 0.3, length(after(2, 1)))
  expect_identical(as.matrix(second_order)["dry > wet", "wet"], 0.5)
})

test_that("an array comes back, and its sides are matched by name", {
  x <- as.array(second_order)
  expect_identical(x["wet", "dry", "wet"], 0.3)
  expect_identical(higher_order_chain(x[, 2:1, 2:1]), second_order)
  expect_error(higher_order_chain(x / 2), "dry > dry")
  expect_error(higher_order_chain(diag(2)), class = "ergodic_error_shape")
})

test_that("paths begin with the given history", {
  paths <- simulate(second_order, 2, length = c(1, 2), start = c("wet", "dry"))
  expect_identical(paths$codes, c(2L, 2L, 1L))
})

test_that("a step that begins no move needs no chain", {
  by_step <- varying_chain(list(`2` = second_order), "step")
  paths <- simulate(by_step, 9, 1, length = 3)
  expect_equal(logLik(by_step, paths), logLik(second_order, paths))
})
