settled <- rep(c("a", "b", "b", "a", "c", "c", "b", "a", "a", "c"), 30)

test_that("a result that rests on an invented row is refused", {
  skip_on_cran()
  withr::local_options(cli.progress_show_after = Inf)
  fits <- suppressMessages(list(
    new = fit_chain(c(settled, "z")),
    unseen = fit_chain(factor(settled, c("a", "b", "c", "z"))),
    stuck = fit_chain(c(settled, "z", "z")),
    derived = fit_chain(c(settled, "z"))^2
  ))
  for (fit in fits) {
    for (analyse in list(
      stationary_distribution, spectral_gap, mixing_time,
      absorption_probabilities, function(x) hitting_times(x, "a")
    )) {
      expect_refusal(analyse(fit), "invented_rows", "\"z\"")
    }
    expect_match(expect_silent(summary(fit))$cautions, "\"z\"", all = FALSE)
  }
})

test_that("a row that is known, or not used, brings no warning", {
  fit <- suppressMessages(fit_chain(c(settled, "z")))
  expect_silent(hitting_times(fit, "z"))
  expect_silent(spectral_gap(fit_chain(c(settled, "z"), absorbing = "z")))
  expect_silent(spectral_gap(fit_chain(c(settled, rep("z", 100)))))
  fit <- fit_chain(settled)
  expect_identical(
    expect_silent(stationary_distribution(fit)),
    stationary_distribution(as.matrix(fit))
  )
  expect_message(spectral_gap(fit_chain(c(settled, "z", "a"))), "Few.*\"z\"")
})

test_that("an estimate of a reversible chain is not called irreversible", {
  walk <- markov_chain(rbind(c(2, 1, 1), c(1, 2, 1), c(1, 1, 2)) / 4)
  fit <- fit_chain(simulate(walk, length = 2000, seed = 1))
  text <- paste(capture.output(summary(fit)), collapse = " ")
  expect_no_match(text, "not reversible")
  expect_match(text, "an estimate, from 1,999 moves")
  expect_message(expect_false(is_reversible(fit)), "estimate")
  expect_true(is_estimate(time_reversal(fit)))
})

test_that("a distance from a fitted chain says that it is taken as known", {
  fit <- fit_chain(settled)
  expect_match(bisimulation_distance(as.matrix(fit), fit)$notes, "^y is an est")
})
