test_that("paths and counts give the distance of their normalised counts", {
  set.seed(1)
  paths <- simulate(markov_chain(bounded_walk(4, 0.5)), length = 500, start = 2)
  counts <- as.matrix(transition_counts(paths))
  other <- bounded_walk(4, 0.7)
  fitted <- counts / rowSums(counts)
  expected <- bisimulation_distance(fitted, other, start = 2:1)
  forms <- list(paths, as.list(paths)[[1]], transition_counts(paths))
  for (data in forms) {
    result <- bisimulation_distance(data, other, replicates = 0)
    expect_equal(result$distance, expected$distance)
    expect_equal(result$start, c(x = "2", y = "1"))
    expect_null(result$conf.int)
  }
})

test_that("occupancy samples give the chain of highest likelihood", {
  set.seed(2)
  samples <- sample_occupancy(rbind(c(0.9, 0.1), c(0.2, 0.8)), 200, 0.8)
  counts <- table(as.data.frame(samples))
  chain_at <- function(logits) {
    leave <- plogis(logits)
    rbind(c(1 - leave[1], leave[1]), c(leave[2], 1 - leave[2]))
  }
  best <- optim(c(0, 0), function(logits) {
    p <- chain_at(logits)
    -sum(counts * log(discounted_shares(p, 0.8) * p))
  }, control = list(reltol = 1e-15))
  result <- bisimulation_distance(samples, chain_at(best$par), replicates = 0)
  expect_lt(max(diag(result$by_start)), 1e-5)
  expect_equal(result$gamma, 0.8)
})

test_that("states that the data never leave are weighed, with a warning", {
  path <- c(rep("a", 20), "b")
  chain <- markov_chain(coin_chain(0.5), c("a", "b"))
  expect_warning(
    result <- bisimulation_distance(path, chain, replicates = 0),
    class = "ergodic_warning_unvisited"
  )
  expect_equal(result$unvisited, 1 - 0.1 / (1 - 0.9 * 0.95))
  expect_warning(
    bisimulation_distance(c("a", "b", "a", "b"), chain, replicates = 0),
    class = "ergodic_warning_few_counts"
  )
})

test_that("a start without data is refused", {
  expect_error(
    bisimulation_distance(c(1, 1, 2), diag(2), start = 2),
    "no move out of its start",
    class = "ergodic_error_states"
  )
})

test_that("samples refuse another discount or start", {
  set.seed(3)
  coin <- coin_chain(0.5)
  samples <- sample_occupancy(coin, 100, 0.8)
  conflict <- function(code) {
    expect_error(code, class = "ergodic_error_conflict")
  }
  conflict(bisimulation_distance(samples, coin, gamma = 0.9))
  conflict(bisimulation_distance(samples, coin, start = 2))
  conflict(somcot(samples, sample_occupancy(coin, 100, 0.7)))
  conflict(distance_matrix(list(coin, samples), gamma = 0.5))
})
