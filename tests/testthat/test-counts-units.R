firms <- data.frame(
  firm = rep(c("A", "B"), each = 3L), year = 2001:2003,
  state = c("ok", "ok", "dead")
)

test_that("units under another name are not joined, and the hint is right", {
  skip_on_cran()
  renamed <- function(...) stats::setNames(firms, c(...))
  frames <- list(
    firms, renamed("ID", "Time", "state"), renamed("bank", "wave", "state"),
    renamed("bank", "year", "state")[order(firms$year), ],
    renamed("bank", "k", "state"), renamed("loanId", "k", "state")[-2L],
    transform(renamed("User.ID", "time", "state"), time = 1:6)
  )
  for (frame in frames) {
    hint <- paste0("id = \"", names(frame)[1L])
    # The readers find a column called "ID" by themselves.
    file <- csv_file(stats::setNames(frame, sub("^ID", "pid", names(frame))))
    expect_refusal(fit_chain(frame), "units", hint)
    expect_refusal(identity_test(frame, diag(2)), "units", hint)
    expect_refusal(read_trajectories(file), "units")
    expect_refusal(count_file(file, chunk_size = 1), "units")
    counts <- quietly(transition_counts(frame, id = names(frame)[1L]))
    expect_equal(as.matrix(counts), labelled_rows(c("dead", "ok"), 0, 0, 2, 2))
  }
  expect_identical(trajectories(firms[-2L], id = FALSE)$lengths, 6)
})

test_that("a second unit is noticed far down a file", {
  file <- csv_file(data.frame(subject = rep(1:2, each = 2e4), state = 1:2))
  expect_refusal(read_trajectories(file), "units")
  expect_refusal(count_file(file, chunk_size = 1e5), "units")
})

test_that("the groups of a grouped data frame are not joined", {
  grouped <- data.frame(g = c("x", "y"), state = c(1, 1, 2, 1, 1, 2))
  attr(grouped, "groups") <- list2DF(list(g = c("x", "y"), .rows = list(1, 2)))
  expect_refusal(trajectories(grouped), "units", "grouped")
  expect_length(trajectories(grouped, id = "g"), 2L)
})

test_that("one path with further columns is one path", {
  withr::local_seed(1L)
  date <- as.Date("2020-11-01") + 0:499
  state <- sample(c("dry", "wet"), 500L, TRUE)
  frame <- data.frame(
    date = date, year = format(date, "%Y"), month = as.POSIXlt(date)$mon,
    station = "Alofi", observer = rep(c("a", "b"), each = 250L), ID = 1:500,
    wind = sample(c("N", "S"), 500L, TRUE), rain = stats::rexp(500L),
    weather_id = match(state, c("dry", "wet")), state = state
  )
  expect_silent(counts <- transition_counts(frame))
  expect_identical(counts, transition_counts(state))
  expect_silent(read_trajectories(csv_file(frame[names(frame) != "ID"])))
  expect_error(
    trajectories(frame[c("observer", "state")]),
    class = "ergodic_error_units"
  )
})

test_that("rows that are out of the order of an unnamed time are refused", {
  expect_error(trajectories(firms[6:1, ], id = "firm"), "time = \"year\"",
    class = "ergodic_error_time"
  )
  expect_silent(trajectories(firms, id = "firm"))
})
