rules <- c("auto", "minibatch", "theory")

# Some `rows` of `samples` (ergodic_occupancy).
some_samples <- function(samples, rows) {
  samples[c("from", "to")] <- list(samples$from[rows], samples$to[rows])
  samples
}

# The counts that the stream of `fit` holds for x, as a matrix.
stream_counts <- function(fit) {
  side <- fit$stream$x
  counts <- matrix(0, length(side$states), length(side$states))
  counts[cbind(side$table$from, side$table$to)] <- side$table$n
  counts
}

moves_of <- function(...) unname(as.matrix(transition_counts(list(...))))

test_that("updates end where one call on all the samples does", {
  set.seed(1)
  x <- sample_occupancy(bounded_walk(4, 0.4), 6e4, 0.5)
  y <- sample_occupancy(bounded_walk(3, 0.7), 6e4, 0.5)
  cost <- list(0:3 / 3, 0:2 / 2)
  for (steps in rules) {
    whole <- unwarned(somcot(x, y, cost, steps = steps))
    fit <- unwarned(somcot(some_samples(x, 1:2e4), some_samples(y, 1:2e4), cost,
      steps = steps
    ))
    for (rows in list(20001:20007, 20008:6e4)) {
      fit <- unwarned(update(fit, some_samples(x, rows), some_samples(y, rows)))
    }
    expect_equal(fit$plug_in, whole$plug_in)
    expect_identical(fit$inputs, whole$inputs)
    expect_lt(
      abs(fit$distance - whole$distance), if (steps == "theory") 0.02 else 4e-3
    )
    expect_equal(sum(fit$coupling * fit$cost), fit$distance)
    expect_false(is.unsorted(fit$trace$round, strictly = TRUE))
  }
})

test_that("a saved result resumes exactly, and is not changed by an update", {
  set.seed(2)
  more <- lapply(c(0.2, 0.7), \(p) sample_occupancy(coin_chain(p), 100))
  file <- withr::local_tempfile()
  for (steps in rules) {
    fit <- unwarned(somcot(coin_chain(0.2), coin_chain(0.7), NULL, NULL, NULL,
      steps,
      n = 5000
    ))
    saveRDS(fit, file)
    later <- unwarned(update(fit, more[[1]], more[[2]]))
    expect_identical(fit, readRDS(file))
    resumed <- unwarned(update(readRDS(file), more[[1]], more[[2]]))
    expect_identical(resumed, later)
    expect_identical(later$samples, c(x = 5100, y = 5100))
    expect_identical(update(later), later)
  }
})

test_that("theory steps decay after the first call, under the stated bound", {
  set.seed(3)
  x <- sample_occupancy(coin_chain(0.2), 1e5, 0.5)
  y <- sample_occupancy(coin_chain(0.7), 1e5, 0.5)
  more <- function(fit, rows) {
    unwarned(update(fit, some_samples(x, rows), some_samples(y, rows)))
  }
  first <- unwarned(somcot(some_samples(x, 1:1000), some_samples(y, 1:1000),
    steps = "theory"
  ))
  fit <- more(first, 1001:1e5)
  expect_equal(more(more(first, 1001:3000), 3001:1e5)$distance, fit$distance)
  w <- 1 / sqrt(pmax(1:1e5, 1000))
  factor <- sqrt(1000) * (1 + sum(w^2)) / 2 / sum(w)
  expect_equal(fit$error_bound, factor * first$error_bound)
  expect_lt(abs(fit$distance - 0.25), abs(first$distance - 0.25) / 3)
})

test_that("theory steps keep a surplus of samples until it has partners", {
  set.seed(4)
  coin <- coin_chain(0.5)
  draw <- function(n) sample_occupancy(coin, n)
  expect_message(
    fit <- unwarned(somcot(draw(900), draw(400), steps = "theory")), "other 500"
  )
  expect_message(fit <- unwarned(update(fit, draw(100))), "other 600")
  expect_identical(fit$rounds, 400)
  expect_identical(unwarned(update(fit, y = draw(600)))$rounds, 1000)
})

test_that("the result does not grow with samples or with updates", {
  set.seed(5)
  coin <- coin_chain(0.3)
  size <- function(fit) as.numeric(object.size(fit$stream))
  for (steps in rules) {
    fit <- unwarned(somcot(coin, coin, steps = steps, n = 1000))
    later <- unwarned(update(fit, coin, coin, n = 3e5))
    expect_identical(size(later), size(fit))
  }
  withr::local_options(ergodic.max_memory = 1e6)
  huge <- somcot(coin_chain(0.2), coin_chain(0.7), n = 1e12)
  expect_equal(huge$distance, 0.45, tolerance = 0.005)
  expect_equal(huge$plug_in, 0.45, tolerance = 1e-5)
  trace <- data.frame(round = 1:600, estimate = 0)
  trace <- longer_trace(trace, data.frame(round = 601, estimate = 1))
  expect_lt(nrow(trace), 302)
  expect_equal(unlist(trace[nrow(trace), ]), c(round = 601, estimate = 1))
})

