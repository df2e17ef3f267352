test_that("measured risks agree with calling each test on each path", {
  skip_on_cran()
  family <- rare_state_family(2, 0.15, 0.3)
  risk <- function(length, rejects) {
    rejected <- vapply(family[c("reference", "alternative")], function(chain) {
      mean(vapply(as.list(simulate(chain, 100, length = length)), rejects, NA))
    }, 0)
    rejected[[1]] + 1 - rejected[[2]]
  }
  set.seed(1)
  measured <- summary(family, c(150, 900), runs = 600)$risks
  direct <- c(
    risk(150, function(path) {
      identity_test(path, family$reference, replicates = 99)$p.value <= 0.05
    }),
    risk(900, function(path) minimax_test(path, family$reference, 0.3)$rejected)
  )
  # Three standard errors.
  expect_lt(abs(measured$identity_test[1] - direct[1]), 0.17)
  expect_lt(abs(measured$minimax_test[2] - direct[2]), 0.17)
})

test_that("too much simulation is refused, and the floor alone offered", {
  family <- rare_state_family(4, 1e-9, 0.1)
  expect_error(summary(family), "runs = 0", class = "ergodic_error_limit")
  expect_error(summary(family, 1e9, runs = 1), class = "ergodic_error_limit")
  expect_true(all(is.na(summary(family, runs = 0)$risks$identity_test)))
})
