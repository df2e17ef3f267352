test_that("p-values agree with enumeration, ties and gaps included", {
  periodic <- rbind(c(0, 0.7, 0.3), c(1, 0, 0), c(1, 0, 0))
  cases <- list(
    list(c(1, 3, 2, 1, 1, 3), three_states),
    list(c(2, 1, NA, 3, 2, 2), three_states),
    list(c(1, 3, 1, 2, 1, 3, 1), periodic)
  )
  set.seed(1)
  for (case in cases) {
    result <- identity_test(case[[1]], case[[2]], "g", replicates = 20000)
    expect_true(result$exact)
    expect_share(result$p.value, exact_p(case[[1]], case[[2]]), 20000)
  }
})

test_that("a cohort gives the exact binomial p-value", {
  counts <- transition_counts(rbind(c(14, 6), c(0, 0)), design = "cohort")
  set.seed(1)
  result <- identity_test(counts, matrix(0.5, 2, 2), "g", replicates = 2e4)
  expect_share(result$p.value, binom.test(14, 20)$p.value, 2e4)
  expect_equal(result$mc_error, sqrt(0.1153 * 0.8847 / 2e4), tolerance = 0.05)
})

test_that("on 1e12 steps, the simulated G has its chi-square distribution", {
  chain <- rbind(c(0.5, 0.3, 0.2), c(0.3, 0.4, 0.3), c(0.2, 0.3, 0.5))
  counts <- round(chain * 1e12 / 3) + diag(c(4e5, 0, -6e5))
  counts[1, 2] <- counts[1, 2] + 1
  counts <- transition_counts(counts, design = "path")
  set.seed(1)
  result <- identity_test(counts, chain, "g")
  expect_gt(ks.test(result$null, "pchisq", 6)$p.value, 0.001)
  expect_share(result$p.value, g_test(counts, chain)$p.value, 1999)
})

test_that("the combined test keeps its level, and has power", {
  skip_on_cran()
  set.seed(2)
  p <- matrix(rgamma(64, 0.3), 8)
  sparse <- markov_chain(p / rowSums(p))
  sticky <- markov_chain(0.8 * sparse$matrix + diag(0.2, 8))
  from <- function(chain) function() simulate(chain, 3, length = c(20, 40, 90))
  expect_level(p_values(from(sparse), sparse))
  expect_gt(rejections(from(sticky), sparse, 30), 0.85)
})

test_that("it sees data that are more predictable than the reference", {
  ring <- function(forward) {
    step <- diag(12)[c(2:12, 1), ]
    markov_chain(forward * step + (1 - forward) / 11 * (1 - step))
  }
  draw <- function() simulate(ring(0.97), length = 200)
  set.seed(1)
  expect_gt(rejections(draw, ring(0.9), 40), 0.6)
  expect_lt(rejections(draw, ring(0.9), 40, method = "g"), 0.1)
})

test_that("the p-values by state single out the wrong row", {
  truth <- lazy_ring(8)
  truth[3, 2:4] <- c(0.4, 0.5, 0.1)
  set.seed(1)
  path <- simulate(markov_chain(truth), length = 4000)
  states <- identity_test(path, lazy_ring(8))$states
  expect_identical(which(states$p_adjusted < 0.05), 3L)
  row <- count_by_hand(path$codes, 8)[3, ]
  expect_equal(states$n[3], sum(row))
  expect_equal(states$tv[3], sum(abs(row / sum(row) - lazy_ring(8)[3, ])) / 2)
})

test_that("a replicate that ties with a state's score counts against it", {
  # Three stays or three moves: each has chance 1/8, and both score the same.
  counts <- transition_counts(rbind(c(3, 0), c(0, 0)), design = "cohort")
  set.seed(1)
  states <- identity_test(counts, matrix(0.5, 2, 2))$states
  expect_share(states$p_adjusted[1], 1 / 4, 1999)
})

test_that("the p-values by state control the chance of naming any", {
  skip_on_cran()
  ring <- markov_chain(lazy_ring(8))
  set.seed(1)
  least <- replicate(level_runs, {
    test <- identity_test(simulate(ring, length = 800), ring, replicates = 19)
    min(test$states$p_adjusted, na.rm = TRUE)
  })
  expect_level(least)
})

test_that("a seed fixes the result for any number of threads", {
  path <- simulate(markov_chain(three_states), length = 5000, seed = 1)
  run <- function(threads, reference = three_states) {
    set.seed(7)
    identity_test(path, reference, threads = threads)
  }
  expect_identical(run(1), run(2))
  sparse <- run(1, Matrix::Matrix(three_states, sparse = TRUE))
  expect_identical(sparse$null, run(1)$null)
})

test_that("a simulation that could never end is refused at once", {
  slow <- rbind(c(1 - 1e-14, 1e-14), c(1e-14, 1 - 1e-14))
  counts <- transition_counts(rbind(c(1e14, 1), c(0, 1e14)), design = "path")
  expect_error(identity_test(counts, slow), class = "ergodic_error_limit")
})
