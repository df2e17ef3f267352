visits <- withr::with_seed(1, patient_visits(300))
possible <- recovery_rates() > 0
two_states <- function(...) {
  transition_counts(labelled_rows(c("a", "b"), ...), design = "cohort")
}

test_that("the fit of cav has msm's values and intervals", {
  skip_on_cran()
  skip_if_not_installed("msm")
  pattern <- rbind(c(0, 1, 0, 1), c(1, 0, 1, 1), c(0, 1, 0, 1), 0)
  for (timed in list(4, FALSE)) {
    fit <- expect_silent(fit_chain(msm::cav,
      id = "PTNUM", time = "years", state = "state", continuous = TRUE,
      allowed = pattern, timed = timed
    ))
    deviance <- if (isFALSE(timed)) 3986.087 else 3968.798
    expect_equal(AIC(fit), deviance + 2 * 7, tolerance = 2e-7)
  }
  peer <- msm::msm(state ~ years, PTNUM,
    data = msm::cav, qmatrix = as.matrix(fit) * 0.9,
    control = list(reltol = 1e-12, fnscale = 4000)
  )
  theirs <- msm::qmatrix.msm(peer)
  ours <- confint(fit)
  cells <- cbind(as.integer(ours$from), as.integer(ours$to))
  expect_equal(ours$estimate, theirs$estimates[cells], tolerance = 1e-4)
  expect_equal(ours$lower, theirs$L[cells], tolerance = 1e-3)
  expect_equal(ours$upper, theirs$U[cells], tolerance = 1e-3)
  expect_equal(
    unname(sqrt(diag(vcov(fit)))), theirs$SE[cells], tolerance = 1e-3
  )
})

test_that("the fit maximises the likelihood that logLik() computes apart", {
  fit <- fit_visits(visits, allowed = possible, timed = "dead")
  paths <- visit_paths(visits)
  at <- function(values) {
    rates <- t(replace(0 * t(possible), t(possible), values))
    diag(rates) <- -rowSums(rates)
    c(logLik(continuous_chain(rates), paths, timed = "dead"))
  }
  estimate <- confint(fit)$estimate
  expect_equal(c(logLik(fit)), at(estimate))
  expect_equal(logLik(fit, paths), logLik(fit))
  curvature <- stats::optimHess(
    estimate, at, control = list(ndeps = rep(1e-4, 4))
  )
  expect_equal(unname(vcov(fit)), solve(-curvature), tolerance = 1e-3)
  errors <- estimate - t(recovery_rates())[t(possible)]
  expect_lt(max(errors^2 / diag(vcov(fit))), 9)
  expect_equal(nobs(fit), nrow(visits) - 300)
  expect_drawing(fit)
  expect_named(as.data.frame(fit), c("from", "to", "rate"))
  expect_snapshot(fit)
})

test_that("counts on two states give the logarithm of their matrix", {
  fit <- fit_chain(two_states(80, 20, 30, 70), continuous = TRUE)
  expect_equal(confint(fit)$estimate, log(2) * c(0.4, 0.6), tolerance = 1e-6)
})

test_that("gaps and whole-number times are lags", {
  path <- c("a", "a", NA, "b", "b", NA, NA, "a", "a", "a", "b", "b", "b")
  fit <- fit_chain(path, continuous = TRUE)
  expect_equal(nobs(fit), 9)
  days <- data.frame(
    id = 1, time = 30 * which(!is.na(path)), state = na.omit(path)
  )
  expect_equal(as.matrix(fit_visits(days, states = NULL)) * 30, as.matrix(fit),
    tolerance = 1e-5
  )
  days$time <- as.Date("2020-01-01") + days$time
  expect_output(print(fit_visits(days, states = NULL)), "per\\s+day")
})

