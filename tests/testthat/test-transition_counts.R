table_of <- function(...) unname(as.matrix(transition_counts(...)))

test_that("counts agree with table(), for few states and for many", {
  set.seed(1)
  for (d in c(2, 10, 255, 256, 1100)) {
    path <- c(seq_len(d), sample.int(d, 3000, replace = TRUE))
    expected <- count_by_hand(path, d)
    for (form in list(path, as.character(path), factor(path), list(path + 0))) {
      expect_true(identical(table_of(form), expected))
    }
  }
})

test_that("paths are never joined, to each other or across a missing state", {
  journeys <- list(c(1, 1, 2, 2), c(1, 2, 2), c(1, 1, 1, 2), 2)
  expect_equal(table_of(journeys), rbind(c(3, 3), c(0, 2)))
  expect_equal(
    table_of(c("d", "d", "w", NA, "d", "w", "w")), rbind(c(1, 2), c(0, 1))
  )
})

test_that("unsorted rows are sorted, and a skipped period is a gap", {
  rows <- data.frame(
    id = c(1, 2, 1, 2, 1, 2), t = c(2, 0, 0, 1, 1, 3), s = c(2, 1, 1, 2, 1, 2)
  )
  counts <- transition_counts(rows, id = "id", time = "t", state = "s")
  expect_equal(unname(as.matrix(counts)), rbind(c(1, 2), c(0, 0)))
  expect_identical(counts$design$paths$gaps, c("", "3-3"))
  expect_output(print(counts), "1 gap")
})

test_that("the design counts the paths of each shape", {
  paths <- list(c(1, 2), c(1, 2), c(NA, 2, NA, NA, 1, 1, NA))
  expect_equal(transition_counts(paths)$design$paths, data.frame(
    start = 1:2, end = 2:1, length = c(2, 5), gaps = c("", "2-3"),
    first = c(1, 2), n = c(2, 1), stays = 0
  ))
})

test_that("the counts of one path reveal its start", {
  counts <- transition_counts(count_by_hand(c(2, 1, 1, 3), 3), design = "path")
  expect_identical(counts$design$paths$start, 2L)
  expect_identical(counts$design$paths$length, 4)
  expect_error(
    transition_counts(rbind(c(0, 5), c(0, 0)), design = "path"),
    class = "ergodic_error"
  )
})

test_that("pooling matches states by label and keeps both designs", {
  first <- c("a", "b", "a")
  second <- c("b", "c", "c")
  expect_identical(
    transition_counts(first) + transition_counts(second),
    transition_counts(list(first, second))
  )
  pooled <- transition_counts(1:2) + transition_counts(matrix(1, 2, 2))
  expect_identical(pooled$design$kind, "unknown")
  expect_error(transition_counts(first) + 1, class = "ergodic_error")
})

test_that("counts hold more than 2^31 events, and refuse more than 2^53", {
  large <- transition_counts(matrix(2^31 + 1, 2, 2), design = "cohort")
  expect_identical(as.matrix(large + large)[[1]], 2^32 + 2)
  expect_error(transition_counts(matrix(2^52, 2, 2)), class = "ergodic_error")
})

test_that("proportions, negative counts and empty data are refused", {
  expect_snapshot(error = TRUE, {
    transition_counts(rbind(c(0.8, 0.2), c(0.2, 0.8)))
    transition_counts(rbind(c(8, -2), c(2, 8)))
    transition_counts("a")
  })
  expect_error(transition_counts(matrix(0, 2, 2)), class = "ergodic_error")
  expect_error(transition_counts(1:3, desing = 1), class = "ergodic_error")
})

test_that("the shipped data give their published counts", {
  expect_equal(
    table_of(alofi_rain$rain),
    rbind(c(362, 126, 60), c(136, 90, 68), c(50, 79, 124))
  )
  row <- as.matrix(transition_counts(preproglucacon))["C", ]
  expect_equal(
    unname(row / sum(row)), c(0.3840304, 0.1558935, 0.02281369, 0.4372624),
    tolerance = 1e-6
  )
})

test_that("counts print, summarise and plot", {
  counts <- transition_counts(alofi_rain$rain)
  expect_snapshot(counts)
  expect_snapshot(summary(counts))
  expect_drawing(counts)
})
