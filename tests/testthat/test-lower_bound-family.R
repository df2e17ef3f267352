test_that("a family that was edited gives no bound", {
  skip_on_cran()
  rare <- rare_state_family(4, 0.1, 0.2)
  slow <- slow_mixing_family(12, 0.02, 0.05)
  edited <- function(family, ...) replace(family, ...names(), list(...))
  for (family in list(
    edited(rare, eps = 0.3), edited(rare, d = 1e9), edited(rare, p = NULL),
    edited(rare, alternative = rare$reference), edited(slow, eta = -1),
    edited(slow, signs = rep(1, 9)), edited(slow, reference = "a"),
    structure(1, class = class(slow))
  )) {
    for (use in list(lower_bound, print, summary, plot, as.data.frame)) {
      expect_error(use(family), class = "ergodic_error_damaged")
    }
  }
  expect_error(lower_bound(edited(rare, format = 99)),
    class = "ergodic_error_format"
  )
  expect_error(lower_bound(rare$reference), "must come from")
})

test_that("a saved family still works", {
  family <- rare_state_family(4, 0.1, 0.2)
  expect_identical(
    lower_bound(unserialize(serialize(family, NULL))), lower_bound(family)
  )
})
