reference <- markov_chain(three_states)

test_that("each row tester keeps both errors at its guaranteed length", {
  far <- three_states
  far[2, ] <- far[2, ] + c(0.25, -0.25, 0)
  set.seed(1)
  for (row_test in c("l1", "collision", "instance")) {
    size <- sample_size(reference, 0.25, row_test = row_test)$length
    decisions <- function(chain) {
      replicate(15, {
        path <- simulate(markov_chain(chain), length = size)
        minimax_test(path, reference, 0.25, row_test = row_test)$decision
      })
    }
    expect_gte(sum(decisions(three_states) == "accept"), 13)
    expect_gte(sum(decisions(far) == "reject"), 13)
  }
})

test_that("the gate catches a path that never leaves a state", {
  result <- minimax_test(rep(1, 4000), reference, 0.15)
  expect_identical(result$decision, "reject")
  expect_false(any(result$states$passed_gate))
})

test_that("the gate lies at a half and three halves of the expected visits", {
  coin <- matrix(0.5, 2, 2)
  gate <- function(ones) {
    path <- c(rep(1, ones), rep(2, 2001 - ones))
    minimax_test(path, coin, 0.25)$states$passed_gate
  }
  expect_identical(gate(501), c(TRUE, TRUE))
  expect_identical(gate(499), c(FALSE, FALSE))
})

test_that("only each state's first successors reach its tester", {
  path <- simulate(reference, length = 4001, seed = 1)$codes
  result <- minimax_test(path, reference, 0.15, row_test = "l1")
  quota <- ceiling(4000 * stationary_distribution(reference)[[2]] / 2)
  first <- path[which(path == 2)[seq_len(quota)] + 1]
  expect_equal(
    result$states$statistic[2],
    sum(abs(tabulate(first, 3) / quota - three_states[2, ]))
  )
  spread <- sum(sqrt(three_states[2, ] * (1 - three_states[2, ])))
  expect_equal(
    result$states$threshold[2], (spread + sqrt(2 * log(6 / 0.05))) / sqrt(quota)
  )
})

test_that("a path too short for its outcome is inconclusive", {
  result <- minimax_test(simulate(reference, 1, 1, 1000), reference, 0.15)
  expect_false(result$rejected)
  expect_identical(result$decision, "inconclusive")
  expect_warning(
    result <- minimax_test(rep(1, 50), reference, 0.15),
    class = "ergodic_warning_short_path"
  )
  expect_true(result$rejected)
  expect_identical(result$decision, "inconclusive")
})

test_that("it needs one whole path", {
  for (x in list(list(1:3, 1:3), c(1, NA, 2, 3), diag(3), 1, c(1, 4))) {
    expect_error(minimax_test(x, reference, 0.1), class = "ergodic_error")
  }
})

test_that("the result prints, tidies and plots", {
  result <- minimax_test(simulate(reference, 1, 1, 3200), reference, 0.15)
  expect_snapshot(summary(result))
  expect_identical(tidy(result), as.data.frame(result))
  expect_identical(glance(result)$decision, "accept")
  expect_drawing(result)
})

test_that("an estimate and irregular visits are refused", {
  path <- simulate(reference, 1, 1, 4000)
  fit <- fit_chain(simulate(reference, 1, 2, 500))
  set.seed(1)
  visits <- data.frame(time = cumsum(rexp(4000)), state = path$codes)
  expect_refusal(minimax_test(path, fit, 0.15), "estimate")
  expect_refusal(minimax_test(path, markov_chain(fit), 0.15), "estimate")
  expect_false(sample_size(fit, 0.15)$exact)
  expect_refusal(minimax_test(visits, reference, 0.15), "recording", "visit")
  expect_output(
    print(summary(minimax_test(path, reference, 0.15))), "Assumptions"
  )
})

test_that("a log of changes only is pointed out", {
  changes <- rle(simulate(reference, 1, 1, 9000)$codes)$values
  result <- minimax_test(changes, reference, 0.15)
  expect_true(result$rejected)
  expect_match(result$cautions, "only changes of state")
})

test_that("a path past the memory limit is refused", {
  withr::local_options(ergodic.max_memory = 1e5)
  expect_error(minimax_test(rep(1:3, 1e5), reference, 0.15),
    class = "ergodic_error_limit"
  )
})
