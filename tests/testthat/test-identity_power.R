coin <- matrix(0.5, 2, 2)
biased <- rbind(c(0.6, 0.4), c(0.5, 0.5))

test_that("the power is what the whole test achieves", {
  skip_on_cran()
  set.seed(1)
  plan <- identity_power(coin, biased, length = 300, alpha = 0.2, runs = 1000)
  draw <- function() simulate(markov_chain(biased), length = 300)
  achieved <- mean(replicate(200, {
    identity_test(draw(), coin, replicates = 199, threads = 1)$p.value <= 0.2
  }))
  expect_share(achieved, plan$power, 150)
})

test_that("against the reference itself, the power is the level", {
  set.seed(1)
  plan <- identity_power(three_states, three_states, length = 200, runs = 2000)
  expect_share(plan$power, 0.05, 1500)
})

test_that("a planned length delivers its power", {
  set.seed(2)
  plan <- identity_power(coin, biased, power = 0.8, runs = 1000)
  again <- identity_power(coin, biased, length = plan$length, runs = 1000)
  expect_lt(abs(again$power - 0.8), 4 * sqrt(2) * plan$mc_error)
  expect_gt(plan$guaranteed, plan$length)
  expect_identical(as.data.frame(plan), plan$curve)
  expect_output(print(summary(plan)), "Each length that was tried")
  expect_drawing(plan)
})

test_that("where the least length overshoots, the measured power is given", {
  set.seed(1)
  plan <- identity_power(coin, biased, power = 0.8, paths = 2000, runs = 200)
  expect_identical(plan$length, 2)
  expect_gt(plan$power, 0.99)
})

test_that("the search moves one row by eps, and picks the rare one", {
  p <- rbind(c(0.5, 0.48, 0.02), c(0.48, 0.5, 0.02), c(0.4, 0.4, 0.2))
  set.seed(1)
  plan <- identity_power(p, eps = 0.2, length = 1000, runs = 200)
  expect_identical(plan$state, "3")
  moved <- rowSums(abs(as.matrix(plan$alternative) - p))
  expect_equal(unname(moved), c(0, 0, 0.4))
})

test_that("a seed fixes the answer for any number of threads", {
  run <- function(threads) {
    set.seed(1)
    identity_power(coin, biased, length = 100, runs = 100, threads = threads)
  }
  expect_identical(run(1), run(2))
})

test_that("a power that cannot be reached says why", {
  leaving <- function(p) rbind(c(0, p, 1 - p), c(0, 1, 0), c(0, 0, 1))
  set.seed(1)
  expect_snapshot(error = TRUE, {
    identity_power(coin, coin, power = 0.8)
    identity_power(leaving(0.5), leaving(0.6), power = 0.8)
    identity_power(coin, biased, eps = 0.1, power = 0.8)
    identity_power(coin, biased, power = 0.01)
  })
})
