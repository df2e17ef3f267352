persistence <- markov_chain(0.25 + diag(0.25, 3), c("0", "1-5", "6+"))

test_that("the printed test reads as an answer", {
  set.seed(1)
  expect_snapshot(identity_test(alofi_rain$rain, persistence))
  expect_snapshot(summary(g_test(alofi_rain$rain[1:12], persistence)))
  with_zero <- rbind(c(0.5, 0.5, 0), 1 / 3, 1 / 3)
  expect_snapshot(identity_test(c(1, 1, 3), with_zero))
})

test_that("the result is an htest with tidy tables", {
  result <- identity_test(alofi_rain$rain, persistence, replicates = 99)
  expect_s3_class(result, "htest")
  expect_identical(result$data.name, "alofi_rain$rain")
  expect_named(tidy(result), c("state", "n", "tv", "p_adjusted"))
  expect_identical(as.data.frame(result), tidy(result))
  expect_identical(glance(result)$p.value, 0.01)
  expect_equal(result$expected, rowSums(result$observed) * persistence$matrix)
})

test_that("the squared residuals of the cells sum to G", {
  result <- g_test(alofi_rain$rain, persistence)
  expect_equal(sum(result$cells$residual^2), unname(result$statistic))
})

test_that("labels are printed as text, never evaluated", {
  labels <- c("{stop('run')}", "%s\\n")
  odd <- markov_chain(matrix(0.5, 2, 2), labels)
  result <- identity_test(labels[c(1, 2, 1)], odd, replicates = 19)
  expect_output(print(summary(result)), "{stop('run')}", fixed = TRUE)
  expect_error(identity_test(c("{1+1}", labels), odd), "{1+1}", fixed = TRUE)
})

test_that("every kind of result plots", {
  ring <- markov_chain(lazy_ring(300))
  set.seed(1)
  expect_drawing(identity_test(alofi_rain$rain, persistence, replicates = 99))
  expect_drawing(g_test(alofi_rain$rain, persistence))
  expect_drawing(identity_test(c(1, 5), ring, replicates = 19))
  expect_drawing(identity_test(c(1, 1), matrix(1), replicates = 19))
})

test_that("an estimate without its data is refused", {
  set.seed(1)
  rain <- alofi_rain$rain
  fit <- markov_chain(fit_chain(rain[1:500]))
  expect_refusal(identity_test(rain[-(1:500)], fit), "estimate", "n = ")
  expect_true(identity_test(rain, as.matrix(fit), replicates = 99)$exact)
})

test_that("`digits` is not advised to those who gave it", {
  set.seed(1)
  cured <- transition_counts(rbind(c(90, 10), c(1, 9)), design = "cohort")
  result <- identity_test(cured, rbind(c(0.9, 0.1), c(0, 1)),
    digits = 2, replicates = 99
  )
  text <- paste(capture.output(result), collapse = " ")
  expect_match(text, "These leave an absorbing state")
  expect_no_match(text, "give `digits`")
})
