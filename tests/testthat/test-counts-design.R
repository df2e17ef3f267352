stays_of <- function(counts) {
  rep(counts$design$paths$stays, counts$design$paths$n)
}

test_that("a path's last stays are kept where its state is never left", {
  paths <- list(
    c("a", "z"), c("a", "z", "z", "z", NA), c("a", "z", "z", NA, "z", "z"),
    c("z", "z"), c("a", "a", "a")
  )
  expect_identical(stays_of(transition_counts(paths)), c(0, 0, 2, 1, 1))
  for (path in paths) {
    expect_identical(transition_counts(path), transition_counts(list(path)))
  }
  panel <- absorbed_panel()
  expect_as_whole(csv_file(panel), sizes = 60)
})

test_that("stays are forgotten once a sum shows a way out", {
  one <- list(c("a", "z", "z"), c("a", "a", "z"))
  total <- transition_counts(one) + transition_counts(c("z", "a"))
  expect_identical(total, transition_counts(c(one, list(c("z", "a")))))
  expect_identical(total$design$paths$n, c(2, 1))
  expect_identical(stays_of(total), c(0, 0, 0))
  stated <- transition_counts(rbind(c(1, 1), c(0, 1)), design = "path")
  expect_identical(stays_of(stated), NA_real_)
})

test_that("a running total equals counting everything at once", {
  withr::local_seed(1L)
  paths <- replicate(60L, simplify = FALSE, {
    early <- sample(c("a", "b", NA), rpois(1L, 2), TRUE)
    c(early, "a", rep("z", sample(3L, 1L)))
  })
  states <- c("a", "b", "z")
  parts <- lapply(split(paths, 1:20), transition_counts, states = states)
  whole <- transition_counts(paths)
  expect_identical(Reduce(`+`, parts), whole)
  expect_identical(Reduce(`+`, parts, right = TRUE), whole)
  cohort <- transition_counts(as.matrix(whole), design = "cohort")
  expect_identical(cohort + whole + cohort, whole + (cohort + cohort))
  whole$design$paths$n[1L] <- 99
  expect_refusal(print(whole + cohort), "damaged")
})

test_that("irregular times are kept and marked, and even ones are not marked", {
  marked <- function(time, id = 1) {
    frame <- data.frame(id, time, state = c(1, 1, 2, 2))
    counts <- quietly(transition_counts(frame))
    chunked <- quietly(count_file(csv_file(frame), chunk_size = 1))
    # The file does not say in which zone its times are.
    counts$clock$zone <- NULL
    expect_identical(chunked, counts)
    counts$design$irregular
  }
  day <- as.Date("2024-01-31")
  expect_true(marked(c(0, 0.1, 5.3, 5.5)))
  expect_true(marked(day + c(0, 1, 2, 4)))
  expect_true(marked(c(0, 0.5, 0, 0.25), c(1, 1, 2, 2)))
  expect_null(marked(c(0.1, 0.2, 0.3, 0.4)))
  expect_null(marked(c(0, 0.5, 7.2, 7.7), c(1, 1, 2, 2)))
  expect_null(marked(day + c(0, 29, 60, 90)))
  expect_null(marked(as.POSIXct(paste0("2024-03-", 9:12), "America/New_York")))

  visits <- data.frame(time = day + c(9, 0, 2), state = c("a", "b", "a"))
  paths <- quietly(trajectories(visits))
  expect_identical(paths$times, as.double(day + c(0, 2, 9)))
  expect_identical(paths$time_unit, "days")
  expect_null(trajectories(1:3)$times)
  total <- transition_counts(c("c", "b")) + transition_counts(paths)
  expect_true(total$design$irregular)
  expect_true(transition_counts(total, design = "cohort")$design$irregular)
})

test_that("counts at a lag pair every two known states that far apart", {
  counts <- transition_counts(c(0, 0, 1, 1, 0, 1), lag = 2)
  expect_equal(unname(as.matrix(counts)), rbind(c(0, 2), c(1, 1)))
  expect_output(print(counts), "4 overlapping pairs at a lag of 2 steps")
  expect_equal(as.matrix(fit_chain(counts))["1", "0"], 0.5)
  expect_identical((counts + counts)$lag, 2)
  expect_identical(transition_counts(counts, states = 1:0)$lag, 2)

  panel <- absorbed_panel()
  pairs <- merge(panel, transform(panel, time = time - 3), c("id", "time"))
  counts <- quietly(transition_counts(panel, lag = 3))
  expect_equal(c(as.matrix(counts)), c(table(pairs$state.x, pairs$state.y)))
  expect_identical(
    quietly(count_file(csv_file(panel), lag = 3, chunk_size = 70)), counts
  )
})

test_that("no test takes overlapping pairs, and a lag needs paths", {
  path <- rep(c(1, 1, 2), 9L)
  counts <- transition_counts(path, lag = 2)
  chain <- matrix(0.5, 2L, 2L)
  expect_refusal(identity_test(counts, chain), "lag", "overlap")
  expect_refusal(equivalence_test(counts, chain, 0.1), "lag")
  expect_refusal(homogeneity_test(fit_chain(counts), path), "lag")
  expect_refusal(counts + transition_counts(path), "lag")
  expect_refusal(transition_counts(counts, design = "cohort"), "lag")
  expect_refusal(transition_counts(diag(2), lag = 2), "input", "`lag`")
  expect_refusal(transition_counts(path, lag = 27), "empty", "smaller `lag`")
})
