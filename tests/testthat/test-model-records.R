# Each unit is a vector of times, named by its states.
rows_of <- function(..., times = 1) {
  units <- rep(list(...), times)
  data.frame(
    id = rep(seq_along(units), lengths(units)), time = unname(unlist(units)),
    state = replace(names(unlist(units)), names(unlist(units)) == "NA", NA)
  )
}
rates_of <- function(x, ...) {
  as.matrix(quiet(suppressWarnings(fit_chain(x, ..., continuous = TRUE))))
}
asks <- function(call, argument) {
  expect_error(quiet(call), argument, class = "ergodic_error_recording")
}

test_that("follow-up that ends in a missing state is time at risk", {
  x <- rows_of(c(alive = 0, dead = 2.5), c(alive = 0, "NA" = 10.5), times = 50)
  for (timed in list(TRUE, "dead")) {
    expect_equal(rates_of(x, timed = timed)[1, 2], 50 / 650, tolerance = 1e-5)
  }
})

test_that("a withdrawal keeps its time, and a return is no move", {
  x <- rows_of(
    c(A = 0, B = 2, B = 10), c(A = 0, NR = 9), c(A = 0, NR = 1, B = 8),
    c(A = 0, A = 10)
  )
  expect_equal(rates_of(x, timed = TRUE, na = "NR")["A", "B"], 1 / 22)
})

test_that("a log without closing rows needs its end", {
  x <- rows_of(
    c(A = 0, B = 2.5), c(A = 0, B = 10), c(A = 0), c(A = 0), c(A = 0)
  )
  asks(rates_of(x, timed = TRUE), "until")
  expect_equal(rates_of(x, timed = TRUE, until = 10)["A", "B"], 2 / 42.5)
  expect_equal(rates_of(x, timed = TRUE, until = FALSE)["A", "B"], 2 / 12.5)
})

test_that("dated moves are not taken for visits, nor visits for dated moves", {
  set.seed(1)
  log <- draw_jumps(300, 8)
  closed <- observe(log, data.frame(id = rep(1:300, each = 2), time = c(0, 8)),
    timed = health_states
  )
  asks(rates_of(closed), "timed = TRUE")
  asks(identity_test(closed, continuous_chain(health_rates)), "timed = TRUE")
  asks(update(chain_monitor(continuous_chain(health_rates)), closed), "timed")
  visits <- visit_times(300, 6)
  asks(rates_of(observe(log, visits, "dead")), "timed = \"dead\"")
  asks(rates_of(observe(log, visits), timed = "dead"), "timed = FALSE")
  expect_true(is.matrix(rates_of(observe(log, visits))))
  late <- observe(log, visit_times(300, 6, 1, 1), "dead", until = 8)
  asks(rates_of(late, timed = "dead"), "until")
})

test_that("censored states count for each state that they may mean", {
  x <- rows_of(
    c("1" = 0, "1" = 2), c("1" = 0, "2" = 2), c("1" = 0, "3" = 2),
    c("1" = 0, "99" = 2),
    times = c(30, 10, 20, 40)
  )
  sets <- list("99" = 1:2)
  onward <- rbind(c(0, 1, 0), c(0, 0, 1), 0)
  rates <- rates_of(x, censored = sets, allowed = onward)
  expect_equal(exponential(rates, 2)[1, ], c(0.6, 0.2, 0.2),
    tolerance = 1e-3, ignore_attr = TRUE
  )
  steps <- quiet(fit_chain(x, step = 2, censored = sets))
  expect_equal(
    unname(as.matrix(steps)[1, ]), c(0.6, 0.2, 0.2), tolerance = 1e-5
  )
  # Only the 100 records of alive or dead tell of death.
  expect_equal(vcov(steps)["1 > 3", "1 > 3"], 0.2 * 0.8 / 100, tolerance = 1e-3)
})

test_that("a timed state may be left at visits", {
  entries <- c(0.5, 1.5, 2.2, 3.8)
  x <- data.frame(
    id = rep(1:4, each = 3), time = c(rbind(0, entries, entries + 1)),
    state = c(rbind(1, 2, c(2, 2, 2, 3)))
  )
  rates <- rates_of(x, timed = 2, allowed = rbind(c(0, 1, 0), c(0, 0, 1), 0))
  expect_equal(rates[cbind(1:2, 2:3)], c(0.5, -log(0.75)), tolerance = 1e-4)
})

