quiet_fit <- function(...) suppressWarnings(suppressMessages(fit_chain(...)))
quick_test <- function(fit, ...) fit_test(fit, ..., replicates = 199)
part_of <- function(test, part) test$parts[test$parts$part == part, ]
cells_of <- function(test, name) subset(test$strata_cells, key == name)

# A fit in continuous time, by default with the moves of `illness`.
rates_fit <- function(paths, allowed = illness_rates > 0, ...) {
  quiet_fit(paths, continuous = TRUE, allowed = allowed, ...)
}

# The deviance of independence in the table of `a` against `b`.
independence_g <- function(a, b) {
  seen <- table(a, b)
  expected <- outer(rowSums(seen), colSums(seen)) / sum(seen)
  2 * sum((seen * log(seen / expected))[seen > 0])
}

# `n` paths of `illness` at random visits, on the clock `clock(time, unit)`.
warped_visits <- function(n, clock) {
  visits <- random_visits(n)
  paths <- simulate(illness, n, times = Map(clock, visits, seq_len(n)))
  paths$times <- unlist(visits)
  until_death(paths)
}

# A table of `n` people who switch between two states after each `stay(size)`.
dated_switches <- function(n, stay) {
  do.call(rbind, lapply(seq_len(n), function(id) {
    time <- cumsum(c(0, stay(40)))
    time <- time[time < 8]
    state <- rep_len(1:2, length(time))
    data.frame(id, time = c(time, 8), state = c(state, state[length(state)]))
  }))
}

test_that("a plain fit's tables are those of conditional independence", {
  x <- as.character(alofi_rain$rain)
  n <- length(x)
  test <- quick_test(fit_chain(x))
  by_state <- function(stratum, at) {
    sum(vapply(split(at, x[at]), \(i) independence_g(stratum[i], x[i + 1]), 0))
  }
  expect_equal(part_of(test, "time")$value, by_state((0:n) %/% 365, 1:(n - 1)))
  chances <- as.matrix(fit_chain(x))
  triples <- table(x[1:(n - 2)], x[2:(n - 1)], x[3:n])
  cells <- cells_of(test, "history")
  at <- as.matrix(cells[c("level", "from", "to")])
  expect_equal(cells$observed, c(triples[at]))
  expect_equal(
    cells$expected,
    rowSums(triples, dims = 2)[cbind(cells$level, cells$from)] *
      prop.table(colSums(triples), 1)[cbind(cells$from, cells$to)]
  )
  cells <- subset(cells_of(test, "lag"), level == "2 steps")
  pairs <- table(x[1:(n - 2)], x[3:n])
  at <- cbind(cells$from, cells$to)
  expect_equal(cells$observed, c(pairs[at]))
  expect_equal(cells$expected, (rowSums(pairs) * chances %*% chances)[at])
})

test_that("the trend is the score test of a logistic regression on time", {
  set.seed(1)
  x <- unclass(simulate(two_states(0.3, 0.3), length = 3000))$codes
  left <- diff(x) != 0
  time <- seq_along(left)
  from <- factor(x[time])
  flat <- stats::glm(left ~ from, family = "binomial")
  sloped <- stats::update(flat, ~ . + time)
  rao <- stats::anova(flat, sloped, test = "Rao")$Rao[2]
  trend <- part_of(quick_test(fit_chain(x), "time"), "trend")
  expect_equal(trend$value^2, rao, tolerance = 0.01)
})

test_that("visits expect the rows of exp(Q t)", {
  set.seed(2)
  paths <- simulate(illness, 100, times = random_visits(100, 2))
  fit <- rates_fit(paths)
  rows <- vapply(diff(paths$times)[c(TRUE, FALSE)], function(lag) {
    by_eigenvalues(as.matrix(fit), lag)[1, ]
  }, numeric(3))
  expect_equal(residuals(fit)$expected, 1 - rows[1, ], tolerance = 1e-8)
})

test_that("a change of speed is found, with its sign", {
  skip_on_cran()
  set.seed(3)
  fit <- function(clock) rates_fit(warped_visits(500, clock))
  faster <- quick_test(fit(\(time, unit) time + time^2 / 8))
  expect_lte(faster$p.value, 0.01)
  expect_gt(part_of(faster, "trend")$value, 3)
  expect_output(print(faster), "Paths speed up")
  slower <- quick_test(fit(\(time, unit) 3 * log1p(time)))
  expect_lt(part_of(slower, "trend")$value, -3)
  frail <- quick_test(fit(\(time, unit) time * c(0.3, 3)[unit %% 2 + 1]))
  expect_equal(part_of(frail, "frailty")$p.value, 0.005)
})

