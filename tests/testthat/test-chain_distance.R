test_that("all three have their closed forms", {
  sticky <- rbind(c(0.9, 0.1), c(0.1, 0.9))
  coin <- coin_chain(0.5)
  expect_equal(chain_distance(coin, sticky), 0.4)
  expect_equal(chain_distance(coin, sticky, "hellinger"), sqrt(1 - sqrt(0.8)))
  expect_equal(chain_distance(coin, sticky, "kazakos"), 1 - sqrt(0.8))
  for (method in c("tv", "hellinger", "kazakos")) {
    expect_identical(chain_distance(sticky, sticky, method), 0)
    expect_equal(chain_distance(diag(2), diag(2)[2:1, ], method), 1)
  }
})

test_that("they match their definitions, dense or sparse, in any order", {
  skip_on_cran()
  set.seed(1)
  for (trial in 1:40) {
    n <- sample(2:8, 1)
    p <- tied_chain(n)
    q <- tied_chain(n)
    radius <- max(Mod(eigen(sqrt(p * q), only.values = TRUE)$values))
    other <- as.matrix(markov_chain(q), sparse = trial %% 2 == 0)[n:1, n:1]
    expect_equal(chain_distance(p, other), max(rowSums(abs(p - q))) / 2)
    expect_equal(
      chain_distance(p, other, "hellinger")^2, 1 - min(rowSums(sqrt(p * q)))
    )
    expect_lt(abs(chain_distance(p, other, "kazakos") - (1 - radius)), 1e-7)
  }
})

test_that("a tiny Kazakos distance keeps its digits", {
  gap <- 2^-36
  near <- rbind(c(0.5 + gap, 0.5 - gap), 0.5)
  # One row has the deficit gap^2 / 2, and is visited half the time.
  expect_equal(chain_distance(coin_chain(0.5), near, "kazakos") / gap^2, 0.25)
})

test_that("other states, data and unknown methods are refused", {
  expect_error(chain_distance(diag(2), diag(3)), class = "ergodic_error_states")
  expect_error(chain_distance(diag(2), c(1, 2, 1)), "fit_chain")
  expect_error(chain_distance(diag(2), diag(2), "kl"), class = "ergodic_error")
})
