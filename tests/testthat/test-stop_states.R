restarts <- exit_chain(30, restart = TRUE)
verdict <- function(x, ...) identity_test(x, restarts, replicates = 19, ...)

test_that("an exit that the reference would leave is asked about", {
  skip_on_cran()
  set.seed(1)
  draw <- function() cut_at(code_paths(restarts, 30, 80), 30)
  expect_refusal(verdict(draw()), "recording", "stop = \"30\"")
  expect_level(p_values(draw, restarts, stop = "30"))
  expect_true(verdict(draw(), stop = character())$exact)
})

test_that("`stop` with a horizon agrees with enumeration, from the stop too", {
  every <- all_paths(three_states, 1, 6)
  cut <- cut_at(asplit(every$paths, 1), 1)
  g <- function(path) g_by_hand(count_by_hand(path, 3), three_states)
  path <- c(1, 3, 3, 2, 1)
  set.seed(1)
  result <- identity_test(path, three_states, "g",
    replicates = 2e4, horizon = 6, stop = 1
  )
  expect_true(result$exact)
  reached <- vapply(cut, g, 0) >= g(path) - 1e-9
  expect_share(result$p.value, sum(every$chance[reached]), 2e4)
})

test_that("paths that all end on their return to the start are asked about", {
  set.seed(1)
  paths <- cut_at(code_paths(restarts, 30, 80, start = "30"), 30)
  expect_refusal(verdict(paths), "recording", "end in \"30\"")
})

test_that("paths of unequal lengths that end anywhere keep their guarantee", {
  set.seed(1)
  exact <- replicate(50, {
    verdict(code_paths(restarts, 12, sample(2:6, 12, TRUE)))$exact
  })
  expect_gte(sum(exact), 49)
})

test_that("repeats of a stop are set aside aloud, and a real trap is not", {
  set.seed(1)
  paths <- code_paths(restarts, 30, 80)
  twice <- verdict(cut_at(paths, 30, 1:30 == 1), stop = "30")
  expect_gt(twice$p.value, 0)
  expect_match(twice$cautions, "1 move within", all = FALSE)
  expect_identical(verdict(cut_at(paths, 30, 5))$p.value, 0)
})

test_that("a stop that some paths pass is approximate", {
  set.seed(1)
  paths <- code_paths(restarts, 30, 12)
  paths[1:15] <- cut_at(paths[1:15], 30)
  result <- verdict(paths, stop = 30, horizon = 12)
  expect_false(result$exact)
  expect_match(result$cautions, "was estimated", all = FALSE)
})

test_that("`stop` needs known states, and paths", {
  expect_error(verdict(1:3, stop = "exit"), class = "ergodic_error_states")
  expect_error(
    identity_test(diag(3) + 1, three_states, stop = 1),
    class = "ergodic_error_design"
  )
})
