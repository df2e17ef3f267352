survey <- data.frame(
  id = c("bo", "ann", "ann", "bo", "ann"), time = c(2, 4, 1, 1, 2),
  state = c("a", "b", "a", "b", "a"), age = c(31, 53, 50, 30, 51),
  sex = c("m", "f", "f", "m", "f"), w = c(3, 0.5, 0.5, 3, 0.5)
)
read_survey <- function(rows = survey, ...) {
  quietly(trajectories(rows, covariates = c("age", "sex"), weight = "w", ...))
}

test_that("covariates follow their rows, and are missing in a gap", {
  paths <- read_survey()
  expect_identical(paths$covariates, data.frame(
    age = c(50, 51, NA, 53, 30, 31), sex = c("f", "f", NA, "f", "m", "m")
  ))
  expect_identical(paths$weights, c(0.5, 3))
  expect_output(print(paths), "Covariates: .*age.*Weights: 0.5.* to 3")
  expect_identical(read_survey(states = c("b", "a"))$weights, paths$weights)
  expect_identical(trajectories(paths, na = "b")$covariates, paths$covariates)
})

test_that("events, spells and whole paths carry their covariates", {
  rows <- data.frame(time = c(1, 3), last = c(2, 5), state = 1:2, z = 8:9)
  kept <- function(...) quietly(trajectories(..., covariates = "z"))$covariates
  expect_identical(kept(rows, end = "last")$z, rep(8:9, 2:3))
  rows$time <- as.Date(c("2020-05-01", "2022-12-31"))
  expect_identical(kept(rows, every = "year")$z, rep(8:9, 2:1))
  expect_identical(kept(rows, columns = 2:3)$z, rep(8:9, each = 2L))
  rows$state <- c("a>b>a", "b>a")
  expect_identical(kept(rows[-1L], sep = ">")$z, rep(8:9, 3:2))
})

test_that("subsets, joins and data frames keep covariates and weights", {
  paths <- read_survey()
  expect_identical(paths[2L]$covariates$age, c(30, 31))
  expect_identical(paths[2L]$weights, 3)
  expect_identical(c(utils::head(paths, 1L), paths["bo"]), paths)
  paths$notes <- character()
  expect_identical(trajectories(as.data.frame(paths)), paths)
  plain <- quietly(trajectories(survey))
  expect_refusal(c(paths, plain), "weights")
  paths$weights <- NULL
  expect_identical(
    c(plain, paths)$covariates$age, c(rep(NA, 6L), paths$covariates$age)
  )
})

test_that("bad covariates and weights are refused by name", {
  weigh <- function(w) read_survey(replace(survey, "w", list(w)))
  expect_refusal(weigh(c(3, 1, 2, 3, 1)), "weights", "ann")
  for (w in list(-1, NA_real_, Inf, "a")) expect_refusal(weigh(w), "weights")
  expect_refusal(trajectories(survey, covariates = "time"), "covariate")
  expect_refusal(trajectories(survey, covariates = "ages"), "column", "ages")
  expect_refusal(trajectories(1:3, weight = 1), "input", "weight")
  for (field in c("covariates", "weights")) {
    paths <- read_survey()
    paths[[field]] <- utils::head(paths[[field]], 1L)
    expect_refusal(print(paths), "damaged")
  }
})

test_that("what cannot use weights refuses them", {
  withr::local_seed(1L)
  chain <- two_states(0.3, 0.4)
  paths <- simulate(chain, 40, length = 30)
  paths$weights <- rep(1:2, 20L)
  refused <- function(call) expect_refusal(call, "weights", "weight = FALSE")
  refused(transition_counts(paths))
  refused(order_test(paths, replicates = 19))
  refused(equivalence_test(paths, chain, 0.2))
  refused(update(chain_monitor(chain), paths))
})

test_that("a long data frame gives a model the columns that it varies by", {
  withr::local_seed(1L)
  rows <- data.frame(
    id = rep(1:30, each = 4L), time = 1:4, season = c("winter", "summer"),
    state = sample(c("dry", "wet"), 120L, TRUE)
  )
  test <- function(x) {
    withr::with_seed(1L, identity_test(x, seasons, replicates = 19))$null
  }
  expect_identical(test(rows), test(trajectories(rows, covariates = "season")))
})
