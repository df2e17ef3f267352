exits <- exit_chain(30)
verdict <- function(x, ...) identity_test(x, exits, replicates = 19, ...)

test_that("an exit that is logged twice does not spoil the level", {
  skip_on_cran()
  set.seed(1)
  once <- function() cut_at(code_paths(exits, 30, 80), 30, 1:30 == 7)
  expect_level(p_values(once, exits))
  expect_false(verdict(once())$exact)
})

test_that("however an exit is logged, the replicates are those of no logging", {
  set.seed(2)
  paths <- code_paths(exits, 60, 9)
  null <- function(x) {
    set.seed(1)
    identity_test(x, exits, "g", replicates = 50)$null
  }
  stopped <- cut_at(paths, 30)
  for (extra in list(1, 1:60 %% 2, 1:60 == 1)) {
    logged <- lapply(cut_at(paths, 30, extra), utils::head, 9)
    expect_identical(null(logged), null(paths))
    expect_false(verdict(logged)$exact)
  }
  pooled <- transition_counts(stopped[1:30]) + transition_counts(paths[31:60])
  expect_identical(null(pooled), null(paths))
  expect_false(verdict(pooled)$exact)
})

test_that("padded paths of unequal planned lengths are still exact", {
  set.seed(1)
  paths <- code_paths(exits, 200, sample(2:12, 200, TRUE))
  expect_true(verdict(paths)$exact)
  expect_false(verdict(cut_at(paths, 30))$exact)
})

test_that("padding the dead while the living drop out is noticed", {
  set.seed(1)
  paths <- lapply(code_paths(exits, 100, sample(2:12, 100, TRUE)), function(x) {
    if (30 %in% x) c(x, rep(30, 12 - length(x))) else x
  })
  expect_false(verdict(paths)$exact)
})

test_that("a study that closes on one date is followed to that date", {
  set.seed(1)
  lengths <- rep(2:9, 10)
  as_frame <- function(paths) {
    data.frame(
      id = rep(seq_along(paths), lengths(paths)),
      time = sequence(lengths(paths), 10 - lengths), state = unlist(paths)
    )
  }
  paths <- code_paths(exits, 80, lengths)
  null <- function(paths) {
    set.seed(1)
    identity_test(as_frame(paths), exits, "g", replicates = 50)$null
  }
  expect_identical(null(cut_at(paths, 30)), null(paths))
})

test_that("a horizon that the survivors contradict guarantees nothing", {
  set.seed(1)
  paths <- cut_at(code_paths(exits, 50, rep(c(3, 9), 25)), 30)
  result <- verdict(paths, horizon = 9)
  expect_false(result$exact)
  expect_match(result$cautions, "not the same for all", all = FALSE)
})

test_that("missing states do not make padded paths look stopped", {
  set.seed(1)
  paths <- code_paths(exits, 3000, sample(4:12, 3000, TRUE))
  gappy <- lapply(
    paths, \(x) replace(x, c(FALSE, runif(length(x) - 1) < 0.2), NA)
  )
  expect_true(verdict(gappy)$exact)
})
