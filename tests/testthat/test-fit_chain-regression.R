cav_moves <- rbind(c(0, 1, 0, 1), c(1, 0, 1, 1), c(0, 1, 0, 1), 0)
fit_cav <- function(..., x = msm::cav) {
  fit_chain(x,
    id = "PTNUM", time = "years", state = "state", continuous = TRUE,
    allowed = cav_moves, timed = 4, ...
  )
}
effect_of <- function(fit, term, ...) {
  table <- tidy(fit, ...)
  table[startsWith(table$term, term), ][1L, ]
}
expect_deviance <- function(fit, value) {
  expect_equal(-2 * c(logLik(fit)), value, tolerance = 5e-7)
}

# Units in two arms, whose moves have these odds `ratio` in the second.
arm_panel <- function(n, ratio = 2, waves = 5) {
  odds <- function(now, wave) {
    rows <- health_steps[now, , drop = FALSE]
    rows * ifelse(col(rows) == now, 1, ratio^(seq_len(n) %% 2))
  }
  x <- end_at(draw_panel(n, waves, odds))
  cbind(x, arm = c("a", "b")[1 + x$id %% 2], score = stats::rnorm(n)[x$id])
}
fit_arms <- function(x, formula, ...) {
  quiet(fit_chain(x, states = health_states, formula = formula, ...))
}

# Lives whose hazard rises with age, seen every ten years.
hazard <- function(age) 0.01 * exp(0.08 * (age - 60))
lives <- function(n) {
  born <- stats::runif(n, 40, 70)
  log <- draw_jumps(n, 30,
    start = 1, states = c("alive", "dead"), most = hazard(100),
    rates = \(id, now, time) cbind(0, (now == 1) * hazard(born[id] + time))
  )
  x <- observe(log, visit_times(n, 4, 10, 10))
  cbind(x, age = born[x$id] + x$time)
}

test_that("the models of cav have msm's values", {
  skip_if_not_installed("msm")
  expect_warning(fit <- fit_cav(formula = ~sex), "2 > 4: sex")
  expect_deviance(fit, 3954.777)
  ratio <- effect_of(fit, "sex", exponentiate = TRUE, conf.int = TRUE)
  expect_equal(unlist(ratio[c("estimate", "conf.low", "conf.high")]),
    c(0.563, 0.333, 0.952),
    tolerance = 2e-3, ignore_attr = TRUE
  )
  # Only the effect that runs away has no error.
  expect_named(which(is.na(diag(vcov(fit)))), "2 > 4: sex")
  shared <- rbind(c(0, 1, 0, 2), c(3, 0, 1, 2), c(0, 3, 0, 2), 0)
  fit <- fit_cav(formula = ~sex, effects = list(sex = shared))
  expect_deviance(fit, 3959.356)
  expect_equal(effect_of(fit, "sex")$std.error, 0.226, tolerance = 5e-3)
  expect_identical(anova(fit_cav(), fit)$Df, c(NA, 3))
  expect_deviance(fit_cav(formula = ~age, running = character()), 3933.088)
  expect_deviance(fit_cav(breaks = 5), 3919.996)
  x <- transform(msm::cav, ihd = pdiag == "IHD")
  expect_message(fit <- fit_cav(formula = ~ dage + ihd, x = x), "30 rows")
  expect_deviance(fit, 3886.770)
  expect_refusal(anova(fit_cav(), fit), "model", "different moves")
})

test_that("a fit of msm converts with its covariates and its errors", {
  skip_on_cran()
  skip_if_not_installed("msm")
  x <- msm::cav[msm::cav$PTNUM < 100300, ]
  x$young <- factor(x$dage < 30)
  onward <- rbind(c(0, 0.1, 0, 0.05), c(0.2, 0, 0.3, 0), c(0, 0.1, 0, 0.3), 0)
  peer <- msm::msm(state ~ years, PTNUM, x, onward,
    deathexact = 4, covariates = ~young, pci = 5
  )
  model <- continuous_chain(peer)
  expect_equal(
    c(logLik(model, x, id = "PTNUM", time = "years", until = FALSE)),
    c(logLik(peer)),
    tolerance = 1e-7
  )
  theirs <- msm::qmatrix.msm(peer, list(young = "TRUE", timeperiod = "[5,Inf)"))
  set.seed(1)
  ours <- chain_interval(model, draws = 399, function(chain) {
    as.matrix(chain, list(young = TRUE, time = 6))[1, 2]
  })
  expect_equal(c(ours$lower, ours$estimate, ours$upper),
    c(theirs$L[1, 2], theirs$estimates[1, 2], theirs$U[1, 2]),
    tolerance = 0.1
  )
})

test_that("a logit fit is a logistic regression by origin", {
  set.seed(1)
  x <- arm_panel(800)
  x$state[x$state == "dead"] <- NA
  fit <- quiet(fit_chain(x, formula = ~ arm * score, timed = FALSE))
  x$moved <- c(x$state[-1] != x$state[-nrow(x)], NA)
  rows <- x[duplicated(x$id, fromLast = TRUE) & x$state %in% "ill", ]
  peer <- stats::glm(moved ~ arm * score, stats::binomial, rows)
  ours <- subset(tidy(fit), from == "ill")
  expect_equal(cbind(ours$estimate, ours$std.error),
    unname(stats::coef(summary(peer))[, 1:2]),
    tolerance = 1e-4
  )
  expect_identical(ours$term, names(stats::coef(peer)))
})

