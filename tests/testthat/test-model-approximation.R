test_that("an estimate works as a plain number", {
  x <- new_approximation(c(a = 0.25, b = 4), "a guess", residual = 1e-3)
  bare <- c(a = 0.25, b = 4)
  expect_identical(1 / x, 1 / bare)
  expect_identical(-x, -bare)
  expect_identical(x > 1, bare > 1)
  expect_identical(round(sqrt(x), 1), round(sqrt(bare), 1))
  expect_identical(x["b"], bare["b"])
  expect_identical(replace(x, 1, 0), replace(bare, 1, 0))
  expect_identical(diff(x), diff(bare))
  expect_identical(data.frame(mass = x), data.frame(mass = bare))
  expect_identical(format(x), format(bare))
  expect_true(all.equal(x, bare))
  table <- new_approximation(diag(2), "a guess")
  expect_identical(as.data.frame(table), as.data.frame(diag(2)))
})

test_that("an estimate prints its value, then what is known of it", {
  x <- new_approximation(12, "a guess", bound = "lower", bracket = c(12, 40))
  expect_identical(capture.output(print(x)), c(
    "[1] 12", "A lower bound. Method: a guess; the true value is in [12, 40]."
  ))
})
