test_that("a matrix of text has a path in each row", {
  rows <- rbind(c("a", "b", "b"), c("b", "a", NA))
  paths <- trajectories(list(c("a", "b", "b"), c("b", "a")))
  expect_identical(as.list(as_paths(rows, "x")), as.list(paths))
  chain <- markov_chain(matrix(0.5, 2L, 2L), c("a", "b"))
  p_value <- function(x) {
    withr::with_seed(1L, identity_test(x, chain, replicates = 19)$p.value)
  }
  expect_identical(p_value(rows), p_value(paths))

  long <- as.matrix(as.data.frame(paths))
  expect_identical(transition_counts(long), transition_counts(paths))
  expect_refusal(fit_chain(cbind(from = "a", to = "b", n = "5")), "ambiguous")
  counts <- labelled_rows(c("a", "b"), "8", "2", "1", "9")
  expect_refusal(fit_chain(counts), "ambiguous")
})

test_that("an object that is a list inside is not a list of paths", {
  chain <- markov_chain(matrix(0.5, 2L, 2L))
  sample <- sample_occupancy(chain, 20)
  objects <- list(
    sample, c(unclass(sample), unclass(sample)), rle(c(1, 1, 2)),
    stats::t.test(1:3), chain_monitor(chain), table(c(1, 1, 2)),
    list(from = 1:2, to = 2:1), list(id = c(1, 1), state = 1:2)
  )
  for (x in objects) {
    expect_false(is_paths(x))
    expect_refusal(trajectories(x), "input", "must be paths")
    expect_error(identity_test(x, chain), class = "ergodic_error")
  }
  expect_length(trajectories(I(list(1:2, 2:1))), 2L)
})

test_that("no method swallows an argument", {
  paths <- trajectories(c(1, 2, 2))
  counts <- transition_counts(paths)
  for (method in c(print, summary, plot, as.data.frame)) {
    expect_refusal(method(paths, typo = 1), "input", "typo")
    expect_refusal(method(counts, typo = 1), "input", "typo")
  }
  expect_refusal(as.list(paths, typo = 1), "input", "typo")
  expect_refusal(as.matrix(counts, typo = 1), "input", "typo")
})
