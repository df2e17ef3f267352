exit_chain <- markov_chain(
  rbind(c(0.6, 0.25, 0.15), c(0.3, 0.5, 0.2), c(0, 0, 1)), c("a", "b", "c")
)

text_paths <- function(chain, lengths) {
  paths <- simulate(chain, length(lengths), length = lengths)
  lapply(as.list(paths), as.character)
}

# Each of `paths` up to its `k`th visit to "c".
until_c <- function(paths, k = 1) {
  lapply(paths, function(path) {
    path[seq_len(match(k, cumsum(path == "c"), length(path)))]
  })
}

# The seeded order and homogeneity tests of `x`.
rearranged <- function(x) {
  halves <- rep_len(1:2, length(trajectories(x)$lengths))
  withr::with_seed(1, list(
    order_test(x, replicates = 39),
    homogeneity_test(x, group = halves, replicates = 39),
    homogeneity_test(x, periods = 2, pool = FALSE, replicates = 39)
  ))
}

printed <- function(x) {
  gsub("\\s+", " ", paste(utils::capture.output(print(x)), collapse = " "))
}

# The printed `result` has `reason`, and guarantees nothing.
expect_doubted <- function(result, reason) {
  testthat::expect_false(glance(result)$exact)
  testthat::expect_match(printed(result), reason)
  testthat::expect_no_match(printed(result), "is guaranteed|alarm is at most")
}

test_that("stopped, padded and twice-logged paths give one result", {
  set.seed(1)
  padded <- text_paths(exit_chain, rep(9, 80))
  stopped <- rearranged(until_c(padded))
  for (x in list(
    until_c(padded, 2), c(until_c(padded[1:3], 2), until_c(padded[-(1:3)])),
    c(padded[1:40], until_c(padded[41:80])),
    Map(replace, padded, lapply(padded, function(x) cumsum(x == "c") > 2), NA)
  )) {
    Map(function(test, expected) {
      fields <- c("statistic", "null", "exact", "calibration")
      expect_equal(test[fields], expected[fields])
      expect_match(test$cautions, "stays? in \"c\"", all = FALSE)
    }, rearranged(x), stopped)
  }
})

test_that("padding to one length or one period is kept, and is exact", {
  set.seed(2)
  sizes <- rep(c(5, 8), each = 60)
  staggered <- data.frame(
    id = rep(seq_along(sizes), sizes), time = sequence(sizes, 9 - sizes),
    state = unlist(text_paths(exit_chain, sizes))
  )
  for (x in list(text_paths(exit_chain, rep(6, 120)), staggered)) {
    for (test in rearranged(x)) {
      expect_true(test$exact)
      expect_gt(test$states$n[3L], 100)
    }
  }
})

test_that("an exit logged twice does not hide a difference in leaving", {
  set.seed(3)
  loans <- function(risk) {
    lapply(pmin(rgeom(400, risk), 4), function(n) {
      c(rep("paying", n + 1), if (n < 4) c("default", "default"))
    })
  }
  test <- homogeneity_test(loans(0.1), loans(0.2), replicates = 199)
  expect_lte(test$p.value, 0.01)
})

test_that("the order test keeps its level where some paths are padded", {
  skip_on_cran()
  set.seed(4)
  expect_level(replicate(level_runs, {
    x <- text_paths(exit_chain, rep(8, 60))
    order_test(c(x[1:30], until_c(x[31:60])), replicates = 19)$p.value
  }))
})

test_that("endings that depend on the state are not guaranteed", {
  set.seed(5)
  x <- text_paths(abc_chain, rep(20, 100))
  for (test in rearranged(until_c(x, 3))) expect_doubted(test, "off in \"c\"")
  for (test in rearranged(x)) expect_true(test$exact)
  draws <- replicate(50, sample(c("a", "b", "c"), 9, TRUE), simplify = FALSE)
  expect_doubted(order_test(until_c(draws), 0, replicates = 19), "break off")
})

test_that("copied paths are refused, and copied rows are not guaranteed", {
  set.seed(6)
  short <- text_paths(abc_chain, rep(6, 80))
  long <- text_paths(abc_chain, rep(60, 20))
  for (x in list(rep(short, 2), c(long, long[1L]))) {
    for (tool in list(
      order_test, \(x) homogeneity_test(x, periods = 2),
      \(x) equivalence_test(x, abc_chain, 0.1),
      \(x) update(chain_monitor(abc_chain), x)
    )) {
      expect_refusal(tool(x), "recording", "copies")
    }
  }
  twice <- rep(unlist(long), each = 2)
  for (result in list(
    order_test(twice, replicates = 19), update(chain_monitor(abc_chain), twice),
    homogeneity_test(twice, periods = 2, replicates = 19),
    equivalence_test(factor(twice), abc_chain, 0.1)
  )) {
    expect_doubted(result, "each row of the data were repeated")
  }
  expect_true(order_test(rep(c(1, 1, 1, 1, 2, 2), 50), replicates = 19)$exact)
})

