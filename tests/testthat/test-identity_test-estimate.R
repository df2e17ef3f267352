cohort <- function(...) transition_counts(rbind(...), design = "cohort")
old <- rbind(c(90, 10, 0), c(8, 80, 12), c(0, 0, 0))
new <- rbind(c(40, 8, 2), c(2, 36, 12), c(0, 0, 0))
fit <- fit_chain(cohort(old), absorbing = "3")
printed <- function(x) paste(trimws(capture.output(x)), collapse = " ")

test_that("two cohorts of one row get the hypergeometric p-value", {
  set.seed(1)
  result <- identity_test(cohort(c(6, 6), 0),
    fit_chain(cohort(c(18, 4), 0), absorbing = "2"), "pearson",
    replicates = 9999
  )
  far <- abs(0:10 - 12 * 10 / 34) >= 6 - 12 * 10 / 34 - 1e-9
  expect_share(result$p.value, sum(dhyper(0:10, 10, 24, 12)[far]), 9999)
  expect_true(result$exact)
})

test_that("the parts are the classical two-sample statistics", {
  set.seed(1)
  expect_silent(result <- identity_test(cohort(new), fit, replicates = 19))
  parts <- stats::setNames(result$parts$value, result$parts$part)
  tables <- lapply(1:2, function(row) rbind(new[row, ], old[row, ]))
  pearson <- suppressWarnings(sapply(tables, \(x) chisq.test(x)$statistic))
  expect_equal(parts[["pearson"]], sum(pearson))
  expect_equal(parts[["g"]], sum(result$residuals^2))
  by_row <- function(column) {
    split <- sapply(1:2, function(row) {
      x <- tables[[row]]
      cbind(x[, column[row]], rowSums(x) - x[, column[row]])
    })
    test <- mantelhaen.test(array(split, c(2, 2, 2)), correct = FALSE)
    unname(test$statistic)
  }
  expect_equal(parts[["absorption"]], by_row(c(3, 3)))
  expect_equal(parts[["diagonal"]], by_row(1:2))

  g <- suppressWarnings(identity_test(cohort(new), fit, asymptotic = TRUE))
  expect_equal(unname(c(g$statistic, g$parameter)), c(parts[["g"]], 4))
  expect_equal(g$p.value, pchisq(parts[["g"]], 4, lower.tail = FALSE))
})

test_that("a move that the estimate lacks is possible unless ruled out", {
  set.seed(1)
  lacking <- cohort(c(44, 5, 1), c(4, 40, 6), 0)
  expect_gt(identity_test(lacking, fit, replicates = 99)$p.value, 0.2)
  expect_identical(identity_test(lacking, as.matrix(fit))$p.value, 0)
  cured <- cohort(c(45, 5, 0), c(4, 40, 6), c(1, 0, 3))
  published <- markov_chain(as.matrix(fit), n = c(100, 100, NA))
  for (reference in list(fit, published)) {
    result <- identity_test(cured, reference, replicates = 19)
    expect_identical(result$p.value, 0)
    expect_identical(result$impossible$from, "3")
    expect_match(printed(result), "The estimate rules these out")
    expect_drawing(result)
  }
  unsaid <- identity_test(cured, suppressMessages(fit_chain(cohort(old))))
  expect_gt(unsaid$p.value, 0.2)
  expect_match(unsaid$cautions, "reference has no data", all = FALSE)
})

test_that("the level holds against a fit to a path of the same size", {
  skip_on_cran()
  set.seed(1)
  chain <- markov_chain(three_states)
  p <- replicate(200, identity_test(
    simulate(chain, length = 200), fit_chain(simulate(chain, length = 200)),
    replicates = 19, threads = 1
  )$p.value)
  # Taken as known, the fit is rejected more than half of the time.
  expect_lt(abs(mean(p <= 0.2) - 0.2), 0.085)
})

test_that("published totals give the test of their counts, unguaranteed", {
  published <- markov_chain(as.matrix(fit), n = rowSums(old))
  results <- lapply(list(fit, published), function(reference) {
    set.seed(1)
    identity_test(cohort(new), reference, replicates = 199)
  })
  expect_identical(results[[1]]$p.value, results[[2]]$p.value)
  expect_false(results[[2]]$exact)
  expect_match(printed(results[[2]]), "published totals of 200 moves")
  expect_equal(results[[2]]$expected, 50 * as.matrix(fit) * (1:3 < 3))
  expect_drawing(results[[2]])
  expect_output(print(summary(results[[2]])), "absorption")
})

test_that("`digits` excuses the rounding of a published matrix, and no more", {
  set.seed(1)
  published <- markov_chain(rbind(c(1, 0), c(0.1, 0.9)), n = 1e6)
  p <- function(moved, ...) {
    x <- cohort(c(1e6 - moved, moved), c(104000, 896000))
    identity_test(x, published, replicates = 99, ...)$p.value
  }
  expect_identical(p(4000), 0.01)
  expect_gt(p(4000, digits = 2), 0.5)
  expect_identical(p(7000, digits = 2), 0.01)
})

test_that("no argument is ignored in silence", {
  quick <- function(...) identity_test(cohort(new), fit, replicates = 19, ...)
  expect_warning(quick(digits = 2), "`digits` was not used")
  expect_warning(quick(horizon = 2), "`horizon` was not used")
  expect_refusal(quick(across_gaps = TRUE), "design", "`across_gaps`")
  expect_error(quick(timed = TRUE), "`timed`", class = "ergodic_error")
})

