spells <- data.frame(
  id = c(1, 1, 2, 2), begin = c(1, 4, 1, 3), end = c(3, 6, 2, 6),
  state = c("school", "job")
)

test_that("a spell holds its state from its first period to its last", {
  counts <- transition_counts(spells[4:1, ], time = "begin", end = "end")
  expect_equal(as.matrix(counts), labelled_rows(c("job", "school"), 5, 0, 2, 3))
  expect_as_whole(csv_file(spells), time = "begin", end = "end")
  spells$begin[2L] <- 6
  paths <- quietly(trajectories(spells, time = "begin", end = "end"))
  expect_identical(path_labels(paths)[[1L]], rep(c("school", NA, "job"), 3:1))
  expect_error(trajectories(spells), "`end`", class = "ergodic_error_time")
})

test_that("spells that overlap or run backwards are refused by every route", {
  skip_on_cran()
  faults <- list(c(4, 6, 2, 6), c(3, 3, 2, 6), c(9, 5, 2, 6), c(9, 3, 2, 6))
  for (last in faults) {
    spells$end <- last
    refuse <- function(f, ...) {
      expect_refusal(f(..., time = "begin", end = "end"), "time", "overlap")
    }
    refuse(trajectories, spells)
    refuse(count_file, csv_file(spells), chunk_size = 1)
    refuse(transition_counts, small_table(spells), "rows")
  }
})

test_that("spells need periods, and both their ends", {
  read <- function(frame, ...) {
    trajectories(frame, time = "begin", end = "end", ...)
  }
  dated <- transform(spells, begin = .Date(begin), end = format(.Date(end)))
  expect_refusal(read(dated), "time", "`step`")
  expect_identical(read(dated, step = "day")$codes, read(spells)$codes)
  expect_refusal(read(dated, every = "day"), "input", "`every` or `end`")
  expect_refusal(trajectories(spells, end = "end"), "time", "needs `time`")
  expect_refusal(read(transform(spells, end = NA)), "missing", "`end`")
  expect_refusal(read(transform(spells, end = end + 0.5), step = 1), "time")
  expect_refusal(read(transform(spells, end = c(3, 1e12, 2, 6))), "limit")
})
