one_path <- function(paths) as.character(as.list(paths)[[1]])

# `monitor` after `states`, cut into updates of `sizes`.
in_pieces <- function(monitor, states, sizes, times = NULL, covariates = NULL) {
  for (at in split(seq_along(states), rep(seq_along(sizes), sizes))) {
    monitor <- update(monitor, states[at],
      times = times[at],
      covariates = if (!is.null(covariates)) lapply(covariates, `[`, at)
    )
  }
  monitor
}

by_parity <- function(key) {
  pick <- function(n) seasons$chains[[n %% 2 + 1]]
  varying_chain(switch(key,
    step = function(step) pick(step),
    time = function(time) pick(time)
  ), key)
}

test_that("with one context for each state, the evidence is a plain chain's", {
  chain <- two_states(0.3, 0.4)
  path <- one_path(simulate(two_states(0.4, 0.4), length = 500, seed = 1))
  same <- varying_chain(list(always = chain), "season")
  for (run_length in list(NULL, 1e4)) {
    plain <- update(chain_monitor(chain, run_length = run_length), path)
    tilted <- update(chain_monitor(same, run_length = run_length), path,
      covariates = list(season = "always")
    )
    expect_equal(glance(tilted), glance(plain))
    expect_equal(tidy(tilted), tidy(plain))
  }
})

test_that("the mean evidence over all paths is 1", {
  paths <- as.matrix(expand.grid(rep(list(c("dry", "wet")), 4)))
  mean_evidence <- function(model, start, chance, ...) {
    monitor <- chain_monitor(model)
    sum(apply(paths, 1, function(path) {
      path <- unname(c(start, path))
      chance(match(path, c("dry", "wet"))) * update(monitor, path, ...)$e_value
    }))
  }
  wet <- rbind(c(0.1, 0.5), c(0.3, 0.8))
  expect_equal(mean_evidence(second_order, c("dry", "wet"), function(x) {
    p <- wet[cbind(x[1:4], x[2:5])]
    prod(ifelse(x[3:6] == 2, p, 1 - p))
  }), 1)

  rates <- rbind(c(-1, 1), c(0.5, -0.5))
  times <- c(0, 0.1, 0.7, 3, 3.3)
  flicker <- continuous_chain(rates, c("dry", "wet"))
  expect_equal(mean_evidence(flicker, "dry", times = times, function(x) {
    chains <- lapply(diff(times), by_eigenvalues, rates = rates)
    prod(mapply(`[`, chains, x[-5], x[-1]))
  }), 1)

  season <- c("winter", "summer", "summer", "winter", "summer")
  leave <- list(winter = c(0.5, 0.2), summer = c(0.1, 0.7))
  expect_equal(mean_evidence(seasons, "dry", function(x) {
    p <- vapply(1:4, \(i) leave[[season[i]]][x[i]], 0)
    prod(ifelse(diff(x) != 0, p, 1 - p))
  }, covariates = list(season = season)), 1)
})

test_that("data in pieces give what they give at once", {
  set.seed(2)
  sizes <- c(1, 1, 3, 1, 1, 1, 12, 10)
  weather <- replace(sample(c("dry", "wet"), 30, TRUE), c(5, 6, 21), NA)
  health <- replace(sample(c("well", "ill"), 30, TRUE), c(1, 5, 6, 20), NA)
  season <- factor(sample(c("winter", "summer"), 30, TRUE))
  cases <- list(
    list(second_order, weather), list(by_parity("step"), weather),
    list(by_parity("time"), weather, times = 2001:2030),
    list(seasons, weather, covariates = list(season = season)),
    list(health_by_age(), health, covariates = list(age = 41:70)),
    list(illness, health), list(illness, health, times = cumsum(rexp(30)))
  )
  for (case in cases) {
    feed <- function(sizes) {
      in_pieces(
        chain_monitor(case[[1]]), case[[2]], sizes, case$times, case$covariates
      )
    }
    whole <- feed(30)
    expect_gt(whole$n, 18)
    expect_identical(feed(sizes), whole)
  }
})

test_that("a vector goes on from the last of some trajectories", {
  times <- cumsum(runif(12))
  paths <- simulate(illness, 2, times = list(times, times[1:8]), seed = 3)
  states <- lapply(as.list(paths), as.character)
  more <- states[[2]][c(8, 8)]
  apart <- update(chain_monitor(illness), states[[1]], times = times)
  apart <- update(apart, c(states[[2]], more), TRUE, times = times[1:10])
  together <- update(chain_monitor(illness), paths)
  together <- update(together, more, times = times[9:10])
  expect_identical(together$memory, apart$memory)
  expect_true(glance(together)$exact)
})

