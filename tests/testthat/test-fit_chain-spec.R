path <- c("a", "a", "b", "c", "c", "a", "b", "b", "c")
loop <- labelled_rows(c("c", "b", "a"), 1, 0, 1, 1, 1, 0, 0, 1, 1) > 0

test_that("forbidden moves are certain, and take no freedom or prior", {
  fit <- fit_chain(path, allowed = loop, prior = 1)
  expect_equal(as.matrix(fit)["a", ], c(a = 0.4, b = 0.6, c = 0))
  expect_equal(attr(logLik(fit), "df"), 3)
  expect_equal(confint(fit, "a")$upper[3], 0)
})

test_that("a forbidden move is named", {
  expect_refusal(fit_chain(path, allowed = t(loop)), "allowed", '"a" to "b"')
  expect_refusal(fit_chain(path, allowed = loop & FALSE), "allowed", "diagonal")
  expect_refusal(fit_chain(path, allowed = loop / 2), "entries")
  expect_refusal(fit_chain(path, allowed = diag(2)), "shape")
})

test_that("a row without data keeps to its allowed moves", {
  expect_message(fit <- fit_chain(1:3, allowed = diag(3) == 0), "equal chance")
  expect_equal(unname(as.matrix(fit)[3, ]), c(0.5, 0.5, 0))
  fit <- expect_silent(fit_chain(1:3, allowed = upper.tri(diag(3), TRUE)))
  expect_equal(fit$absorbing, "3")
})

test_that("arguments that clash are refused by name", {
  values <- list(
    continuous = TRUE, reversible = TRUE, connected = TRUE, order = 2,
    prior = 1, absorbing = "c", across_gaps = TRUE, formula = ~step, by = "step"
  )
  for (clash in clashing_arguments) {
    expect_refusal(
      do.call(fit_chain, c(list(path), values[clash[1:2]])), "combination",
      paste0(clash[1], ".*", clash[2])
    )
  }
  expect_refusal(fit_chain(diag(2) + 1, order = 2), "combination", "paths")
  expect_refusal(fit_chain(path, by = 1), "input")
})

test_that("a fit keeps its paths and its settings", {
  for (x in list(path, list(path), trajectories(path))) {
    expect_equal(fit_paths(fit_chain(x))$codes, trajectories(path)$codes)
  }
  expect_null(fit_paths(fit_chain(transition_counts(path))))
  expect_equal(
    fit_chain(path, reversible = TRUE)$spec[c("order", "reversible")],
    list(order = 1, reversible = TRUE)
  )
})

test_that("a fit at a lag has no AIC, since its pairs overlap", {
  fit <- fit_chain(alofi_rain$rain, lag = 3, reversible = TRUE)
  expect_refusal(AIC(fit), "lag", "overlap")
  expect_equal(nobs(fit), 1093)
})