test_that("irregular visits are guaranteed by no tool", {
  set.seed(7)
  visits <- data.frame(
    id = rep(1:30, each = 8), time = cumsum(runif(240, 0.1, 2)),
    state = unlist(text_paths(abc_chain, rep(8, 30)))
  )
  x <- suppressMessages(trajectories(visits))
  regular <- text_path(abc_chain, 200)
  expect_refusal(update(chain_monitor(abc_chain), x), "recording", "visit")
  expect_refusal(equivalence_test(x, abc_chain, 0.1), "recording", "visit")
  for (result in list(
    order_test(x, replicates = 19),
    homogeneity_test(x, group = rep(1:2, 15), replicates = 19),
    homogeneity_test(regular, x, replicates = 19),
    homogeneity_test(transition_counts(x), regular, replicates = 19)
  )) {
    expect_doubted(result, "irregular")
  }
})

test_that("an estimate is no reference for an equivalence test", {
  set.seed(8)
  fit <- fit_chain(text_path(abc_chain, 500))
  x <- text_path(abc_chain, 500)
  expect_refusal(equivalence_test(x, fit, 0.1), "estimate")
  expect_refusal(equivalence_test(x, markov_chain(fit), 0.1), "estimate")
})

test_that("every tool cautions about missing states, and lists assumptions", {
  set.seed(9)
  x <- text_path(abc_chain, 300)
  tools <- function(x) {
    lapply(list(
      order_test(x, replicates = 19), equivalence_test(x, abc_chain, 0.1),
      homogeneity_test(x, periods = 2, replicates = 19),
      update(update(chain_monitor(abc_chain), x), "a")
    ), printed)
  }
  for (text in tools(replace(x, 50, NA))) expect_match(text, "is missing")
  for (text in tools(x)) {
    expect_no_match(text, "is missing")
    expect_match(text, "the assumptions that the level rests on")
  }
})

test_that("a record of changes only, or a padded exit, is not guaranteed", {
  set.seed(10)
  x <- text_paths(abc_chain, rep(30, 40))
  changes <- lapply(x, function(path) rle(path)$values)
  padded <- lapply(until_c(x), c, "c")
  for (tool in list(
    function(x) equivalence_test(x, abc_chain, 0.1),
    function(x) update(chain_monitor(abc_chain), x)
  )) {
    expect_doubted(tool(changes), "only changes")
    expect_doubted(tool(padded), "never leave, though")
    expect_true(glance(tool(until_c(x)))$exact)
  }
  stuck <- update(chain_monitor(abc_chain), c("a", rep("c", 50)))
  expect_true(stuck$alarm && glance(stuck)$exact)
})

test_that("results say what they did not examine", {
  set.seed(11)
  seasons <- c(
    text_path(markov_chain(0.9 * diag(2) + 0.05), 500), sample(2, 500, TRUE)
  )
  test <- order_test(seasons, replicates = 99)
  expect_match(printed(test), "more memory.*such as seasons")
  cycle <- rep(c("d", "d", "d", "d", "w", "w"), 200)
  own <- markov_chain(rbind(c(0.75, 0.25), c(0.5, 0.5)), c("d", "w"))
  for (result in list(
    equivalence_test(cycle, own, 0.2), update(chain_monitor(own), cycle),
    homogeneity_test(cycle, periods = 2, replicates = 19)
  )) {
    expect_match(printed(result), "Only one-step moves")
  }
})

test_that("no method ignores an argument", {
  skip_on_cran()
  x <- rep(c("a", "b", "b", "c", "a", "c"), 9)
  for (result in list(
    order_test(x, replicates = 19), equivalence_test(x, abc_chain, 0.1),
    homogeneity_test(x, periods = 2, replicates = 19), chain_monitor(abc_chain)
  )) {
    tables <- if (!inherits(result, "htest")) c(tidy, glance, as.data.frame)
    for (method in c(print, summary, plot, tables)) {
      expect_error(method(result, alpha = 0.1), "Found `alpha`")
    }
    expect_error(print(summary(result), alpha = 0.1), class = "ergodic_error")
    expect_identical(data.frame(result), as.data.frame(result))
  }
})
