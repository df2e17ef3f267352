spells <- labelled(rbind(c(0.9, 0.1), c(0.25, 0.75)), c("calm", "wild"))
shows <- rbind(c(a = 0.7, b = 0.2, c = 0.1), c(0.1, 0.3, 0.6))
weather <- hidden_chain(spells, shows, c(0.6, 0.4))
two <- c("a", "b")
slow <- labelled(rbind(c(0.95, 0.05), c(0.1, 0.9)), two)
fast <- labelled(rbind(c(0.4, 0.6), c(0.5, 0.5)), two)
people <- chain_mixture(list(slow = slow, fast = fast), c(0.7, 0.3))

draw_weather <- function(n, waves) {
  x <- draw_panel(n, waves, spells, 1:2, 1 + (stats::runif(n) < 0.4))
  replace(x, "state", colnames(shows)[draw_columns(shows[x$state, ])])
}
# `quick` marks the units that are in the second class.
draw_people <- function(n, waves, quick = stats::runif(n) < 0.3, first = slow) {
  draw_panel(
    n, waves, \(now, wave) first[now, ] * (!quick) + fast[now, ] * quick, two
  )
}

test_that("likelihoods, posteriors and the likeliest path are by enumeration", {
  path <- c(NA, "c", "a", NA, "b", "c", "a", NA)
  hidden <- as.matrix(expand.grid(rep(list(1:2), 8)))
  chances <- apply(hidden, 1, function(h) {
    c(0.6, 0.4)[h[1]] * prod(spells[cbind(h[-8], h[-1])]) *
      prod(shows[cbind(h, match(path, colnames(shows)))], na.rm = TRUE)
  })
  expect_equal(c(logLik(weather, path)), log(sum(chances)))
  found <- hidden_states(weather, path)
  expect_equal(found$wild, colSums((hidden == 2) * chances) / sum(chances),
    ignore_attr = TRUE
  )
  expect_equal(as.integer(found$most_likely), hidden[which.max(chances), ],
    ignore_attr = TRUE
  )
  expect_drawing(found)

  paths <- list(c("a", "a", "a", "b"), c("b", "a", "b"), "a")
  each <- rbind(
    c(0.7 * 0.95^2 * 0.05, 0.3 * 0.4^2 * 0.6), c(0.7 * 0.005, 0.3 * 0.3),
    c(0.7, 0.3)
  )
  expect_equal(c(logLik(people, paths)), sum(log(rowSums(each))))
  found <- hidden_states(people, paths)
  expect_equal(found$fast, each[, 2] / rowSums(each))
  expect_identical(as.character(found$most_likely), c("slow", "fast", "slow"))
  expect_drawing(found)
  expect_refusal(hidden_states(slow, paths), "model")
})

test_that("the likeliest states at visits sum over what lies between", {
  errs <- labelled(rbind(c(0.8, 0.2, 0), c(0.3, 0.7, 0), c(0, 0, 1)))
  model <- hidden_chain(continuous_chain(health_rates), errs, true_start = TRUE)
  x <- data.frame(
    time = c(0, 0.7, 2, 2.5), state = c("well", "ill", "ill", "dead")
  )
  over <- \(lag) exponential(health_rates, lag)[1:2, 1:2]
  chances <- (over(0.7)[1, ] * errs[1:2, 2]) * over(1.3) *
    rep(errs[1:2, 2] * over(0.5) %*% health_rates[1:2, 3], each = 2)
  expect_equal(c(quiet(logLik(model, x, timed = "dead"))), log(sum(chances)))
  found <- quiet(hidden_states(model, x, timed = "dead"))
  expect_equal(
    as.integer(found$most_likely),
    c(1, arrayInd(which.max(chances), c(2, 2)), 3)
  )
})

test_that("forecasts are of the recorded states, given the first", {
  given <- proportions(c(0.6, 0.4) * shows[, "c"])
  ahead <- \(...) as.matrix(predict(..., times = 2))[1L, ]
  expect_equal(ahead(weather, "c"), drop(given %*% spells %*% spells %*% shows))
  expect_equal(ahead(weather, "calm"), drop((spells %*% spells %*% shows)[1, ]))
  expect_equal(stationary_distribution(weather), drop(c(5, 2) %*% shows) / 7)
  unseen <- spells %*% diag(1 - shows[, "a"])
  expect_equal(
    hitting_times(weather, "a")[["c"]], sum(given %*% solve(diag(2) - unseen))
  )
  expect_equal(
    as.matrix(passage_times(weather, "a", 2))["2", "c"],
    1 - sum(given %*% unseen %*% unseen)
  )
  rates <- spells - diag(2)
  flowing <- hidden_chain(continuous_chain(rates), shows, c(0.6, 0.4))
  expect_equal(
    ahead(flowing, "c"), drop(given %*% exponential(rates, 2) %*% shows)
  )
  expect_refusal(hitting_times(flowing, "a"), "model", "predict")
  expect_equal(hitting_times(people, "b")[["a"]], 0.7 / 0.05 + 0.3 / 0.6)
  expect_refusal(mixing_time(people), "model", "no Markov chain")
  first <- simulate(weather, 2000, 1, length = 1, start = "wild")
  expect_equal(
    tabulate(first$codes) / 2000, shows[2, ], tolerance = 0.1,
    ignore_attr = TRUE
  )
})