test_that("start-stop rows give counts over time at risk", {
  x <- data.frame(
    id = c(1, 1, 1, 2, 2), from = c(1, 1, 2, 1, 1), to = c(2, 3, 3, 2, 3),
    start = c(0, 0, 2, 0, 0), stop = c(2, 2, 5, 4, 4), status = c(1, 0, 1, 0, 1)
  )
  rates <- rates_of(x,
    from = "from", to = "to", time = "start", end = "stop", status = "status"
  )
  expect_equal(rates[cbind(c(1, 1, 2), c(2, 3, 3))], c(1, 1, 2) / 6)
})

test_that("a chain is found from moves two and three steps apart", {
  chain <- rbind(c(0.2, 0.8), c(0.7, 0.3))
  cells <- expand.grid(from = 1:2, to = 1:2, lag = 2:3)
  cells$n <- round(1000 * c(chain %*% chain, chain %*% chain %*% chain))
  cells <- cells[rep(1:8, cells$n), ]
  x <- data.frame(
    id = rep(seq_len(nrow(cells)), each = 2), time = c(rbind(0, cells$lag)),
    state = c(rbind(cells$from, cells$to))
  )
  expect_error(quiet(fit_chain(x)), "across_gaps")
  fit <- quiet(fit_chain(x, across_gaps = TRUE))
  expect_equal(unname(as.matrix(fit)), chain, tolerance = 1e-3)
})

test_that("deaths that are known of those who miss a wave bias nothing", {
  set.seed(2)
  x <- end_at(blur(draw_panel(4000, 8), 0.2))
  asks(fit_chain(x), "timed = \"dead\"")
  asks(identity_test(x, health_steps), "timed = \"dead\"")
  expect_error(
    quiet(order_test(x, timed = "dead")), class = "ergodic_error_recording"
  )
  fit <- quiet(fit_chain(x, timed = "dead", states = health_states))
  errors <- (coef(fit) - c(t(health_steps[1:2, ]))) / sqrt(diag(vcov(fit)))
  expect_lt(max(abs(errors)), 3)
  absent <- x[!is.na(x$state), ]
  asks(fit_chain(absent, timed = "dead"), "until")
  again <- quiet(
    fit_chain(absent, timed = "dead", until = 8, states = health_states)
  )
  expect_equal(coef(again), coef(fit), tolerance = 1e-5)
})

test_that("a fit gives its recording to data that do not say", {
  set.seed(3)
  draw <- \() observe(draw_jumps(300, 8), visit_times(300, 5), "dead")
  fit <- quiet(fit_chain(draw(), continuous = TRUE, timed = "dead"))
  x <- draw()
  expect_identical(quiet(logLik(fit, x)), quiet(logLik(fit, x, timed = "dead")))
  expect_gt(quiet(identity_test(x, fit, replicates = 99))$p.value, 0.01)
  drawn <- as.data.frame(simulate(fit, 50, 1, times = 0:9, start = "ill"))
  expect_true(all(drawn$time[drawn$state == "dead"] %% 1 > 0))
  expect_true(all(drawn$time[drawn$state != "dead"] %% 1 == 0))
})

test_that("irregular visits are not steps, unless that is said", {
  set.seed(4)
  x <- observe(draw_jumps(400, 15), visit_times(400, 6, 0.5, 2.5))
  yearly <- exponential(health_rates)
  asks(identity_test(x, yearly), "step = \"visit\"")
  asks(fit_chain(x), "continuous = TRUE")
  asks(identity_test(transition_counts(x), yearly), "continuous_chain")
  expect_s3_class(quiet(fit_chain(x, step = "visit")), "ergodic_fit")
})

test_that("a snapshot that hides an exit is questioned", {
  log <- data.frame(
    id = c(1, 1, 1, 2, 2, 3, 3), state = c("B", "D", "NR", "B", "D", "B", "B"),
    time = as.Date(c(
      "2000-03-01", "2001-03-01", "2001-06-01", "2000-03-01", "2001-05-01",
      "2000-03-01", "2001-12-31"
    ))
  )
  asks(fit_chain(log, every = "year", na = "NR"), "absorbing = \"D\"")
  fit <- quiet(fit_chain(log, every = "year", na = "NR", absorbing = "D"))
  expect_equal(as.matrix(fit)["B", "D"], 2 / 3)
})

test_that("one very long lag leaves the maximum where it is", {
  skip_on_cran()
  set.seed(5)
  rates <- labelled(
    rbind(c(-0.5, 0.3, 0.2), c(0.2, -0.6, 0.4), c(0.3, 0.3, -0.6))
  )
  x <- observe(draw_jumps(1, 3000, rates), visit_times(1, 2000), exit = NULL)
  whole <- rates_of(x[-2000, ])
  x$time[2000] <- 1e7
  expect_equal(rates_of(x), whole, tolerance = 0.02)
})
