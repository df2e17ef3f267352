long <- function(id, time, state = "a", ...) {
  suppressMessages(trajectories(data.frame(id, time, state), ...))
}

test_that("rows in any order give the paths that a direct look-up gives", {
  set.seed(1)
  panel <- expand.grid(time = seq(10, 200, 10), id = c(3:20, 25L))
  panel$state <- sample(c("a", "b", "c"), nrow(panel), TRUE)
  all <- seq_len(nrow(panel))
  some <- sample(all, 300L)
  for (rows in list(all, rev(all), sort(some), some)) {
    part <- panel[rows, ]
    expected <- lapply(split(part, part$id), function(unit) {
      unit$state[match(seq(min(unit$time), max(unit$time), 10), unit$time)]
    })
    for (state in list(part$state, factor(part$state))) {
      paths <- long(part$id, part$time, state, step = 10)
      expect_identical(path_labels(paths), expected)
    }
  }
})

test_that("a factor's empty or missing level is a missing state", {
  for (state in list(factor(c("a", "a", "")), addNA(c("a", "a", NA)))) {
    expect_identical(path_labels(long(1, 1:3, state))[[1L]], c("a", "a", NA))
  }
})

test_that("numbers that spell months or days are not taken for periods", {
  months <- c(202411L, 202412L, 202501L)
  expect_refusal(long(1, months), "ambiguous", "%Y%m.*step = 1")
  expect_refusal(
    long(1, c(20240130, 20240131, 20240201)), "ambiguous", "%Y%m%d"
  )
  expect_equal(long(1, months, format = "%Y%m", step = "month")$lengths, 3)
  expect_equal(long(1, months, step = 1)$lengths, 91)
  expect_equal(long(1, 202398:202402)$lengths, 5)
})

test_that("times and units that cannot be laid out are refused", {
  expect_refusal(long(1, c(1, 2, 2)), "time", "several at time 2")
  expect_refusal(long(1, c(0, 2, 5), step = 2), "time", "time 5")
  expect_refusal(long(1, c(2000, 2005, 2010)), "time", "`step`")
  expect_refusal(long(1, c(1, 2, 1e15)), "limit")
  expect_refusal(long(1, c(-1e308, 1e308)), "time", "finite")
  expect_refusal(long(c(1, NA), 1:2), "missing", "row 2")
  edited <- list2DF(list(
    id = structure(c(1L, 9L), levels = "x", class = "factor"), state = 1:2
  ))
  expect_refusal(trajectories(edited), "column")
})
