# Samples that repeat the moves from `from` to `to`.
cyclic_samples <- function(from, to, n) {
  states <- as.character(seq_len(max(from)))
  new_occupancy(states, rep_len(from, n), rep_len(to, n), 0.9, "1")
}

test_that("theory steps give the deterministic check values", {
  for (case in list(c(20, 0.4865508146), c(6000, 0.4574840082))) {
    fit <- unwarned(somcot(
      cyclic_samples(c(1, 1, 2, 2), c(1, 2, 2, 1), case[1]),
      cyclic_samples(c(1, 2, 3, 3, 1), c(2, 3, 3, 1, 1), case[1]),
      list(0:1, c(0, 0.5, 1)),
      steps = "theory"
    ))
    expect_equal(fit$distance, case[2], tolerance = 1e-9)
  }
})

test_that("the error of theory steps falls as 1 / sqrt(K), within its bound", {
  set.seed(1)
  sizes <- c(1e4, 1e5, 1e6)
  fits <- lapply(sizes, function(n) {
    unwarned(somcot(coin_chain(0.2), coin_chain(0.7),
      gamma = 0.5, steps = "theory", n = n
    ))
  })
  errors <- abs(vapply(fits, `[[`, 0, "distance") - 0.25)
  bounds <- vapply(fits, `[[`, 0, "error_bound")
  expect_equal(coef(lm(log(errors) ~ log(sizes)))[[2]], -0.5, tolerance = 0.25)
  expect_true(all(errors < bounds))
  expect_equal(bounds[1] / bounds[3], 10)
  for (fit in fits) {
    expect_true(all(fit$trace$lower <= fit$plug_in + 1e-10))
    expect_true(all(fit$trace$upper >= fit$plug_in - 1e-10))
  }
})

test_that("automatic and minibatch steps are within 0.02 on hard families", {
  set.seed(2)
  choice <- choice_chains()
  sticky <- function(leave) diag(1 - 3 * leave, 3) + leave
  cases <- list(
    choice,
    list(
      x = bounded_walk(3, 0.5), cost = list(0:2 / 2, rep(0:2 / 2, each = 3)),
      y = kronecker(bounded_walk(3, 0.5), matrix(1 / 3, 3, 3))
    ),
    list(x = sticky(0.005), y = sticky(0.02), cost = list(0:2 / 2, 0:2 / 2)),
    list(x = diag(3)[c(2, 3, 1), ], y = diag(2)[2:1, ], cost = NULL),
    list(x = bounded_walk(8, 0.5), y = bounded_walk(6, 0.7), cost = NULL)
  )
  for (case in cases) {
    for (gamma in c(0.5, 0.99)) {
      truth <- bisimulation_distance(case$x, case$y, case$cost, gamma)$distance
      fit <- unwarned(somcot(case$x, case$y, case$cost, gamma))
      expect_certified(fit)
      expect_lt(abs(fit$distance - truth), 0.02)
      fit <- unwarned(
        somcot(case$x, case$y, case$cost, gamma, steps = "minibatch")
      )
      expect_certified(fit)
      expect_lt(abs(fit$one_pass[["estimate"]] - truth), 0.02)
    }
  }
})

test_that("the default settles on a grid, with bounds that only narrow", {
  grids <- drifting_grids()
  for (seed in 1:3) {
    set.seed(seed)
    expect_silent(fit <- somcot(grids$x, grids$y, grids$cost))
    expect_certified(fit)
    expect_lt(abs(fit$distance - 0.08216952), 0.006)
    expect_false(is.unsorted(fit$trace$lower) || is.unsorted(-fit$trace$upper))
  }
})

test_that("the default settles on chains with very rare moves", {
  set.seed(11)
  draw <- function() markov_chain(matrix(rexp(64)^20, 8), normalize = TRUE)
  cost <- list(1:8 / 8, 1:8 / 8)
  for (pair in 1:8) {
    expect_certified(unwarned(suppressMessages(
      somcot(draw(), draw(), cost, 0.999, n = 1e9)
    )))
  }
})

test_that("the number of threads does not change the result", {
  grids <- drifting_grids()
  fits <- lapply(1:2, function(threads) {
    set.seed(13)
    somcot(grids$x, grids$y, grids$cost, steps = "minibatch", threads = threads)
  })
  expect_identical(fits[[1]], fits[[2]])
})

test_that("a pass that has not settled goes on with its counts, and says so", {
  set.seed(9)
  walks <- lapply(c(0.45, 0.55), bounded_walk, n = 12)
  run <- function(...) {
    unwarned(somcot(walks[[1]], walks[[2]], ..., steps = "minibatch"))
  }
  fit <- run(gamma = 0.95, n = 500)
  expect_certified(fit)
  expect_gt(fit$rounds, fit$one_pass[["round"]])
  expect_gt(diff(range(fit$one_pass[-1])), 0.002)
  expect_output(print(fit), "had not settled")
  expect_drawing(fit)

  fit <- run(gamma = 0.5, n = 1e6)
  expect_certified(fit)
  expect_identical(fit$distance, fit$one_pass[["estimate"]])
  expect_output(print(fit), "One pass over the samples settled")
})

test_that("a pass is right on two copies of a cycle", {
  set.seed(14)
  for (n in c(2, 6)) {
    cycle <- diag(n)[c(2:n, 1), ]
    fit <- somcot(cycle, cycle, gamma = 0.99, steps = "minibatch")
    expect_lt(fit$one_pass[["estimate"]], 0.002)
  }
})

