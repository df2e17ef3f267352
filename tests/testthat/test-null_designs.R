loans <- markov_chain(
  rbind(c(0.7, 0.2, 0.1), c(0.2, 0.5, 0.3), c(0, 0, 1)),
  c("good", "late", "out")
)

until_default <- function(n, size) {
  lapply(as.list(simulate(loans, n, length = size)), function(path) {
    path[seq_len(min(match("out", path), size, na.rm = TRUE))]
  })
}

test_that("recording that stops at absorption is exact with `horizon`", {
  set.seed(1)
  paths <- until_default(30, 6)
  expect_true(identity_test(paths, loans, horizon = 6)$exact)
  guessed <- identity_test(paths, loans)
  expect_false(guessed$exact)
  expect_match(guessed$cautions, "horizon", all = FALSE)
  expect_error(
    identity_test(paths, loans, horizon = 2),
    class = "ergodic_error_design"
  )
})

test_that("cutting paths at absorption loses nothing, given the horizon", {
  run <- function(draw, ...) {
    set.seed(1)
    identity_test(draw(), loans, ...)[c("p.value", "null", "exact")]
  }
  expect_identical(
    run(function() until_default(30, 6), horizon = 6),
    run(function() simulate(loans, 30, length = 6))
  )
})

test_that("bare counts are approximate, and take the larger p-value", {
  counts <- rbind(c(30, 1), c(1, 2))
  sticky <- rbind(c(0.95, 0.05), c(0.05, 0.95))
  run <- function(counts) {
    set.seed(1)
    identity_test(counts, sticky, "g")
  }
  bare <- run(counts)
  expect_false(bare$exact)
  expect_match(bare$cautions, "design", all = FALSE)
  cohort <- run(transition_counts(counts, design = "cohort"))
  expect_true(cohort$exact)
  expect_gt(bare$p.value, cohort$p.value)
})

test_that("a path that ends where it began takes its worst start", {
  run <- function(x) {
    set.seed(1)
    identity_test(x, three_states)
  }
  loops <- list(c(1, 2, 2, 3, 1), c(2, 2, 3, 1, 2), c(3, 1, 2, 2, 3))
  counts <- count_by_hand(loops[[1]], 3)
  result <- run(transition_counts(counts, design = "path"))
  expect_true(result$exact)
  each <- vapply(loops, function(loop) run(loop)$p.value, 0)
  expect_identical(result$p.value, max(each))
})

test_that("a gap comes with its assumption", {
  result <- identity_test(c(1, 2, NA, 3, 1), three_states, replicates = 19)
  expect_match(result$cautions, "missing does not depend", all = FALSE)
})

test_that("the true correlation restores the level under a common shock", {
  skip_on_cran()
  p <- rbind(c(0.85, 0.1, 0.05), c(0.15, 0.7, 0.15), c(0.05, 0.15, 0.8))
  draw <- function() {
    shock <- rnorm(1)
    counts <- t(apply(p, 1, function(row) {
      latent <- sqrt(0.1) * shock + sqrt(0.9) * rnorm(500)
      tabulate(findInterval(latent, qnorm(cumsum(row)[1:2])) + 1, 3)
    }))
    transition_counts(counts, design = "cohort")
  }
  set.seed(1)
  expect_gt(rejections(draw, p, 40), 0.6)
  expect_level(p_values(draw, p, correlation = 0.1))
})

test_that("the result says how much correlation would explain the data", {
  p <- rbind(c(0.9, 0.1), c(0.2, 0.8))
  counts <- rbind(c(850, 150), c(140, 860))
  counts <- transition_counts(counts, design = "cohort")
  run <- function(correlation) {
    set.seed(1)
    identity_test(counts, p, replicates = 499, correlation = correlation)
  }
  least <- run(0)$explaining_correlation
  expect_gt(run(least)$p.value, 0.05)
  expect_lte(run(least / 2)$p.value, 0.05)
  expect_output(print(run(0)), paste("about", least))
})
