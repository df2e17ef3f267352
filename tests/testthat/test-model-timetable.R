life <- c("alive", "dead")
dying <- function(rate) {
  continuous_chain(labelled(rbind(c(-rate, rate), 0), life))
}
yearly_death <- function(age) pmin(0.002 * 1.1^(age - 40), 1)
by_age <- function(...) {
  varying_chain(by = "age", ..., function(age) {
    labelled(rbind(c(1 - yearly_death(age), yearly_death(age)), 0:1), life)
  })
}
gompertz <- function(...) {
  varying_chain(\(age) dying(0.01 * exp(0.1 * (age - 60))), "age", ...)
}
gompertz_survival <- \(age, time) exp(
  -0.1 * exp(0.1 * (age - 60)) * expm1(0.1 * time)
)
last_row <- function(curves) utils::tail(as.matrix(curves), 1L)[1L, ]

test_that("an age must be known to run or to stay", {
  at <- list(age = 60)
  for (ask in list(
    \(model) hitting_times(model, "dead", at = at),
    \(model) as.matrix(model^10, at = at),
    \(model) predict(model, steps = 5, at = at),
    \(model) simulate(model, length = 5, covariates = at)
  )) {
    expect_error(ask(by_age()), "running", class = "ergodic_error_running")
  }
  alive <- cumprod(1 - yearly_death(60:130))
  ageing <- by_age(running = "age")
  expect_equal(hitting_times(ageing, "dead", at = at)[[1L]], 1 + sum(alive))
  expect_equal(as.matrix(ageing^10, at = at)[1L, 1L], alive[10L])
  expect_equal(
    last_row(predict(ageing^10, steps = 2, at = at))[[1L]], alive[20L]
  )
  expect_equal(
    hitting_times(by_age(running = character()), "dead", at = at)[[1L]],
    1 / yearly_death(60)
  )
  expect_equal(
    simulate(ageing, length = 3, covariates = at)$covariates$age, 60:62 + 0
  )
})

test_that("rates change between the records, in every verb", {
  skip_on_cran()
  jump <- \(time) dying(if (time < 5) 0.02 else 0.2)
  alive <- exp(-0.5 * 0.02 - 3.5 * 0.2)
  x <- data.frame(id = 1, time = c(4.5, 8.5), state = "alive")
  for (model in list(
    varying_chain(jump), varying_chain(jump, breaks = 5),
    varying_chain(list("0" = dying(0.02), "5" = dying(0.2)))
  )) {
    at <- list(time = 4.5)
    expect_equal(exp(c(quiet(logLik(model, x)))), alive)
    expect_equal(last_row(predict(model, times = 4, at = at))[[1L]], alive)
    expect_equal(
      last_row(passage_times(model, "dead", 4, at = at))[[1L]], 1 - alive
    )
    drawn <- simulate(model, 1e4, 1, times = c(4.5, 8.5))
    expect_lt(abs(mean(drawn$codes[c(FALSE, TRUE)] == 1L) - alive), 0.02)
  }
  years <- (1 - exp(-0.01)) / 0.02 + exp(-0.01) / 0.2
  expect_equal(hitting_times(model, "dead", at, "hold")[[1L]], years)
  expect_equal(
    expected_reward(model, 1:0, at = at, after = "hold")[[1L]], years
  )
  expect_error(predict(model, times = 6, at = at), class = "ergodic_error_key")
})

test_that("smooth rates are followed to five digits", {
  skip_on_cran()
  model <- gompertz(running = "age")
  at <- list(age = 60)
  expect_equal(last_row(predict(model, times = 20, at = at))[[1L]],
    gompertz_survival(60, 20),
    tolerance = 2e-5
  )
  for (gamma in c(1, 0.97)) {
    years <- integrate(\(t) gompertz_survival(60, t) * gamma^t, 0, 100)$value
    expect_equal(expected_reward(model, 1:0, gamma, at = at)[[1L]], years,
      tolerance = 2e-5
    )
  }
  x <- data.frame(
    id = rep(1:2, each = 2), time = c(0, 7.3, 0, 4.1),
    age = c(55, 62.3, 70, 74.1),
    state = c("alive", "alive", "alive", "dead")
  )
  expect_equal(
    unname(quiet(logLik(model, x, TRUE, timed = "dead"))),
    log(gompertz_survival(c(55, 70), c(7.3, 4.1)) * c(1, 0.01 * exp(1.41))),
    tolerance = 2e-5
  )
  expect_error(quiet(logLik(gompertz(), x)), class = "ergodic_error_running")
})

test_that("a cycle repeats all its keys, wherever it starts", {
  month <- \(wet) labelled(rbind(c(1 - wet, wet), 0.5), c("dry", "wet"))
  months <- lapply(rep(c(0.02, 0.5), each = 6), month)
  shares <- Reduce(`%*%`, rep(months, 20), init = t(1:0), accumulate = TRUE)
  wet <- mean(vapply(utils::tail(shares, 12L), `[`, 0, 2L))
  model <- varying_chain(months)
  for (start in c(1, 7)) {
    long_run <- stationary_distribution(
      model, at = list(time = start), after = "cycle"
    )
    expect_equal(long_run[["wet"]], wet)
  }
  expect_equal(
    last_row(predict(model, steps = 30, after = "cycle")), c(shares[[31L]]),
    ignore_attr = TRUE
  )
})

test_that("a fit at a lag answers in the steps of its data", {
  sticky <- rbind(c(0.99, 0.01), c(0.02, 0.98))
  path <- simulate(markov_chain(sticky), length = 3e5, seed = 1)
  fit <- fit_chain(path, lag = 10)
  expect_equal(c(hitting_times(fit, "2"))[[1L]], 100, tolerance = 0.25)
  expect_output(print(hitting_times(fit, "2")), "In steps")
  expect_equal(
    as.matrix(implied_timescales(fit)), as.matrix(implied_timescales(path, 10))
  )
  expect_equal(spectral_gap(fit), 0.03, tolerance = 0.1)
  expect_equal(c(mixing_time(fit)), mixing_time(sticky), tolerance = 0.3)
  expect_identical(predict(fit, steps = 20, level = NULL)$times, c(0, 10, 20))
  expect_equal(unname(as.matrix(fit^1)), sticky, tolerance = 0.01)
  expect_error(predict(fit, steps = 15), "multiples of 10")
  expect_error(simulate(fit, length = 5), class = "ergodic_error_lag")
})

test_that("a reward asks for no matrix that it does not need", {
  chains <- lapply(1:20 / 100, \(p) labelled(rbind(c(1 - p, p), 0:1), life))
  expect_equal(
    expected_reward(varying_chain(chains), 1:0, horizon = 21)[[1L]],
    1 + sum(cumprod(1 - 1:20 / 100))
  )
})

test_that("an exact root is found, and a chain with none is refused", {
  root <- rbind(c(0.7, 0.3, 0), c(0, 0.6, 0.4), c(0, 0, 1))
  expect_equal(unname(as.matrix(markov_chain(root %*% root)^0.5)), root)
  flip <- markov_chain(rbind(c(0.1, 0.9), c(0.9, 0.1)))
  expect_error(flip^0.5, class = "ergodic_error_embedding")
})