test_that("published fits of hidden states are reached", {
  skip_on_cran()
  set.seed(1)
  fit <- fit_hidden(alofi_rain$rain, 2)
  expect_equal(-2 * c(logLik(fit)), 2083.6, tolerance = 1e-6)
  expect_equal(
    unname(diag(as.matrix(fit$chain))), c(0.8435, 0.7835), tolerance = 1e-3
  )
  expect_identical(attr(logLik(fit), "df"), 7L)
  expect_snapshot(print(fit, digits = 2))
  expect_drawing(fit)
  expect_refusal(AIC(fit, fit_chain(alofi_rain$rain)), "model")
  expect_refusal(identity_test(c("H1", "H2"), fit$chain), "estimate")
  skip_if_not_installed("msm")
  onward <- rbind(c(0, 1, 0, 1), c(0, 0, 1, 1), c(0, 0, 0, 1), 0)
  errs <- rbind(c(0, 1, 0, 0), c(1, 0, 1, 0), c(0, 1, 0, 0), 0)
  cav <- trajectories(msm::cav, "PTNUM", "years", "state", timed = 4) |> quiet()
  fit <- fit_hidden(
    cav, errs, continuous = TRUE, allowed = onward, true_start = TRUE
  )
  expect_equal(-2 * c(logLik(fit)), 3933.738, tolerance = 1e-6)
  peer <- msm::msm(state ~ years, PTNUM, msm::cav, as.matrix(fit$chain),
    ematrix = fit$emission, deathexact = 4, obstrue = firstobs,
    control = list(maxit = 1)
  ) |> suppressWarnings()
  converted <- hidden_chain(peer)
  expect_equal(c(logLik(converted, cav)), c(logLik(peer)), tolerance = 1e-7)
  # Without its paths, a fit has msm's errors, and no allowance for its units.
  fit$data <- NULL
  limits <- chain_interval(converted, \(x) x$emission[2, 1], draws = 399)
  expect_equal(c(limits$lower, limits$upper),
    unlist(
      subset(
        confint(fit), term == "emission" & from == 2 & to == 1
      )[c("lower", "upper")]
    ),
    tolerance = 0.1, ignore_attr = TRUE
  )
})

test_that("a mixture is recovered, with its largest class first", {
  skip_on_cran()
  set.seed(2)
  x <- draw_people(1000, 12)
  fit <- fit_mixture(x, 1:3, starts = 4)
  expect_identical(fit$selection$k, 1:3)
  errors <- coef(fit) - c(t(slow), t(fast), 0.7, 0.3)
  expect_lt(max(abs(errors) / sqrt(diag(vcov(fit)))), 3.5)
  expect_equal(fit$selection$logLik[1], c(logLik(fit_chain(x))))
  expect_equal(logLik(update(fit)), logLik(fit), tolerance = 1e-7)
  expect_refusal(anova(fit_chain(x), fit), "model", "BIC")
  expect_output(
    print(fit_test(fit, replicates = 99)), "no need for another class"
  )
  expect_output(
    print(fit_test(update(fit, k = 1), replicates = 199)),
    "another\\s+class is needed"
  )
  expect_drawing(fit)
  file <- withr::local_tempfile()
  saveRDS(fit, file)
  expect_identical(
    predict(readRDS(file), "a", 3, NULL), predict(fit, "a", 3, NULL)
  )
})

test_that("movers and stayers maximise their own likelihood", {
  skip_on_cran()
  set.seed(3)
  x <- draw_people(400, 5, stats::runif(400) < 0.6, diag(2))
  codes <- matrix(match(x$state, two), 5)
  value <- function(p) {
    moves <- matrix(c(1 - p[1], p[2], p[1], 1 - p[2]), 2)
    moving <- apply(codes, 2, \(path) prod(moves[cbind(path[-5], path[-1])]))
    sum(log(p[3] * moving + (1 - p[3]) * (apply(codes, 2, stats::sd) == 0)))
  }
  best <- stats::optim(
    rep(0.5, 3), value, control = list(fnscale = -1, reltol = 1e-12)
  )
  fit <- fit_mixture(x, 1, stayers = TRUE)
  expect_equal(c(logLik(fit)), best$value, tolerance = 1e-7)
  expect_equal(
    fit$shares, c("class 1" = best$par[3], stayers = 1 - best$par[3]),
    tolerance = 1e-3
  )
})

