dates <- function(...) suppressMessages(parse_times(c(...)))$values

test_that("dates are read in their usual spellings", {
  spellings <- list(
    c("2024-01-31", "2024-02-01"), c("2024/1/31", "2024/2/1"),
    c("31.01.2024", "01.02.2024"), c("1/31/2024", "2/1/2024"),
    c("31 Jan 2024", "February 1, 2024")
  )
  for (text in spellings) expect_equal(dates(text), as.Date("2024-01-31") + 0:1)
  expect_match(parse_times(spellings[[3L]])$notes, "day-first")
  expect_equal(
    dates("2024-01-31T23:00:00-05:00", "2024-02-01 12:30 AM"),
    as.POSIXct(c("2024-02-01 04:00", "2024-02-01 00:30"), "UTC")
  )
})

test_that("months and quarters imply their step", {
  months <- c("2024-12", "2025-01", "2025-03")
  for (time in list(months, c("2024Q4", "2025Q1", "2025Q3"))) {
    paths <- suppressMessages(trajectories(data.frame(time, state = 1:3)))
    expect_identical(path_labels(paths)[[1L]], c("1", "2", NA, "3"))
  }
})

test_that("dates that read both ways need a format", {
  log <- data.frame(time = c("01/02/2024", "03/01/2024"), state = c("a", "b"))
  expect_refusal(trajectories(log), "ambiguous", "day-first.*`format`")
  monthly <- function(format, until = NULL) {
    paths <- suppressMessages(
      trajectories(log, every = "month", format = format, until = until)
    )
    path_labels(paths)[[1L]]
  }
  expect_identical(monthly("%d/%m/%Y", "2024-02-29"), c("b", "a"))
  expect_identical(monthly("%m/%d/%Y", "2024-03-31"), c("a", "a", "b"))
  expect_refusal(monthly("%d/%m/%y"), "time", "does not fit")
  expect_no_warning(expect_refusal(monthly(""), "time"))
})

test_that("a time that is neither number nor date is named", {
  expect_refusal(dates("2024-02-28", "2024-02-30"), "time", "2024-02-30")
  expect_refusal(dates("31/01/2024", "01/31/2024"), "time")
  expect_refusal(dates("01/02/24", "13/02/24"), "time", "format")
  expect_refusal(dates("1", "2", "n/a"), "time", "n/a")
  expect_refusal(dates("1,250", "2,500"), "ambiguous", "thousands")
})

test_that("offsets with minutes are converted, on either side of Greenwich", {
  offsets <- c("-03:30", "-0330", "-00:30", "+05:45")
  text <- paste0("2024-11-12T10:10:10", offsets)
  expected <- as.POSIXct("2024-11-12 10:10:10", "UTC") +
    60 * c(210, 210, 30, -345)
  expect_equal(dates(text), expected)
  expect_equal(parse_times(text, "%Y-%m-%dT%H:%M:%S%z")$values, expected)
  expect_refusal(dates("2024-11-12 13:30 AM"), "time")
})

test_that("a year and a month are not read as a decimal", {
  log <- data.frame(time = c("2020.9", "2020.10", "2020.12"), state = 1:3)
  expect_refusal(trajectories(log), "ambiguous", "format = \"%Y.%m\"")
  paths <- suppressMessages(trajectories(log, format = "%Y.%m", step = "month"))
  expect_identical(path_labels(paths)[[1L]], c("1", "2", NA, "3"))
  expect_refusal(dates("2020.9", "2020.11"), "ambiguous")
  expect_refusal(dates("2020.9", "2020.30"), "ambiguous")
  expect_equal(dates("2020.25", "2020.5"), c(2020.25, 2020.5))
})
