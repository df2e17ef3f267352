curve_of <- function(x) {
  chain <- markov_chain(x)
  mixing_curve(chain, chain_classes(chain), new_solver("Test"))
}

test_that("the distance over time follows its closed form", {
  for (rate in c(0.3, 0.01, 1e-15)) {
    curve <- curve_of(rbind(c(1 - rate, rate), c(2 * rate, 1 - 2 * rate)))
    expect_equal(curve$distance, 2 / 3 * exp(curve$steps * log1p(-3 * rate)))
    expect_gt(max(curve$steps), curve$time)
  }
  expect_equal(unique(curve_of(ring_matrix(4, 1, 0))$distance), 0.75)
})

test_that("a large sparse chain's distance is marked as a lower bound", {
  n <- 2500
  x <- Matrix::sparseMatrix(c(2:n, 2:n, 1), c(2:n, rep(1, n)),
    x = c(rep(c(0.9, 0.1), each = n - 1), 1)
  )
  curve <- curve_of(x)
  expect_equal(curve$distance, 0.9^curve$steps)
  expect_identical(attr(curve$time, "bound"), "lower")
})

test_that("the default panels suit the chain", {
  panels <- function(x) {
    chain_panels(NULL, nrow(x), chain_classes(markov_chain(x)))
  }
  expect_identical(panels(streak_matrix(4)), c("matrix", "diagram", "mixing"))
  expect_identical(panels(streak_matrix(11)), c("matrix", "mixing"))
  expect_identical(panels(two_traps), c("matrix", "diagram"))
})

test_that("every kind of chain is drawn, and par() is restored", {
  for (x in list(
    matrix(1), two_traps, sparse_form(streak_matrix(5)), streak_matrix(120),
    rbind(c(1, 1e-200), c(1e-200, 1)), fit_chain(alofi_rain$rain)
  )) {
    expect_drawing(as_chain(x))
  }
  expect_drawing(markov_chain(ring_matrix(20, 1, 0)), "diagram")
  for (panel in c("matrix", "diagram", "mixing")) {
    expect_drawing(markov_chain(streak_matrix(4)), panel)
  }
})

test_that("a panel that cannot be drawn says why", {
  chain <- markov_chain(two_traps)
  expect_error(plot(chain, "mixing"), class = "ergodic_error_reducible")
  expect_error(plot(markov_chain(diag(21)), "diagram"),
    class = "ergodic_error_limit"
  )
  for (which in list("graph", 1, character(), NA_character_)) {
    expect_error(plot(chain, which), "`which`", class = "ergodic_error")
  }
})

test_that("a chance of 0.1% is tinted beside 90%, and only zero is white", {
  scale <- log_scale(rbind(c(0.9, 0.099, 0.001, 0)))
  shares <- (scale$values - scale$range[1]) / diff(scale$range)
  colours <- scale$colours[pmax(ceiling(shares * length(scale$colours)), 1)]
  lightness <- colMeans(grDevices::col2rgb(colours))
  expect_true(all(diff(lightness) > 20))
  expect_identical(colours[4], "white")
})
