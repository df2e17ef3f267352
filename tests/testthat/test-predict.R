weather <- two_states(0.2, 0.4)
forecast_of <- function(...) unname(as.matrix(predict(...)))

test_that("a forecast has the closed form, and a named row for each step", {
  forecast <- as.matrix(predict(weather, "wet", 6))
  expect_identical(dimnames(forecast), list(as.character(0:6), c("dry", "wet")))
  expect_equal(unname(forecast[, "wet"]), 1 / 3 + 2 / 3 * 0.4^(0:6))
  expect_equal(forecast_of(weather, steps = 0), rbind(c(1, 0)))
  expect_equal(
    forecast_of(weather, c(wet = 0.25, dry = 0.75), 1)[2, ], c(0.7, 0.3)
  )
})

test_that("dense and sparse chains agree with powers, near and far", {
  set.seed(1)
  x <- scattered_matrix(12, 0.2)
  for (chain in list(markov_chain(x), markov_chain(sparse_form(x)))) {
    expect_equal(forecast_of(chain, 3, 20)[21, ], slow_power(x, 20)[3, ])
    far <- forecast_of(chain, 3, times = c(2, 1e12))
    expect_equal(far[1, ], slow_power(x, 2)[3, ])
    expect_equal(far[2, ], unname(stationary_distribution(x)))
  }
})

test_that("a large sparse chain keeps its smallest chances", {
  chain <- markov_chain(queue_matrix(1e5, 1e-3, 0, sparse = TRUE))
  last <- forecast_of(chain, 1, times = 40)
  expect_relative(last[1:41], stats::dbinom(0:40, 40, 1e-3))
})

test_that("every kind of model is followed", {
  times <- c(0.3, 1, 7.5)
  expect_equal(
    forecast_of(illness, "ill", times = times),
    t(vapply(times, \(t) by_eigenvalues(illness_rates, t)[2, ], numeric(3)))
  )
  expect_equal(
    forecast_of(higher_order_chain(memory_array), c("a", "b"), 4)[5, ],
    rowSums(matrix(slow_power(memory_matrix, 4)[2, ], 2))
  )
  year <- c("winter", "summer", "summer")
  moves <- lapply(year, \(s) as.matrix(seasons, at = list(season = s)))
  expect_equal(
    forecast_of(seasons, "wet", 3, at = list(season = year))[4, ],
    unname(Reduce(`%*%`, moves)[2, ])
  )
  rates <- varying_chain(by = "step", function(step) {
    continuous_chain(rbind(c(-step, step), 0))
  })
  expect_equal(forecast_of(rates, 1, times = 2.5)[1], exp(-(1 + 2 + 1.5)))
})

test_that("a fit gets intervals that a seed fixes, and a chain gets none", {
  fit <- fit_chain(alofi_rain$rain)
  seeded <- function(...) withr::with_seed(1, predict(fit, "6+", 2, ...))
  forecast <- seeded()
  expect_identical(seeded(), forecast)
  expect_equal(
    c(forecast$lower["1", "0"], forecast$upper["1", "0"]),
    c(stats::binom.test(50, 253)$conf.int),
    tolerance = 0.04
  )
  expect_identical(forecast$lower[1, ], forecast$upper[1, ])
  expect_true(all(seeded(level = 0.5)$upper[-1, ] < forecast$upper[-1, ]))
  expect_named(
    as.data.frame(forecast), c("step", "state", "probability", "lower", "upper")
  )
  expect_null(predict(weather, steps = 2)$lower)
  expect_match(seeded(level = NULL)$cautions, "sampling error is left out")
  withr::local_options(ergodic.max_work = 1e4)
  expect_warning(forecast <- seeded(), class = "ergodic_warning_limit")
  expect_null(forecast$lower)
})

test_that("a forecast is printed, summarised and drawn", {
  expect_snapshot(predict(weather, "wet", 3))
  set.seed(1)
  forecast <- predict(fit_chain(alofi_rain$rain), "6+", 30, draws = 39)
  expect_output(print(forecast), "intervals are approximate")
  expect_equal(summary(forecast)$table$highest_at[2:3], c(1, 0))
  expect_drawing(forecast)
  expect_drawing(forecast, "0", log = TRUE)
  expect_drawing(predict(markov_chain(streak_matrix(30)), steps = 40))
})

test_that("a forecast that cannot be made says what to give", {
  refuses <- function(text, ...) {
    expect_error(predict(...), text, class = "ergodic_error")
  }
  refuses("`steps` or `times`", weather)
  refuses("one whole number", weather, steps = 1:3)
  refuses("whole steps", weather, times = 0.5)
  refuses("rising", weather, times = 2:1)
  refuses("\"snow\"", weather, "snow", 2)
  refuses("`level`", weather, steps = 2, level = 95)
  refuses("n.ahead", weather, steps = 2, n.ahead = 3)
  refuses("`at` must say", seasons, steps = 2)
  refuses("each of 3 moves", seasons,
    steps = 3, at = list(season = c("winter", "summer"))
  )
  expect_error(predict(weather, steps = 2e9), class = "ergodic_error_limit")
})

test_that("full rows among others move as the matrix says", {
  set.seed(1)
  x <- scattered_matrix(45, 1)
  x[c(1, 20, 21), ] <- scattered_matrix(45, 0.2)[c(1, 20, 21), ]
  cube <- x %*% x %*% x
  expect_equal(unname(as.matrix(predict(markov_chain(x), 1:45 / 1035, 3))[4, ]),
    c((1:45 / 1035) %*% cube)
  )
  expect_equal(unname(expected_reward(x, 1:45, horizon = 3)),
    c(1:45 + x %*% (1:45 + x %*% 1:45))
  )
})

test_that("a forecast is checked on some paths if all would not fit", {
  set.seed(8)
  movers <- simulate(markov_chain(matrix(0.5, 2, 2)), 5000, length = 10)
  stayers <- rep(list(rep("1", 10), rep("2", 10)), 2500)
  fit <- fit_chain(c(as.list(movers), stayers))
  withr::local_options(ergodic.max_memory = 1.5 * record_bytes * 1e5)
  expect_warning(check_horizon(fit, 9), class = "ergodic_warning_forecast")
})
