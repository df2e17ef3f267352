a <- two_states(0.5, 0.2)
b <- two_states(0.1, 0.7)

test_that("a list, an array and a function give the same chains", {
  table <- as.data.frame(varying_chain(list(`2020` = a, `2021` = b)))
  expect_identical(table$time, rep(c("2020", "2021"), each = 4))
  stacked <- simplify2array(list(`2020` = as.matrix(a), `2021` = as.matrix(b)))
  expect_identical(as.data.frame(varying_chain(stacked)), table)
  computed <- varying_chain(function(time) if (time == 2020) a else b)
  expect_identical(as.data.frame(computed, at = list(time = 2020:2021)), table)
})

test_that("several keys may be nested, or joined as split() joins them", {
  by <- c("sex", "step")
  nested <- varying_chain(list(f = list(a, b), m = list(b, b)), by)
  joined <- varying_chain(list(f.1 = a, f.2 = b, m.1 = b, m.2 = b), by)
  expect_identical(nested, joined)
  expect_identical(as.matrix(nested, list(step = 1, sex = "f")), as.matrix(a))
})

test_that("states are matched by label across the chains", {
  turned <- varying_chain(list(a, as.matrix(b)[2:1, 2:1]), "step")
  expect_identical(as.matrix(turned, list(step = 2)), as.matrix(b))
  expect_error(varying_chain(list(a, diag(2))), class = "ergodic_error_states")
  expect_error(
    varying_chain(list(a, continuous_chain(a))),
    class = "ergodic_error_states"
  )
})

test_that("a markovchainList is converted", {
  skip_if_not_installed("markovchain")
  peer <- \(name) methods::getClass(name, where = asNamespace("markovchain"))
  chains <- lapply(list(a, b), function(chain) {
    methods::new(peer("markovchain"), transitionMatrix = as.matrix(chain))
  })
  listed <- methods::new(peer("markovchainList"), markovchains = chains)
  expect_equal(varying_chain(listed, "step"), varying_chain(list(a, b), "step"))
})

test_that("simulated paths follow the product of the matrices", {
  paths <- simulate(seasons, 2e4, 1, length = 3, covariates = list(
    season = rep(c("winter", "summer", NA), 2e4)
  ))
  expect_share(
    mean(paths$codes[c(FALSE, FALSE, TRUE)] == 2),
    (as.matrix(a) %*% as.matrix(b))[1, 2], 2e4
  )
})

test_that("bad models and keys are named", {
  expect_error(varying_chain(\(age) a), "must be the keys")
  expect_error(varying_chain(list(x = a, x = b)), "two matrices for time = x")
  expect_error(simulate(seasons, length = 3), "lack the covariate")
  expect_error(
    simulate(seasons, length = 3, covariates = list(season = "fall")),
    "no matrix for \"season = fall\""
  )
  expect_error(
    simulate(varying_chain(\(time) stop("{odd}")), length = 2), "{odd}",
    fixed = TRUE
  )
  expect_error(spectral_gap(seasons), "as.matrix")
  expect_error(as.matrix(seasons), class = "ergodic_error_model")
})

test_that("every model prints, summarises, draws and reopens", {
  file <- withr::local_tempfile()
  for (model in list(seasons, second_order, illness)) {
    saveRDS(model, file)
    expect_identical(as.data.frame(readRDS(file)), as.data.frame(model))
    expect_drawing(model)
    expect_snapshot({
      model
      summary(model)
    })
  }
  expect_drawing(health_by_age(), at = list(age = 50:80))
  expect_drawing(continuous_chain(matrix(0)))
  broken <- illness
  broken$rates[1, 1] <- 0
  expect_error(print(broken), class = "ergodic_error_damaged")
})
