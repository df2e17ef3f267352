test_that("every week format finds the week that format() wrote", {
  days <- as.Date("2014-12-20") + seq(0, 4000, by = 3)
  monday <- days - (as.POSIXlt(days)$wday + 6L) %% 7L
  after_sunday <- days - as.POSIXlt(days)$wday + 1L
  read <- function(code) parse_times(format(days, code), code)
  for (code in c("%G-W%V", "%G%V", "%V/%g", "%Y-%W")) {
    expect_equal(read(code), list(values = monday, step = "week"))
  }
  expect_equal(read("%Y-%U")$values, after_sunday)
  for (code in c("%G-W%V-%u", "%GW%V%u", "%Y %W %a", "%Y %U %w", "%Y-%j")) {
    expect_equal(read(code), list(values = days, step = NULL))
  }
  expect_equal(parse_times(format(days, "%G-W%V"))$values, monday)
  expect_equal(parse_times(format(days, "%G-W%V-%u"))$values, days)
})

test_that("weeks are steps, also over the end of a year", {
  log <- data.frame(time = c("2020-W53", "2021-W01", "2021-W03"), state = 1:3)
  for (format in list(NULL, "%Y-W%V", "%G-W%V")) {
    paths <- suppressMessages(trajectories(log, format = format))
    expect_identical(path_labels(paths)[[1L]], c("1", "2", NA, "3"))
  }
  expect_refusal(parse_times("2021-W53"), "time", "does not fit")
  expect_refusal(parse_times("2024-00", "%Y-%W"), "time", "does not fit")
})

test_that("a format that leaves the time open is refused", {
  moment <- as.POSIXct("2024-03-05 13:30", "UTC")
  open <- c(
    "%d/%m", "%b", "%j", "%W", "%Y-%d", "%Y-%m %a", "%Y %H", "%F %M",
    "%G-%m-%d", "%F %H:%M %p", "%F %I:%M", "%Y-%m-%W", "%a %H:%M"
  )
  for (code in open) {
    expect_refusal(parse_times(format(moment, code), code), "time", "in full")
  }
  expect_equal(
    parse_times("2024-03-05 01:30 PM", "%F %I:%M %p")$values, moment
  )
  expect_refusal(parse_times("2024-03-05 UTC", "%F %Z"), "time", "format")
})

test_that("times are not reordered by a century or by midnight", {
  expect_refusal(parse_times(c("1/1/68", "1/1/69"), "%d/%m/%y"), "time", "2068")
  expect_equal(
    parse_times(c("1/1/99", "1/1/00"), "%d/%m/%y")$values,
    as.Date(c("1999-01-01", "2000-01-01"))
  )
  expect_refusal(parse_times(c("23:50", "00:10"), "%H:%M"), "time", "midnight")
  minutes <- parse_times(c("09:50", "10:10"), "%H:%M")$values
  expect_equal(diff(as.double(minutes)), 1200)
})
