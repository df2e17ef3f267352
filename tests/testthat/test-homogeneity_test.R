quick_test <- function(...) homogeneity_test(..., replicates = 399)

test_that("published statistics are reproduced", {
  rain <- alofi_rain$rain
  for (test in list(
    quick_test(rain, periods = 2, method = "g"),
    quick_test(rain, periods = rep(c("old", "new"), each = 548), method = "g"),
    quick_test(rain[1:548], rain[549:1096], method = "g")
  )) {
    expect_equal(statistic_and_df(test), c(11.231, 6), tolerance = 1e-4)
  }
  test <- quick_test(rbind(c(30, 10), c(10, 30)), matrix(20, 2, 2),
    method = "g"
  )
  expect_equal(statistic_and_df(test), c(10.82306, 2), tolerance = 1e-6)
})

test_that("Kullback's samples lose the freedom of their empty cell", {
  skip_if_not_installed("markovchain")
  utils::data("kullback", package = "markovchain", envir = environment())
  test <- homogeneity_test(kullback, method = "g", asymptotic = TRUE) |>
    suppressWarnings()
  expect_equal(statistic_and_df(test), c(160.961, 29), tolerance = 1e-5)
  expect_equal(test$full_df, 30)
  expect_equal(kullback[[1L]]["d", "a"] + kullback[[2L]]["d", "a"], 0)
})

test_that("cells that cannot occur add no freedom to the null distribution", {
  set.seed(1)
  ring <- markov_chain((diag(4) + diag(4)[c(2:4, 1), ]) / 2)
  test <- quick_test(simulate(ring, length = 900), simulate(ring, length = 900))
  expect_equal(c(unname(test$parameter), test$full_df), c(4, 12))
  expect_chi_square_null(test)
})

test_that("groups are tabulated by label, with empty rows", {
  x <- list(
    c("a", "a", "b", "a", NA, "b", "b"), c("c", "b", "a", "b", "c", "a"),
    c("b", "b", "b", "c"), "a"
  )
  group <- c("one", "two", "three", "four")
  states <- c("a", "b", "c")
  counts <- lapply(x[1:3], function(path) {
    as.matrix(transition_counts(path, states = states))
  })
  tables <- lapply(states, function(state) sapply(counts, `[`, state, states))
  test <- quick_test(x, group = group)
  expect_equal(statistic_and_df(test), sum_of_tables(tables, "pearson"))
  expect_match(test$cautions, "no move: \"four\"", all = FALSE)
  expect_match(test$cautions, "only one group leaves: \"c\"", all = FALSE)
  counts[[2L]] <- counts[[2L]][3:1, 3:1]
  expect_equal(quick_test(counts)$statistic, test$statistic)

  names(x) <- 1:4
  by_name <- quick_test(x, group = rev(setNames(group, 1:4)))
  expect_equal(by_name$groups, test$groups)
})

test_that("periods follow the calendar, by time or by step", {
  loans <- data.frame(
    id = c(1, 1, 1, 2, 2, 2, 3, 3), time = c(1, 2, 3, 2, 3, 4, 1, 2) + 2000,
    state = c("a", "a", "b", "a", "b", "b", "b", "a")
  )
  expect_equal(quick_test(loans, periods = 3)$groups$n, c(2, 2, 1))
  expect_equal(quick_test(loans, periods = c(1, 2, 2))$groups$n, c(2, 3))
  expect_equal(quick_test(loans, periods = c(1, 1, 2, 2))$groups$n, c(2, 1))
})

test_that("a long data frame may name its group column", {
  loans <- data.frame(
    id = rep(c("q", "p", "r"), each = 3), time = 1:3,
    state = c(1, 1, 2, 2, 1, 1, 1, 2, 2),
    region = rep(c("s", "n", "s"), each = 3)
  )
  expect_equal(
    quick_test(loans, group = "region")$groups,
    data.frame(group = c("n", "s"), n = c(2, 4))
  )
  expect_error(quick_test(loans, group = "time"), "stay in one")
  expect_error(quick_test(loans, group = "Region"), "no column")

  names(loans) <- c("loan", "year", "grade", "region")
  named <- function(...) {
    quick_test(..., id = "loan", time = "year", state = "grade")$groups$n
  }
  expect_equal(named(loans[9:1, ], group = "region"), c(2, 4))
  expect_equal(named(loans, periods = 2), c(3, 3))
  expect_equal(named(loans[1:3, ], loans[4:9, ]), c(2, 4))
  expect_error(named(loans, c(1, 2, 1)), "is a data frame")
  expect_error(quick_test(loans, group = "region", state = "grade"), "`id = ")
})

