ends <- function(x) unname(c(x$lower, x$upper))
cohort_fit <- function(..., n = 100) {
  moves <- c(...)
  counts <- rbind(
    a = c(a = n - moves[1], b = moves[1]), b = c(moves[2], n - moves[2])
  )
  fit_chain(transition_counts(counts, design = "cohort"))
}
leaving <- function(chain) as.matrix(chain)[1, 2]

test_that("one entry's interval is near Clopper and Pearson's", {
  skip_on_cran()
  set.seed(1)
  for (seen in c(0, 2, 30)) {
    exact <- c(stats::binom.test(seen, 100)$conf.int)
    found <- suppressMessages(chain_interval(cohort_fit(seen, 40), leaving))
    expect_equal(found$estimate, seen / 100)
    expect_lt(max(abs(ends(found) - exact)), 0.15 * diff(exact))
  }
  published <- markov_chain(two_states(0.3, 0.4)$matrix, n = c(100, 100))
  found <- chain_interval(published, leaving)
  expect_equal(ends(found), exact, tolerance = 0.06)
})

test_that("intervals cover a gap and a hitting time", {
  skip_on_cran()
  set.seed(1)
  figures <- function(chain) {
    p <- chain$matrix
    c(p[1, 2] + p[2, 1], 1 / p[1, 2])
  }
  covered <- replicate(100, {
    fit <- cohort_fit(stats::rbinom(2, 100, c(0.1, 0.3)))
    found <- chain_interval(fit, figures, level = 0.8, draws = 49)
    found$lower <= c(0.4, 10) & c(0.4, 10) <= found$upper
  })
  expect_true(all(rowMeans(covered) > 0.72 & rowMeans(covered) < 0.96))
})

test_that("the lower limit of a count of steps reaches further down", {
  drawn <- draw_ranks(outer(c(125, 1000, 8000), c(1, 1.0001)), 0.5)
  centre <- c(1000, 1000.1)
  both <- list(unseen = centre, seen = centre)
  limits <- combine_limits(centre, drawn, list(least = both, most = both))
  expect_equal(limits$lower, c(62.5, 125), tolerance = 0.01)
  expect_equal(limits$upper, 8 * centre)
})

test_that("values keep their shape, counts stay whole, and Inf is a limit", {
  set.seed(1)
  fit <- cohort_fit(5, 10)
  times <- chain_interval(fit, hitting_times, draws = 39)
  expect_identical(dimnames(times$upper), list(c("a", "b"), c("a", "b")))
  expect_identical(as.data.frame(times)$quantity[2], "b, a")
  expect_equal(ends(chain_interval(fit, mixing_time, draws = 39)) %% 1, c(0, 0))
  stuck <- chain_interval(cohort_fit(0, 10), hitting_times,
    target = "b", draws = 39
  )
  expect_equal(stuck$lower[["a"]], 1 / stats::binom.test(0, 100)$conf.int[2])
  expect_identical(stuck$upper[["a"]], Inf)
  expect_match(stuck$cautions, "say so with `absorbing`")
  expect_output(print(times), "approximate")
  expect_equal(summary(stuck)$table$width, c(Inf, 0))
  expect_drawing(times)
  expect_drawing(stuck)
})

test_that("each kind of fit draws models of its kind, as confint() would", {
  skip_on_cran()
  set.seed(1)
  expect_as_confint <- function(fit, fun, row) {
    expect_equal(ends(chain_interval(fit, fun, draws = 399)),
      unlist(confint(fit)[row, c("lower", "upper")], use.names = FALSE),
      tolerance = 0.08
    )
  }
  rates <- fit_visits(patient_visits(150), absorbing = "dead", timed = "dead")
  expect_as_confint(rates, leaving, 1)
  path <- simulate(second_order, length = 1500)
  expect_as_confint(fit_chain(path, order = 2), \(x) x$matrix[1, 1], 1)
  panel <- data.frame(
    id = rep(1:200, each = 6), time = 1:6, arm = rep(c("x", "y"), each = 600),
    state = c("a", "b")[1 + stats::rbinom(1200, 1, 0.4)],
    w = rep(stats::rexp(200), each = 6)
  )
  paths <- function(...) {
    trajectories(panel, id = "id", time = "time", state = "state", ...)
  }
  expect_as_confint(fit_chain(paths(weight = "w")), \(x) x$matrix[1, 1], 1)
  expect_as_confint(
    fit_chain(paths(covariates = "arm"), by = "arm"),
    \(x) as.matrix(x, at = list(arm = "x"))[1, 1], 1
  )
  balanced <- fit_chain(alofi_rain$rain, reversible = TRUE)
  expect_identical(chain_interval(balanced, is_reversible, draws = 39)$lower, 1)
})

test_that("a path that is short for its mixing time is warned about", {
  short <- fit_chain(rep(rep(c("a", "b"), each = 100), 2))
  for (ask in list(
    mixing_time, \(x) chain_interval(x, spectral_gap, draws = 39),
    \(x) predict(x, steps = 1, draws = 39)
  )) {
    expect_warning(ask(short), "short", class = "ergodic_warning_short_path")
  }
  expect_warning(found <- summary(short, draws = 39), "too short")
  expect_match(found$cautions, "too short", all = FALSE)
  one_way <- fit_chain(rep(c("a", "b"), each = 100))
  expect_warning(mixing_time(one_way), "never leave \"b\"")
  expect_silent(mixing_time(fit_chain(alofi_rain$rain)))
  expect_silent(mixing_time(cohort_fit(1, 1)))
})

test_that("a summary has intervals, and leaves the generator alone", {
  fit <- fit_chain(alofi_rain$rain)
  set.seed(1)
  before <- .Random.seed
  found <- summary(fit)
  expect_identical(.Random.seed, before)
  # The asymptotic variance of a share of time, from the fundamental matrix.
  mass <- unname(stationary_distribution(fit))
  z <- unname(diag(solve(diag(3) - as.matrix(fit) + rep(mass, each = 3))))
  error <- sqrt(mass * (2 * z - 1 - mass) / 1095)
  expect_equal(found$states$upper - found$states$lower, 3.92 * error,
    tolerance = 0.15
  )
  expect_output(print(found), "Mixing time +2 \\(95% interval")
  expect_null(summary(fit, level = NULL)$intervals)
  memory <- summary(fit_chain(alofi_rain$rain, order = 2), draws = 39)
  expect_output(print(memory), "long-run share of 6\\+")
})

test_that("what has no interval is refused, or said to lack one", {
  fit <- cohort_fit(0, 10)
  refuses <- function(text, ...) {
    expect_error(chain_interval(...), text, class = "ergodic_error")
  }
  refuses("fit_chain", two_states(0.1, 0.2), leaving)
  refuses("`fun` must be a function", fit, 1)
  refuses("must give numbers", fit, state_names)
  refuses("at least 199", fit, leaving, 0.99, draws = 100)
  refuses("mine", fit, \(x) if (x$matrix[2, 1] == 0.1) 1 else stop("mine"))
  fussy <- function(chain) if (leaving(chain) == 0) 1 else stop("mine")
  expect_match(chain_interval(fit, fussy, draws = 39)$cautions,
    "leave out 1 unseen move",
    all = FALSE
  )
})