test_that("memory is found until the fit has the right order", {
  set.seed(4)
  path <- simulate(second_order, length = 3000)
  expect_equal(part_of(quick_test(fit_chain(path)), "history")$p.value, 0.005)
  right <- quick_test(fit_chain(path, order = 2))
  expect_gt(right$p.value, 0.05)
  expect_true("dry > wet" %in% right$strata_cells$from)
})

test_that("a covariate is found until the fit varies by it", {
  set.seed(5)
  season <- rep(c("winter", "summer"), each = 50, times = 10)
  path <- simulate(seasons, length = 1000, covariates = list(season = season))
  pooled <- quick_test(fit_chain(path), "season")
  expect_equal(pooled$p.value, 0.005)
  expect_setequal(pooled$strata$level, c("winter", "summer"))
  fit <- fit_chain(path, by = "season")
  right <- quick_test(fit)
  expect_gt(right$p.value, 0.05)
  expect_named(right$skipped, c("moves", "season"))
  expect_error(fit_test(fit, "season"), "a chain for each of its values")
})

test_that("moves that lack a covariate are left out of its part alone", {
  set.seed(6)
  path <- simulate(two_states(0.3, 0.4), length = 301)
  path$covariates <- data.frame(heat = c(rep(NA, 60), stats::runif(241)))
  strata <- quick_test(fit_chain(path), c("heat", "time"))$strata
  expect_equal(strata$n, c(80, 80, 80, 100, 100, 100))
})

test_that("a cycle fails a reversible fit, from paths or from counts", {
  set.seed(7)
  cycle <- rbind(c(5, 4, 1), c(1, 5, 4), c(4, 1, 5)) / 10
  path <- simulate(markov_chain(cycle), length = 500)
  fit <- fit_chain(path, reversible = TRUE)
  test <- quick_test(fit, "moves")
  expect_equal(test$p.value, 0.005)
  expect_equal(
    test$parts$value, 2 * c(logLik(fit_chain(path)) - logLik(fit)),
    tolerance = 1e-6
  )
  counted <- quick_test(fit_chain(transition_counts(path), reversible = TRUE))
  expect_equal(counted$statistic, test$statistic)
  expect_equal(counted$p.value, 0.005)
})

test_that("counts by the billion are drawn in bulk", {
  counts <- 1e9 * rbind(c(8, 2, 1), c(2, 8, 3), c(1, 3, 8))
  fit <- fit_chain(transition_counts(counts), reversible = TRUE)
  set.seed(8)
  test <- fit_test(fit)
  expect_gt(test$p.value, 0.9)
  # One loop leaves one of the table's six degrees of freedom.
  expect_equal(6 * mean(test$null), 1, tolerance = 0.2)
})

test_that("exactly dated stays must be exponential", {
  set.seed(9)
  fit <- function(stay) {
    quiet_fit(dated_switches(40, stay), continuous = TRUE, timed = TRUE)
  }
  regular <- quick_test(fit(\(n) stats::rgamma(n, 3, 3)))
  expect_equal(part_of(regular, "lag")$p.value, 0.005)
  first <- subset(cells_of(regular, "lag"), level == level[1])
  expect_true(all(first$observed < first$expected))
  right <- quick_test(fit(stats::rexp))
  expect_gt(right$p.value, 0.05)
  cells <- cells_of(right, "time")
  expect_equal(sum(cells$expected), sum(cells$observed))
})

test_that("gaps and exits leave the level alone", {
  skip_on_cran()
  set.seed(10)
  chain <- illness^1
  p <- replicate(100, {
    paths <- until_death(simulate(chain, 60, length = 8))
    paths$codes[stats::runif(length(paths$codes)) < 0.1] <- NA
    fit_test(quiet_fit(paths), replicates = 19, threads = 1)$p.value
  })
  # The mean of 100 uniform ranks among 20 is 0.525, give or take 0.029.
  expect_lt(abs(mean(p) - 0.525), 0.09)
})

test_that("a path that meets many states slowly is not rejected for that", {
  set.seed(14)
  p <- replicate(20, {
    walk <- cumsum(sample(-1:1, 3000, TRUE))
    fit_test(quiet_fit(walk), replicates = 19, threads = 1)$p.value
  })
  expect_lte(sum(p <= 0.05), 4)
})