test_that("each design has its calibration, which has level and power", {
  set.seed(2)
  draw <- function(chain, n, length) {
    simulate(chain, n, length = length, start = c(a = 1, b = 1, c = 1) / 3)
  }
  as_cohort <- function(x) {
    transition_counts(as.matrix(transition_counts(x)), design = "cohort")
  }
  case <- function(text, exact, n, length, other = length, as = identity, ...) {
    x <- as(draw(abc_chain, n, length))
    same <- quick_test(x, as(draw(abc_chain, n, other)), ...)
    expect_match(same$calibration, text)
    expect_identical(same$exact, exact)
    expect_chi_square_null(same, 0.15)
    differs <- quick_test(x, as(draw(abc_changed, n, other)), ...)
    expect_lte(differs$p.value, 0.01)
    expect_identical(differs$cells$from[1L], "b")
    expect_lte(differs$states$p_adjusted[2L], 0.01)
  }
  case("swapping stretches", TRUE, 1, 500, 1500)
  case("swapping stretches", TRUE, 1, 800, as = transition_counts)
  case("permuting stretches", TRUE, 1, 3e4)
  case("same start and length", TRUE, 200, 6)
  case("neighbouring lengths", FALSE, 200, rep(2:21, 10), rep(3:27, 8))
  case("swapping stretches", TRUE, 20, 60, pool = TRUE)
  case("pooled fit", FALSE, 150, 4, 9)
  case("pooled fit", FALSE, 100, 8, as = transition_counts)
  case("permuting the units", TRUE, 900, 2)
  case("permuting the units", TRUE, 900, 2, as = as_cohort)
})

test_that("periods are calibrated for one path, gaps and panels", {
  set.seed(3)
  x <- text_path(abc_chain, 1500)
  expect_chi_square_null(quick_test(x, periods = 3))
  expect_chi_square_null(quick_test(x, periods = rep_len(1:3, 1499)))
  expect_chi_square_null(quick_test(replace(x, 740:760, NA), periods = 2))
  panel <- simulate(abc_chain, 300, length = 7)
  expect_chi_square_null(quick_test(panel, periods = 3))
  expect_true(quick_test(panel, periods = 3, pool = FALSE)$exact)
  changed <- c(x, text_path(abc_changed, 1500))
  expect_lte(quick_test(changed, periods = 2)$p.value, 0.01)
})

test_that("the level holds on sticky paths, where chi-square fails", {
  skip_on_cran()
  set.seed(4)
  sticky <- markov_chain(0.98 * diag(4) + 0.005)
  p <- replicate(level_runs, {
    x <- simulate(sticky, 2, length = 600)
    test <- homogeneity_test(x, group = 1:2, replicates = 19)
    c(test$p.value, pchisq(test$statistic, test$parameter, lower.tail = FALSE))
  })
  expect_level(p[1L, ])
  expect_gte(mean(p[2L, ] <= 0.05), 0.11)
})

test_that("whole paths keep the level when units differ from each other", {
  skip_on_cran()
  set.seed(5)
  users <- lapply(rep(c(0.9, -0.4), 30), function(stay) {
    text_path(markov_chain(stay * diag(2) + (1 - stay) / 2), 100)
  })
  users <- trajectories(users)
  p <- replicate(level_runs, {
    group <- sample(rep(1:2, 30))
    test <- homogeneity_test(users, group = group, replicates = 19)
    c(test$p.value, pchisq(test$statistic, test$parameter, lower.tail = FALSE))
  })
  expect_level(p[1L, ])
  expect_gte(mean(p[2L, ] <= 0.05), 0.4)
})

test_that("a difference in the rate of absorption is not conditioned away", {
  set.seed(6)
  loans <- function(risk) {
    lapply(pmin(rgeom(150, risk), 8), function(n) {
      c(rep("paying", n + 1), if (n < 8) "default")
    })
  }
  test <- quick_test(loans(0.05), loans(0.15))
  expect_lte(test$p.value, 0.01)
  expect_false(test$exact)
})

test_that("absorbed paths keep the null, however groups are followed", {
  set.seed(10)
  loans <- function(follow_up) {
    lapply(follow_up, function(most) {
      x <- text_path(abc_chain, most, start = "b")
      x[seq_len(min(match("a", x), most, na.rm = TRUE))]
    })
  }
  many <- loans(2 + rgeom(300, 0.2))
  expect_chi_square_null(quick_test(many, loans(2 + rgeom(60, 0.2))), 0.25)
  expect_chi_square_null(quick_test(many, loans(2 + rgeom(100, 0.3))), 0.25)
})

