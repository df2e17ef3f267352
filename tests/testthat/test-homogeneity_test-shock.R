# `n` loans for three years from `year`, of which `rate` default in each.
loans <- function(n, rate, year) {
  ends <- findInterval(seq_len(n) / n, 1 - (1 - rate)^(1:2), left.open = TRUE)
  data.frame(
    id = rep(seq_len(n), each = 3), time = year + 0:2,
    state = ifelse(rep(ends, each = 3) < 0:2, "lost", "good")
  )
}
shocked <- function(...) {
  homogeneity_test(..., correlation = 0.1, replicates = 199)
}

test_that("a shock excuses a difference only between different times", {
  set.seed(1)
  first <- loans(2000, 0.1, 2010)
  together <- shocked(first, loans(2000, 0.15, 2010))
  expect_lt(together$p.value, 0.05)
  expect_match(together$assumptions, "share those of the same", all = FALSE)
  apart <- shocked(first, loans(2000, 0.15, 2012))
  expect_gt(apart$p.value, 0.2)
  expect_match(apart$assumptions, "No two samples share", all = FALSE)
  expect_false(apart$exact)
  undated <- shocked(rbind(c(900, 100), 0), rbind(c(850, 150), 0))
  expect_gt(undated$p.value, 0.2)
})

test_that("groups share the shocks of their times, and periods do not", {
  set.seed(1)
  book <- rbind(loans(2000, 0.1, 1), loans(2000, 0.15, 1))
  book$id <- rep(1:4000, each = 3)
  expect_lt(shocked(book, group = rep(1:2, each = 2000))$p.value, 0.05)
  book$time <- book$time + 2 * (book$id > 2000)
  expect_lt(homogeneity_test(book, periods = 2, replicates = 99)$p.value, 0.05)
  expect_gt(shocked(book, periods = 2)$p.value, 0.2)
})

test_that("each period keeps its moves, and their times, across a gap", {
  paths <- trajectories(list(c(1, 2, NA, 2, 1, 1, 2), c(2, 2, 1, 1, 1, 2, 2)))
  samples <- group_samples(timed_paths(paths, 2))
  expect_equal(c(as.matrix(samples[[1]])), c(1, 1, 1, 1))
  expect_equal(c(as.matrix(samples[[2]])), c(2, 1, 2, 1))
  expect_identical(
    period_spans(samples[[2]]), list(begin = c(4, 4), end = c(7, 7))
  )
})

test_that("a shock is refused where it cannot be simulated", {
  rain <- alofi_rain$rain
  expect_refusal(shocked(rain, periods = 2, asymptotic = TRUE), "input", "asym")
  expect_refusal(shocked(rain, periods = 2, pool = FALSE), "input", "pool")
  none <- homogeneity_test(rain, periods = 2, correlation = 0, replicates = 19)
  expect_true(none$exact)
})

test_that("the plot has a cell for each group in each of the worst moves", {
  test <- homogeneity_test(alofi_rain$rain, periods = 4, asymptotic = TRUE)
  expect_identical(nrow(test$group_cells), 36L)
  expect_gte(marks_by_panel(plot(test))[3], 36)
})
