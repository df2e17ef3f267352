# A log from text such as "A0 B2.5", with one string for each unit. A dot is a
# missing state.
event_log <- function(...) {
  rows <- strsplit(c(...), " ")
  words <- unlist(rows)
  data.frame(
    id = rep(seq_along(rows), lengths(rows)),
    time = as.double(substring(words, 2L)),
    state = sub(".", "", substr(words, 1L, 1L), fixed = TRUE)
  )
}

# The same text, from trajectories.
log_text <- function(paths) {
  rows <- as.data.frame(paths)
  words <- paste0(replace(as.character(rows$state), is.na(rows$state), "."),
    rows$time
  )
  unname(vapply(split(words, rows$id), paste, "", collapse = " "))
}

read_log <- function(log, ...) quietly(trajectories(event_log(log), ...))

test_that("dated moves keep their times and missing states, and the last tie", {
  log <- c("A0 B2 B10", "A0 .9", "A0 .1 B8")
  paths <- expect_silent(trajectories(event_log(log), timed = TRUE))
  expect_identical(log_text(paths), log)
  expect_identical(paths$recording, list(timed = TRUE))
  expect_message(
    tied <- trajectories(event_log("A0 B2 C2 A3"), timed = TRUE), "1 row"
  )
  expect_identical(log_text(tied), "A0 C2 A3")
  expect_error(read_log("A0 B2 C2"), "timed = TRUE", class = "ergodic_error")
})

test_that("`until` is one time or a column, and later rows are left out", {
  log <- event_log("A0 B2.5", "A0 B12", "A0", "A11 B12")
  expect_message(
    paths <- trajectories(log, timed = TRUE, until = 10), "3 rows after"
  )
  expect_identical(log_text(paths), c("A0 B2.5", "A0", "A0"))
  expect_identical(paths$until, c(10, 10, 10))
  log$stop <- c(NA, 4, 13, 13, 7, 20, 20)
  expect_identical(
    trajectories(log, timed = TRUE, until = "stop")$until, c(4, 13, 7, 20)
  )
  log$stop[1L] <- 5
  expect_error(trajectories(log, timed = TRUE, until = "stop"), "same `until`")
  expect_error(trajectories(log, timed = TRUE, until = "stpo"), "`until`")
  expect_true(trajectories(log, timed = TRUE, until = FALSE)$recording$closed)
  expect_identical(
    read_log(c("A0", "A1"), timed = TRUE, until = 3)$first, c(1, 1)
  )
})

test_that("`until` is read on the scale of dates, timestamps and months", {
  log <- data.frame(time = c("13/01/2020", "02/03/2020"), state = c("A", "B"))
  until <- function(...) quietly(trajectories(log, timed = TRUE, ...))$until
  day <- as.double(as.Date("2020-04-05"))
  expect_identical(until(until = "05/04/2020"), day)
  expect_identical(until(until = "2020-04-05", format = "%d/%m/%Y"), day)
  expect_identical(until(until = .Date(day)), day)
  expect_error(until(until = 2021), "dates", class = "ergodic_error_time")
  log$time <- as.POSIXct(
    c("2020-01-01 10:00", "2020-04-05 23:00"), "Asia/Tokyo"
  )
  expect_identical(until(until = .Date(day)), 86400 * (day + 1) - 9 * 3600)
  log$time <- c("2020-01", "2020-03")
  expect_identical(until(until = "2020-06"), 12 * 2020 + 5)
})

test_that("snapshots stop at the last whole period", {
  log <- data.frame(
    id = c(1, 1, 1, 2), state = c("A", "B", "C", "A"),
    time = as.Date(c("2019-05-01", "2020-06-01", "2021-03-01", "2019-02-01"))
  )
  years <- function(...) {
    log_text(quietly(trajectories(log, every = "year", ...)))
  }
  expect_identical(years(), c("A2019 B2020", "A2019 A2020"))
  expect_identical(years(until = "2021-12-30"), years())
  expect_identical(
    years(until = "2022-12-31"),
    c("A2019 B2020 C2021 C2022", "A2019 A2020 A2021 A2022")
  )
  log$stop <- as.Date(c(rep("2021-03-01", 3), "2021-12-31"))
  expect_error(years(until = "stop"), "`absorbing`")
  expect_identical(
    years(until = "stop", absorbing = "C"),
    c("A2019 B2020 C2021", "A2019 A2020 A2021")
  )
  file <- csv_file(log)
  for (until in list(NULL, "2022-12-31", "2020-12-31")) {
    expect_as_whole(file,
      every = "year", until = until, fields = c("cells", "design")
    )
  }
})

