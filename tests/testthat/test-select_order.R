rain <- alofi_rain$rain

test_that("each order is the fit of the same moves", {
  orders <- select_order(rain, 2)
  fits <- list(fit_chain(rain[-1]), fit_chain(rain, order = 2))
  expect_equal(orders$AIC[2:3], sapply(fits, AIC))
  expect_equal(orders$BIC[2:3], sapply(fits, BIC))
  seen <- table(rain[-(1:2)])
  expect_equal(orders$logLik[1], sum(seen * log(seen / 1094)))
  expect_equal(orders$df, c(2, 6, 18))
  expect_equal(2 * diff(orders$logLik)[2], 25.837, tolerance = 1e-4)
})

test_that("no history crosses a gap or the start of a path", {
  paths <- list(c(1, 2, 1, NA, 2, 2, 1, 1), c(1, 2), c(2, 2, 2))
  expect_equal(attr(select_order(paths, 2), "nobs"), 4)
  expect_refusal(select_order(paths, 4), "empty", "max_order")
})

test_that("an order with more histories than memory costs nothing extra", {
  expect_equal(select_order(rain, 60)$logLik[61], 0)
})