test_that("huge counts, fits and one-move samples are tested", {
  set.seed(7)
  huge <- rbind(c(6e14, 4e14), c(2e14, 8e14))
  expect_chi_square_null(quick_test(huge, huge))
  expect_equal(quick_test(huge, huge + 1e9 * diag(2))$p.value, 1 / 400)
  sticky <- rbind(c(1e15, 3), c(3, 1e15))
  expect_gt(quick_test(sticky, sticky)$p.value, 0.5)
  rain <- alofi_rain$rain
  expect_equal(
    quick_test(fit_chain(rain[1:500]), rain[501:900])$statistic,
    quick_test(rain[1:500], rain[501:900])$statistic
  )
  expect_equal(quick_test(c("a", "a"), c("a", "b"))$p.value, 1)
  loop <- transition_counts(rbind(c(9, 4), c(4, 7)), design = "path")
  expect_false(quick_test(loop, loop)$exact)
})

test_that("a seed fixes the result, whatever the threads", {
  rain <- alofi_rain$rain
  run <- function(threads) {
    set.seed(8)
    quick_test(rain[1:300], rain[301:700], threads = threads)
  }
  expect_identical(run(1), run(2))
})

test_that("groups that cannot be compared are refused", {
  skip_on_cran()
  paths <- list(c("a", "b", "a"), c("b", "b", "a"))
  expect_snapshot(error = TRUE, {
    homogeneity_test(paths)
    homogeneity_test(paths, group = c("x", "x"))
    homogeneity_test(paths, group = 1:3)
    homogeneity_test(paths, group = c(1, NA))
    homogeneity_test(paths, paths, periods = 2)
    homogeneity_test(paths, periods = 1:3)
    homogeneity_test(c("a", "b", "a"), c("A", "B", "A"))
    homogeneity_test(paths, abc_chain)
  })
  refused <- function(call, class = "ergodic_error") {
    expect_error(call, class = class)
  }
  refused(homogeneity_test(paths, periods = 1), "ergodic_error_groups")
  refused(homogeneity_test(diag(2), periods = 2))
  refused(homogeneity_test(matrix(5, 2, 2), matrix(5, 2, 2), pool = FALSE))
  many <- trajectories(matrix(seq_len(15000) %% 7499, ncol = 3L))
  refused(homogeneity_test(many, group = 1:5000), "ergodic_error_limit")
})

test_that("every argument refuses junk", {
  skip_on_cran()
  expect_error(homogeneity_test(), class = "ergodic_error")
  rain <- alofi_rain$rain
  for (arg in names(formals(homogeneity_test))) {
    for (junk in junk_values) {
      arguments <- list(x = rain, y = if (!arg %in% c("group", "periods")) rain)
      arguments[[arg]] <- junk
      expect_error(do.call(homogeneity_test, arguments),
        class = "ergodic_error"
      )
    }
  }
  edited <- transition_counts(c(1, 1, 2, 2, 3))
  edited$design$paths$start <- 3L
  expect_error(homogeneity_test(edited, edited), class = "ergodic_error")
})

test_that("the result prints, converts and plots", {
  test <- homogeneity_test(alofi_rain$rain, periods = 2, asymptotic = TRUE)
  expect_s3_class(test, "htest")
  expect_snapshot(summary(test))
  set.seed(9)
  expect_snapshot(quick_test(rbind(c(30, 10), c(10, 30)), matrix(20, 2, 2)))
  expect_identical(tidy(test), test$states)
  expect_false(glance(test)$exact)
  expect_drawing(test)
})

test_that("labels given in the place of a second sample are pointed out", {
  paths <- list(c(1, 2, 1), c(2, 1, 1), c(1, 1, 2))
  expect_error(homogeneity_test(paths, c("a", "b", "a")), "give it as `group`")
})

test_that("the asymptotic test owns up to taking all units as alike", {
  set.seed(1)
  paths <- replicate(4, sample(2, 100, replace = TRUE), simplify = FALSE)
  cautions <- function(...) homogeneity_test(..., asymptotic = TRUE)$cautions
  expect_match(cautions(paths, group = c(1, 1, 2, 2)), "Units that differ")
  expect_match(cautions(paths[1:2], paths[3:4]), "Units that differ")
  expect_length(cautions(paths[[1]], paths[[2]]), 0L)
  expect_length(cautions(paths, group = 1:4), 0L)
})
