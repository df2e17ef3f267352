rain <- as.character(alofi_rain$rain)
days <- data.frame(
  state = rain, season = c("wet", "dry")[1 + (seq_along(rain) %/% 183) %% 2]
)
shares <- function(from, to) unclass(unname(proportions(table(from, to), 1)))

test_that("each group has the shares of the moves that begin in it", {
  fit <- fit_chain(visit_paths(days, "season"), by = "season")
  dry <- which(days$season[-1096] == "dry")
  expect_equal(
    unname(as.matrix(fit, at = list(season = "dry"))),
    shares(rain[dry], rain[dry + 1])
  )
  expect_equal(attr(logLik(fit), "df"), 12)
  expect_equal(nobs(fit), 1095)
  expect_equal(logLik(fit, fit$data), logLik(fit))
  alone <- fit_chain(as.matrix(fit$chains[[1]]$counts))
  expect_equal(confint(fit)[1:9, -1], confint(alone))
  expect_equal(unname(vcov(fit)[1:9, 1:9]), unname(vcov(alone)))
  expect_true(all(vcov(fit)[1:9, 10:18] == 0))
  expect_drawing(fit)
  expect_snapshot(fit)
})

test_that("counts with strata give the same fit as their paths", {
  fit <- fit_chain(visit_paths(days, "season"), by = "season")
  counts <- count_strata(fit$data, fit$data$covariates)
  expect_equal(confint(fit_chain(counts, by = "season")), confint(fit))
  expect_equal(logLik(fit, counts), logLik(fit))
  expect_refusal(fit_chain(counts, by = "step"), "combination", "strata")
  expect_refusal(logLik(fit, transition_counts(rain)), "covariate")
})

test_that("a row that a group lacks is that of all the data", {
  paths <- list(c("a", "a", "b", "a"), c("a", "b", "b", "b"))
  expect_message(fit <- fit_chain(paths, by = "step"), "2 rows")
  first <- as.matrix(fit, at = list(step = 1))
  expect_equal(first, labelled_rows(c("a", "b"), 1 / 2, 1 / 2, 1 / 3, 2 / 3))
  expect_equal(fit$flags$step[fit$flags$flag == "never seen"], c("1", "3"))
  expect_equal(attr(logLik(fit), "df"), 4)
  expect_equal(confint(fit, "b")$upper[1:2], c(1, 1))
})

test_that("a higher order has the shares after each history", {
  fit <- fit_chain(rain, order = 2)
  expect_equal(
    unname(as.matrix(fit)),
    shares(paste(rain[1:1094], rain[2:1095]), rain[3:1096])
  )
  expect_equal(fit$start, rain[1:2])
  expect_equal(logLik(fit, rain), logLik(fit))
  lower <- logLik(fit_chain(rain[-1]))
  expect_equal(2 * c(logLik(fit) - lower), 25.837, tolerance = 1e-4)
  expect_equal(attr(logLik(fit), "df"), 18)
  expect_equal(unique(confint(fit, "6+")$from)[2], "1-5 > 6+")
  expect_drawing(fit)
})

test_that("order, groups, a prior and forbidden moves combine", {
  paths <- list(c(1, 1, 2, 2, 3, 3), c(1, 2, 2, 2, 2, 3))
  onward <- upper.tri(diag(3), diag = TRUE)
  fit <- fit_chain(paths, order = 2, by = "step", prior = 1, allowed = onward)
  rows <- as.matrix(fit, at = list(step = 2))
  expect_equal(unname(rows[c("1 > 1", "1 > 2", "2 > 3"), ]), rbind(
    c(1, 2, 1) / 4, c(0, 2, 1) / 3, c(0, 0, 1)
  ))
  expect_equal(logLik(fit, paths), logLik(fit))
})

test_that("too many contexts, and missing keys, are refused", {
  expect_refusal(fit_chain(rain, order = 25), "limit", "contexts")
  expect_refusal(fit_chain(c(1, 2), order = 2), "empty")
  expect_refusal(fit_chain(rain, by = "season"), "covariate")
  days$season[5] <- NA
  expect_refusal(
    fit_chain(visit_paths(days, "season"), by = "season"), "covariate", "row 5"
  )
  expect_refusal(fit_chain(rain, by = "step"), "covariate", "formula")
  withr::local_options(ergodic.max_memory = 5e5)
  expect_refusal(
    fit_chain(split(rain[1:180], 1:3), by = "step"), "limit", "contexts"
  )
})
