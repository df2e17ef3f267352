test_that("arrows run from rim to rim, and opposite ones do not meet", {
  there <- arc_track(-1 + 0i, 1i, 0.2)
  expect_equal(Mod(there[c(1, length(there))] - c(-1, 1i)), c(0.2, 0.2),
    tolerance = 0.05
  )
  expect_gt(min(Mod(outer(there, arc_track(1i, -1 + 0i, 0.2), `-`))), 0.05)
  loop <- loop_track(1i, 1i, 0.2)
  expect_equal(Mod(loop[c(1, length(loop))] - 1i), c(0.2, 0.2),
    tolerance = 0.05
  )
})
