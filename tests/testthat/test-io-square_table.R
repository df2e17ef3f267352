test_that("a published table without labels is told how to gain its rows", {
  table <- rbind(c(0.8, 0.1, 0.1), c(0.2, 0.6, 0.2))
  expect_error(markov_chain(table), "absorbing", class = "ergodic_error_shape")
  dimnames(table) <- list(c("A", "B"), c("A", "B", "D"))
  chain <- suppressMessages(markov_chain(table, absorbing = "D"))
  expect_equal(unname(as.matrix(chain)["D", ]), c(0, 0, 1))
})
