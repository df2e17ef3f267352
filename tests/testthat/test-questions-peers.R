test_that("markovchain has the same answers", {
  skip_if_not_installed("markovchain")
  set.seed(1)
  x <- scattered_matrix(6, 1)
  dimnames(x) <- list(letters[1:6], letters[1:6])
  as_peer <- function(x) methods::new("markovchain", transitionMatrix = x)
  peer <- as_peer(x)
  expect_equal(hitting_times(x), markovchain::meanFirstPassageTime(peer))
  expect_equal(
    c(diff(as.matrix(passage_times(x, "c", 8, start = "a")))),
    unname(markovchain::firstPassage(peer, "a", 8)[, "c"])
  )
  expect_equal(
    hitting_probabilities(x, c("a", "b"), "f"),
    c(markovchain::committorAB(peer, 1:2, 6))
  )
  # Its n counts moves, and a horizon counts states.
  expect_equal(
    unname(expected_reward(x, 1:6, horizon = 5)),
    c(markovchain::expectedRewards(peer, 4, 1:6))
  )
  expect_equal(
    unname(as.matrix(predict(markov_chain(x), "b", 5))["5", ]),
    unname((peer^5)@transitionMatrix["b", ])
  )
  mass <- c(markovchain::steadyStates(peer))
  expect_equal(
    kemeny_constant(x),
    sum(mass * markovchain::meanFirstPassageTime(peer)[1, ])
  )
  x[5:6, ] <- diag(6)[5:6, ]
  expect_equal(
    hitting_probabilities(x, "e")[1:4],
    markovchain::hittingProbabilities(as_peer(x))[1:4, "e"]
  )
  expect_equal(
    expected_reward(x, c(1, 1, 1, 1, 0, 0))[1:4],
    markovchain::meanAbsorptionTime(as_peer(x))
  )
})

test_that("msm has the same answers, and similar intervals", {
  skip_on_cran()
  skip_if_not_installed("msm")
  fit <- fit_chain(msm::cav,
    id = "PTNUM", time = "years", state = "state", continuous = TRUE, timed = 4,
    allowed = rbind(c(0, 1, 0, 1), c(1, 0, 1, 1), c(0, 1, 0, 1), 0)
  )
  peer <- msm::msm(state ~ years, PTNUM,
    data = msm::cav, qmatrix = as.matrix(fit), deathexact = 4,
    control = list(reltol = 1e-12, fnscale = 4000)
  )
  expect_same <- function(ours, theirs, tolerance = 1e-4) {
    expect_equal(as.double(ours), as.double(theirs), tolerance = tolerance)
  }
  set.seed(1)
  forecast <- predict(fit, 1, 10)
  theirs <- msm::pmatrix.msm(peer, 10, ci = "normal", B = 400)
  expect_same(forecast$estimate["10", ], theirs$estimates[1, ])
  expect_same(forecast$lower["10", ], theirs$L[1, ], 0.06)
  expect_same(forecast$upper["10", ], theirs$U[1, ], 0.06)
  expect_same(
    as.matrix(passage_times(fit, 3, times = 5, level = NULL)),
    msm::ppass.msm(peer, tot = 5)[, 3]
  )
  expect_same(hitting_times(fit, 4), msm::efpt.msm(peer, tostate = 4))
  years <- function(...) {
    vapply(1:3, \(k) expected_reward(fit, 1:4 == k, ...)[[1]], 0)
  }
  expect_same(years(), msm::totlos.msm(peer)[1:3])
  expect_same(
    years(exp(-0.03), 10), msm::totlos.msm(peer, tot = 10, discount = 0.03)[1:3]
  )
})
