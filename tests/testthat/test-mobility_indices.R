test_that("the indices have their closed forms", {
  expect_equal(mobility_indices(two_states(0.2, 0.4)), c(
    shorrocks = 0.6, bartholomew = 0.8 / 3, jafry_schuermann = sqrt(0.4) / 2
  ))
  # Jafry and Schuermann's index is scaled to be the chance of a uniform move.
  even <- sparse_form(diag(0.6, 4) + 0.1)
  expect_equal(unname(mobility_indices(even)), c(0.4, 0.5, 0.3))
  expect_equal(unname(mobility_indices(diag(3))), numeric(3))
  rates <- continuous_chain(rbind(c(-3, 3), c(2, -2)))
  expect_equal(mobility_indices(rates)[["shorrocks"]], 1 - exp(-5))
})

test_that("Bartholomew's index takes a population, and may need one", {
  expect_error(mobility_indices(two_traps), "`weights`")
  expect_equal(mobility_indices(two_traps, c(3, 1, 0, 0))[[2]], 1.6)
  expect_message(mobility_indices(illness), "absorbed")
  expect_error(mobility_indices(two_traps, c(1, -1, 1, 1)), "`weights`")
  expect_error(mobility_indices(second_order), class = "ergodic_error_model")
})
