test_that("a family prints what differs, and its lower bound", {
  # The guaranteed length has tests of its own.
  hide <- function(lines) sub("does so from [0-9,]+", "does so from N", lines)
  expect_snapshot(transform = hide, {
    rare_state_family(10, 0.04, 0.15)
    summary(slow_mixing_family(12, 0.02, 0.05), c(10, 1000), runs = 0)
  })
})

test_that("its data frame lists the moves that differ", {
  expect_equal(
    as.data.frame(rare_state_family(2, 0.1, 0.2, signs = -1)),
    data.frame(
      from = "3", to = c("1", "2"), reference = 0.5, alternative = c(0.3, 0.7)
    )
  )
})

test_that("measured risks lie above the floor, and meet the guarantee", {
  family <- rare_state_family(4, 0.1, 0.4)
  set.seed(1)
  measured <- summary(family, runs = 100)
  risks <- as.data.frame(measured)
  expect_identical(measured$lower_bound, lower_bound(family))
  expect_identical(max(risks$length), sample_size(family$reference, 0.4)$length)
  expect_identical(risks$floor, risk_bound(family, risks$length))
  tests <- risks[c("identity_test", "minimax_test")]
  expect_true(all(tests > risks$floor - 0.2))
  expect_true(all(tests[nrow(tests), ] < 0.15))
  expect_output(print(measured), "measured on 100 paths")
})

test_that("the seed fixes the summary, whatever the threads", {
  family <- slow_mixing_family(12, 0.02, 0.05)
  measure <- function(threads) {
    withr::with_seed(1, summary(family, 500, runs = 20, threads = threads))
  }
  expect_identical(measure(1), measure(2))
})

test_that("the plot takes the summary's arguments, and restores par()", {
  for (p in c(0.1, 1e-30)) {
    family <- rare_state_family(4, p, 0.4)
    expect_drawing(family, length = c(9, 99), runs = 5)
  }
  expect_error(plot(family, rnus = 5), "rnus", class = "ergodic_error")
})
