quick <- function(...) identity_test(..., replicates = 199, threads = 1)

# The chance that G, summed over contexts, reaches that of `path`, over all
# paths with its first `order` states. `context(path, i)` names the context of
# move i, and `row(path, i)` gives its chances, or NULL if it is not seen.
enumerated_p <- function(path, order, row, seen = function(i) TRUE) {
  moves <- order:(length(path) - 1)
  rest <- expand.grid(rep(list(1:2), length(moves)))
  every <- lapply(asplit(as.matrix(rest), 1), \(x) c(path[seq_len(order)], x))
  chances <- \(path) vapply(moves, \(i) row(path, i)[path[i + 1]], 0)
  g <- function(path) {
    used <- vapply(moves, seen, NA)
    context <- vapply(moves, \(i) toString(row(path, i)), "")[used]
    cell <- paste(context, path[moves + 1][used])
    2 * sum(
      log(table(cell)[cell] / table(context)[context] / chances(path)[used])
    )
  }
  sum(vapply(every, \(x) prod(chances(x)) * (g(x) >= g(path) - 1e-9), 0))
}

as_weather <- function(codes, ...) {
  paths <- trajectories(c("dry", "wet")[codes], states = c("dry", "wet"))
  if (...length() > 0L) paths$covariates <- list2DF(list(...))
  paths
}

test_that("a varying chain's p-value agrees with enumeration, through a gap", {
  skip_on_cran()
  path <- c(1, 2, 1, 2, 2, 2, 1, 2)
  season <- rep(c("winter", "summer"), each = 4)
  row <- \(path, i) as.matrix(seasons, list(season = season[i]))[path[i], ]
  set.seed(1)
  result <- identity_test(
    as_weather(replace(path, 3, NA), season = season), seasons, "g",
    replicates = 2e4
  )
  expect_true(result$exact)
  expect_share(
    result$p.value, enumerated_p(path, 1, row, \(i) !i %in% 2:3), 2e4
  )
})

test_that("a higher order's p-value agrees with enumeration", {
  skip_on_cran()
  path <- c(2, 1, 2, 1, 1, 2, 2, 2, 1)
  row <- \(path, i) as.array(second_order)[path[i - 1], path[i], ]
  set.seed(1)
  run <- function(path) {
    identity_test(c("dry", "wet")[path], second_order, "g", replicates = 2e4)
  }
  expect_share(run(path)$p.value, enumerated_p(path, 2, row), 2e4)
  expect_share(
    run(replace(path, 5, NA))$p.value,
    enumerated_p(path, 2, row, \(i) !i %in% 4:6), 2e4
  )
})

test_that("moves across gaps and between visits expect the right chances", {
  paths <- rep(list(c(1, NA, NA, 2, 3)), 10)
  result <- quick(paths, three_states, across_gaps = TRUE)
  cube <- three_states %*% three_states %*% three_states
  expect_equal(unname(result$expected[1, ]), 10 * cube[1, ])
  expect_identical(result$strata$level, c("1", "3"))
  expect_true(result$exact)

  gappy <- as_weather(c(1, NA, 2), season = c("winter", "summer", "summer"))
  both <- as.matrix(two_states(0.5, 0.2)) %*% as.matrix(two_states(0.1, 0.7))
  expect_equal(
    quick(gappy, seasons, across_gaps = TRUE)$expected[1, ], both[1, ]
  )

  visits <- data.frame(time = c(0, 0.4, 2.9), state = c("well", "well", "ill"))
  result <- suppressMessages(quick(visits, illness))
  rows <- by_eigenvalues(illness_rates, 0.4) + by_eigenvalues(
    illness_rates, 2.5
  )
  expect_equal(unname(result$expected[1, ]), rows[1, ])
  expect_true(result$exact)
})

test_that("age is carried on after a death, exactly with a horizon", {
  set.seed(1)
  model <- health_by_age()
  padded <- ageing_panel(model, 100)
  run <- function(...) {
    set.seed(1)
    identity_test(..., reference = model, method = "g", replicates = 50)
  }
  stopped <- run(until_death(padded), horizon = 8)
  expect_true(stopped$exact)
  expect_equal(stopped$null, run(padded)$null)
  padded$covariates$age <- padded$covariates$age + 0:1 / 2
  guessed <- run(until_death(padded), horizon = 8)
  expect_false(guessed$exact)
  expect_match(guessed$cautions, "taken to keep its \"age\"", all = FALSE)
})

test_that("the level holds at irregular visits that stop at death", {
  skip_on_cran()
  set.seed(1)
  visits <- random_visits(15, 5)
  draw <- function() until_death(simulate(illness, 15, times = visits))
  expect_level(p_values(draw, illness))
})

