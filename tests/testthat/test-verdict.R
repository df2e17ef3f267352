quick <- function(...) suppressWarnings(identity_test(..., replicates = 19))
path <- simulate(markov_chain(three_states), length = 300, seed = 1)

test_that("irregular visits are asked about, in paths or counts", {
  visits <- data.frame(time = c(0, 0.1, 5.3, 5.5), state = c(1, 1, 2, 2))
  counts <- suppressMessages(transition_counts(visits))
  for (x in list(visits, counts + transition_counts(path))) {
    expect_refusal(quick(x, three_states), "recording", "irregular")
  }
})

test_that("a fit to the same data is refused", {
  fit <- fit_chain(path)
  for (reference in list(fit, fit_chain(path, prior = 1))) {
    expect_refusal(identity_test(path, reference), "estimate", "fit_test")
  }
})

test_that("a result prints its assumptions, and what it did not examine", {
  cycle <- rep(c(1, 1, 1, 1, 2, 2), 50)
  result <- quick(cycle, rbind(c(3, 1) / 4, c(1, 1) / 2))
  expect_output(print(result), "Only one-step moves")
  expect_output(print(summary(result)), "paths are independent")
})

test_that("work over the memory limit is refused", {
  withr::local_options(ergodic.max_memory = 1e8)
  expect_error(
    identity_test(path, three_states, replicates = 5e5),
    class = "ergodic_error_limit"
  )
  expect_error(
    identity_test(path, matrix(1 / 800, 800, 800)),
    class = "ergodic_error_limit"
  )
})

test_that("a test is short, and keeps its data's notes for the summary", {
  set.seed(1)
  paths <- simulate(abc_chain, 30, length = 20)
  paths$notes <- "A note from the reader."
  for (result in list(
    identity_test(paths, abc_chain, replicates = 19),
    order_test(paths, replicates = 19),
    homogeneity_test(paths, periods = 2, replicates = 19),
    reversibility_test(paths, replicates = 19),
    equivalence_test(paths, abc_chain, 0.1)
  )) {
    lines <- capture.output(print(result))
    expect_lte(length(lines), 18)
    expect_no_match(lines, "from the reader")
    expect_output(print(summary(result)), "from the reader")
  }
})
