test_that("a sequence or a file's name in one string is told the way in", {
  expect_error(trajectories("ACGT"), "`sep`", class = "ergodic_error_empty")
  expect_error(order_test("ACGT"), "`sep`")
  expect_error(identity_test("1", diag(2)), "read_trajectories")
  expect_equal(trajectories("ACGT", sep = "")$lengths, 4)
})