test_that("exactly timed moves are tested", {
  set.seed(1)
  jumps <- function(rates, n) {
    waits <- stats::rexp(n, rates[1:2])
    data.frame(time = cumsum(waits) - waits, state = c("dry", "wet"))
  }
  model <- continuous_chain(rbind(c(-1, 1), c(2, -2)), c("dry", "wet"))
  run <- \(x) suppressMessages(quick(x, model, timed = TRUE))
  expect_gt(run(jumps(1:2, 400))$p.value, 0.05)
  expect_lt(run(jumps(c(1.5, 2), 400))$p.value, 0.01)
  expect_true(run(jumps(1:2, 20))$exact)
})

test_that("the period that differs is named, in print and in the plot", {
  chains <- rep(list(two_states(0.3, 0.4)), 6)
  model <- varying_chain(chains, "step")
  chains[[4]] <- two_states(0.5, 0.4)
  set.seed(1)
  result <- quick(
    simulate(varying_chain(chains, "step"), 600, length = 7), model
  )
  expect_identical(which(result$strata$p_adjusted < 0.05), 4L)
  expect_identical(result$strata$from[4], "dry")
  expect_output(print(result), "differ from it at step 4")
  expect_drawing(result)
  expect_length(marks_by_panel(plot(result)), 3)
})

test_that("a thin excess of deaths at every age is found", {
  set.seed(1)
  result <- quick(ageing_panel(health_by_age(1.25), 1500), health_by_age())
  expect_lt(result$p.value, 0.02)
})

test_that("data that do not suit the model are refused by name", {
  season <- c("winter", NA, "fall", "winter")
  expect_error(quick(as_weather(1:2), seasons), "lack the covariate")
  expect_error(
    quick(as_weather(c(1, 2, 1, 1), season = season), seasons), "is missing"
  )
  expect_error(
    quick(as_weather(c(1, 2), season = season[3:4]), seasons), "season = fall"
  )
  counts <- transition_counts(c("dry", "wet"))
  expect_error(quick(counts, seasons), "not split by")
  expect_error(quick(counts, second_order), "needs the paths")
  expect_error(
    quick(transition_counts(c("well", "ill")), illness, digits = 2), "digits"
  )
})

test_that("power against a model is that of the test itself", {
  skip_on_cran()
  set.seed(1)
  model <- varying_chain(
    rep(list(two_states(0.3, 0.4), two_states(0.1, 0.2)), 2)
  )
  truth <- varying_chain(
    rep(list(two_states(0.4, 0.4), two_states(0.2, 0.2)), 2)
  )
  plan <- identity_power(model, truth,
    length = 5, paths = 20, runs = 1000, alpha = 0.2
  )
  draw <- function() simulate(truth, 20, length = 5)
  expect_lt(abs(plan$power - rejections(draw, model, 150)), 0.15)
  expect_equal(plan$eps, 0.1)
  like <- identity_power(model, truth,
    length = 5, runs = 1000, alpha = 0.2, design = draw()
  )
  expect_lt(abs(plan$power - like$power), 0.08)
  for (model in list(model, second_order)) {
    hardest <- identity_power(
      model, eps = 0.2, power = 0.6, paths = 90, runs = 50
    )
    expect_lte(hardest$length, 12)
  }
  slower <- continuous_chain(illness$rates / 2)
  plan <- identity_power(illness, slower, length = 5, paths = 80, runs = 50)
  expect_gt(plan$power, 0.8)
})

test_that("copied paths are refused, and a strict timetable is not", {
  set.seed(1)
  by_step <- varying_chain(rep(list(two_states(0.3, 0.6)), 30), "step")
  for (model in list(by_step, second_order)) {
    paths <- simulate(model, 40, length = 30)
    expect_true(identity_test(paths, model, replicates = 19)$exact)
    expect_refusal(identity_test(c(paths, paths), model), "recording", "copies")
  }
  steps <- list(diag(2), 1 - diag(2))[sample(2, 99, TRUE)]
  timetable <- varying_chain(steps, "step")
  alike <- simulate(timetable, 2, length = 100)
  expect_true(identity_test(alike, timetable, replicates = 19)$exact)
})

test_that("a test in continuous time does not speak of steps", {
  set.seed(1)
  rows <- as.data.frame(simulate(illness, 20, times = random_visits(20)))
  paths <- suppressMessages(trajectories(rows))
  expect_match(paths$notes, "one step")
  expect_length(identity_test(paths, illness, replicates = 19)$cautions, 0L)
})
