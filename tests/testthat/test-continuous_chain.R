test_that("the chain over a time is the matrix exponential", {
  for (t in c(0, 0.01, 2.5, 300)) {
    expect_equal(unname(as.matrix(illness^t)), by_eigenvalues(illness_rates, t))
  }
})

test_that("a chain gives its generator back, or says how far the nearest is", {
  back <- expect_silent(continuous_chain(illness^1))
  expect_equal(as.matrix(back), as.matrix(illness))
  line <- function(p) rbind(c(1 - p, p, 0), c(0, 1 - p, p), c(0, 0, 1))
  expect_message(near <- continuous_chain(line(0.05)), "No generator")
  expect_equal(
    near$distance,
    max(rowSums(abs(by_eigenvalues(near$rates, 1) - line(0.05)))) / 2,
    tolerance = 1e-4
  )
  expect_refusal(continuous_chain(line(0.3)), "embedding", "total variation")
  expect_refusal(continuous_chain(markov_chain(1 - diag(2))), "embedding")
})

test_that("powers multiply, and fractions are roots", {
  chain <- markov_chain(three_states)
  cube <- three_states %*% three_states %*% three_states
  expect_equal(unname(as.matrix(chain^3)), cube)
  sparse <- markov_chain(as.matrix(chain, sparse = TRUE))
  expect_equal(as.matrix(sparse^3), as.matrix(chain^3))
  expect_equal(unname(as.matrix(chain^0)), diag(3))
  expect_equal(as.matrix((illness^1)^1.5), as.matrix(illness^1.5))
  expect_equal(
    as.matrix(seasons^2, list(season = "winter")),
    as.matrix(two_states(0.5, 0.2)^2)
  )
  expect_error(chain^-1, class = "ergodic_error")
  expect_error(second_order^2, class = "ergodic_error_model")
})

test_that("a large chain's powers are those of base R, in the form it had", {
  set.seed(1)
  x <- scattered_matrix(70, 0.02)
  expected <- Reduce(`%*%`, rep(list(x), 13))
  expect_equal(unname(as.matrix(markov_chain(x)^13)), expected)
  power <- markov_chain(sparse_form(x))^13
  expect_s4_class(power$matrix, "dgCMatrix")
  expect_equal(unname(as.matrix(power)), expected)
})

test_that("bad rates are named, and rounded ones repaired aloud", {
  expect_error(continuous_chain(rbind(c(-1, 0.9), c(1, -1))), "sums to -0.1")
  expect_error(continuous_chain(rbind(c(1, -1), c(1, -1))), "Only the diagonal")
  expect_error(continuous_chain(rbind(c(NA, 1), c(1, -1))), "finite")
  expect_message(
    continuous_chain(rbind(c(-0.3333, 0.3334), c(1, -1))), "rounded"
  )
})

test_that("visits at any times follow the rates", {
  paths <- simulate(illness, 2e4, 1, times = c(0, 0.5, 3))
  expect_share(
    mean(paths$codes[c(FALSE, FALSE, TRUE)] == 3),
    by_eigenvalues(illness_rates, 3)[1, 3], 2e4
  )
})

test_that("markovchain's and msm's objects are converted", {
  skip_if_not_installed("markovchain")
  skip_if_not_installed("msm")
  peer <- methods::new(
    methods::getClass("ctmc", where = asNamespace("markovchain")),
    states = illness$states, byrow = FALSE, generator = t(illness$rates)
  )
  expect_equal(continuous_chain(peer), illness)
  rates <- rbind(c(0, 2, 0, 1), c(2, 0, 3, 1), c(0, 1, 0, 3), 0) / 10
  fit <- msm::msm(state ~ years, PTNUM, msm::cav,
    qmatrix = rates, fixedpars = TRUE
  )
  expect_equal(
    c(as.matrix(continuous_chain(fit)^2)), c(unclass(msm::pmatrix.msm(fit, 2)))
  )
  expect_identical(state_names(continuous_chain(fit)), as.character(1:4))
})
