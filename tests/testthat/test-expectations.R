test_that("the plot expectation counts data, and not the frame", {
  expect_equal(marks_by_panel(plot(1:3, type = "n", main = "Empty")), 0)
  expect_equal(marks_by_panel(plot(1:3, rep(NA, 3), ylim = 0:1)), 0)
  expect_equal(marks_by_panel({
    graphics::par(mfrow = 1:2)
    plot(1:3)
    graphics::barplot(1:4)
  }), 3:4)
})

test_that("the level expectation notices a level half as large again", {
  p <- stats::ppoints(level_runs)
  expect_level(p)
  expect_failure(expect_level(p / 1.5, conservative = TRUE))
})
