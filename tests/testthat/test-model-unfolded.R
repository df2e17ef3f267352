wet <- rbind(c(0.6, 0.4), c(0.3, 0.7))
dry <- rbind(c(0.9, 0.1), c(0.6, 0.4))
dying <- function(p) {
  markov_chain(rbind(c(1 - p, p), c(0, 1)), c("alive", "dead"))
}

test_that("a chain in continuous time is solved in its own unit of time", {
  model <- continuous_chain(ward_rates)
  times <- solve(-ward_rates[1:2, 1:2], c(1, 1))
  expect_equal(hitting_times(model, "dead"), c(times, dead = 0))
  expect_equal(hitting_times(model)[, "dead"], c(times, dead = 0))
  expect_equal(hitting_probabilities(model, "ill")[["well"]], 0.8)
  expect_equal(c(absorption_probabilities(model)), c(1, 1))
  stiff <- continuous_chain(rbind(c(-1e-15, 1e-15), c(1e5, -1e5)))
  expect_relative(stationary_distribution(stiff), c(1, 1e-20))
  expect_relative(hitting_times(stiff)[2:3], c(1e-5, 1e15))
})

test_that("a chain of higher order is solved on its histories", {
  model <- higher_order_chain(memory_array)
  mass <- stationary_distribution(memory_matrix)
  expected <- c(a = sum(mass[c(1, 3)]), b = sum(mass[c(2, 4)]))
  expect_equal(stationary_distribution(model), expected)
  expect_equal(stationary_distribution(model, log = TRUE), log(expected))
  expect_equal(
    hitting_times(model, "b"),
    c("a > a" = 10, "a > b" = 0, "b > a" = 4, "b > b" = 0)
  )
  expect_equal(unname(hitting_times(model)[, "a"]), c(0, 3.5, 0, 5))
})

test_that("absorption at a higher order is by history, into states", {
  x <- array(0, c(3, 3, 3), rep(list(c("on", "won", "lost")), 3))
  x[, "won", "won"] <- x[, "lost", "lost"] <- 1
  x[, "on", ] <- rbind(c(0, 0.2, 0.8), c(0.5, 0.5, 0), c(1, 0, 0))
  model <- higher_order_chain(x)
  expect_equal(absorption_probabilities(model)[, "won"], c(
    "on > on" = 0.2, "won > on" = 0.6, "lost > on" = 0.2
  ))
  expect_error(stationary_distribution(model), "\"won\", \"lost\"")
  expect_equal(
    stationary_distribution(model, c("won", "on")),
    c(on = 0, won = 0.6, lost = 0.4)
  )
})

test_that("a group is chosen, and a sequence is held or repeated", {
  model <- varying_chain(list(wet = wet, dry = dry), "season")
  expect_equal(
    hitting_times(model, at = list(season = "dry")), hitting_times(dry)
  )
  year <- list(season = c("wet", "dry"))
  expect_equal(
    stationary_distribution(model, at = year, after = "cycle"),
    (stationary_distribution(wet %*% dry) +
      stationary_distribution(dry %*% wet)) / 2
  )
  expect_equal(hitting_times(model, 2, year, "hold")[[1]], 1 + 0.6 * 10)
  expect_equal(hitting_times(model, 2, year, "cycle")[[1]], 1.6 / (1 - 0.54))
  expect_error(hitting_times(model, 2), "`at` must say")
  expect_error(hitting_times(model, 2, year), "after = \"hold\"")
  expect_error(hitting_times(wet, 2, year), "chain that varies")
  expect_error(hitting_times(wet, 2, after = "hold"), "chain that varies")
})

test_that("a life table that closes needs nothing after it", {
  skip_on_cran()
  table <- varying_chain(lapply(c("60" = 0.1, "61" = 0.5, "62" = 1), dying))
  expect_equal(hitting_times(table, "dead")[["alive"]], 1 + 0.9 + 0.45)
  expect_equal(hitting_times(table, "dead", list(time = 61))[["alive"]], 1.5)
  expect_equal(
    absorption_probabilities(table), matrix(1, dimnames = list("alive", "dead"))
  )
  endless <- varying_chain(function(step) dying(1 / (step + 1)), "step")
  expect_error(hitting_times(endless, "dead"), "how far to follow")
})
