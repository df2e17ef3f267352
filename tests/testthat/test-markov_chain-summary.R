test_that("a two-state chain has the figures of its closed forms", {
  result <- summary(markov_chain(rbind(c(0.99, 0.01), c(0.03, 0.97))))
  expect_equal(as.data.frame(result)$stationary, c(0.75, 0.25))
  expect_equal(result$least_mass, 0.25)
  expect_identical(result$least_state, "2")
  expect_equal(result$spectral_gap, 0.04)
  expect_identical(result$mixing_time, ceiling(log(1 / 3) / log(0.96)))
  pseudo <- 1 - 0.96^2
  expect_equal(result$bounds, data.frame(
    equation = c("8.1", "8.3"), lower = c(24 * log(2), 1 / (2 * pseudo)),
    upper = c(log(16) / 0.04, (log(16) + 1) / pseudo)
  ))
  expect_null(result$start)
  expect_identical(result$cautions, character())
})

test_that("bounds 8.1 and 8.3 hold on random chains, in either form", {
  skip_on_cran()
  set.seed(1)
  for (run in 1:60) {
    reversible <- run %% 2 == 0
    x <- scattered_matrix(sample(3:12, 1), stats::runif(1), reversible)
    # Very lazy chains make the lower bounds nearly tight.
    pace <- if (run %% 3 == 0) 10^-stats::runif(1, 0, 12) else 1
    x <- pace * x + (1 - pace) * diag(nrow(x))
    result <- summary(markov_chain(x))
    bounds <- result$bounds
    expect_identical("8.1" %in% bounds$equation, is_reversible(x))
    expect_true("8.3" %in% bounds$equation)
    expect_lte(max(bounds$lower), result$mixing_time)
    expect_gte(min(bounds$upper), result$mixing_time)
    if (run <= 12) {
      expect_equal(summary(markov_chain(sparse_form(x)))$bounds, bounds)
    }
  }
})

test_that("no bound is given where its theorem does not apply", {
  leaking <- rbind(c(0.9, 0.1), 0:1)
  for (x in list(matrix(1), ring_matrix(4, 0.5, 0.5), two_traps, leaking)) {
    expect_identical(nrow(summary(markov_chain(x))$bounds), 0L)
  }
  result <- summary(markov_chain(leaking))
  expect_identical(result$pseudo_spectral_gap, NA_real_)
  expect_match(result$cautions, "irreducible")
})

test_that("several closed classes give the long run from a start", {
  chain <- markov_chain(two_traps)
  expect_equal(summary(chain)$states$stationary, c(0, 0.1875, 0.1875, 0.625))
  result <- summary(chain, start = 2)
  expect_equal(result$states$stationary, c(0, 0.5, 0.5, 0))
  expect_identical(result$start, "2")
  expect_error(summary(chain, start = 9), class = "ergodic_error_states")
})

test_that("a fit is summarised as a chain, with its notes", {
  fit <- suppressMessages(fit_chain(list(c("a", "b"), c("a", "a", "c"))))
  result <- summary(fit)
  expect_identical(result$notes, fit$notes)
  expect_equal(result$states$stationary, c(0, 0.5, 0.5))
  expect_output(print(result), "estimated.*made absorbing")
})

test_that("what is too large is left out, with the reason", {
  chain <- markov_chain(ring_matrix(50, 0.4, 0.1))
  rlang::local_options(ergodic.max_memory = 5e4)
  result <- summary(chain)
  expect_equal(result$least_mass, 0.02)
  expect_identical(result$mixing_time, NA_real_)
  expect_identical(nrow(result$bounds), 0L)
  expect_match(result$cautions, "memory")
  expect_output(print(result), "Mixing time +not available")
})

test_that("an ill-conditioned gap is left out, with its bracket", {
  skip_on_cran()
  result <- summary(markov_chain(hidden_streak(50)))
  expect_identical(result$spectral_gap, NA_real_)
  expect_match(result$cautions, "lies between")
})