test_that("a factor alone gives the fit by group, from paths or counts", {
  set.seed(2)
  x <- arm_panel(300)
  groups <- quiet(fit_chain(x, states = health_states, by = "arm"))
  counts <- quiet(transition_counts(x, states = health_states, by = "arm"))
  for (fit in list(fit_arms(x, ~arm),
    quiet(fit_chain(counts, formula = ~arm)))) {
    expect_equal(as.matrix(fit, list(arm = "b")),
      as.matrix(groups, list(arm = "b")),
      tolerance = 1e-4
    )
    expect_equal(logLik(fit), logLik(groups), tolerance = 1e-8)
  }
  one <- fit_arms(x, ~arm, effects = list(arm = 1))
  expect_length(unique(coef(one)[grep("armb", names(coef(one)))]), 1L)
  kept <- fit_arms(x, ~arm, covariates = "score")
  expect_equal(
    coef(update(kept, ~ . + score)), coef(fit_arms(x, ~ arm + score))
  )
})

test_that("age runs between visits, in the fit and in its forecasts", {
  skip_on_cran()
  set.seed(3)
  x <- lives(3000)
  fit <- quiet(fit_chain(x, continuous = TRUE, formula = ~ I(age - 60)))
  table <- tidy(fit)
  expect_lt(max(abs(table$estimate - c(log(0.01), 0.08)) / table$std.error), 3)
  rate <- \(age) exp(table$estimate[1] + table$estimate[2] * (age - 60))
  alive <- \(age, time) exp((rate(age) - rate(age + time)) / table$estimate[2])
  ahead <- function(at) {
    as.matrix(predict(fit, "alive", times = 20, at = at, level = NULL))[1L, 1L]
  }
  expect_equal(ahead(list(age = 55)), alive(55, 20), tolerance = 1e-3)
  ages <- c(50, 50, 71.5)
  expect_equal(
    ahead(data.frame(age = ages)), mean(alive(ages, 20)), tolerance = 1e-3
  )
  years <- \(age, pay = \(time) 1) {
    stats::integrate(\(time) alive(age, time) * pay(time), 0, 150)$value
  }
  expect_equal(hitting_times(fit, "dead", data.frame(age = ages))[[1L]],
    mean(sapply(ages, years)),
    tolerance = 1e-3
  )
  quality <- \(age) c(1 - age / 200, 0)
  expect_equal(expected_reward(fit, quality, 0.97, at = list(age = 60))[[1L]],
    years(60, \(time) (0.7 - time / 200) * 0.97^time),
    tolerance = 1e-3
  )
  expect_refusal(
    fit_chain(x, continuous = TRUE, formula = ~ I(age > 70)), "running",
    "breaks"
  )
})

test_that("what the data cannot estimate is named, and the rest stands", {
  set.seed(4)
  x <- transform(arm_panel(400), double = 2 * score)
  expect_warning(fit <- fit_arms(x, ~ score + double), "determine \"double\"")
  expect_equal(coef(fit), coef(fit_arms(x, ~score)))
  before <- c("", x$state[-nrow(x)])
  x <- x[!(x$arm == "b" & x$state == "dead" & before == "well"), ]
  expect_warning(fit <- fit_arms(x, ~arm), "well > dead: armb")
  expect_identical(sum(is.na(tidy(fit)$std.error)), 1L)
  dead <- predict(fit, "well", 1, at = list(arm = "b"), draws = 39)
  n <- sum(x$arm == "b" & x$state == "well" & duplicated(x$id, fromLast = TRUE))
  expect_equal(dead$upper["1", "dead"], 3.69 / n, tolerance = 0.1)
})

test_that("a shock that all units share widens the error of a shared term", {
  set.seed(8)
  x <- draw_panel(1500, 13, shocked_rows(health_steps, 0.1, 12))
  x$growth <- stats::rnorm(13)
  fit <- fit_arms(x, ~growth)
  expect_gt(min(subset(tidy(fit), term == "growth")$p.value), 0.01)
  expect_output(print(fit), "periods differ")
})

test_that("tests find an omitted covariate and a wrong form", {
  skip_on_cran()
  set.seed(6)
  x <- arm_panel(1500)
  test <- fit_test(fit_arms(x, ~score, covariates = "arm"), replicates = 199)
  expect_identical(test$parts$part[which.min(test$parts$p.value)], "arm")
  x$score <- (x$arm == "b") * sign(x$score) + x$score / 10
  expect_lt(fit_test(fit_arms(x, ~score), "score", 199)$p.value, 0.01)
  fit <- fit_arms(x, ~arm)
  test <- \(x) quiet(identity_test(x, fit, replicates = 99))$p.value
  expect_gt(test(arm_panel(1500)), 0.05)
  expect_equal(test(arm_panel(1500, 1)), 0.01)
})

test_that("a regression prints, plots, and refuses what it cannot use", {
  set.seed(7)
  x <- arm_panel(300)
  fit <- fit_arms(x, ~ arm + splines::ns(score, 2), effects = list(arm = 1))
  expect_snapshot(fit_arms(x, ~arm))
  expect_drawing(fit)
  expect_output(print(summary(fit)), "conf.low")
  expect_identical(nrow(residuals(fit)), as.integer(nobs(fit)))
  expect_refusal(predict(fit, steps = 1), "key", "at")
  expect_refusal(as.matrix(fit, list(arm = "c", score = 0)), "key", "no arm")
  expect_refusal(as.matrix(fit, list(arm = "a", score = "0")), "key", "numeric")
  expect_refusal(fit_arms(x, state ~ arm), "formula")
  expect_refusal(fit_arms(x, ~height), "covariate", "height")
  expect_refusal(fit_arms(x, ~ log(0 * score)), "formula", "not finite")
  expect_refusal(fit_arms(x, ~arm, effects = list(sex = 1)), "formula", "arm")
  expect_refusal(fit_arms(x, ~arm, order = 2), "combination")
})
