test_that("published statistics and degrees of freedom are reproduced", {
  rain <- order_test(alofi_rain$rain, asymptotic = TRUE)
  expect_equal(statistic_and_df(rain), c(25.837, 12), tolerance = 1e-5)
  expect_equal(rain$p.value, pchisq(25.837, 12, lower.tail = FALSE),
    tolerance = 1e-3
  )
  cycle <- order_test(rep(c("a", "a", "b", "b"), 5), replicates = 99)
  expect_equal(statistic_and_df(cycle), c(24.73062, 2), tolerance = 1e-6)
})

test_that("words are counted within runs, at every order", {
  set.seed(1)
  paths <- as.list(simulate(abc_chain, 6, length = c(1, 2, 3, 40, 90, 200)))
  paths[[6L]][c(1, 50, 52, 53, 200)] <- NA
  for (order in 0:3) {
    words <- do.call(rbind, lapply(paths, function(path) {
      if (length(path) >= order + 2) embed(as.integer(path), order + 2)
    }))
    words <- words[complete.cases(words), ]
    history <- apply(words[, 1 + seq_len(order), drop = FALSE], 1L, toString)
    tables <- lapply(split(seq_along(history), history), function(at) {
      table(words[at, 1L], words[at, order + 2])
    })
    for (method in c("g", "pearson")) {
      test <- order_test(paths, order, method, replicates = 19)
      expect_equal(statistic_and_df(test), sum_of_tables(tables, method))
      expect_equal(sum(test$states$n), nrow(words))
    }
  }
})

test_that("the p-value is that of all paths with the same start and counts", {
  x <- c(1, 1, 2, 2, 1, 1, 2, 2, 1, 2, 1, 1, 1)
  all <- cbind(1, as.matrix(expand.grid(rep(list(1:2), length(x) - 1L))))
  pairs <- function(path) tabulate(2 * head(path, -1L) + path[-1L], 6L)
  same <- all[colSums(apply(all, 1L, pairs) != pairs(x)) == 0, ]
  g <- function(path) {
    words <- embed(path, 3L)
    sum_of_tables(lapply(1:2, function(middle) {
      table(words[words[, 2L] == middle, 1L], words[words[, 2L] == middle, 3L])
    }))[1L]
  }
  set.seed(1)
  test <- order_test(x, replicates = 19999)
  exact <- mean(apply(same, 1L, g) >= g(x) - 1e-9)
  expect_lt(abs(test$p.value - exact), 4 * test$mc_error)
})

test_that("every sampler gives the chi-square distribution on ample data", {
  set.seed(2)
  designs <- list(
    c(1, 600), c(1, 2e4), c(4, 1e4), c(300, 5), c(3000, 5), c(20, 40)
  )
  for (design in designs) {
    x <- simulate(abc_chain, design[1L], length = design[2L])
    test <- order_test(x, replicates = 499)
    expect_true(test$exact)
    expect_chi_square_null(test)
  }
  expect_chi_square_null(order_test(sample(3, 500, TRUE), 0, replicates = 999))
  expect_chi_square_null(order_test(sample(3, 5e3, TRUE), 0, replicates = 999))
})

test_that("the level holds on a sticky chain, and memory is found", {
  skip_on_cran()
  set.seed(3)
  sticky <- markov_chain(0.9 * diag(3) + 0.1 / 3)
  p <- replicate(level_runs, {
    x <- simulate(sticky, 3, length = c(30, 90, 200))
    order_test(x, replicates = 19)$p.value
  })
  expect_level(p)

  x <- text_path(abc_chain, 3000)
  for (i in which(runif(3000) < 0.4)[-(1:2)]) {
    if (x[i - 1L] == "b") x[i] <- x[i - 2L]
  }
  test <- order_test(x, replicates = 199)
  expect_equal(test$p.value, 0.005)
  expect_identical(test$states$history[which.max(test$states$statistic)], "b")
  expect_identical(
    unlist(test$cells[1L, c("history", "to")], use.names = FALSE),
    c("b", test$cells$before[1L])
  )
  word <- unlist(test$cells[1L, 1:3])
  matches <- colSums(t(embed(x, 3)) == rev(word)) == 3
  expect_equal(test$cells$observed[1L], sum(matches))
})

test_that("`pool = FALSE` lets each unit have its own chain", {
  set.seed(4)
  unit <- function(stay) markov_chain(stay * diag(2) + (1 - stay) / 2)
  x <- c(
    as.list(simulate(unit(0.9), 40, length = 30)),
    as.list(simulate(unit(-0.5), 40, length = 30))
  )
  expect_equal(order_test(x, replicates = 199)$p.value, 0.005)
  expect_gt(order_test(x, replicates = 199, pool = FALSE)$p.value, 0.05)
})

test_that("a seed fixes the result, whatever the threads", {
  run <- function(threads) {
    set.seed(5)
    x <- simulate(abc_chain, 20, length = 15)
    order_test(x, replicates = 199, threads = threads)
  }
  expect_identical(run(1), run(2))
})

test_that("a path that its histories determine has nothing to test", {
  test <- order_test(rep(1:3, 10), replicates = 19)
  expect_equal(c(statistic_and_df(test), test$p.value), c(0, 0, 1))
  expect_output(print(test), "No history varies")
  expect_identical(sum(marks_by_panel(plot(test))), 0L)
})

test_that("orders that are too high, and counts, are refused", {
  rain <- alofi_rain$rain
  expect_snapshot(error = TRUE, {
    order_test(c("a", "b", "a"), 2)
    order_test(rain, 12)
    order_test(rain, 30)
    order_test(rep("a", 9))
    order_test(transition_counts(rain))
  })
  expect_error(order_test(rain, 2^31 - 1), class = "ergodic_error_order")
  expect_warning(order_test(rain, 4, asymptotic = TRUE), "unsafe")
  withr::local_options(ergodic.max_memory = 1e4)
  expect_error(order_test(rain), class = "ergodic_error_limit")
})

test_that("every argument refuses junk", {
  skip_on_cran()
  expect_error(order_test(), class = "ergodic_error")
  for (arg in names(formals(order_test))) {
    for (junk in junk_values) {
      arguments <- list(x = alofi_rain$rain)
      arguments[[arg]] <- junk
      expect_error(do.call(order_test, arguments), class = "ergodic_error")
    }
  }
  edited <- trajectories(alofi_rain$rain)
  edited$codes[5L] <- 9L
  expect_error(order_test(edited), class = "ergodic_error_damaged")
})

test_that("the result prints, converts and plots", {
  test <- order_test(alofi_rain$rain, asymptotic = TRUE)
  expect_s3_class(test, "htest")
  expect_snapshot(test)
  expect_snapshot(order_test(preproglucacon, 0, asymptotic = TRUE))
  expect_output(print(summary(test)), "Moves, worst first")
  expect_identical(tidy(test), as.data.frame(test))
  expect_equal(glance(test)$parameter, 12)
  expect_drawing(test)
})
