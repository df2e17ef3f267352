coin_entropy <- function(p) -p * log(p) - (1 - p) * log1p(-p)

test_that("the entropy rate has its closed forms", {
  expect_equal(
    entropy_rate(two_states(0.2, 0.4)), sum(coin_entropy(c(0.2, 0.4)) * 2:1 / 3)
  )
  expect_equal(entropy_rate(sparse_form(streak_matrix(9))), log(2))
  expect_identical(entropy_rate(ring_matrix(4, 1, 0)), 0)
  expect_relative(entropy_rate(two_states(1e-20, 1e-20)), coin_entropy(1e-20))
  expect_equal(
    entropy_rate(higher_order_chain(memory_array)), entropy_rate(memory_matrix)
  )
  expect_equal(
    entropy_rate(seasons, at = list(season = "winter")),
    entropy_rate(two_states(0.5, 0.2))
  )
})

test_that("it needs a start where classes differ, and needs steps", {
  x <- rbind(c(1, 0, 0), c(0, 0.5, 0.5), c(0, 0.5, 0.5))
  expect_error(entropy_rate(x), "`start`", class = "ergodic_error_reducible")
  expect_equal(entropy_rate(x, c(0.75, 0.25, 0)), log(2) / 4)
  expect_error(entropy_rate(illness), class = "ergodic_error_model")
})