test_that("weights, membership and effects enter latent fits", {
  set.seed(4)
  z <- stats::rnorm(1200)
  x <- draw_people(1200, 8, stats::runif(1200) < stats::plogis(z - 1))
  x <- transform(x, z = z[id], w = 1 + id %% 2)
  fit <- fit_mixture(x, 2, membership = ~z, starts = 3)
  table <- utils::tail(tidy(fit), 2)
  expect_lt(max(abs(table$estimate - c(-1, 1)) / table$std.error), 3)
  quick <- stats::plogis(sum(table$estimate * c(1, 2)))
  expect_equal(
    as.matrix(predict(fit, "a", 1, NULL, at = list(z = 2)))["1", "b"],
    sum(c(1 - quick, quick) * sapply(fit$chains, \(x) as.matrix(x)[1, 2]))
  )
  twice <- rbind(x, transform(x[x$w == 2, ], id = -id))
  expect_equal(
    coef(fit_mixture(x, 2, weight = "w", starts = 2)),
    coef(fit_mixture(twice, 2, starts = 2)),
    tolerance = 1e-3
  )
  effects <- tidy(fit_mixture(x, 2, formula = ~w, starts = 2))
  expect_gt(min(effects$p.value[effects$term == "w"]), 0.01)
  y <- transform(draw_weather(150, 20), w = id %% 2)
  hidden <- fit_hidden(y, 2, formula = ~w, starts = 2)
  expect_equal(hidden$emission, shows, tolerance = 0.2, ignore_attr = TRUE)
  expect_equal(c(logLik(hidden, y)), c(logLik(hidden)))
})

test_that("a model that the data cannot identify is said to be so", {
  set.seed(5)
  expect_warning(fit_mixture(draw_people(500, 2), 2), "cannot identify")
  expect_warning(
    fit_hidden(draw_weather(500, 2), 2, starts = 3), "cannot identify"
  )
  expect_refusal(fit_mixture(alofi_rain$rain, 2), "design", "several paths")
  expect_refusal(fit_hidden(alofi_rain$rain, 2, order = 2), "combination")
  expect_refusal(fit_hidden(alofi_rain$rain, 2, true_start = TRUE), "states")
  expect_refusal(hidden_chain(spells, shows / 2), "entries")
  expect_refusal(chain_mixture(list(slow, spells), c(0.5, 0.5)), "states")
  expect_refusal(chain_mixture(list(slow, fast), c(0.5, 0.6)), "input")
})

test_that("the test of a known hidden chain or mixture is exact, and has power",
  {
  set.seed(6)
  expect_level(replicate(
    level_runs,
    identity_test(draw_weather(5, 12), weather, replicates = 19)$p.value
  ))
  expect_true(identity_test(draw_weather(5, 12), weather)$exact)
  x <- draw_people(400, 8)
  expect_true(identity_test(x, people)$exact)
  alike <- as.matrix(fit_chain(x))
  expect_lt(identity_test(draw_panel(400, 8, alike, two), people)$p.value, 0.01)
})

test_that("distances see through labels and split states", {
  distance <- \(x, y, ...) bisimulation_distance(x, y, ...)$distance
  split <- hidden_chain(
    unname(spells)[c(2, 1, 1), c(2, 1, 1)] * rep(c(1, 0.3, 0.7), each = 3),
    shows[c(2, 1, 1), ], c(0.4, 0.1, 0.5)
  )
  expect_lt(distance(weather, split), 1e-9)
  # With one hidden state, the records are independent draws.
  coin <- \(p) hidden_chain(matrix(1), cbind(a = p, b = 1 - p))
  expect_equal(distance(coin(0.2), coin(0.5)), 0.3)
  expect_equal(distance(coin(0.2), coin(0.5), list(c(0, 10), c(0, 10))), 3)
  each <- c(distance(slow, slow), distance(fast, slow))
  result <- bisimulation_distance(people, slow)
  expect_equal(result$distance, sum(c(0.7, 0.3) * each))
  expect_equal(sum(result$coupling * result$cost), result$distance)
  expect_output(print(result), "from\\s+above")
  all <- as.matrix(distance_matrix(list(weather, split, people, slow)))
  expect_equal(all[c(2, 12)], c(0, result$distance))
  expect_refusal(bisimulation_distance(people, c("a", "b", "a")), "model")
})
