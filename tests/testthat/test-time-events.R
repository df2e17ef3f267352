snapshots <- function(id, time, state, ...) {
  suppressMessages(trajectories(data.frame(id, time, state), ...))
}

test_that("snapshots agree with looking up each period's end", {
  set.seed(1)
  id <- sample(c("x", "y", "z"), 60L, TRUE)
  time <- as.Date("2019-11-20") + sample(seq(0, 900, 9), 60L, TRUE)
  state <- sample(c("a", "b", "c", NA), 60L, TRUE)
  for (every in c("day", "week", "month", "quarter", "year")) {
    begins <- as.Date(levels(cut(range(time), every)))
    after <- seq(begins[1L], by = every, length.out = length(begins) + 1L)
    ends <- after[-1L] - 1
    expected <- lapply(split(seq_along(id), id), function(rows) {
      rows <- rows[order(time[rows])]
      state[rows[findInterval(ends, time[rows])]]
    })
    expect_identical(
      path_labels(snapshots(id, time, state, every = every, until = max(ends))),
      expected
    )
  }
})

test_that("ties, conflicts and withdrawals are reported", {
  paths <- quiet_paths(package_file("rating_events.csv"),
    id = "Issuer", time = "Date", state = "Rating", every = "year", na = "NR"
  )
  expect_identical(path_labels(paths), list(
    Alder = c("A", "A", "BBB", "BBB"), Birch = c("BB", "CCC/C", "D", "D"),
    Cedar = c("BBB", "BBB", "BBB", "A"), Damson = c("BB", "BB", NA)
  ))
  expect_equal(paths$first, c(2019, 2019, 2019, 2020))
  expect_snapshot(paths)
})

test_that("a time of day belongs to its date in its own zone", {
  time <- as.POSIXct(
    c("2024-01-31 23:30", "2024-02-01 00:30"), "America/New_York"
  )
  paths <- snapshots(
    1, time, c("a", "b"), every = "month", until = "2024-02-29"
  )
  expect_identical(path_labels(paths)[[1L]], c("a", "b"))
})

test_that("snapshots need dates, and a size that fits", {
  expect_refusal(snapshots(1, 1:2, "a", every = "year"), "time", "format")
  far <- .Date(c(0, 1e12))
  expect_refusal(snapshots(1, far, "a", every = "day"), "limit", "mistyped")
  expect_refusal(
    snapshots(1, far, "a", every = "day", step = 1), "input", "both"
  )
})
