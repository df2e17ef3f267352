ratings <- function(risk) {
  markov_chain(
    rbind(c(0.9 - risk, 0.1, risk), c(0.1, 0.85, 0.05), c(0, 0, 1)),
    c("good", "weak", "default")
  )
}

# The counts that `n` moves out of each living state would have on average.
mean_counts <- function(risk, n, ...) {
  transition_counts(round(as.matrix(ratings(risk)) * c(n, n, 0)), ...)
}

by_ratio <- function(x, ..., reference = ratings(0.002), tolerance = 2) {
  equivalence_test(x, reference, tolerance, scale = "ratio", ...)
}

test_that("a default chance that is ten times too high is beyond", {
  loans <- simulate(ratings(0.02), 1000, length = 6, seed = 1)
  expect_identical(
    equivalence_test(loans, ratings(0.002), 0.05)$decision, "within"
  )
  result <- by_ratio(loans, to = "default")
  expect_identical(result$states$decision, c("beyond", "within", "within"))
  expect_true(result$conf.int[1] < 10 && result$conf.int[2] > 10)
  expect_snapshot(result)
  expect_output(print(summary(result)), "\"good\" to \"default\"")
  expect_identical(tidy(result), result$states)
  expect_identical(glance(result)$decision, "beyond")
  expect_drawing(result)
  expect_identical(by_ratio(loans)$decision, "beyond")
  expect_identical(by_ratio(loans, states = "weak")$decision, "within")
})

test_that("a chance that is far too low is beyond too", {
  result <- by_ratio(mean_counts(0, 5000), reference = ratings(0.02))
  expect_identical(result$decision, "beyond")
  expect_identical(result$estimate, Inf)
  expect_drawing(result)
})

test_that("a cohort's limits are Clopper and Pearson's", {
  cells <- by_ratio(mean_counts(0.02, 1000, design = "cohort"),
    states = c("good", "weak"), to = "default"
  )$states
  limit <- function(hits, error, side) {
    binom.test(hits, 1000, conf.level = 1 - 2 * error)$conf.int[side]
  }
  expect_equal(
    cells$upper, c(limit(20, 0.04, 2), limit(50, 0.04, 2)) / c(0.002, 0.05)
  )
  # Only a limit that proves a departure pays for all four that could.
  expect_equal(
    cells$lower, c(limit(20, 0.01 / 4, 1), limit(50, 0.04, 1)) / c(0.002, 0.05)
  )
})

test_that("an interval holds its ratio, summed over all outcomes", {
  for (fixed in c(TRUE, FALSE)) {
    limits <- cpp_ratio_limits(
      list(p = rep(0.05, 301), n = 0:300 + 0, total = rep(300, 301)),
      -log(c(0.005, 0.04)), fixed, NA, new_execution(1L, "")
    )
    coverage <- vapply(exp(seq(-3, 2.9, by = 0.02)), function(ratio) {
      held <- limits[, 1] <= ratio & ratio <= limits[, 2]
      sum(dbinom(0:300, 300, 0.05 * ratio)[held])
    }, 0)
    expect_gte(min(coverage), 0.95)
    if (fixed) expect_lt(min(coverage), 0.97)
  }
})

test_that("the forecast of more data is about what settles it", {
  run <- function(n) {
    by_ratio(mean_counts(0.002, n), states = "good", to = "default")
  }
  first <- run(1000)
  expect_identical(first$decision, "inconclusive")
  expect_output(print(first), "times the present data")
  needed <- 1000 + first$states$more
  expect_identical(run(1.3 * needed)$decision, "within")
  expect_identical(run(0.7 * needed)$decision, "inconclusive")
})

test_that("a zero of the reference is beyond once seen, and else not judged", {
  seen <- by_ratio(mean_counts(0.001, 1000), reference = ratings(0))
  expect_identical(seen$decision, "beyond")
  expect_identical(seen$conf.int[1], Inf)
  expect_drawing(seen)
  unseen <- by_ratio(mean_counts(0, 1e4),
    reference = ratings(0), to = "default"
  )
  expect_identical(unseen$states$state, "weak")
  expect_match(unseen$cautions, "has a zero.*\"good\"", all = FALSE)
  expect_error(
    by_ratio(mean_counts(0, 100),
      reference = ratings(0), states = "good", to = "default"
    ),
    "no ratio to judge"
  )
})

test_that("a state that is never left cannot be judged", {
  result <- by_ratio(rep("good", 20), to = "default")
  expect_identical(result$decision, "inconclusive")
  expect_identical(result$states$ratio, c(0, NA))
  expect_output(print(result), "never leave")
})

test_that("arguments that do not suit the scale are refused", {
  counts <- mean_counts(0.02, 100)
  expect_error(by_ratio(counts, tolerance = 0.1), "above 1")
  expect_error(by_ratio(counts, to = "defualt"), "nearest match")
  expect_error(equivalence_test(counts, ratings(0), 0.1, to = "weak"), "ratio")
  expect_error(equivalence_test(counts, ratings(0), 2, scale = "odds"), "scale")
})
