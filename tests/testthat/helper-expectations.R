# Expectations that several test files share.

# `p` estimates `truth` from `n` draws: to four standard errors, and never so
# loosely that a share a third too large would pass.
expect_share <- function(p, truth, n) {
  allowed <- min(4 * sqrt(truth * (1 - truth) / n), truth / 3)
  testthat::expect_lt(abs(p - truth), allowed)
}

# With this many runs, a quarter is about three standard errors from both a
# level of 0.2 and one of 0.3, which is half as large again.
level_runs <- 600

# The p-values `p`, of true hypotheses, reject at 0.2 about a fifth of the time.
# A test that is `conservative` may reject less often.
expect_level <- function(p, conservative = FALSE) {
  stopifnot(length(p) >= level_runs)
  testthat::expect_lt(mean(p <= 0.2), 0.25)
  if (!conservative) testthat::expect_gt(mean(p <= 0.2), 0.14)
}

# For each panel that `code` draws, the number of its points, bars, cells and
# line segments. Axes, boxes, titles and reference lines do not count.
marks_by_panel <- function(code) {
  grDevices::pdf(NULL)
  on.exit(grDevices::dev.off())
  grDevices::dev.control("enable")
  force(code)
  calls <- lapply(grDevices::recordPlot()[[1]], function(x) as.list(x[[2]]))
  kinds <- vapply(calls, \(x) if (is.list(x[[1]])) x[[1]]$name else "", "")
  marks <- mapply(function(kind, call) {
    sum(is.finite(switch(kind,
      C_plotXY = if (call[[3]] != "n") call[[2]]$x + call[[2]]$y,
      C_image = call[[4]],
      C_raster = call[[3]],
      C_arrows = ,
      C_polygon = ,
      C_rect = ,
      C_segments = call[[2]]
    )))
  }, kinds, calls)
  panel <- cumsum(kinds == "C_plot_new")
  as.vector(tapply(marks[panel > 0], panel[panel > 0], sum))
}

# Plots `x`, which must return `x` in silence, leave par() alone, and put marks
# in every panel.
expect_drawing <- function(x, ...) {
  marks <- marks_by_panel({
    before <- graphics::par("mar", "mfrow", "las")
    testthat::expect_identical(testthat::expect_silent(plot(x, ...)), x)
    testthat::expect_identical(graphics::par("mar", "mfrow", "las"), before)
  })
  testthat::expect_true(sum(marks) > 1 && all(marks > 0), toString(marks))
}
