test_that("each statistic has its check value", {
  counts <- rbind(c(10, 9, 1), c(3, 8, 9), c(6, 3, 11))
  parts <- identity_test(counts, three_states, replicates = 19)$parts
  check <- c(
    pearson = 8.183333, g = 8.846934, row_sum = 1.276947, row_max = 0.239855,
    cell_max = 1.878861, diagonal = 0.608108, inflow = 0.153992,
    likelihood = 1.096619
  )
  values <- parts$value[match(names(check), parts$part)]
  expect_lt(max(abs(values - check)), 1e-6)
})

test_that("the linear scores and the largest cell match their definitions", {
  p <- three_states
  set.seed(1)
  for (total in c(40, 5000, 1e7)) {
    counts <- t(apply(p, 1, rmultinom, n = 1, size = total)) + 0
    e <- total * p
    score <- function(by) {
      by <- by - rowSums(p * by)
      sum(counts * by) / sqrt(sum(e * by^2))
    }
    rest <- total - counts
    by_hand <- c(
      predictable = score(log(p)), noise = score(log1p(0.02 / (3 * p))),
      drift = score(sign(col(p) - row(p)))^2,
      inflow_max = max(colSums(counts - e)^2 / (1 + colSums(e * (1 - p)))),
      cell_max = max(counts * log(counts / e) + rest * log(rest / (total - e)))
    )
    parts <- identity_test(counts, p, replicates = 19)$parts
    values <- parts$value[match(names(by_hand), parts$part)]
    expect_lt(max(abs(values - by_hand)), 1e-6)
  }
})

test_that("G and Pearson match their definitions at every scale", {
  set.seed(1)
  for (total in c(30, 1e4, 1e9)) {
    counts <- t(apply(three_states, 1, rmultinom, n = 1, size = total)) + 0
    expected <- total * three_states
    pearson <- identity_test(counts, three_states, "pearson", replicates = 19)
    expect_equal(pearson$statistic[[1]], sum((counts - expected)^2 / expected))
    expect_equal(
      unname(g_test(counts, three_states)$statistic),
      g_by_hand(counts, three_states),
      tolerance = 1e-6
    )
  }
})

test_that("Kullback's example gives G = 6.518384 on 6 df", {
  result <- g_test(
    rbind(c(51, 11, 8), c(12, 31, 9), c(6, 11, 10)),
    rbind(c(5, 2, 1), c(2, 4, 2), c(2, 3, 3)) / 8
  )
  expect_equal(result$statistic, c(G = 6.518384), tolerance = 1e-6)
  expect_equal(result$parameter, c(df = 6))
  expect_equal(result$p.value, 1 - pchisq(6.518384, 6), tolerance = 1e-6)
  expect_false(result$exact)
})

test_that("a state that is never visited costs no df, and is named", {
  p <- rbind(c(0.5, 0.4, 0.1), c(0.4, 0.5, 0.1), c(0.3, 0.3, 0.4))
  x <- c(1, 1, 2, 2, 1, 2, 2, 1, 1)
  result <- g_test(x, p)
  expect_equal(unname(result$statistic), 1.785148, tolerance = 1e-6)
  expect_equal(unname(result$parameter), 4)
  expect_identical(result$states$p_adjusted[3], NA_real_)
  expect_match(result$cautions, "Not tested.*\"3\"", all = FALSE)
  set.seed(1)
  expect_share(identity_test(x, p, "g", replicates = 5e4)$p.value, 0.99616, 5e4)
})

test_that("an impossible move gives p = 0, and is located", {
  p <- rbind(c(0.5, 0.5, 0), c(0.25, 0.5, 0.25), c(0, 0.5, 0.5))
  x <- c(1, 2, 2, 1, 3, 3, 2)
  for (result in list(identity_test(x, p), g_test(x, p))) {
    expect_identical(result$p.value, 0)
    expect_identical(result$states$p_adjusted[1], 0)
    expect_equal(
      result$impossible,
      data.frame(from = "1", to = "3", n = 1, path = 1, position = 4)
    )
  }
})

test_that("states are matched by label, never by order", {
  p <- rbind(c(0.6, 0.2, 0.2), c(0.25, 0.5, 0.25), c(0.25, 0.5, 0.25))
  path <- c(1, 1, 1, 1, 2, 2, 2, 1, 3, 2, 3, 3, 1)
  for (labels in list(c("low", "mid", "high"), c("2", "3", "1"))) {
    result <- g_test(labels[path], markov_chain(p, labels))
    expect_equal(unname(result$statistic), 0.3397981, tolerance = 1e-6)
    expect_equal(unname(result$parameter), 6)
    expect_identical(result$states$state, labels)
  }
})

test_that("a list of journeys is tested without joining them", {
  journeys <- list(c(1, 1, 2, 2), c(1, 2, 2), c(1, 1, 1, 2), 2)
  result <- g_test(journeys, rbind(c(0.6, 0.4), c(0.3, 0.7)))
  expect_equal(unname(result$statistic), 1.671632, tolerance = 1e-6)
})

test_that("the chi-square test warns on a sparse table, and only there", {
  expect_warning(
    identity_test(c(1, 2, 3, 1), three_states, asymptotic = TRUE),
    class = "ergodic_warning_asymptotic"
  )
  expect_silent(identity_test(100 * three_states, three_states, "g", TRUE))
})

test_that("chains with nothing to test give p = 1", {
  expect_identical(identity_test(c(1, 1, 1), matrix(1))$p.value, 1)
  expect_identical(identity_test(c(1, 2, 1), 1 - diag(2))$p.value, 1)
  expect_identical(g_test(c(1, 2, 1), 1 - diag(2))$p.value, 1)
})

test_that("a row that is all but certain is still tested", {
  p <- rbind(c(1 - 1e-15, 1e-15), c(0.5, 0.5))
  set.seed(1)
  expect_identical(identity_test(c(1, 1, 1, 1), p)$p.value, 1)
  result <- identity_test(c(1, 1, 2, 2), p)
  expect_identical(result$p.value, 1 / 2000)
  expect_true(all(is.finite(result$parts$value)))
})

test_that("bad arguments get an error that names the cause", {
  named <- markov_chain(three_states, c("AAA", "BB", "CCC/C"))
  expect_snapshot(error = TRUE, {
    identity_test(c("AAA", "C"), named)
    identity_test(three_states, three_states)
    identity_test(1, three_states)
    identity_test(1:3, three_states, "combined", asymptotic = TRUE)
    identity_test(1:3, three_states, replicates = 0)
    identity_test(1:3)
  })
  expect_warning(
    identity_test(1:3, three_states, replicates = 9),
    class = "ergodic_warning_replicates"
  )
})
