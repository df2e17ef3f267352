reward_of <- function(...) unname(expected_reward(...))

test_that("rewards solve their equations, with and without a horizon", {
  set.seed(1)
  x <- scattered_matrix(9)
  by_state <- stats::rnorm(9)
  by_move <- matrix(stats::rnorm(81), 9)
  terms <- function(n, x, r) {
    Reduce(function(sum, t) r + 0.9 * c(x %*% sum), seq_len(n), 0 * r)
  }
  for (chain in list(x, sparse_form(x))) {
    for (reward in list(by_state, by_move, Matrix::Matrix(by_move))) {
      r <- if (is.vector(reward)) reward else rowSums(x * by_move)
      expect_equal(reward_of(chain, reward, 0.9), solve(diag(9) - 0.9 * x, r))
      expect_equal(reward_of(chain, reward, 0), r)
      for (n in c(0, 1, 7)) {
        expect_equal(reward_of(chain, reward, 0.9, n), terms(n, x, r))
      }
      expect_equal(
        reward_of(chain, reward, 0.9, 7, target = 1),
        c(0, terms(7, x[-1, -1], r[-1]))
      )
      expect_equal(
        reward_of(chain, reward, 0.9, 1e12), reward_of(chain, reward, 0.9)
      )
    }
  }
})

test_that("stiff chains and slight discounts keep their digits", {
  for (sparse in c(FALSE, TRUE)) {
    x <- queue_matrix(60, 0.1, 0.4, sparse)
    expect_relative(
      expected_reward(x, 2, target = 60)[-60],
      2 * queue_times(60, 0.1, 0.4)[-60, 60]
    )
    expect_relative(expected_reward(x, 1, 1 - 2^-50), rep(2^50, 60))
  }
})

test_that("a sum without end is infinite, or has no value", {
  expect_equal(reward_of(two_traps, c(1, 0, 0, 0)), c(1.25, 0, 0, 0))
  expect_equal(reward_of(two_traps, c(0, 1, 0, 0)), c(Inf, Inf, Inf, 0))
  expect_equal(reward_of(two_traps, c(0, 1, -2, 0)), c(-Inf, -Inf, -Inf, 0))
  for (reward in list(c(0, 1, -1, 0), c(0, 1, 0, -1))) {
    expect_error(expected_reward(two_traps, reward), "Give a `gamma`",
      class = "ergodic_error_undefined"
    )
  }
})

test_that("rates pay by time and by jump", {
  model <- continuous_chain(ward_rates)
  living <- ward_rates[1:2, 1:2]
  cost <- c(dead = 0, ill = 5, well = 1)
  ever <- solve(-log(0.97) * diag(2) - living, c(1, 5))
  expect_equal(expected_reward(model, cost, 0.97), c(ever, dead = 0))
  expect_equal(
    expected_reward(model, cost, 0.97, 2.5)[1:2],
    ever - 0.97^2.5 * c(by_eigenvalues(living, 2.5) %*% ever)
  )
  deaths <- cbind(0, 0, c(1, 1, 0))
  expect_equal(reward_of(model, deaths), c(1, 1, 0))
  expect_equal(
    reward_of(model, deaths, horizon = 3)[1:2],
    by_eigenvalues(ward_rates, 3)[1:2, 3]
  )
  expect_error(expected_reward(model, diag(3)), "diagonal")
})

test_that("histories and schedules are paid by their latest state", {
  expect_equal(
    reward_of(higher_order_chain(memory_array), c(a = 0, b = 1), 0.8),
    solve(diag(4) - 0.8 * memory_matrix, c(0, 1, 0, 1))
  )
  at <- list(season = c("summer", "winter", "winter"))
  expect_equal(
    reward_of(seasons, 0:1, horizon = 3, at = at)[1],
    0.1 + 0.9 * 0.5 + 0.1 * 0.8
  )
  expect_equal(
    reward_of(seasons, 1, target = "wet", at = at, after = "hold")[1],
    1 + 0.9 * 2
  )
})

test_that("a reward must fit the states", {
  weather <- two_states(0.2, 0.4)
  for (reward in list(1:3, c(dry = 1), c(1, NA), "a", diag(3))) {
    expect_error(expected_reward(weather, reward), "`reward`",
      class = "ergodic_error"
    )
  }
  expect_error(expected_reward(weather, 1, 1.1), "`gamma`")
  expect_error(expected_reward(weather, 1, horizon = 2.5), "`horizon`")
})
