visits <- withr::with_seed(3, patient_visits(120))
visits$w <- 1 + visits$id %% 3
visits$arm <- c("early", "late")[1 + (visits$time > 1.5)]
living <- visits[visits$state != "dead", ]
living$time <- sequence(rle(living$id)$lengths)

test_that("a plain fit has the multinomial covariance", {
  covariance <- vcov(fit_chain(labelled_rows(c("a", "b"), 30, 10, 5, 15)))
  expect_equal(rownames(covariance), c("a > a", "a > b", "b > a", "b > b"))
  expect_equal(
    unname(covariance), diag(3 / 16 / c(40, 20)) %x% rbind(c(1, -1), c(-1, 1))
  )
})

test_that("the estimates and their errors agree with markovchain's", {
  skip_if_not_installed("markovchain")
  rain <- as.character(alofi_rain$rain)
  peer <- markovchain::markovchainFit(rain)
  p <- peer$estimate@transitionMatrix
  fit <- fit_chain(rain)
  expect_equal(as.matrix(fit), p)
  expect_equal(c(logLik(fit)), peer$logLikelihood)
  # Older versions take each count as Poisson, and so leave out a factor 1 - p.
  variance <- peer$standardError^2
  poisson <- p / rowSums(as.matrix(fit$counts))
  if (max(abs(variance - poisson)) < 1e-12) variance <- variance * (1 - p)
  expect_equal(unname(diag(vcov(fit))), c(t(variance)))
})

# The sandwich is the spread of the estimate's derivatives in the log weights.
expect_sandwich <- function(visits, ...) {
  paths <- visit_paths(
    visits[visits$id <= 40, ], weight = "w", covariates = "arm"
  )
  estimates <- function(paths) confint(fit_chain(paths, ...))$estimate
  fit <- fit_chain(paths, ...)
  free <- estimates(paths) > 0
  slopes <- sapply(1:40, function(unit) {
    changed <- paths
    changed$weights[unit] <- paths$weights[unit] * 1.01
    (estimates(changed) - estimates(paths))[free] / 0.01
  })
  expected <- tcrossprod(slopes) * 40 / 39
  expect_equal(unname(vcov(fit)) / max(expected), expected / max(expected),
    tolerance = 0.01
  )
  expect_equal(logLik(fit, paths), logLik(fit))
  fit
}

test_that("weighted fits have a sandwich over whole paths", {
  skip_on_cran()
  expect_sandwich(living, by = "arm")
  expect_sandwich(living, order = 2)
  expect_sandwich(visits, continuous = TRUE, timed = "dead",
    allowed = replace(recovery_rates() > 0, 7, FALSE)
  )
  # Each path comes with its reverse, so that a reversible chain fits exactly.
  forth <- withr::with_seed(1, matrix(sample(3, 160, TRUE), 8))
  expect_sandwich(reversible = TRUE, data.frame(
    id = rep(1:40, each = 8), time = 1:8, state = c(forth, forth[8:1, ]),
    w = rep(1:4, each = 8), arm = 1
  ))
})

test_that("a weight counts a path that many times", {
  fit <- fit_chain(visit_paths(living, weight = "w"))
  paths <- as.list(visit_paths(living))
  copies <- fit_chain(rep(paths, fit$data$weights))
  expect_equal(as.matrix(fit), as.matrix(copies))
  expect_equal(nobs(fit), nrow(living) - 120)
  living$w <- 1000 * living$w
  expect_equal(
    confint(fit_chain(visit_paths(living, weight = "w"))), confint(fit)
  )
})

test_that("weighted intervals follow the sandwich, and one path gives none", {
  paths <- visit_paths(living, weight = "w")
  intervals <- confint(fit_chain(paths))
  errors <- unname(sqrt(diag(vcov(fit_chain(paths)))))
  expect_equal((intervals$upper - intervals$lower) / errors, rep(3.96, 4),
    tolerance = 0.05
  )
  alone <- living[living$id == which.max(paths$lengths), ]
  one <- confint(fit_chain(visit_paths(alone, weight = "w")))
  expect_true(all(one$lower == 0 & one$upper == 1))
})
