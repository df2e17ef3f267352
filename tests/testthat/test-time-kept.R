timed <- function(time, ..., id = 1) {
  quietly(trajectories(data.frame(id, time, state = "a"), ...))
}
time_keys <- function(paths) path_keys(paths, "time")$time

test_that("the key is the user's time, and the lag is the time between rows", {
  days <- as.Date(c("2020-11-15", "2020-12-15", "2021-01-15"))
  hours <- as.POSIXct("2020-01-01 10:30", "Asia/Tokyo") + 3600 * 0:2
  waves <- ordered(c("x", "y", "z"))
  case <- function(time, step, lag, keys = time) mget(ls())
  cases <- list(
    case(c(2001, 2006, 2011), 5, 5), case(c(0.1, 0.2, 0.3), 0.1, 0.1),
    case(c(0.5, 1, 1.5), NULL, 0.5), case(c(0, 30, 60), "irregular", 30),
    case(days, "month", 1, days - 14), case(hours, 3600, 3600),
    case(days[1L] + 0:2, "day", 1), case(days[1L] + 7 * 0:2, NULL, 7),
    case(days[1L] + 7 * 0:2, "week", 1, days[1L] - 6 + 7 * 0:2),
    case(c("2020Q4", "2021Q1"), NULL, 1, days[c(1L, 3L)] - c(45, 14)),
    case(days[2:3], "year", 1, c(2020, 2021)), case(waves, NULL, 1)
  )
  for (each in cases) {
    paths <- timed(each$time, step = each$step)
    expect_identical(time_keys(paths), each$keys)
    expect_equal(diff(row_times(paths))[1L], each$lag)
    expect_equal(period_length(transition_counts(paths)), each$lag)
    back <- quietly(trajectories(as.data.frame(paths)))
    expect_identical(row_times(back), row_times(paths))
    expect_identical(back$clock, paths$clock)
  }
  monthly <- timed(days[-2L], every = "month", until = "2021-01-31")
  expect_identical(time_keys(monthly), days - 14)
  expect_identical(time_keys(timed(days)), days)
  expect_null(timed(2001:2003)$clock)
})

test_that("units and samples with unlike clocks keep their own times", {
  times <- c(2000, 2005, 2001, 2006)
  both <- timed(times, step = 5, id = c(1, 1, 2, 2))
  one <- timed(times[1:2], step = 5)
  expect_identical(time_keys(both), times)
  expect_identical(c(one, timed(times[3:4], step = 5, id = 2)), both)
  expect_identical(period_length(transition_counts(both)), 5)
  expect_identical(time_keys(c(one, timed(1:2))), c(2000, 2005, 1, 2))
  expect_refusal(c(one, timed(c("2020-01", "2020-02"))), "time", "months")
  total <- transition_counts(one) + transition_counts(timed(1:2))
  expect_refusal(period_length(total), "time", "paths")
})

test_that("uneven whole numbers are visits for a chain in continuous time", {
  rows <- data.frame(
    id = rep(1:20, each = 3L), time = c(0, 3, 8),
    state = c("well", "ill", "well", "well")[c(1:4, 1L)]
  )
  expect_refusal(trajectories(rows), "time", "irregular")
  test <- function(x) quietly(identity_test(x, illness, replicates = 19))
  result <- test(rows)
  expect_equal(
    result$expected, test(trajectories(rows, step = "irregular"))$expected
  )
  out <- function(time) {
    table(factor(rows$state[rows$time == time], illness$states))
  }
  expected <- c(out(0)) * by_eigenvalues(illness_rates, 3) +
    c(out(3)) * by_eigenvalues(illness_rates, 5)
  expect_equal(c(result$expected), c(expected))
})
