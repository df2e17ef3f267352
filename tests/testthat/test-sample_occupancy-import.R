import <- function(frame, ...) {
  sample_occupancy(frame, gamma = 0.9, start = "1", ...)
}

test_that("own draws come back as the samples that they were", {
  set.seed(1)
  samples <- sample_occupancy(bounded_walk(4, 0.6), 5000)
  frame <- as.data.frame(samples)
  expect_identical(import(frame), samples)
  expect_identical(sample_occupancy(frame, 0.9, 1), samples)
  expect_identical(sample_occupancy(frame, 0.9, start = 1), samples)
  plain <- data.frame(From = samples$from, To = samples$to, id = 1)
  expect_message(own <- import(plain, states = 1:4), "skipped \"id\"")
  expect_identical(own, samples)
  counted <- import(as.data.frame(table(frame)))
  expect_identical(table(as.data.frame(counted)), table(frame))
  expect_false(follow_one_another(counted))
})

test_that("own draws pool, though each lot shows only some states", {
  a <- import(data.frame(from = 1, to = 10))
  b <- import(data.frame(from = 1, to = 2))
  expect_identical(c(a, b)$states, c("1", "2", "10"))
  expect_identical(c(a, b)$to, 3:2)
  listed <- import(data.frame(from = 1, to = 2), states = 2:1)
  expect_identical(c(b, listed)$states, c("2", "1"))
  expect_error(c(a, listed), "\"10\"", class = "ergodic_error_conflict")
})

test_that("draws that do not fit their discount and start bring a warning", {
  set.seed(2)
  walk <- markov_chain(bounded_walk(6, 0.6))
  path <- simulate(walk, length = 2e4)[[1]]
  wrong <- list(
    data.frame(from = path[-2e4], to = path[-1]),
    as.data.frame(sample_occupancy(walk, 2e4, 0.7)),
    as.data.frame(sample_occupancy(walk, 2e4, start = 3))
  )
  for (frame in wrong) {
    expect_warning(import(frame), class = "ergodic_warning_occupancy")
  }
  for (gamma in c(0.001, 0.5, 0.999)) {
    for (n in 10^(0:5)) {
      frame <- as.data.frame(sample_occupancy(walk, n, gamma))
      expect_silent(sample_occupancy(frame, gamma = gamma, start = 1))
    }
  }
})

test_that("own draws that are incomplete or unclear are refused", {
  frame <- data.frame(from = 1:2, to = 2:1)
  refused <- function(code, text) {
    expect_error(code, text, class = "ergodic_error")
  }
  refused(sample_occupancy(frame, start = 1), "gamma")
  refused(sample_occupancy(frame, gamma = 0.9), "start")
  refused(sample_occupancy(frame, gamma = 0.9, start = 3), "start")
  refused(import(frame, n = 2), "`n`")
  refused(import(frame[0, ]), "no rows")
  refused(import(data.frame(from = 1, to = c(2, NA))), "Row 2")
  refused(import(frame, states = 1), "\"2\"")
  refused(import(cbind(frame, n = c(1, 0.5))), "whole")
  refused(import(cbind(frame, n = 1e9)), "memory")
  edges <- cbind(frame, probability = 1)
  refused(import(edges), "edges")
  expect_length(sample_occupancy(edges, 7)$from, 7)
})
