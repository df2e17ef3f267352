tally <- as.table(labelled_rows(c("a", "b"), 8, 2, 1, 9))
shares <- labelled_rows(c("a", "b"), 0.8, 0.2, 0.1, 0.9)

test_that("margins in memory are removed, on either side and in any form", {
  tables <- list(
    addmargins(tally), addmargins(tally, 1), addmargins(tally, 2),
    as.data.frame.matrix(addmargins(tally)),
    Matrix::Matrix(unclass(addmargins(tally)), sparse = TRUE),
    stats::setNames(as.data.frame(addmargins(tally)), c("from", "to", "n")),
    cbind(Total = rowSums(tally), tally)
  )
  for (table in tables) {
    expect_message(fit <- fit_chain(table), "Removed the") |> suppressMessages()
    expect_equal(as.matrix(fit), shares)
    expect_match(fit$notes[1L], "of totals")
    chain <- suppressMessages(markov_chain(table, normalize = TRUE))
    expect_equal(as.matrix(chain), shares)
  }
  chain <- suppressMessages(markov_chain(addmargins(prop.table(tally, 1))))
  expect_equal(as.matrix(chain), shares)
  unnamed <- suppressMessages(fit_chain(addmargins(unname(unclass(tally)))))
  expect_equal(c(as.matrix(unnamed)), c(shares))
  long <- tempfile(fileext = ".csv")
  utils::write.csv(tables[[6L]], long)
  expect_equal(c(as.matrix(quiet_counts(long))), c(tally))
})

test_that("margins under another name are asked about", {
  table <- addmargins(tally, FUN = list(All = sum), quiet = TRUE)
  expect_refusal(fit_chain(table), "ambiguous", "totals = TRUE")
  fit <- suppressMessages(fit_chain(table, totals = TRUE))
  expect_equal(as.matrix(fit), shares)
  expect_length(transition_counts(table, totals = FALSE)$states, 3L)
  expect_error(transition_counts(cbind(tally, n = 10)), "may hold totals")
})

test_that("a state may be called Total", {
  chain <- labelled_rows(c("Partial", "Total"), 0.5, 0.5, 0.5, 0.5)
  expect_equal(as.matrix(expect_silent(markov_chain(chain))), chain)
  counts <- labelled_rows(c("None", "Total"), 5, 1, 2, 7)
  expect_refusal(transition_counts(counts), "totals", "`totals")
  expect_equal(as.matrix(transition_counts(counts, totals = FALSE)), counts)
})