test_that("an exit that a snapshot would hide is kept with `absorbing`", {
  log <- data.frame(
    id = c(1, 1, 1, 2, 2), state = c("B", "D", "NR", "B", "B"),
    time = as.Date(c(
      "2019-05-01", "2020-02-01", "2020-09-01", "2019-01-01", "2021-12-31"
    ))
  )
  years <- function(...) {
    quietly(trajectories(log, every = "year", na = "NR", ...))
  }
  expect_identical(years()$recording, list(replaced = "D", hidden = "D"))
  expect_refusal(trajectories(years(), absorbing = "D"), "recording", "again")
  for (absorbing in list(NULL, "D")) {
    expect_as_whole(csv_file(log),
      every = "year", na = "NR", absorbing = absorbing,
      fields = c("cells", "design", "recording")
    )
  }
  expect_identical(log_text(years(absorbing = "D"))[1L], "B2019 D2020")
  expect_identical(years(absorbing = "D")$recording, list(absorbing = "D"))
})

test_that("a history ends at its first absorbing state", {
  expect_message(
    paths <- trajectories(list(c("A", "D", "A"), c("A", "D", "D")),
      absorbing = "D"
    ), "1 unit"
  )
  expect_identical(path_labels(paths), list(c("A", "D"), c("A", "D")))
  expect_identical(
    log_text(read_log("A0 D2 B2", timed = TRUE, absorbing = "D")), "A0 D2"
  )
})

test_that("censored rows are sets, and a misspelt label is refused", {
  rows <- list(c(1, 99, 2), c(1, 3))
  paths <- trajectories(rows, censored = list("99" = 1:2))
  expect_identical(paths$states, c("1", "2", "3"))
  expect_identical(paths$codes, c(1L, NA, 2L, 1L, 3L))
  expect_identical(paths$sets, c(NA, 1L, NA, NA, NA))
  expect_true(transition_counts(paths)$incomplete)
  expect_error(as_counts(paths), "censored", class = "ergodic_error_recording")
  for (wrong in list(
    list(censored = list("9" = 1:2)), list(censored = list("99" = 4:5)),
    list(timed = 4), list(absorbing = 4)
  )) {
    expect_error(do.call(trajectories, c(list(rows), wrong)), "`states`")
  }
  declared <- trajectories(rows, censored = list("99" = 4:5), states = 1:5)
  expect_identical(declared$states, as.character(1:5))
})

test_that("a wide table keeps the missing states that say a unit lives", {
  wide <- rbind(c("A", NA, NA), c("A", "D", NA), c("A", "A", "A"))
  expect_identical(trajectories(wide)$recording, list(waves = 3L))
  paths <- trajectories(wide, timed = "D")
  expect_identical(paths$lengths, c(3, 2, 3))
  expect_identical(trajectories(trajectories(wide), timed = "D"), paths)
  expect_error(as_counts(paths), "timed", class = "ergodic_error_recording")
})

test_that("start-stop rows become dated paths", {
  rows <- data.frame(
    id = c(1, 1, 1, 2, 2, 3, 3, 4, 4), from = c(1, 1, 2, 1, 1, 1, 2, 1, 1),
    to = c(2, 3, 3, 2, 3, 2, 3, 2, 2), start = c(0, 0, 2, 0, 0, 0, 3, 0, 5),
    stop = c(2, 2, 5, 4, 4, 1, 6, 2, 7), status = c(1, 0, 1, 0, 1, 1, 0, 0, 0)
  )
  read <- function(rows, ...) {
    trajectories(rows, time = "start", end = "stop", ...)
  }
  paths <- read(shuffled(rows), from = "from", to = "to", status = "status")
  expect_identical(
    log_text(paths), c("10 22 35", "10 34", "10 21 .1 23 26", "10 .2 15 17")
  )
  expect_identical(paths$recording, list(timed = TRUE, closed = TRUE))
  expect_identical(read(rows), paths)
  expect_identical(trajectories(as.data.frame(paths)), paths)
  expect_identical(
    log_text(quiet_paths(csv_file(rows), time = "start", end = "stop")),
    log_text(paths)
  )
  expect_error(read(rows, status = FALSE), "at most one move")
  expect_error(read(transform(rows, status = status + 1)), "`status`")
  expect_error(read(transform(rows, stop = stop + 1)), "overlap")
  expect_error(read(transform(rows, status = 0)), "in which the one before")
  expect_error(read(transform(rows, stop = start)), "some length")
  expect_error(read(transform(rows, from = replace(from, 2L, 2))), "one `from`")
  expect_error(read(rows, every = "year"), "`every`")
  expect_error(
    count_file(csv_file(rows), from = "from", to = "to", time = 4, end = 5),
    "`from` and `to` cannot"
  )
})

