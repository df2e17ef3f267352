path <- c(rep("a", 19), "b", "a", "b")

test_that("the fit is each row's shares, with Wilson's intervals", {
  fit <- fit_chain(path)
  expect_equal(as.matrix(fit), labelled_rows(c("a", "b"), 0.9, 0.1, 1, 0))
  expect_equal(unlist(confint(fit)[1L, c("lower", "upper")]),
    c(lower = 0.69897, upper = 0.97213),
    tolerance = 1e-5
  )
  intervals <- confint(fit_chain(alofi_rain$rain), "6+", level = 0.9)
  for (row in 1:3) {
    score <- stats::prop.test(c(50, 79, 124)[row], 253,
      conf.level = 0.9, correct = FALSE
    )
    expect_equal(
      c(intervals$lower[row], intervals$upper[row]), c(score$conf.int)
    )
  }
})

test_that("the likelihood is that of the moves", {
  fit <- fit_chain(path)
  value <- 18 * log(0.9) + 2 * log(0.1)
  expect_equal(as.double(logLik(fit)), value)
  expect_equal(stats::BIC(fit), -2 * value + 2 * log(21))
  expect_equal(nobs(fit), 21)
})

test_that("a prior adds its pseudo-counts, matched by label", {
  first <- function(prior) as.matrix(fit_chain(path, prior = prior))[, "a"]
  expect_equal(first(1), c(a = 19 / 22, b = 2 / 3))
  prior <- labelled_rows(c("b", "a"), 3, 0, 0, 0)
  expect_equal(first(prior), c(a = 0.9, b = 0.25))
  expect_refusal(fit_chain(path, prior = -1), "input")
  expect_refusal(fit_chain(path, prior = diag(3)), "shape")
  expect_refusal(fit_chain(path, prior = labelled_rows("z", 1)), "states")
})

test_that("states that are never left or seldom seen are flagged", {
  journeys <- list(
    c("home", "cart", "paid"), c("home", "home", "left"),
    c("home", "cart", "left")
  )
  expect_message(fit <- fit_chain(journeys, min_moves = 3), "made absorbing")
  expect_identical(fit$flags$state, c("cart", "left", "paid"))
  expect_identical(fit$flags$flag, c("seldom seen", "never left", "never left"))
  expect_equal(absorption_probabilities(as.matrix(fit))["home", "paid"], 1 / 3)
  unseen <- confint(fit, "paid")
  expect_true(all(unseen$lower == 0 & unseen$upper == 1))
  expect_snapshot(fit)
})

test_that("a fit on many states stays sparse", {
  fit <- fit_chain(c(1:600, 1))
  expect_s4_class(fit$matrix, "dgCMatrix")
  expect_equal(as.double(logLik(fit)), 0)
  expect_equal(confint(fit, 600)$n, c(1, rep(0, 599)))
})

test_that("an edited fit is refused", {
  fit <- fit_chain(path)
  fit$counts <- transition_counts(1:3)
  for (method in list(print, confint, logLik, nobs)) {
    expect_refusal(method(fit), "damaged")
  }
})

test_that("a prior does not revive an absorbing state", {
  for (stays in c(0, 50)) {
    counts <- rbind(A = c(A = 90, D = 10), D = c(0, stays))
    expect_refusal(fit_chain(counts, prior = 0.5), "absorbing", "`absorbing`")
    fit <- expect_silent(fit_chain(counts, prior = 0.5, absorbing = "D"))
    expect_equal(
      as.matrix(fit), labelled_rows(c("A", "D"), 90.5 / 101, 10.5 / 101, 0, 1)
    )
    expect_equal(unlist(confint(fit, "D")[c("lower", "upper")]), c(0, 1, 0, 1),
      ignore_attr = TRUE
    )
    expect_equal(attr(logLik(fit), "df"), 1)
    expect_silent(fit_chain(counts, prior = 0.5, absorbing = character()))
  }
  expect_refusal(fit_chain(counts, absorbing = "A"), "states", "moves out")
})

test_that("an interval holds its own estimate, whatever the prior", {
  for (prior in c(0.01, 0.5, 100)) {
    table <- confint(fit_chain(path, prior = prior))
    expect_true(with(table, all(lower <= estimate & estimate <= upper)))
  }
})
