health <- markov_chain(health_steps)
# The chances of the states at steps 0 to `n`, from well.
trace_of <- function(n) {
  do.call(rbind, Reduce(\(now, step) now %*% health_steps, seq_len(n),
    t(c(1, 0, 0)),
    accumulate = TRUE
  ))
}

test_that("counts of people give expected counts", {
  forecast <- predict(health, c(1000, 0, 0), 5)
  expect_equal(as.matrix(forecast), 1000 * trace_of(5), ignore_attr = TRUE)
  expect_named(as.data.frame(forecast), c("step", "state", "count"))
  expect_equal(
    as.matrix(predict(health, c(well = 1000), 5)), as.matrix(forecast)
  )
  expect_refusal(predict(health, c(0.5, 0.2, 0), 5), "states")
  set.seed(1)
  fit <- quiet(fit_chain(draw_panel(200, 4), states = health_states))
  limits <- predict(fit, c(60, 40, 0), 2, draws = 39)
  expect_true(
    all(limits$lower <= limits$estimate & limits$estimate <= limits$upper)
  )
})

test_that("a reward may change with the step, and be corrected by half", {
  pay <- \(step) c(10 + step, 100 / step, 0)
  terms <- rowSums(trace_of(400) * t(sapply(1:401, pay))) * 0.95^(0:400)
  reward <- \(...) expected_reward(health, ..., gamma = 0.95)[["well"]]
  expect_equal(reward(pay, horizon = 6), sum(terms[1:6]))
  expect_equal(reward(pay, horizon = 1), terms[1])
  expect_equal(reward(pay), sum(terms))
  halves <- c(0.5, rep(1, 5), 0.5)
  expect_equal(
    reward(pay, horizon = 6, half_cycle = TRUE), sum(terms[1:7] * halves)
  )
  alive <- (1 - trace_of(400)[, 3]) * 0.95^(0:400)
  expect_equal(
    reward(c(1, 1, 0), horizon = 6, half_cycle = TRUE), sum(alive[1:7] * halves)
  )
  expect_equal(reward(c(1, 1, 0), half_cycle = TRUE), sum(alive) - 0.5)
  falls <- replace(0 * health_steps, 4, 1)
  expect_equal(
    reward(\(step) step * falls, horizon = 3),
    sum(1:3 * trace_of(2)[, 1] * 0.1 * 0.95^(0:2))
  )
  expect_refusal(reward(\(age) 1, horizon = 3), "input", "step")
  expect_refusal(reward(falls, half_cycle = TRUE), "input", "half_cycle")
  expect_refusal(expected_reward(1 - diag(2), \(step) 1), "input", "horizon")
})

test_that("observed prevalence is Aalen and Johansen's estimate", {
  skip_if_not_installed("survival")
  set.seed(2)
  entry <- c(numeric(100), stats::runif(100, 0, 2))
  log <- draw_jumps(200, 8)
  span <- data.frame(
    id = rep(1:200, each = 2), time = c(rbind(0, stats::runif(200, 1, 6)))
  )
  x <- transform(observe(log, span, health_states), time = time + entry[id])
  ours <- quiet(
    prevalence(x, times = c(1, 3, 5), timed = TRUE, states = health_states)
  )
  rows <- which(duplicated(x$id))
  from <- x$state[rows - 1]
  to <- replace(x$state[rows], x$state[rows] == from, "none")
  peer <- survival::survfit(
    survival::Surv(
      x$time[rows - 1], x$time[rows], factor(to, c("none", health_states))
    ) ~ 1,
    id = x$id[rows], istate = factor(from, health_states),
    p0 = c(
      proportions(table(factor(log$state[log$time == 0][1:100], health_states)))
    )
  )
  expect_equal(ours$observed, c(t(summary(peer, c(1, 3, 5))$pstate)))
  expect_named(ours, c("time", "state", "observed"))
  expect_drawing(ours)
})

test_that("expected prevalence follows the model, under the data's recording", {
  skip_on_cran()
  set.seed(3)
  x <- draw_panel(400, 6, start = rep(1, 400))
  shares <- quiet(prevalence(x, health))
  expect_equal(shares$expected, c(t(trace_of(5))), tolerance = 0.01)
  expect_equal(
    shares$observed,
    c(proportions(table(factor(x$state, health_states), x$time), 2))
  )
  visits <- observe(draw_jumps(1500, 8), visit_times(1500, 5), "dead")
  outside <- function(rates) {
    shares <- quiet(prevalence(visits, continuous_chain(rates), 1:4,
      timed = "dead", level = 0.99
    ))
    mean(shares$observed < shares$lower | shares$observed > shares$upper)
  }
  expect_lt(outside(health_rates), 0.1)
  expect_gt(outside(1.5 * health_rates), 0.5)
  expect_drawing(shares)
  expect_refusal(prevalence(x, health, times = 9), "time", "1 to 6")
})
