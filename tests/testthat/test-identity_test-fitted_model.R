by_step <- varying_chain(
  list(two_states(0.3, 0.4), two_states(0.1, 0.2)), "step"
)

test_that("two cohorts in one context give Fisher's exact p-value", {
  cohort <- \(n) trajectories(rep(list(c("dry", "dry"), c("dry", "wet")), n))
  fit <- suppressMessages(fit_chain(cohort(c(8, 2)), by = "step"))
  set.seed(1)
  result <- expect_silent(
    identity_test(cohort(c(3, 7)), fit, "pearson", replicates = 2e4)
  )
  expect_share(
    result$p.value, fisher.test(rbind(c(8, 2), c(3, 7)))$p.value, 2e4
  )
  expect_false(result$exact)
})

test_that("the error of a fit by period is allowed for", {
  set.seed(1)
  draw <- \(model, n) simulate(model, n, length = 3, start = c(0.5, 0.5))
  fit <- fit_chain(draw(by_step, 200), by = "step")
  known <- varying_chain(lapply(fit$chains, as.matrix), "step")
  run <- \(x, model) identity_test(x, model, replicates = 199)$p.value
  many <- draw(by_step, 2e4)
  expect_gt(run(many, fit), 0.05)
  expect_lt(run(many, known), 0.01)
  other <- varying_chain(rep(list(two_states(0.3, 0.4)), 2), "step")
  expect_lt(run(draw(other, 500), fit), 0.01)
})

test_that("the error of fitted rates is allowed for", {
  skip_on_cran()
  set.seed(1)
  draw <- \(model, n) simulate(model, n, times = c(0, 0.5, 2))
  fit <- fit_chain(draw(illness, 300), continuous = TRUE, absorbing = "dead")
  run <- \(x, model) identity_test(x, model, replicates = 99)$p.value
  many <- draw(illness, 1e4)
  expect_gt(run(many, fit), 0.05)
  expect_lt(run(many, continuous_chain(as.matrix(fit))), 0.05)
  expect_lte(run(draw(continuous_chain(2 * illness$rates), 500), fit), 0.01)
})

test_that("a fit with a rate at zero can be tested against", {
  set.seed(1)
  visits <- function() simulate(illness, 30, times = random_visits(30))
  fits <- replicate(12, simplify = FALSE, suppressWarnings(suppressMessages(
    fit_chain(visits(), continuous = TRUE, absorbing = "dead")
  )))
  at_zero <- Filter(\(fit) any(fit$parameters$rate == 0), fits)
  expect_gt(length(at_zero), 0L)
  for (fit in at_zero) {
    expect_gt(identity_test(visits(), fit, replicates = 39)$p.value, 0)
  }
})