test_that("rates are tested by group, and at regular visits", {
  skip_on_cran()
  set.seed(11)
  arms <- varying_chain(
    list(control = illness, treated = continuous_chain(illness$rates / 3)),
    "arm"
  )
  onward <- illness_rates > 0 & row(illness_rates) + col(illness_rates) != 4
  for (times in list(random_visits(300), rep(list(0:5), 300))) {
    paths <- until_death(simulate(arms, 300,
      times = times, covariates = list(arm = rep(arms$keys$arm, 150))
    ))
    expect_equal(quick_test(rates_fit(paths), "arm")$p.value, 0.005)
    expect_gt(quick_test(rates_fit(paths, by = "arm"))$p.value, 0.05)
    wrong <- quick_test(rates_fit(paths, onward, by = "arm"), "moves")
    expect_equal(wrong$strata$level, c("arm = control", "arm = treated"))
  }
})

test_that("msm's cav fails, as its own test finds", {
  skip_if_not_installed("msm")
  allowed <- rbind(c(0, 1, 0, 1), c(1, 0, 1, 1), c(0, 1, 0, 1), 0)
  fit <- quiet_fit(msm::cav,
    id = "PTNUM", time = "years", state = "state", continuous = TRUE,
    allowed = allowed, timed = 4
  )
  set.seed(12)
  test <- quick_test(fit)
  expect_lte(test$p.value, 0.02)
  expect_equal(sum(cells_of(test, "moves")$observed), 2224)
  expect_equal(sum(cells_of(test, "lag")$observed), 2224 - 251)
  expect_equal(test$failed, 0)
})

test_that("a seed fixes the result, whatever the threads", {
  fit <- fit_chain(alofi_rain$rain, reversible = TRUE)
  run <- function(n) withr::with_seed(1, quick_test(fit, threads = n))
  expect_identical(run(1), run(2))
})

test_that("a prior is set aside, and that is said", {
  run <- function(...) {
    withr::with_seed(1, quick_test(fit_chain(alofi_rain$rain, ...)))
  }
  expect_equal(run(prior = 50)$parts, run()$parts)
  expect_match(run(prior = 50)$cautions, "prior was set aside", all = FALSE)
})

test_that("refits that fail are counted and reported", {
  fit <- fit_chain(alofi_rain$rain)
  trial <- fit_trial(fit, list())
  chosen <- choose_parts(trial, "history")
  report <- cpp_examine(new_examination(
    trial$panel, list(chosen$parts[[1]]$strata), list(new_question("deviance"))
  ))
  null <- list(
    parts = rbind(1:20, 1:20 <= 3), reached = list(numeric(), numeric(3))
  )
  test <- fit_test_result(report, null, chosen, trial, 0.05)
  expect_equal(test$failed, 3)
  expect_match(test$cautions, "did not converge in 3 of 20", all = FALSE)
})

test_that("what cannot be tested is refused, with the reason", {
  fit <- fit_chain(alofi_rain$rain)
  expect_snapshot(error = TRUE, {
    fit_test(as.matrix(fit))
    fit_test(fit, "moves")
    fit_test(fit, c("time", "age"))
    fit_test(fit_chain(transition_counts(alofi_rain$rain)))
    fit_test(quiet_fit(c(1, 1, 1)))
  })
  withr::local_options(ergodic.max_memory = 1e5)
  expect_error(fit_test(fit), "memory", class = "ergodic_error")
})

test_that("the result prints, plots and tidies", {
  set.seed(13)
  test <- fit_test(fit_chain(simulate(second_order, 4, length = 300)))
  expect_s3_class(test, "htest")
  expect_false(glance(test)$exact)
  expect_identical(tidy(test), test$parts)
  expect_identical(as.data.frame(test), test$strata)
  expect_snapshot({
    test
    summary(test)
  })
  expect_drawing(test)
})

test_that("tallied replicates have the distribution of full ones", {
  set.seed(21)
  chain <- markov_chain(
    rbind(c(6, 3, 1), c(2, 6, 2), c(0, 0, 1)) / c(10, 10, 1)
  )
  rows <- as.data.frame(simulate(chain, 900, length = 10, start = 1))
  rows$state[runif(nrow(rows)) < 0.05 & rows$state != "3"] <- NA
  trial <- fit_trial(fit_chain(trajectories(rows, timed = FALSE)), list())
  parts <- choose_parts(trial, NULL)$parts
  expect_setequal(
    vapply(parts, `[[`, "", "name"),
    c("time", "trend", "history", "frailty", "lag")
  )
  null_of <- function(parts) {
    examination <- fit_examination(trial, parts)
    examine_replicates(
      examination, examination$process, core(cpp_examine(examination))$scores,
      600, draw_key(), 2
    )$parts
  }
  # A second score for speed rules the tallies out.
  full <- null_of(c(parts, parts[2]))
  tallied <- null_of(parts)
  for (part in seq_along(parts)) {
    expect_gt(stats::ks.test(tallied[part, ], full[part, ])$p.value, 0.002)
  }
})