test_that("a vector keeps the clock of the trajectories before it", {
  weather <- c("dry", "wet", "wet", "dry", "wet", "dry")
  years <- seq(2001, by = 5, length.out = 6)
  model <- by_parity("time")
  feed <- function(rows) {
    update(chain_monitor(model), trajectories(
      data.frame(time = years, state = weather)[rows, ],
      time = "time", state = "state", step = 5
    ))
  }
  whole <- feed(1:6)$memory
  expect_identical(update(feed(1:4), weather[5:6])$memory, whole)
  expect_identical(
    update(feed(1:4), weather[5:6], times = years[5:6])$memory, whole
  )
  expect_error(update(feed(1:4), "dry", times = 2026), "rise by 5")
})

test_that("thin contexts add up, and memory does not grow", {
  set.seed(4)
  monitor <- chain_monitor(health_by_age())
  monitor <- update(monitor, ageing_panel(health_by_age(), 300))
  expect_false(monitor$alarm)
  later <- update(monitor, ageing_panel(health_by_age(1.5), 1000))
  expect_true(later$alarm)
  expect_identical(later$reference, monitor$reference)
  expect_identical(length(later$memory$wagers), length(monitor$memory$wagers))
  expect_output(print(later), "Markov chain by age on 3 states")
  expect_drawing(later)
})

test_that("departures that cancel over the contexts are seen", {
  # Wet days are as common as the reference says, over both seasons together.
  opposed <- varying_chain(
    list(winter = two_states(0.7, 0.3), summer = two_states(0.3, 0.7)), "season"
  )
  set.seed(5)
  monitor <- update(chain_monitor(opposed), sample(c("dry", "wet"), 400, TRUE),
    covariates = list(season = sample(c("winter", "summer"), 400, TRUE))
  )
  expect_true(monitor$alarm)
  expect_lt(max(tidy(monitor)$tv), 0.08)
})

test_that("a detector of a model dates a change, and a forbidden move alarms", {
  set.seed(6)
  detector <- update(
    chain_monitor(second_order, run_length = 1e5),
    simulate(second_order, length = 2002)
  )
  expect_false(detector$alarm)
  detector <- update(detector, sample(c("dry", "wet"), 500, TRUE))
  expect_lt(abs(detector$change_time - 2000), 250)
  risen <- update(chain_monitor(illness), c("well", "dead", "ill"), times = 1:3)
  expect_identical(risen$impossible, data.frame(from = "dead", to = "ill"))
})

test_that("a function's monitor works before it has any states", {
  monitor <- chain_monitor(health_by_age(), run_length = 100)
  expect_output(print(summary(monitor)), "after 0 moves")
  expect_identical(nrow(tidy(monitor)), 0L)
  file <- withr::local_tempfile()
  saveRDS(update(monitor, "well", covariates = list(age = 60)), file)
  monitor <- readRDS(file)
  monitor <- update(monitor, rep("dead", 2), covariates = list(age = NA))
  expect_identical(update(monitor, "dead", covariates = list(age = NA))$n, 1)
})

test_that("bad keys, times and covariates are errors", {
  monitor <- chain_monitor(seasons)
  monitor <- update(monitor, "dry", covariates = list(season = "winter"))
  feed <- function(...) update(monitor, c("wet", "dry"), ...)
  expect_error(
    feed(covariates = list(season = "spring")), class = "ergodic_error_key"
  )
  expect_error(feed(covariates = list(season = NA)), "from the last update")
  expect_error(feed(), class = "ergodic_error_covariate")
  expect_error(feed(covariates = list(season = rep("winter", 3))), "one value")
  expect_error(update(monitor, list(c("wet", "dry"))), "lack the covariate")
  expect_identical(feed(covariates = list(season = "summer"))$n, 2)

  timed <- update(chain_monitor(illness), "well", times = 5)
  expect_error(update(timed, "ill"), "is needed")
  expect_error(update(timed, "ill", times = 5), "must increase")
  expect_error(update(timed, "ill", times = 6:7), "for each state")
  expect_error(
    update(timed, "ill", times = 6, covariates = list(a = 1)), "no use"
  )
  expect_error(
    update(chain_monitor(second_order), c("dry", "wet"), times = c(1, 3)),
    "rise by 1"
  )
  expect_error(
    update(chain_monitor(two_states(0.1, 0.2)), "dry", times = 1),
    "only be used"
  )
  timed$tail$states <- "other"
  expect_error(update(timed, "ill", times = 6), class = "ergodic_error_damaged")
})

test_that("an estimate is refused, also among a model's chains", {
  fit <- fit_chain(simulate(two_states(0.3, 0.4), length = 200, seed = 7))
  expect_refusal(chain_monitor(fit), "estimate", "as.matrix")
  expect_refusal(
    chain_monitor(varying_chain(list(winter = fit), "season")), "estimate"
  )
})