test_that("one pass is near the distance of chains with rare moves", {
  set.seed(12)
  ratings <- function(drift) {
    moves <- drift^abs(outer(1:6, 1:6, "-"))
    moves[6, -6] <- 0
    moves / rowSums(moves)
  }
  x <- ratings(0.08)
  y <- ratings(0.15)
  cost <- list(0:5 / 5, 0:5 / 5)
  truth <- bisimulation_distance(x, y, cost, 0.95)$distance
  expect_silent(fit <- somcot(x, y, cost, 0.95, steps = "minibatch"))
  expect_lt(abs(fit$distance - truth), 0.01)
  expect_equal(sum(fit$coupling), 1)
})

test_that("theory steps on sorted samples warn, and claim no bound", {
  set.seed(10)
  samples <- sample_occupancy(coin_chain(0.3), 2e4)
  frame <- as.data.frame(samples)
  sorted <- sample_occupancy(frame[order(frame$from), ], gamma = 0.9, start = 1)
  expect_certified(expect_silent(somcot(sorted, samples, steps = "minibatch")))
  fit <- unwarned(somcot(sorted, samples, steps = "theory"))
  expect_match(fit$notes[1], "`x` are not in random order")
  expect_identical(fit$error_bound, NA_real_)
})

test_that("the encoder and decoder recover blocks", {
  set.seed(3)
  p <- bounded_walk(5, 0.5)
  values <- c(0, 0.5, 0.5, 0.5, 1)
  block <- rep(1:5, each = 3)
  fit <- somcot(p, kronecker(p, matrix(1 / 3, 3, 3)),
    cost = list(values, values[block])
  )
  expect_equal(max.col(fit$encoder), block)
  expect_gt(min(diag(rowsum(t(fit$decoder), block))), 0.8)
  expect_equal(sum(fit$coupling * fit$cost), fit$distance)
  expect_equal(fit$trace$estimate[nrow(fit$trace)], fit$distance)
})

test_that("a path stands for its fitted chain, with a message", {
  set.seed(4)
  slow <- markov_chain(rbind(c(0.95, 0.05), c(0.05, 0.95)))
  truth <- bisimulation_distance(slow, coin_chain(0.5))$distance
  expect_message(
    fit <- somcot(simulate(slow, length = 1e5), coin_chain(0.5)),
    "fitted to `x`",
    class = "ergodic_message"
  )
  expect_lt(abs(fit$distance - truth), 0.01)
  expect_match(fit$inputs[["x"]], "^99,999 transitions")
  fit <- suppressMessages(
    somcot(simulate(slow, length = 1e5), coin_chain(0.5), steps = "minibatch")
  )
  expect_lt(abs(fit$distance - truth), 0.01)
})

test_that("simulators are sampled, and a cost keeps its units", {
  set.seed(5)
  toss <- function(state) 1 + (runif(1) < 0.7)
  fit <- unwarned(somcot(toss, coin_chain(0.2), list(c(0, 100), c(0, 100)),
    gamma = 0.5, start = 1, n = 1e4
  ))
  expect_equal(c(fit$distance, fit$plug_in), c(25, 25), tolerance = 0.05)
})

test_that("a run is left unfinished only by `max_rounds`", {
  set.seed(6)
  grids <- drifting_grids()
  expect_warning(
    fit <- somcot(grids$x, grids$y, max_rounds = 20),
    "max_rounds",
    class = "ergodic_warning_convergence"
  )
  expect_identical(fit$rounds, 20)
  expect_gt(abs(fit$distance - fit$plug_in), 0.01)
  expect_false(fit$converged)
  expect_identical(findInterval(fit$plug_in, fit$bounds), 1L)

  sides <- fit$stream[c("x", "y")]
  withr::local_options(ergodic.max_work = 1e4)
  expect_error(
    run_somcot(
      new_comparison(sides$x, sides$y, fit$cost, 0.9), step_rule("auto", NULL),
      list(empty_feed(), empty_feed()), 1
    ),
    "did not settle",
    class = "ergodic_error_convergence"
  )
})

test_that("work that is too large or too slow is refused, with a way out", {
  set.seed(15)
  refused <- function(code, text) {
    expect_error(code, paste0("(?s)", text, ".*bisimulation_distance"),
      class = "ergodic_error_limit", perl = TRUE
    )
  }
  dense <- function(n) matrix(1 / n, n, n)
  coin <- coin_chain(0.5)
  refused(somcot(dense(200), dense(200)), "memory")
  refused(somcot(dense(90), dense(90), gamma = 0.999), "too slow")
  refused(somcot(dense(50), dense(50), steps = "theory"), "too slow")
  refused(somcot(coin, coin, steps = "theory", n = 1e15), "too slow")
  refused(distance_matrix(list(dense(200), dense(200)), "somcot"), "memory")
})

test_that("too few samples bring a warning", {
  set.seed(7)
  expect_warning(somcot(coin_chain(0.2), coin_chain(0.7), n = 200),
    class = "ergodic_warning_sampling"
  )
})

test_that("settings that do not fit together are refused", {
  set.seed(8)
  coin <- coin_chain(0.5)
  samples <- sample_occupancy(coin, 100)
  refused <- function(code, text) {
    expect_error(code, text, class = "ergodic_error")
  }
  refused(somcot(samples, samples, n = 10), "drawn already")
  refused(somcot(coin, coin, steps = "fast"), "steps")
  refused(somcot(coin, coin, steps = "theory", max_rounds = 5), "max_rounds")
  refused(somcot(coin, coin, delta = 1), "delta")
})
