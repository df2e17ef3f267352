movers <- markov_chain(lazy_ring(4))
population <- 0.6 * as.matrix(movers) + diag(0.4, 4)

test_that("the population's matrix keeps its level among stayers", {
  skip_on_cran()
  set.seed(1)
  draw <- function() with_stayers(100, movers)
  expect_level(p_values(draw, population, paths_differ = TRUE))
  expect_gt(rejections(draw, population, 60), 0.3)
  expect_gt(rejections(draw, movers, 10, paths_differ = TRUE), 0.9)
})

test_that("weights undo a biased sample, and their scale does not matter", {
  set.seed(1)
  paths <- with_stayers(4000, movers, stayers = 0.8)
  moved <- tapply(paths$codes, rep(1:4000, each = 5), \(x) any(x != x[1]))
  run <- function(weights) {
    set.seed(1)
    paths$weights <- as.vector(weights)
    identity_test(paths, population, replicates = 199, paths_differ = TRUE)
  }
  # A path that never moved is a stayer, or one of the sixteenth of movers.
  weights <- ifelse(moved, 0.6 / 0.2, (0.4 + 0.6 / 16) / (0.8 + 0.2 / 16))
  expect_lt(run(NULL)$p.value, 0.01)
  expect_gt(run(weights)$p.value, 0.05)
  expect_equal(run(weights)$null, run(1e6 * weights)$null)
  expect_false(run(weights)$exact)
})

test_that("a model's strata are named when paths differ too", {
  set.seed(1)
  chains <- rep(list(two_states(0.3, 0.4)), 4)
  truth <- varying_chain(replace(chains, 2, list(two_states(0.6, 0.4))))
  paths <- simulate(truth, 400, length = 5)
  result <- identity_test(paths, varying_chain(chains),
    replicates = 199, paths_differ = TRUE
  )
  expect_identical(which(result$strata$p_adjusted < 0.05), 2L)
  expect_drawing(result)
})

test_that("what cannot go with paths that differ is refused", {
  run <- \(x, ...) identity_test(x, population, paths_differ = TRUE, ...)
  expect_error(run(c(1, 2, 3)), "several paths")
  expect_error(run(transition_counts(1:3)), "needs paths")
  expect_error(run(list(1:2, 2:3), horizon = 4), "horizon")
  expect_identical(run(list(1:2, c(1, 3)))$p.value, 0)
})