test_that("a chain gives the same samples in blocks as all at once", {
  skip_on_cran()
  p <- bounded_walk(3, 0.4)
  for (steps in rules) {
    set.seed(6)
    drawn <- unwarned(somcot(p, p, steps = steps, n = 3e5))
    set.seed(6)
    given <- unwarned(somcot(
      sample_occupancy(p, 3e5), sample_occupancy(p, 3e5),
      steps = steps
    ))
    expect_identical(drawn[1:4], given[1:4])
  }
})

test_that("a simulator is counted in blocks, whenever its states turn up", {
  skip_on_cran()
  withr::local_options(cli.progress_show_after = Inf)
  set.seed(7)
  calls <- 0
  toss <- function(state) {
    calls <<- calls + 1
    if (calls == 1e5) 0 else 1 + (runif(1) < 0.7)
  }
  cost <- list(c(0, 0, 1), 0:1)
  fit <- somcot(toss, coin_chain(0.2), cost, 0.1, 1, "minibatch", 1.4e5)
  expect_identical(rownames(fit$cost), c("0", "1", "2"))
  fit <- unwarned(update(fit, toss, coin_chain(0.2), n = 1200))
  expect_identical(fit$samples, c(x = 141200, y = 141200))
  expect_equal(fit$distance, 0.05, tolerance = 0.1)
})

test_that("a path goes on from its last state, under every rule", {
  set.seed(8)
  path <- sample(c("a", "b", "c"), 3000, replace = TRUE)
  path[c(1000, 2001)] <- NA
  other <- markov_chain(bounded_walk(3, 0.5), c("a", "b", "c"))
  for (steps in rules) {
    fit <- unwarned(suppressMessages(
      somcot(path[1:500], other, steps = steps, n = 3000)
    ))
    for (rows in list(501, 502:1000, 1001:2000, 2001:3000)) {
      fit <- unwarned(update(fit, path[rows], other))
    }
    expect_equal(stream_counts(fit), moves_of(path))
    expect_match(fit$inputs[["x"]], "^2,995 transitions")
    expect_identical(fit$error_bound, NA_real_)
    expect_output(print(fit))
  }
})

test_that("several paths go on by name, in order, or afresh", {
  set.seed(9)
  begin <- function(paths) unwarned(suppressMessages(somcot(paths, diag(2))))
  more <- function(...) stream_counts(unwarned(suppressMessages(update(...))))
  fit <- begin(list(u = c(1, 1), v = c(1, 2)))
  expect_equal(
    more(fit, list(w = c(2, 2), v = 1)), moves_of(c(1, 1), c(1, 2, 1), c(2, 2))
  )
  expect_message(unwarned(update(fit, list(2, 2))), "continue 2 paths")
  expect_equal(more(fit, list(2, 2)), moves_of(c(1, 1, 2), c(1, 2, 2)))
  expect_equal(more(fit, 2:1, new_path = TRUE), moves_of(c(1, 1), 1:2, 2:1))
  expect_equal(more(fit, transition_counts(2:1)), moves_of(c(1, 1), 1:2, 2:1))
  expect_error(update(fit, 2:1), "new_path", class = "ergodic_error_conflict")

  years <- function(time, state) data.frame(id = "u", time, state)
  fit <- begin(years(2001:2002, 1:2))
  expect_equal(more(fit, years(2003:2004, 1)), moves_of(c(1, 2, 1, 1)))
  expect_equal(more(fit, years(2002:2003, 2:1)), moves_of(c(1, 2, 1)))
  expect_equal(more(fit, years(2004:2005, 1)), moves_of(1:2, c(1, 1)))
  expect_error(update(fit, years(2001:2003, 1)), class = "ergodic_error_time")
})

test_that("samples are matched to the stream by label", {
  set.seed(10)
  chain <- markov_chain(rbind(c(0.9, 0.1), c(0.5, 0.5)), c("a", "b"))
  samples <- sample_occupancy(as.matrix(chain)[2:1, 2:1], 2000, start = "a")
  same <- sample_occupancy(as.data.frame(samples),
    gamma = 0.9, start = "a", states = c("a", "b")
  )
  fit <- unwarned(somcot(chain, chain, steps = "minibatch", n = 2000))
  expect_identical(
    unwarned(update(fit, samples))[1:2], unwarned(update(fit, same))[1:2]
  )
})

