fit_health <- function(x, ...) {
  quiet(fit_chain(x, ..., states = health_states, absorbing = "dead"))
}

test_that("an estimate of unknown error is no reference", {
  x <- draw_panel(50, 4)
  shares <- markov_chain(transition_counts(draw_panel(90, 4)), normalize = TRUE)
  expect_error(
    identity_test(x, shares), "totals", class = "ergodic_error_estimate"
  )
  fit <- fit_health(draw_panel(90, 4))
  for (use in list(
    \() chain_monitor(fit), \() equivalence_test(x, fit, 0.1),
    \() minimax_test(x$state[1:4], fit^2, 0.5)
  )) {
    expect_error(use(), "as.matrix", class = "ergodic_error_estimate")
  }
  expect_error(identity_test(fit$data, fit), "fit_test")
  skip_if_not_installed("markovchain")
  theirs <- markovchain::markovchainFit(c("a", "b", "b", "a", "a"))$estimate
  expect_error(
    identity_test(c("a", "b"), theirs), class = "ergodic_error_estimate"
  )
})

test_that("a function of a fit has the fit's error", {
  set.seed(1)
  fit <- fit_health(draw_panel(200, 5))
  set.seed(2)
  direct <- predict(fit, "well", times = 2, draws = 199)
  set.seed(2)
  derived <- predict(fit^2, "well", times = 1, draws = 199)
  expect_equal(unname(derived$upper), unname(direct$upper))
})

test_that("intervals widen for shocks, and only then", {
  set.seed(1)
  width <- function(chain) {
    limits <- confint(fit_health(draw_panel(2000, 11, chain)), "well")
    with(limits[3L, ], (upper - lower) / sqrt(estimate / sum(limits$n)))
  }
  expect_equal(width(health_steps), 2 * 1.96, tolerance = 0.04)
  expect_gt(width(shocked_rows(health_steps, 0.1, 10)), 12)
})

test_that("errors allow for units that differ, as a sandwich does", {
  set.seed(2)
  leaving <- stats::runif(500, 0.02, 0.6)
  rows <- \(now, wave) cbind(now == 1, now == 2) * (1 - 2 * leaving) + leaving
  x <- draw_panel(500, 30, rows, c("a", "b"))
  from <- x$state == "a" & x$time < 30
  moved <- c(x$state[-1L] == "b", FALSE)
  residuals <- tapply((moved - mean(moved[from]))[from], x$id[from], sum)
  expect_equal(vcov(fit_chain(x))["a > b", "a > b"],
    sum(residuals^2) / sum(from)^2,
    tolerance = 0.15
  )
})

test_that("overlapping pairs are not counted as independent", {
  path <- simulate(markov_chain(diag(0.96, 2) + 0.02), length = 2e4, seed = 1)
  limits <- confint(fit_chain(path, lag = 20))[2L, ]
  plain <- with(limits, 2 * 1.96 * sqrt(estimate^2 * (1 - estimate) / n))
  expect_equal(
    (limits$upper - limits$lower) / plain, sqrt(20), tolerance = 0.02
  )
})

test_that("a forecast says when the data's own long moves refute it", {
  set.seed(3)
  stays <- seq_len(2000) <= 600
  rows <- \(now, wave) cbind(now == 1, now == 2) * (0.2 + 0.8 * stays) +
    0.4 * !stays
  fit <- fit_chain(draw_panel(2000, 6, rows, c("a", "b")))
  expect_warning(predict(fit, "a", 5, NULL), "5 steps.*fit_mixture")
  expect_silent(predict(fit, "a", 1, NULL))
  expect_silent(
    predict(fit_health(end_at(draw_panel(3000, 7))), "well", 5, NULL)
  )
})

test_that("a row that the data do not give decides nothing", {
  typo <- c(as.character(alofi_rain$rain), "6")
  expect_error(stationary_distribution(quiet(fit_chain(typo))), "connected")
  expect_equal(
    stationary_distribution(quiet(fit_chain(typo, connected = TRUE))),
    stationary_distribution(fit_chain(alofi_rain$rain))
  )
  set.seed(4)
  x <- end_at(draw_panel(300, 6))
  expect_equal(
    quiet(absorption_probabilities(fit_chain(x))), matrix(1, 2),
    ignore_attr = TRUE
  )
  expect_error(
    quiet(fit_chain(x, prior = 0.5)), class = "ergodic_error_absorbing"
  )
})

test_that("only fits to the same moves are compared", {
  set.seed(5)
  x <- draw_panel(200, 5, labelled(diag(0.4, 3) + 0.2))
  first <- fit_chain(x)
  second <- fit_chain(x, order = 2)
  for (compare in list(AIC, BIC, anova)) {
    expect_error(compare(first, second), "select_order")
  }
  by_time <- update(first, by = "time")
  expect_identical(rownames(AIC(first, by_time)), c("first", "by_time"))
  expect_equal(
    anova(first, by_time)$Chisq[2L],
    unname(
      homogeneity_test(
        x, periods = 1:4, method = "g", replicates = 19
      )$statistic
    )
  )
})

test_that("a fit has its estimates and residuals as tables", {
  set.seed(6)
  x <- end_at(draw_panel(300, 5))
  fit <- fit_health(x)
  table <- tidy(fit, conf.int = TRUE)
  expect_equal(table$estimate, c(t(as.matrix(fit)[1:2, ])))
  expect_equal(table$conf.low, confint(fit, c("well", "ill"))$lower)
  expect_equal(glance(fit)$AIC, AIC(fit))
  moves <- residuals(fit)
  leaving <- 1 - unname(diag(as.matrix(fit))[moves$from])
  expect_identical(nrow(moves), as.integer(nobs(fit)))
  expect_equal(
    moves$residual,
    ((moves$from != moves$to) - leaving) / sqrt(leaving * (1 - leaving))
  )
})

test_that("a number is no grouping", {
  x <- cbind(draw_panel(200, 3), dose = rep(stats::runif(200), each = 3))
  expect_error(quiet(fit_chain(x, by = "dose")), "formula = ~ dose")
})