test_that("data that stop are compared with a fit to data that go on", {
  set.seed(1)
  chain <- markov_chain(three_states)
  paths <- lapply(as.list(simulate(chain, 300, length = 8)), as.character)
  last <- chain$states[3]
  padded <- lapply(paths, \(x) replace(x, cumsum(x == last) > 0, last))
  reference <- fit_chain(simulate(chain, length = 2000))
  p <- function(...) {
    identity_test(padded, reference, replicates = 99, ...)$p.value
  }
  expect_identical(p(), 0.01)
  expect_gt(p(stop = last, horizon = 8), 0.05)
})

test_that("a shock in each period has the spread that the model gives it", {
  # With endless units, a default rate of a half is pnorm(Z) at correlation 1/2,
  # which is uniform. That gives the statistic directly.
  half <- rbind(c(0.5, 0.5), c(0, 1))
  set.seed(1)
  for (k in c(1, 8)) {
    reference <- markov_chain(half, n = c(1e8, NA), periods = k)
    data <- identity_data(
      cohort(c(50001, 49999), 0), reference,
      segment_settings(correlation = 0.5), "x"
    )
    way <- data$estimate$simulated
    null <- rank_two_samples(
      way, FALSE, two_sample_weights * (1:9 == 1),
      segment_settings(replicates = 3999), draw_key()
    )$null
    pairs <- replicate(20000, c(runif(1), mean(runif(k))))
    pooled <- (pairs[1, ] + 1000 * pairs[2, ]) / 1001
    direct <- 1e5 * (pairs[1, ] - pairs[2, ])^2 / (pooled * (1 - pooled))
    expect_equal(median(null) / median(direct), 1, tolerance = 0.15)
  }
})

test_that("a shock explains a bad year, and the result says what it took", {
  set.seed(1)
  reference <- markov_chain(as.matrix(fit), n = c(1e4, 1e4, 0), periods = 5)
  bad_year <- cohort(c(1740, 260, 0), c(120, 1570, 310), 0)
  expect_lt(identity_test(bad_year, reference, replicates = 99)$p.value, 0.05)
  result <- identity_test(bad_year, reference,
    correlation = 0.05, replicates = 99
  )
  expect_gt(result$p.value, 0.05)
  expect_false(result$exact)
  expect_gt(result$explaining_correlation, 0)
  expect_match(
    printed(summary(result)), "span 1 period, and the reference rests on 5"
  )
})

test_that("segments are tested against an estimate, on any number of threads", {
  segments <- list(a = cohort(new), b = cohort(old[, c(2, 1, 3)]))
  tests <- lapply(1:2, function(threads) {
    set.seed(1)
    expect_silent(
      segment_tests(segments, fit, replicates = 99, threads = threads)
    )
  })
  expect_identical(tests[[1]], tests[[2]])
  expect_identical(tests[[1]]$exact, c(TRUE, TRUE))
  expect_true(tests[[1]]$rejected[2])
})

test_that("a fit's `allowed` rules moves out, and its prior adds no data", {
  test <- function(...) {
    set.seed(1)
    reference <- fit_chain(cohort(old), absorbing = "3", ...)
    identity_test(cohort(new), reference, replicates = 99)
  }
  expect_identical(test(allowed = old + diag(3) > 0)$impossible$n, 2)
  smoothed <- test(prior = 50)
  expect_identical(smoothed$p.value, test()$p.value)
  expect_match(smoothed$cautions, "counts behind the fit", all = FALSE)
})

test_that("a fit to a balanced panel is compared path by path, exactly", {
  set.seed(1)
  chain <- markov_chain(three_states)
  panel <- function() simulate(chain, 60, length = 5)
  for (reversible in c(FALSE, TRUE)) {
    reference <- fit_chain(panel(), reversible = reversible)
    result <- identity_test(panel(), reference, replicates = 19)
    expect_match(result$calibration, "whole paths")
    expect_true(result$exact)
  }
  counted <- identity_test(transition_counts(panel()), reference)
  expect_false(counted$exact)
})

test_that("the drift follows the reference's order of states", {
  set.seed(1)
  states <- c("low", "mid", "high")
  paths <- replicate(2, sample(states, 200, TRUE), simplify = FALSE)
  reference <- fit_chain(paths[[2]], states = states)
  drift <- function(x, reference) {
    parts <- identity_test(x, reference, replicates = 19)$parts
    parts$value[parts$part == "drift"]
  }
  numbers <- lapply(paths, match, states)
  expect_equal(
    drift(paths[[1]], reference), drift(numbers[[1]], fit_chain(numbers[[2]]))
  )
})

test_that("pairs at a lag are not taken for independent moves", {
  rain <- alofi_rain$rain
  lagged <- fit_chain(transition_counts(rain[1:500], lag = 2))
  expect_refusal(identity_test(rain[-(1:500)], lagged), "lag")
})

test_that("a fit and a homogeneity test saved by release 0.1.0 still serve", {
  set.seed(1)
  saved <- readRDS(test_path("fixtures", "0.1.0", "all.rds"))$objects
  path <- simulate(saved$fit, length = 100)
  expect_true(identity_test(path, saved$fit, replicates = 19)$exact)
  expect_length(marks_by_panel(plot(saved$homogeneity_test)), 3L)
})

test_that("a thin fit by step keeps its level when its units differ", {
  skip_on_cran()
  set.seed(31)
  # Half the units seldom move.
  people <- function() {
    stay <- rep(c(0.5, 0.97), 100)
    moves <- matrix(runif(1000) > stay, 200) *
      sample(1:4, 1000, TRUE, c(85, 10, 4, 1))
    states <- t(apply(cbind(rep(1:5, 40), moves), 1, cumsum)) %% 5 + 1
    trajectories(unname(split(states, row(states))), states = 1:5)
  }
  p <- replicate(20, {
    fit <- suppressMessages(fit_chain(people(), by = "step"))
    identity_test(people(), fit, replicates = 19)$p.value
  })
  expect_lte(sum(p <= 0.05), 3)
})
