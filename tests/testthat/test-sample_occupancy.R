# The chance of a fit as bad as that of `samples` to their `law`.
occupancy_fit <- function(samples, law) {
  counts <- table(as.data.frame(samples))
  expect_equal(sum(counts[law == 0]), 0)
  chisq.test(counts[law > 0], p = law[law > 0])$p.value
}

test_that("draws from a chain and from its simulator follow the occupancy", {
  set.seed(1)
  p <- bounded_walk(4, 0.7)
  simulator <- function(state) min(max(state + 2 * (runif(1) < 0.7) - 1, 1), 4)
  for (gamma in c(0.3, 0.9)) {
    law <- discounted_shares(p, gamma, 2) * p
    drawn <- sample_occupancy(p, 5e4, gamma, start = 2)
    expect_gt(occupancy_fit(drawn, law), 0.001)
    simulated <- sample_occupancy(simulator, 5e3, gamma, 2, states = 1:4)
    expect_gt(occupancy_fit(simulated, law), 0.001)
  }
})

test_that("a simulator's states may be anything that `observe` can label", {
  set.seed(2)
  samples <- sample_occupancy(function(state) list(time = state$time + 1), 2000,
    gamma = 0.5, start = list(time = 0),
    observe = function(state) factor(state$time > 0, c(TRUE, FALSE))
  )
  expect_equal(samples$start, "FALSE")
  moves <- as.data.frame(samples)
  expect_true(all(moves$to == "TRUE"))
  expect_equal(mean(moves$from == "FALSE"), 0.5, tolerance = 0.07)
})

test_that("a seed fixes the draws", {
  draw <- function(seed) {
    withr::with_seed(seed, sample_occupancy(coin_chain(0.5), 50))
  }
  expect_identical(draw(1), draw(1))
  expect_false(identical(draw(1), draw(2)))
})

test_that("a faulty simulator gets a clear error", {
  run <- function(simulator, ...) sample_occupancy(simulator, 20, 0.5, "a", ...)
  expect_error(run(function(state) stop("{broke}")), "\\{broke\\}",
    class = "ergodic_error_simulator"
  )
  for (state in list(NULL, NA, 1:2, list("a"), "")) {
    expect_error(run(function(from) state), class = "ergodic_error_simulator")
  }
  expect_error(run(function(state) "c", states = c("a", "b")), '"c"',
    class = "ergodic_error_states"
  )
  expect_error(run(identity, observe = "a"), "observe", class = "ergodic_error")
  expect_error(sample_occupancy(identity, 5), "start", class = "ergodic_error")
})

test_that("bad sizes and inputs are refused before any work", {
  coin <- coin_chain(0.5)
  for (n in list(0, 1.5, NA, "3", 1e12, NULL)) {
    expect_error(sample_occupancy(coin, n), "`n`", class = "ergodic_error")
  }
  expect_error(sample_occupancy(coin, 2e9), class = "ergodic_error_limit")
  expect_error(sample_occupancy(identity, 100, 1 - 1e-12, 1),
    class = "ergodic_error_limit"
  )
  expect_error(sample_occupancy(c(1, 2, 1), 5), "fit_chain")
  expect_error(sample_occupancy(coin, 5, states = 1:2), "a simulator")
})

test_that("samples edited by hand are refused", {
  set.seed(3)
  samples <- sample_occupancy(coin_chain(0.5), 50)
  edits <- list(
    list(from = 3L), list(to = NULL), list(gamma = 1), list(start = "z"),
    list(states = "1"), list(from = rep(NA, 50)), list(format = NULL)
  )
  for (edit in edits) {
    edited <- modifyList(samples, edit)
    expect_error(print(edited), class = "ergodic_error_damaged")
    expect_error(somcot(edited, samples), class = "ergodic_error_damaged")
  }
})

test_that("samples print, summarise and plot", {
  samples <- new_occupancy(
    c("a", "b", "c"), c(1L, 1L, 2L, 1L), c(2L, 2L, 3L, 1L), 0.9, "a"
  )
  expect_snapshot(print(samples))
  expect_snapshot(summary(samples))
  expect_drawing(samples)
})

test_that("c() pools samples of one occupancy, and refuses any others", {
  set.seed(1)
  chain <- markov_chain(rbind(c(0.8, 0.2), c(0.4, 0.6)), c("dry", "wet"))
  a <- sample_occupancy(chain, 300)
  b <- sample_occupancy(as.matrix(chain)[2:1, 2:1], 200, start = "dry")
  pooled <- c(a, b)
  expect_equal(as.data.frame(pooled), rbind(as.data.frame(a), as.data.frame(b)))
  distance <- function(x) bisimulation_distance(x, chain, replicates = 0)
  expect_equal(distance(c(a, a))$distance, distance(a)$distance)
  conflicts <- list(
    gamma = sample_occupancy(chain, 9, 0.5),
    start = sample_occupancy(chain, 9, start = "wet"),
    "\"wet\"" = sample_occupancy(function(state) "dry", 9, start = "dry")
  )
  for (name in names(conflicts)) {
    expect_error(c(a, conflicts[[name]]), paste0(name, "(` is|\\.)"),
      class = "ergodic_error_conflict"
    )
  }
  expect_error(c(a, "dry"), "Argument 2", class = "ergodic_error")
})

test_that("a discounted solver that stops early warns", {
  set.seed(1)
  ring <- renumbered(circulant_case(20011, c(1, 2), c(0.9, 0.1)))$matrix
  expect_warning(sample_occupancy(ring, 10, gamma = 1 - 1e-6),
    class = "ergodic_warning_convergence"
  )
  expect_silent(sample_occupancy(ring, 10, gamma = 0.9))
})
