passages_of <- function(...) unname(as.matrix(passage_times(...)))

test_that("a dry spell is geometric, though the target can be left", {
  spells <- as.matrix(passage_times(two_states(0.2, 0.4), "wet", 5))
  expect_identical(dimnames(spells), list(as.character(0:5), c("dry", "wet")))
  expect_equal(unname(spells), cbind(1 - 0.8^(0:5), 1))
})

test_that("the mean is the hitting time, and the limit the hitting chance", {
  set.seed(1)
  x <- scattered_matrix(8)
  for (chain in list(x, sparse_form(x))) {
    expect_equal(
      colSums(1 - passages_of(chain, 2:3, 3000)), unname(hitting_times(x, 2:3))
    )
  }
  expect_equal(c(passages_of(two_traps, 3, times = 1e9)), c(0.375, 1, 1, 0))
})

test_that("a rare passage keeps its digits", {
  x <- queue_matrix(31, 1e-4, 0, sparse = TRUE)
  expect_relative(
    passages_of(x, 31, 50, start = 1)[31:51],
    stats::pbinom(29, 30:50, 1e-4, lower.tail = FALSE)
  )
})

test_that("every kind of model is followed", {
  expect_equal(
    c(passages_of(illness, "ill", times = c(0.5, 4), start = "well")),
    0.25 / 0.3 * (1 - exp(-0.3 * c(0.5, 4)))
  )
  memory <- as.matrix(passage_times(higher_order_chain(memory_array), "b", 2))
  expect_equal(
    memory["2", ], c("a > a" = 0.19, "a > b" = 1, "b > a" = 0.73, "b > b" = 1)
  )
  at <- list(season = c("summer", "winter", "winter", "summer"))
  dry <- 1 - cumprod(c(1, 0.9, 0.5, 0.5, 0.9))
  # One start is followed forward, and few rows are followed backward.
  expect_equal(c(passages_of(seasons, "wet", 4, start = "dry", at = at)), dry)
  expect_equal(passages_of(seasons, "wet", times = 3:4, at = at)[, 1], dry[4:5])
})

test_that("a grade with no observed default may still default", {
  set.seed(1)
  curve <- passage_times(fit_chain(grade_counts(), absorbing = "D"), "D", 5)
  exact <- stats::binom.test(0, 200)$conf.int[2]
  expect_equal(curve$upper["1", "A"], exact)
  expect_identical(curve$lower["1", "A"], 0)
  expect_gt(curve$upper["5", "A"], curve$estimate["5", "A"] + 3 * exact)
  allowed <- as.matrix(grade_counts()) > 0
  fit <- fit_chain(grade_counts(), absorbing = "D", allowed = allowed)
  expect_identical(passage_times(fit, "D", 1, draws = 39)$upper["1", "A"], 0)
})

test_that("passage times are printed, summarised and drawn", {
  spells <- passage_times(two_states(0.2, 0.4), "wet", 12)
  expect_output(print(spells), "having reached \"wet\"")
  expect_equal(summary(spells)$table$half_by, c(4, 0))
  expect_equal(summary(spells)$table$nine_tenths_by, c(11, 0))
  expect_named(as.data.frame(spells), c("step", "start", "probability"))
  fit <- fit_chain(grade_counts(), absorbing = "D")
  expect_drawing(passage_times(fit, "D", 5, draws = 39), log = TRUE)
  expect_error(plot(spells, "snow"), "\"snow\"", class = "ergodic_error")
  expect_error(passage_times(two_traps, steps = 2), "`target` is needed")
})