test_that("exact dates give counts over the time at risk", {
  log <- withr::with_seed(2, patient_visits(100, every_move = TRUE))
  fit <- fit_visits(log, allowed = possible, timed = TRUE)
  begins <- which(diff(log$id) == 0)
  at_risk <- c(tapply(diff(log$time)[begins], log$state[begins], sum))
  rates <- confint(fit)
  expect_equal(rates$estimate, unname(rates$n / at_risk[rates$from]))
  expect_equal(unname(diag(vcov(fit))), rates$estimate^2 / rates$n)
  expect_equal(logLik(fit, visit_paths(log)), logLik(fit))

  kept <- log[!log$id %in% log$id[begins][
    log$state[begins] == "ill" & log$state[begins + 1] == "well"
  ], ]
  expect_warning(fit <- fit_visits(kept, allowed = possible, timed = TRUE),
    "run to zero",
    class = "ergodic_warning_rates"
  )
  ill <- sum(
    diff(kept$time)[diff(kept$id) == 0 & kept$state[-nrow(kept)] == "ill"]
  )
  expect_equal(confint(fit, "ill")$upper[1], poisson.test(0, ill)$conf.int[2])
})

test_that("each group has the fit of its own visits", {
  fit <- fit_chain(visit_paths(visits, "arm"),
    states = rownames(possible), continuous = TRUE, allowed = possible,
    timed = "dead", by = "arm"
  )
  apart <- lapply(split(visits, visits$arm), fit_visits,
    allowed = possible, timed = "dead"
  )
  expect_equal(as.matrix(fit, at = list(arm = "b")), as.matrix(apart$b),
    tolerance = 1e-5
  )
  expect_equal(AIC(fit), AIC(apart$a) + AIC(apart$b))
  expect_equal(logLik(fit, fit$data), logLik(fit))
})

test_that("rates at zero, at infinity or on a ridge are named", {
  doubts <- function(counts, text, ...) {
    expect_warning(fit <- fit_chain(counts, continuous = TRUE, ...), text,
      class = "ergodic_warning_rates"
    )
    expect_output(print(fit), text)
    fit
  }
  fit <- doubts(two_states(80, 20, 0, 70), "zero")
  expect_equal(is.na(unname(diag(vcov(fit)))), c(FALSE, TRUE))
  expect_equal(confint(fit)$lower[2], 0)
  expect_lt(confint(fit)$upper[2], 0.1)
  fit <- doubts(two_states(40, 60, 60, 40), "infinity")
  expect_equal(confint(fit)$upper, c(Inf, Inf))
  fit <- doubts(two_states(0, 20, 0, 0), "infinity", absorbing = "b")

  # Only a sum of two rates shows, if nobody is seen to start in "b".
  counts <- transition_counts(
    labelled_rows(c("a", "b", "c"), 60, 25, 15, 0, 0, 0, 0, 0, 0),
    design = "cohort"
  )
  fit <- doubts(counts, "identify", allowed = upper.tri(diag(3)))
  expect_equal(fit$parameters$status, rep("unidentified", 3))
  expect_equal(as.matrix(fit)["a", "a"], log(0.6), tolerance = 1e-6)
})

test_that("visits that the pattern cannot join are refused", {
  skip_on_cran()
  onward <- upper.tri(possible)
  expect_refusal(
    fit_visits(visits, allowed = onward, timed = "dead"), "allowed",
    '"ill" to "well"'
  )
  through <- replace(possible, 7, FALSE)
  fit <- fit_visits(visits, allowed = through, timed = "dead")
  expect_equal(attr(logLik(fit), "df"), 3)
  jumps <- withr::with_seed(1, patient_visits(50, every_move = TRUE))
  expect_refusal(
    fit_visits(jumps, allowed = through, timed = TRUE), "allowed", "forbids"
  )
  counts <- transition_counts(visit_paths(visits))
  expect_refusal(fit_chain(counts, continuous = TRUE), "time")
  expect_refusal(
    fit_chain(1:3000, continuous = TRUE, timed = FALSE), "limit", "allowed"
  )
})

test_that("a fit that does not converge is refused", {
  fit <- fit_visits(visits, allowed = possible, timed = "dead")
  fit$converged <- FALSE
  expect_refusal(fit_cautions(fit), "convergence", "did not converge")
})