test_that("frequencies repeat paths, from a frame or a file", {
  rows <- data.frame(path = c("a>conv", "a>null", "b>a"), n = c(3, 7, 0))
  for (x in list(
    transition_counts(rows, state = "path", sep = ">", n = "n"),
    quiet_counts(csv_file(rows), state = "path", sep = ">", n = "n")
  )) {
    expect_identical(as.data.frame(x)$n, c(3, 7))
    expect_true(x$recording$repeated)
  }
  expect_error(trajectories(rows$path, sep = ">", n = c(1, 0.5, 1)), "whole")
  expect_error(
    trajectories(rows$path, sep = ">", n = 1e12),
    class = "ergodic_error_limit"
  )
})

test_that("`step = \"visit\"` orders the rows and drops their times", {
  log <- event_log("A9 B2 C2 A40", "B0.5 A7")
  paths <- expect_silent(trajectories(log, step = "visit"))
  expect_identical(log_text(paths), c("B1 C2 A3 A4", "B1 A2"))
  expect_identical(paths$recording, list(visit = TRUE))
  log <- event_log("A1 B4 A40", "B0 A7")
  expect_routes(log, transition_counts(log, step = "visit"), step = "visit")
  expect_identical(
    trajectories(read_log("A1 B2 A5"), step = "visit")$codes, c(1L, 2L, 1L)
  )
})

test_that("periods without a row are marked, and may follow every row", {
  paths <- read_log("A0 .2 B5", step = 1)
  expect_identical(paths$filled, c(FALSE, TRUE, FALSE, TRUE, TRUE, FALSE))
  expect_error(read_log("A0 B2 B5"), "across_gaps")
  expect_identical(
    quietly(as_paths(event_log("A0 .2 B5"), "x", gaps_ok = TRUE))$filled,
    paths$filled
  )
})

test_that("a recording survives selecting, joining and the long form", {
  log <- c("A0 U1 D3", "A0 B1 .2 A4", "B1 B2")
  for (timed in list(TRUE, "D")) {
    paths <- read_log(log,
      timed = timed, until = 6, absorbing = "D", censored = list(
        U = c("A", "B")
      )
    )
    expect_identical(c(paths[1L], paths[2:3]), paths)
    fields <- setdiff(names(paths), "notes")
    expect_identical(trajectories(as.data.frame(paths))[fields], paths[fields])
    expect_identical(trajectories(paths), paths)
    expect_output(print(paths), "\"U\" means one of")
  }
  expect_error(c(paths, read_log(log)), class = "ergodic_error_recording")
})

test_that("a fit's recording fills in only what the data leave open", {
  fitted <- list(timed = "D", censored = list(U = "A"), closed = TRUE)
  read <- function(...) as_paths(c("A", "A"), "x", ..., recording = fitted)
  expect_identical(read()$recording, list(timed = "D"))
  expect_identical(read(timed = FALSE)$recording, list(timed = FALSE))
  expect_error(read(tiemd = TRUE), "tiemd")
})

test_that("weights are refused by what cannot use them, unless dropped", {
  rows <- data.frame(a = 1:2, b = 2:1, w = c(1, 3))
  paths <- trajectories(rows, columns = 1:2, weight = "w")
  expect_error(transition_counts(paths), "weight = FALSE")
  expect_identical(transition_counts(paths, weight = FALSE)$cells$n, c(1, 1))
})
