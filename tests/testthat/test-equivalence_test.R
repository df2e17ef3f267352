scaled_counts <- function(chain, n, ...) {
  transition_counts(round(as.matrix(chain) * n), ...)
}

test_that("the three decisions follow the interval", {
  decide <- function(n, tolerance) {
    equivalence_test(scaled_counts(abc_changed, n), abc_chain, tolerance)
  }
  expect_identical(decide(1e4, 0.35)$decision, "within")
  expect_identical(decide(30, 0.35)$decision, "inconclusive")
  beyond <- decide(1e4, 0.25)
  expect_identical(beyond$decision, "beyond")
  expect_identical(beyond$states$decision, c("within", "beyond", "within"))
  expect_equal(beyond$estimate, 0.3)
  expect_equal(as.vector(decide(1e15, 0.25)$conf.int), c(0.3, 0.3),
    tolerance = 1e-6
  )
})

test_that("a cohort on two states has Clopper and Pearson's limits", {
  counts <- transition_counts(rbind(c(70, 30), c(50, 50)), design = "cohort")
  reference <- rbind(c(0.9, 0.1), c(0.5, 0.5))
  row <- equivalence_test(counts, reference, 0.1)$states[1L, ]
  limit <- function(...) binom.test(30, 100, ...)$conf.int - 0.1
  expect_equal(row$upper, limit(alternative = "less", conf.level = 0.96)[2L])
  expect_equal(
    row$lower, limit(alternative = "greater", conf.level = 1 - 0.01 / 4)[1L]
  )
})

test_that("the interval covers the truth, on the boundary too", {
  set.seed(1)
  results <- replicate(200, {
    x <- simulate(abc_changed, length = 400)
    test <- equivalence_test(x, abc_chain, 0.3)
    c(test$conf.int, test$decision != "inconclusive")
  })
  expect_gte(mean(results[1L, ] <= 0.3 & results[2L, ] >= 0.3), 0.95)
  expect_lte(mean(results[3L, ]), 0.05)
  expect_lt(mean(results[2L, ] - results[1L, ]), 0.4)
})

test_that("a row's variance and support tighten Hoeffding's interval", {
  hoeffding <- sqrt(1025 * (log(40) + log(41) / 2)) / 2000
  sticky <- markov_chain(0.97 * diag(3) + 0.01)
  test <- equivalence_test(scaled_counts(sticky, 2000), sticky, 0.5)
  expect_lt(test$conf.int[2L], hoeffding / 2.5)

  ring <- function(stay) {
    markov_chain(stay * diag(200) + (1 - stay) * diag(200)[c(2:200, 1), ])
  }
  test <- equivalence_test(scaled_counts(ring(0.6), 2000), ring(0.5), 0.03)
  expect_identical(test$decision, "beyond")
})

test_that("an inconclusive answer says about how much more data it needs", {
  test <- equivalence_test(scaled_counts(abc_chain, 200), abc_chain, 0.05)
  expect_identical(test$decision, "inconclusive")
  needed <- max(test$states$n + test$states$more)
  set.seed(2)
  within <- function(n) {
    mean(replicate(20, {
      x <- t(apply(as.matrix(abc_chain), 1L, rmultinom, n = 1L, size = n))
      colnames(x) <- rownames(x)
      equivalence_test(x, abc_chain, 0.05)$states$decision == "within"
    }))
  }
  expect_gt(within(2 * needed), 0.85)
  expect_lt(within(needed / 2), 0.15)
})

test_that("unvisited, absorbing and forbidden moves are each accounted for", {
  x <- rep(c("a", "a", "b", "b"), 300)
  test <- equivalence_test(x, abc_chain, 0.9)
  expect_identical(test$decision, "inconclusive")
  expect_equal(c(test$states$lower[3L], test$states$upper[3L]), c(0, 1))
  expect_identical(
    equivalence_test(x, abc_chain, 0.9, states = c("b", "a"))$decision, "within"
  )
  unseen <- equivalence_test(x, abc_chain, 0.9, states = "c")
  expect_identical(unseen$estimate, NA_real_)

  rows <- rbind(c(0.9, 0.1), c(0, 1))
  test <- equivalence_test(rbind(c(900, 100), 0), rows, 0.1)
  expect_identical(test$decision, "within")
  expect_match(test$cautions, "absorbing")
  rare <- equivalence_test(rbind(c(900, 100), c(1, 999)), rows, 0.1)
  expect_identical(rare$decision, "within")
  common <- equivalence_test(rbind(c(900, 100), c(300, 700)), rows, 0.1)
  expect_identical(common$decision, "beyond")
  expect_equal(equivalence_test(c(1, 1), matrix(1), 0.1)$conf.int[2L], 0)
})

test_that("sparse and dense references agree, with wide rows too", {
  set.seed(3)
  rows <- proportions(matrix(rexp(900) * (runif(900) < 0.5), 30), 1L)
  x <- simulate(markov_chain(rows), length = 2e4)
  dense <- equivalence_test(x, rows, 0.1)
  sparse <- equivalence_test(x, Matrix::Matrix(rows, sparse = TRUE), 0.1)
  expect_equal(dense$states, sparse$states)
  expect_true(all(dense$states$upper > dense$states$tv))
})

test_that("every argument refuses junk, or its absence", {
  skip_on_cran()
  good <- list(x = c("a", "b", "c"), reference = abc_chain, tolerance = 0.1)
  for (arg in names(good)) {
    expect_error(do.call(equivalence_test, good[names(good) != arg]),
      class = "ergodic_error"
    )
  }
  for (arg in names(formals(equivalence_test))) {
    for (junk in junk_values) {
      arguments <- replace(good, arg, list(junk))
      expect_error(do.call(equivalence_test, arguments),
        class = "ergodic_error"
      )
    }
  }
  tiny <- equivalence_test(good$x, abc_chain, 1e-300, alpha = 1e-300)
  expect_identical(tiny$states$more, rep(Inf, 3))
})

test_that("a reference or paths past the memory limit are refused", {
  x <- rep(c("a", "b", "c", "c"), 500)
  withr::local_options(ergodic.max_memory = 5e3)
  expect_identical(equivalence_test(x, abc_chain, 0.1)$decision, "beyond")
  refused <- function(call) expect_error(call, class = "ergodic_error_limit")
  refused(equivalence_test(list(x, x), abc_chain, 0.1))
  refused(equivalence_test(1:9, matrix(1 / 9, 9, 9), 0.1))
})

test_that("the result prints, converts and plots", {
  test <- equivalence_test(scaled_counts(abc_changed, 200), abc_chain, 0.35)
  expect_snapshot({
    test
    equivalence_test(scaled_counts(abc_changed, 2000), abc_chain, 0.1)
    summary(equivalence_test(c("a", "b", "a"), abc_chain, 0.1))
  })
  expect_identical(tidy(test), as.data.frame(test))
  expect_equal(glance(test)$conf.high, test$conf.int[2L])
  expect_drawing(test)
})
