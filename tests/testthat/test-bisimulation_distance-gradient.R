test_that("two coins have the gradient of gamma * abs(p - q)", {
  result <- bisimulation_distance(
    coin_chain(0.7), coin_chain(0.2),
    gamma = 0.8, gradient = TRUE
  )
  rise <- rbind(c(-1, 1), c(-1, 1))
  expect_equal(sum(result$gradient$x * rise), 0.8)
  expect_equal(sum(result$gradient$y * rise), -0.8)
  expect_output(print(result), "gradient")
  expect_null(bisimulation_distance(diag(2), diag(2))$gradient)
})

test_that("the gradient matches differences of the linear program", {
  skip_if_not_installed("Rglpk")
  set.seed(1)
  for (gamma in c(0.5, 0.95)) {
    chains <- list(x = generic_chain(3), y = generic_chain(4))
    cost <- matrix(stats::runif(12, -5, 20), 3)
    slopes <- bisimulation_distance(chains$x, chains$y, cost, gamma,
      start = c(2, 3), gradient = TRUE
    )$gradient
    for (side in c("x", "y")) {
      n <- nrow(chains[[side]])
      change <- generic_chain(n) - generic_chain(n)
      optimum <- function(step) {
        chains[[side]] <- chains[[side]] + step * change
        do.call(Rglpk::Rglpk_solve_LP, bisimulation_program(
          chains$x, chains$y, cost, gamma, c(2, 3)
        ))$optimum
      }
      expect_equal(sum(slopes[[side]] * change),
        (optimum(1e-5) - optimum(-1e-5)) / 2e-5,
        tolerance = 1e-5
      )
      expect_lt(max(abs(rowSums(slopes[[side]]))), 1e-12)
    }
  }
})

test_that("at an entry of zero, it is the derivative as that entry rises", {
  set.seed(2)
  for (side in c(3, 5)) {
    sparse <- function() {
      prop.table(as.matrix(gridworld(side)) * generic_chain(side^2), 1)
    }
    p <- sparse()
    q <- sparse()
    cost <- generic_chain(side^2)
    result <- bisimulation_distance(p, q, cost, gradient = TRUE)
    change <- generic_chain(side^2) - p
    moved <- bisimulation_distance(p + 1e-6 * change, q, cost)
    expect_equal(sum(result$gradient$x * change),
      (moved$distance - result$distance) / 1e-6,
      tolerance = 1e-3
    )
  }
})

test_that("from data, the gradient is that of the estimate, by label", {
  set.seed(3)
  chain <- markov_chain(generic_chain(3), c("a", "b", "c"))
  other <- markov_chain(generic_chain(2), c("c", "a"))
  path <- simulate(chain, length = 500)
  slopes <- function(x) {
    bisimulation_distance(x, other, replicates = 0, gradient = TRUE)$gradient
  }
  expect_equal(slopes(path), slopes(fit_chain(path)))
  expect_identical(dimnames(slopes(path)$y), rep(list(c("c", "a")), 2))
})

test_that("a gradient that is not a flag, or too large, is refused", {
  expect_error(
    bisimulation_distance(diag(2), diag(2), gradient = "x"), "gradient",
    class = "ergodic_error"
  )
  expect_error(
    bisimulation_distance(gridworld(150), diag(1), gradient = TRUE),
    class = "ergodic_error_limit"
  )
})