test_that("another discount, start or set of states is refused", {
  set.seed(11)
  coin <- coin_chain(0.5)
  fit <- somcot(coin, coin)
  refused <- function(text, ...) {
    expect_error(update(fit, ...), text, class = "ergodic_error")
  }
  refused("gamma", sample_occupancy(coin, 9, 0.5))
  refused("gamma", coin, gamma = 0.5)
  refused("start", coin, sample_occupancy(coin, 9, start = 2))
  refused("start", markov_chain(coin, start = 2))
  refused("start", coin, start = 2)
  refused("stream lacks", y = sample_occupancy(diag(3), 9))
  refused("stream has", diag(1))
  refused("stream lacks", function(state) 3, start = 1, n = 5)
  refused("start", function(state) 1)
  refused("occupancy samples", c(1, 2, 1))
  refused("sample_occupancy", data.frame(from = 1, to = 2))
  refused("drawn already", sample_occupancy(coin, 9), n = 9)
  refused("new_path", coin, new_path = TRUE)
  refused("cost", coin, cost = diag(2))
  fit <- unwarned(suppressMessages(somcot(c(1, 2, 2, 1), coin)))
  refused("stream lacks", c(1, 3))
  refused("paths or counts", coin)
  fit <- readRDS(test_path("fixtures", "0.1.0", "all.rds"))$objects$somcot
  refused("kept no counts", coin)
})

test_that("an interrupted update leaves the result as it was", {
  set.seed(12)
  coin <- coin_chain(0.5)
  for (steps in rules) {
    fit <- unwarned(somcot(coin, coin, steps = steps, n = 1000))
    before <- serialize(fit, NULL)
    stopped <- tryCatch(
      update(fit, coin, function(state) rlang::interrupt(), start = 1),
      interrupt = function(cause) "stopped"
    )
    expect_identical(stopped, "stopped")
    expect_identical(serialize(fit, NULL), before)
  }
})

test_that("a damaged stream is refused", {
  skip_on_cran()
  set.seed(13)
  coin <- coin_chain(0.5)
  for (steps in rules) {
    fit <- unwarned(somcot(coin, coin, steps = steps, n = 1000))
    refused <- function(path, value) {
      fit[[c("stream", path)]] <- value
      expect_error(update(fit, coin, coin, n = 10), "damaged",
        class = "ergodic_error"
      )
    }
    for (name in names(fit$stream$iterates)) refused(c("iterates", name), NULL)
    refused(c("iterates", names(fit$stream$iterates)[1]), NA_real_)
    refused(c("iterates", "mu"), fit$stream$iterates$mu[-1])
    for (name in names(fit$stream)) refused(name, "text")
    refused(c("x", "start"), 3L)
    refused(c("y", "table", "n"), -1)
  }
})

test_that("an update with no data finishes a run that was cut short", {
  set.seed(14)
  grids <- drifting_grids()
  fit <- unwarned(somcot(grids$x, grids$y, grids$cost, max_rounds = 50))
  later <- update(fit, max_rounds = 1e4)
  expect_certified(later)
  expect_identical(later$plug_in, fit$plug_in)
  for (call in 1:40) fit <- unwarned(update(fit))
  expect_certified(fit)
})

test_that("a small update of a grid settles sooner than the first call", {
  set.seed(15)
  grids <- drifting_grids()
  fit <- somcot(grids$x, grids$y, grids$cost)
  first <- fit$rounds
  for (k in 1:5) {
    fit <- update(fit, grids$x, grids$y, n = 1000)
    expect_certified(fit)
  }
  expect_lt((fit$rounds - first) / 5, 0.6 * first)
})

test_that("results saved without bounds resume from their counts", {
  set.seed(16)
  saved <- readRDS(test_path("fixtures", "0.2.0", "somcot.rds"))
  for (old in saved) {
    expect_output(print(old), "Plug-in")
    expect_identical(tidy(old)$lower, NA_real_)
    fit <- unwarned(suppressMessages(update(old)))
    expect_identical(fit$samples, old$samples)
    expect_equal(fit$plug_in, old$plug_in)
    expect_identical(findInterval(fit$plug_in, fit$bounds + c(-1, 1) / 1e9), 1L)
    if (old$steps == "theory") {
      expect_identical(fit$rounds, old$rounds)
      expect_equal(fit$error_bound, old$error_bound)
      expect_lt(abs(fit$distance - old$distance), 0.02)
    } else {
      expect_certified(fit)
    }
    more <- unwarned(suppressMessages(
      update(old, y = sample_occupancy(coin_chain(0.7), 100, 0.5))
    ))
    expect_identical(more$samples, old$samples + c(0, 100))
    expect_equal(
      bisimulation_distance(old, replicates = 0)$distance, old$plug_in
    )
  }
})
