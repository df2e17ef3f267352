rain <- alofi_rain$rain

test_that("the fit is the best chain in detailed balance", {
  counts <- labelled_rows(c("a", "b", "c"), 10, 9, 1, 2, 5, 12, 8, 0, 4)
  fit <- fit_chain(counts, reversible = TRUE)
  flow <- c(stationary_distribution(as.matrix(fit))) * as.matrix(fit)
  expect_equal(flow, t(flow))
  best <- stats::optim(numeric(6), method = "BFGS", function(log_flow) {
    flow <- matrix(exp(log_flow)[c(1, 2, 3, 2, 4, 5, 3, 5, 6)], 3)
    -sum(counts * log(flow / rowSums(flow)))
  })
  expect_equal(c(logLik(fit)), -best$value, tolerance = 1e-6)
  expect_equal(attr(logLik(fit), "df"), 5)
})

test_that("the covariance is that of the delta method", {
  counts <- 1e6 * labelled_rows(c("a", "b", "c"), 10, 9, 1, 9, 5, 12, 1, 12, 4)
  chances <- function(x) c(t(as.matrix(fit_chain(x, reversible = TRUE))))
  slopes <- sapply(1:9, function(cell) {
    (chances(counts + 100 * (1:9 == cell)) - chances(counts)) / 100
  })
  fit <- fit_chain(counts, reversible = TRUE)
  expected <- slopes %*% (c(counts) * t(slopes))
  expect_equal(1e9 * unname(vcov(fit)), 1e9 * expected, tolerance = 1e-3)
  intervals <- confint(fit)
  expect_equal((intervals$upper - intervals$lower) / sqrt(diag(expected)),
    rep(2 * qnorm(0.975), 9),
    tolerance = 1e-3
  )
})

test_that("a chain without loops is reversible anyway", {
  path <- c(1, 1, 2, 3, 2, 2, 1, 2, 3, 3, 3, 2, 3)
  near <- abs(outer(1:3, 1:3, `-`)) <= 1
  fit <- fit_chain(path, allowed = near, reversible = TRUE)
  free <- fit_chain(path, allowed = near)
  expect_equal(logLik(fit), logLik(free))
  expect_equal(vcov(fit), vcov(free))
  expect_equal(confint(fit), confint(free))
  near[1, 3] <- TRUE
  expect_refusal(fit_chain(path, allowed = near, reversible = TRUE), "allowed")
})

test_that("moves with no way back are refused, or dropped by `connected`", {
  path <- c("in", as.character(rain), "out")
  expect_refusal(fit_chain(path, reversible = TRUE), "reducible", "connected")
  expected <- as.matrix(fit_chain(rain, reversible = TRUE))
  for (x in list(path, transition_counts(path))) {
    expect_message(
      fit <- fit_chain(x, reversible = TRUE, connected = TRUE),
      'with 2 moves: "in", "out"'
    )
    expect_equal(as.matrix(fit), expected)
  }
  expect_refusal(fit_chain(1:3, connected = TRUE), "empty")
})

test_that("a reversible fit on many states stays sparse", {
  fit <- fit_chain(c(1:600, 1), reversible = TRUE)
  expect_s4_class(fit$matrix, "dgCMatrix")
  expect_equal(c(logLik(fit)), 600 * log(0.5))
})
