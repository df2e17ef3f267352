circling <- function(forward, backward) {
  stay <- 1 - forward - backward
  markov_chain(rbind(
    c(stay, forward, backward), c(backward, stay, forward),
    c(forward, backward, stay)
  ), c("a", "b", "c"))
}

# A reversible chain whose stationary distribution is far from even.
weighted_walk <- function() {
  weights <- rbind(c(1, 4, 1, 2), c(4, 9, 3, 1), c(1, 3, 0, 5), c(2, 1, 5, 2))
  markov_chain(weights / rowSums(weights), letters[1:4])
}

loops_of <- function(codes, n_states) {
  cpp_loop_flows(list(
    n_states = n_states, codes = as.integer(codes), lengths = length(codes) + 0
  ))
}

test_that("the statistic and the flows are those counted by hand", {
  # From a: abca twice, acba once, aba once. The last move is on no loop.
  path <- strsplit("abbcabcacbaabad", "")[[1]]
  result <- reversibility_test(path, 19)
  expect_s3_class(result, "htest")
  expect_equal(result$statistic[[1]], 1 / 5 + 1 / 3 + 1 / 3)
  expect_identical(result$loops, 3)
  expect_equal(result$states[1:5], data.frame(
    from = c("a", "b", "c"), to = c("b", "c", "a"), forward = c(3, 2, 2),
    backward = c(2, 1, 1), flow = 1
  ))
  expect_match(result$cautions, "on no loop: \"a\" to \"d\"")
})

test_that("given its loops, every path runs each way with equal probability", {
  # All paths of 8 moves without a stay, ties for the cutting state included.
  chances <- as.matrix(weighted_walk())
  turns <- as.matrix(expand.grid(rep(list(1:3), 8)))
  paths <- cbind(0, t(apply(turns, 1, cumsum))) %% 4 + 1
  probability <- apply(paths, 1, \(x) prod(chances[cbind(x[-9], x[-1])]))
  loops <- apply(paths, 1, loops_of, 4L)
  # What the test holds fixed, and the flows, by pair in a fixed order.
  by_pair <- function(field) {
    t(vapply(loops, function(x) {
      replace(numeric(16), 4 * x$pairs$low + x$pairs$high - 4, x$pairs[[field]])
    }, numeric(16)))
  }
  fixed <- apply(cbind(by_pair("moves"), by_pair("variance")), 1, toString)
  flow <- by_pair("flow")
  expect_gt(mean(rowSums(abs(flow)) > 0), 0.5)
  expect_lt(max(abs(rowsum(probability * flow, fixed))), 1e-15)
  expect_lt(
    max(abs(rowsum(probability * (flow^2 - by_pair("variance")), fixed))), 1e-15
  )
})

test_that("on a ring of three the p-value is the sign test's", {
  set.seed(1)
  path <- c(rep(c("a", "b", "c"), 14), rep(c("a", "c", "b"), 6), "a")
  result <- reversibility_test(path, 19999)
  expect_share(result$p.value, binom.test(14, 20)$p.value, 20000)
})

test_that("the p-value is that of reversing the loops in every way", {
  loops <- strsplit(
    c("abc", "abcd", "abd", "acdb", "adc", "abcd", "abc", "acd"), ""
  )
  score <- function(flipped) {
    path <- c(unlist(Map(
      \(loop, flip) if (flip) c("a", rev(loop[-1])) else loop, loops, flipped
    )), "a")
    n <- table(path[-length(path)], path[-1])
    sum((n - t(n))^2 / pmax(n + t(n), 1)) / 2
  }
  null <- apply(expand.grid(rep(list(c(FALSE, TRUE)), 8)), 1, score)
  set.seed(2)
  result <- reversibility_test(c(unlist(loops), "a"), 19999)
  expect_equal(result$statistic[[1]], null[[1]])
  expect_share(result$p.value, mean(null >= null[1] - 1e-9), 20000)
})

test_that("a drift from one start is no flow, with gaps or without", {
  set.seed(3)
  paths <- simulate(weighted_walk(), 20000, length = 7, start = "a")
  paths$codes[paths$codes == 2L & runif(length(paths$codes)) < 0.3] <- NA
  result <- reversibility_test(paths, 199)
  expect_gt(result$loops, 3000)
  expect_gt(result$p.value, 0.01)
})

test_that("a flow is found, and its moves are named", {
  set.seed(4)
  path <- simulate(circling(0.35, 0.15), length = 600)
  result <- reversibility_test(path, 199)
  expect_identical(result$p.value, 1 / 200)
  expect_true(result$exact)
  expect_setequal(
    paste0(tidy(result)$from, tidy(result)$to), c("ab", "bc", "ca")
  )
  expect_snapshot(result)
  expect_output(print(summary(result)), "not reversible")
  expect_identical(nrow(glance(result)), 1L)
  expect_drawing(result)
})

test_that("neither threads nor the order of the states changes the result", {
  path <- as.list(simulate(weighted_walk(), length = 300, seed = 5))[[1]]
  run <- function(path, threads) {
    set.seed(5)
    reversibility_test(path, 99, threads = threads)[c("null", "states")]
  }
  expect_identical(run(path, 1), run(factor(path, letters[4:1]), 2))
})

test_that("no loop runs across a gap or from one path to the next", {
  count <- function(x) reversibility_test(x, 19)$loops
  expect_identical(count(c("a", "b", "c", "a")), 1)
  expect_identical(count(c("a", "b", NA, "c", "a")), 0)
  expect_identical(count(list(c("a", "b"), c("c", "a"))), 0)
  expect_identical(count(c("a", "b", "c", "a", "d", "e", "f", "d")), 2)
})

test_that("too few loops are said to be too little", {
  for (path in list(rep(1:2, 50), c(1:3, 1:3, 1), rep(1, 5))) {
    result <- reversibility_test(path, 19)
    expect_false(result$testable)
    expect_output(print(result), "Too little to test")
  }
  expect_identical(result$p.value, 1)
  expect_true(reversibility_test(c(rep(1:3, 6), 1), 19)$testable)
})

test_that("recording that can fake a flow loses the guarantee", {
  set.seed(6)
  paths <- as.list(simulate(circling(0.3, 0.3), 200, length = 40))
  until_move <- lapply(paths, function(x) {
    x[seq_len(match(TRUE, x[-40] == "b" & x[-1] == "c", 39) + 1)]
  })
  expect_false(reversibility_test(until_move, 19)$exact)
  expect_refusal(reversibility_test(c(paths, paths), 19), "recording", "copies")
  visits <- data.frame(time = cumsum(runif(40)), state = paths[[1]])
  visits <- suppressMessages(
    trajectories(visits, time = "time", state = "state")
  )
  expect_false(reversibility_test(visits, 19)$exact)
})

test_that("counts and bad arguments are refused", {
  path <- rep(1:3, 5)
  for (counts in list(transition_counts(path), table(path[-15], path[-1]))) {
    expect_error(reversibility_test(counts), "lost the loops")
  }
  expect_error(reversibility_test("a"), class = "ergodic_error")
  expect_error(reversibility_test(path, 0), class = "ergodic_error")
  expect_error(reversibility_test(path, alpha = 1), class = "ergodic_error")
})
