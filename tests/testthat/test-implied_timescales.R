timescales_of <- function(...) unname(as.matrix(implied_timescales(...)))

test_that("a chain's timescales come from its eigenvalues, at every lag", {
  expect_equal(
    timescales_of(carries_matrix(8), c(1, 5), 4),
    rbind(1 / log(2^(1:4)))[c(1, 1), ]
  )
  expect_equal(c(timescales_of(two_states(0.9, 0.8))), -1 / log(0.7))
  expect_equal(c(timescales_of(two_traps)), c(Inf, Inf, -1 / log(0.2)))
  expect_relative(timescales_of(two_states(1e-20, 3e-20)), 2.5e19, 1e-10)
  expect_equal(
    c(timescales_of(illness)), -1 / rev(eigen(illness_rates[1:2, 1:2])$values)
  )
  expect_equal(
    c(timescales_of(higher_order_chain(memory_array))),
    -1 / log(Mod(eigen(memory_matrix)$values[-1]))
  )
})

test_that("a large sparse chain has the timescales of its closed form", {
  n <- 3000
  gaps <- sin(1:3 * pi / (2 * n))^2
  x <- queue_matrix(n, 0.25, 0.25, sparse = TRUE)
  expect_relative(timescales_of(x), -1 / log1p(-gaps), 1e-9)
})

test_that("data are fitted at each lag", {
  path <- simulate(two_states(0.05, 0.1), length = 2000, seed = 1)[[1]]
  by_hand <- vapply(c(1, 4), function(lag) {
    pairs <- prop.table(table(head(path, -lag), tail(path, -lag)), 1)
    -lag / log(sum(diag(pairs)) - 1)
  }, 0)
  found <- implied_timescales(path, c(1, 4))
  expect_equal(as.data.frame(found)$timescale, by_hand)
  expect_equal(c(timescales_of(transition_counts(path, lag = 4))), by_hand[2])
  expect_equal(summary(found)$table$lags_resolved, 2)
  expect_output(print(implied_timescales(path, 300)), "not resolved")
  expect_drawing(found)
  expect_refusal(
    implied_timescales(c(as.character(path), "snow"), 1:2), "invented_rows",
    "connected = TRUE"
  )
})

test_that("lags and counts that make no sense are refused", {
  expect_error(implied_timescales(two_traps, k = 4), "`k` must be less")
  expect_error(implied_timescales(two_traps, 0), "`lags`")
  expect_error(implied_timescales(two_traps, reversible = TRUE), "for data")
  expect_error(implied_timescales(grade_counts(), 2), "give the paths")
})
