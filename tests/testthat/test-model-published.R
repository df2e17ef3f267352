grades <- rbind(
  A = c(A = 0.8, B = 0.1, D = 0, NR = 0.1), B = c(0.1, 0.6, 0.1, 0.2)
)
published <- function(...) {
  suppressMessages(markov_chain(grades, absorbing = "D", drop = "NR", ...))
}

test_that("totals are matched to rows, and lose the moves that are dropped", {
  expected <- c(A = 90, B = 160, D = NA)
  expect_identical(published(n = c(100, 200))$n, expected)
  expect_identical(published(n = c(B = 200, A = 100))$n, expected)
  expect_identical(published(n = 100)$n, c(A = 90, B = 80, D = NA))
  reordered <- published(n = c(100, 200), states = c("B", "A", "D"))
  expect_identical(reordered$n, expected[c(2, 1, 3)])
})

test_that("totals are printed, read, and kept through later changes", {
  chain <- published(n = c(100, 200), periods = 5)
  expect_output(print(chain), "An estimated Markov chain")
  expect_output(print(chain), "250\\s+moves\\s+over\\s+5\\s+periods")
  later <- suppressMessages(markov_chain(chain, drop = "D"))
  expect_identical(later$n, c(A = 90, B = 140))
  expect_identical(later$periods, 5)
  file <- text_file(",a,b", "a,0.5,0.5", "b,0.2,0.8")
  expect_identical(quiet_chain(file, n = c(10, 20))$n, c(a = 10, b = 20))
  chain$n <- 3
  expect_error(print(chain), class = "ergodic_error_damaged")
})

test_that("totals that could mean two things, or nothing, are refused", {
  skip_on_cran()
  expect_refusal(published(n = c(A = 100)), "totals", "lacks \"B\"")
  expect_refusal(published(n = 1:3), "totals", "3 numbers, for 2 rows")
  for (n in list(-1, 0.5, "9", 0, NA, Inf, diag(2))) {
    expect_refusal(published(n = n), "totals", "`n`")
  }
  expect_refusal(published(n = c(A = 1, C = 2)), "states", "\"C\"")
  expect_refusal(published(periods = 3), "input", "needs `n`")
})

test_that("a rounded table gives back the counts behind it", {
  counts <- rbind(c(208, 22, 2), c(5, 777, 67), c(1, 1, 1))
  chain <- suppressMessages(markov_chain(
    round(prop.table(counts, 1), 4), n = rowSums(counts), periods = 4
  ))
  rebuilt <- published_counts(chain)
  expect_equal(as.matrix(rebuilt), counts, ignore_attr = TRUE)
  expect_identical(count_periods(period_spans(rebuilt)), 4)
  thirds <- published_counts(markov_chain(matrix(1 / 3, 3, 3), n = 4))
  expect_identical(state_totals(thirds), rep(4, 3))
})
