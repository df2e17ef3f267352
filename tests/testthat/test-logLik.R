chain <- markov_chain(labelled_rows(c("a", "b"), 0.9, 0.1, 1, 0))

test_that("new data have the sum of their moves' logs", {
  paths <- list(
    x = c("a", "a", "b", NA, "b", "a"), y = "b", z = c("b", "b")
  )
  expect_equal(
    logLik(chain, paths, by_path = TRUE), c(x = log(0.09), y = 0, z = -Inf)
  )
  expected <- structure(log(0.09), df = 0, nobs = 3, class = "logLik")
  for (x in list(paths$x, paths[1:2], transition_counts(paths$x))) {
    expect_equal(logLik(chain, x), expected)
  }
  expect_equal(c(logLik(chain, c("b", "a"))), 0)
})

test_that("a fit's paths add up to its own likelihood", {
  fit <- fit_chain(split(alofi_rain$rain, rep(1:4, each = 274)))
  expect_equal(sum(logLik(fit, by_path = TRUE)), c(logLik(fit)))
})

test_that("a varying chain uses the matrix at which each move begins", {
  later <- labelled_rows(c("a", "b"), 0.2, 0.8, 0.5, 0.5)
  model <- varying_chain(list(chain, later), by = "step")
  expect_equal(c(logLik(model, c("a", "a", "b"))), log(0.9 * 0.8))
})

test_that("continuous time uses the lags, and the density of a timed entry", {
  model <- continuous_chain(labelled_rows(c("a", "b"), -2, 2, 0, 0))
  expect_equal(c(logLik(model, transition_counts(c("a", "a")))), -2)
  path <- c("a", "a", NA, "b")
  expect_equal(c(logLik(model, path)), -2 + log(1 - exp(-4)))
  expect_equal(c(logLik(model, path, timed = "b")), log(2) - 6)
  # A state holds until the missing one, and the unit is then unobserved.
  expect_equal(c(logLik(model, path, timed = TRUE)), -4)
  for (timed in list("b", TRUE)) {
    expect_equal(c(logLik(model, c("b", "a"), timed = timed)), -Inf)
  }
})

test_that("data that the model cannot score are refused", {
  expect_refusal(logLik(chain), "input", "newdata")
  expect_refusal(logLik(chain, data = "a"), "input", "not used")
  expect_refusal(logLik(chain, c("a", "z")), "states")
  expect_refusal(logLik(chain, diag(2), by_path = TRUE), "input", "paths")
})
