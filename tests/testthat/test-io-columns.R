# What haven::labelled() gives.
with_labels <- function(x, labels = c(E = 1, U = 2, Refused = -9), ...) {
  structure(x, labels = labels, ..., class = c("haven_labelled", typeof(x)))
}

test_that("value labels are the states, in every shape of data", {
  x <- with_labels(c(2, 1, -9, 2, 2))
  expected <- list(c("U", "E", NA, "U", "U"))
  for (na in list("Refused", -9)) {
    expect_identical(path_labels(trajectories(x, na = na)), expected)
    long <- list2DF(list(
      id = with_labels(rep(1, 5L)), time = with_labels(1:5 + 0), state = x
    ))
    expect_identical(unname(path_labels(trajectories(long, na = na))), expected)
  }
  expect_identical(transition_counts(x)$states, c("Refused", "E", "U"))
  wide <- list2DF(list(with_labels(c(2, 2)), with_labels(c(7, 1))))
  expect_identical(trajectories(wide, columns = 1:2)$states, c("E", "U", "7"))
  expect_identical(trajectories(x, na = -9, states = 2:1)$states, c("2", "1"))
})

test_that("declared missing values are missing, and twins are refused", {
  for (x in list(
    with_labels(c(1, 2, -9), na_values = -9),
    with_labels(c(1, 2, -9), na_range = c(-Inf, -1))
  )) {
    expect_identical(path_labels(trajectories(x))[[1L]], c("E", "U", NA))
  }
  twins <- with_labels(c(1, 1, 8, 9), c(E = 1, None = 8, None = 9))
  expect_refusal(trajectories(twins), "states", "share the label")
  expect_identical(trajectories(twins, na = "None")$states, "E")
})

# `x` (whole numbers) in each type in which a column can arrive.
column_types <- function(x) {
  spss <- function(...) {
    structure(as.double(x), ...,
      class = c("haven_labelled_spss", "haven_labelled", "vctrs_vctr", "double")
    )
  }
  list(
    integer = as.integer(x), double = as.double(x),
    factor = factor(x, sample(unique(x))), integer64 = bit64::as.integer64(x),
    labelled = spss(labels = c(refused = 999), na_values = 999),
    ranged = spss(na_range = c(900, 999)),
    difftime = as.difftime(as.double(x), units = "days"),
    hms = structure(as.double(x), units = "secs", class = c("hms", "difftime"))
  )
}

test_that("a panel gives one result, whatever the types of its columns", {
  skip_on_cran()
  skip_if_not_installed("bit64")
  withr::local_seed(1L)
  panel <- data.frame(
    id = rep(c(-3, 2, 10, 31), each = 5L), time = c(1:3, 5:6),
    state = sample(c(-1, 2, 10), 20L, TRUE), age = sample(c(9, 70), 20L, TRUE),
    w = rep(c(2, 1, 30, 4), each = 5L), n = rep(c(1, 3, 2, 1), each = 5L),
    last = 8
  )
  read <- function(frame) {
    paths <- quietly(trajectories(frame,
      covariates = "age", weight = "w", n = "n", until = "last"
    ))
    rows <- as.data.frame(paths)
    paste(rows$time, rows$state, rows$weight, rows$until, rows$age < 65) |>
      split(rows$id) |>
      vapply(toString, "") |>
      unname() |>
      sort()
  }
  expected <- read(panel)
  expect_length(expected, 7L)
  for (run in 1:40) {
    typed <- lapply(stats::setNames(nm = names(panel)), function(role) {
      types <- column_types(panel[[role]])
      # A factor covariate is categories, and `until` has the unit of the times.
      if (role == "age") types$factor <- NULL
      if (role == "last") types[c("difftime", "hms")] <- NULL
      sample(types, 1L)[[1L]]
    })
    expect_identical(read(list2DF(typed)), expected)
  }
})

test_that("counts and edges are read from columns of any type", {
  skip_if_not_installed("bit64")
  expected <- labelled_rows(c("1", "2"), c(5, 1), c(2, 7))
  for (n in column_types(c(5, 1, 2, 7))) {
    for (to in column_types(c(1, 2, 1, 2))[-3L]) {
      moves <- list2DF(list(from = c(1, 1, 2, 2), to = to, n = n))
      expect_equal(as.matrix(transition_counts(moves)), expected)
    }
    expect_equal(
      as.matrix(markov_chain(moves, normalize = TRUE)), expected / c(6, 9)
    )
  }
  cross <- data.frame(
    was = c("1", "2"), "1" = bit64::as.integer64(c(5, 2)),
    "2" = bit64::as.integer64(c(1, 7)), check.names = FALSE
  )
  expect_equal(as.matrix(transition_counts(cross)), expected)
  large <- bit64::as.integer64(c("9007199254740993", "9007199254740992", NA))
  expect_identical(trajectories(large)$codes, c(2L, 1L, NA))
})

test_that("a declared missing code is missing in every role", {
  skip_if_not_installed("bit64")
  panel <- data.frame(id = 1, time = 1:3, state = "a", w = 1, age = 60)
  coded <- function(role) {
    values <- replace(panel[[role]], 2L, 999)
    list2DF(replace(as.list(panel), role, column_types(values)["labelled"]))
  }
  expect_refusal(trajectories(coded("id")), "missing", "`id`")
  expect_refusal(trajectories(coded("time")), "missing", "`time`")
  expect_refusal(trajectories(coded("w"), weight = "w"), "weights", "NA")
  expect_identical(
    trajectories(coded("age"), covariates = "age")$covariates$age, c(60, NA, 60)
  )
})

test_that("waves share their labels, and two wordings are refused", {
  wave <- function(x, ...) with_labels(x, c(...))
  read <- function(..., states = NULL) {
    waves <- list2DF(list(...))
    path_labels(
      trajectories(waves, columns = seq_along(waves), states = states)
    )
  }
  first <- wave(c(1, 2), emp = 1, out = 2)
  expected <- list(c("emp", "out"), c("out", "out"))
  expect_identical(read(a = first, b = c(2, 2)), expected)
  expect_identical(
    read(a = first, b = wave(c(1, 1), out = 1, emp = 2)), expected
  )
  reworded <- wave(c(2, 2), Employed = 1, Inactive = 2)
  expect_refusal(read(a = first, b = reworded), "states", "`states`")
  expect_identical(
    read(a = first, b = reworded, states = 1:2), list(c("1", "2"), c("2", "2"))
  )
  edges <- list2DF(list(from = first, to = c(2, 1), p = c(1, 1)))
  expect_identical(state_names(markov_chain(edges)), c("emp", "out"))
})

test_that("a step keeps its unit, and needs times that have one", {
  minute <- as.difftime(1, units = "mins")
  time <- structure(60 * 1:3, units = "secs", class = c("hms", "difftime"))
  rows <- list2DF(list(time = time, state = c("a", "b", "a")))
  expect_identical(trajectories(rows, step = minute)$codes, c(1L, 2L, 1L))
  rows$time <- 60 * 1:3
  expect_refusal(trajectories(rows, step = minute), "time", "unit")
})

test_that("text among the numbers of a covariate is refused, by its line", {
  lines <- function(odd) {
    text_file("id,time,state,age", paste0("1,", 1:3, ",a,", c(61, odd, 63.5)))
  }
  for (odd in c("n/a", "#DIV/0!", "\"1,250.5\"")) {
    expect_refusal(
      read_trajectories(lines(odd), covariates = "age"), "entries", "line 3"
    )
    expect_refusal(count_file(lines(odd), by = "age"), "entries", "line 3")
  }
  ages <- function(...) quiet_paths(..., covariates = "age")$covariates$age
  expect_identical(ages(lines("n/a"), na = "n/a"), c(61, NA, 63.5))
  column <- function(...) text_file("state,age", paste0("a,", c(...)))
  expect_identical(ages(column(0:2, "3+")), c("0", "1", "2", "3+"))
  expect_refusal(ages(column(61:63, "about 70")), "entries", "line 5")
})

test_that("one row or column of a table is matched by its labels", {
  chain <- function(start) markov_chain(diag(2), c("a", "b"), start)$start
  for (start in list(
    data.frame(b = 0.25, a = 0.75), cbind(b = 0.25, a = 0.75),
    rbind(b = 0.25, a = 0.75), data.frame(
      state = c("b", "a"), p = c(0.25, 0.75)
    )
  )) {
    expect_identical(chain(start), c(a = 0.75, b = 0.25))
  }
  expect_refusal(chain(diag(2) / 2), "shape", "2 by 2")
  expect_identical(
    state_names(markov_chain(data.frame(b = 1:0, a = 0:1))), c("b", "a")
  )
  states <- c("a", "b")
  expect_equal(
    unname(cost_matrix(data.frame(b = c(0, 5), a = c(7, 0)), states, states)),
    rbind(c(0, 5), c(7, 0))
  )
  values <- list(cbind(b = 1, a = 4), c(a = 4, b = 1))
  expect_equal(unname(diag(cost_matrix(values, states, states))), c(0, 0))
  expect_refusal(cost_matrix(data.frame(a = 1, b = 2), states, states), "cost")
})

test_that("what could be frequencies, times or joined paths is asked about", {
  rows <- data.frame(path = c("a>conv", "a>null"), n = c(3, 7))
  count <- function(f, x, ...) quietly(f(x, state = "path", sep = ">", ...))
  for (way in list(
    \(...) count(transition_counts, rows, ...),
    \(...) count(read_counts, csv_file(rows), ...),
    \(...) count(count_file, csv_file(rows), ...)
  )) {
    expect_refusal(way(), "ambiguous", "n = FALSE")
    expect_identical(way(n = FALSE)$cells$n, c(1, 1))
  }
  years <- text_file("A,A,2019", "A,B,2020")
  expect_refusal(read_counts(years), "ambiguous", "from = 1")
  expect_identical(
    quiet_counts(years, from = 1, to = 2, header = FALSE)$cells$n, c(1, 1)
  )
  for (sep in c("|", "-", "/", ";")) {
    joined <- gsub("_", sep, c("a_b_c", "b_c"))
    expect_refusal(transition_counts(joined), "separator", "`sep")
  }
  spans <- data.frame(from = 1, to = 2:3, start = 0, stop = 2, status = 1:0)
  expect_refusal(transition_counts(spans, n = "status"), "ambiguous", "`end`")
  expect_identical(
    quietly(transition_counts(spans, n = "status", step = "visit"))$cells$n, 1
  )
})

test_that("a tally of paths is asked about, whatever its name", {
  tally <- data.frame(path = c("a>conv", "a>null"), total_users = c(30, 70))
  count <- function(f, x, ...) quietly(f(x, state = "path", sep = ">", ...))
  expect_refusal(count(transition_counts, tally), "ambiguous", "total_users")
  expect_refusal(count(read_counts, csv_file(tally)), "ambiguous", "n = FALSE")
  expect_identical(count(transition_counts, tally, n = 2)$cells$n, c(30, 70))
  survey <- data.frame(w1 = "a", w2 = c("a", "b", "b"), n_children = 0:2)
  expect_identical(transition_counts(survey, columns = 1:2)$cells$n, c(1, 2))
  expect_refusal(
    read_trajectories(csv_file(survey[1:2, ]), columns = c("w1", "w2")),
    "ambiguous", "n_children"
  )
})

test_that("a column of counts is not skipped beside named ends", {
  moves <- data.frame(was = "a", is = c("a", "b"), n = c(30, 70))
  for (way in list(
    \(...) transition_counts(moves, ...),
    \(...) read_counts(csv_file(moves), ...),
    \(...) count_file(csv_file(moves), ...)
  )) {
    count <- function(...) quietly(way(from = "was", to = "is", ...))$cells$n
    expect_refusal(count(), "ambiguous", "n = FALSE")
    expect_identical(count(n = "n"), c(30, 70))
    expect_identical(count(n = FALSE), c(1, 1))
  }
  seconds <- text_file("A,A,1700000000", "A,B,1700000500")
  expect_refusal(read_counts(seconds), "ambiguous", "from = 1")
})

test_that("a covariate of numbers as text is asked about", {
  kept <- function(age) {
    rows <- data.frame(time = 1:4, state = "a")
    rows$age <- age
    trajectories(rows, covariates = "age")$covariates$age
  }
  expect_refusal(kept(c("9", "10", "65", "70")), "ambiguous", "factor")
  expect_refusal(kept(c("61", "n/a", "63", "64")), "ambiguous", "Row 2")
  expect_identical(kept(rep(c("2019", "2020"), 2L))[1:2], c("2019", "2020"))
  expect_identical(levels(kept(factor(c(9, 9, 10, 10)))), c("9", "10"))
  expect_identical(kept(scale(1:4, scale = FALSE)), c(-1.5, -0.5, 0.5, 1.5))
})

test_that("64-bit integers are numbers in arguments too", {
  skip_if_not_installed("bit64")
  rows <- data.frame(time = 1000 * 1:3, state = c("a", "b", "a"))
  expect_identical(
    trajectories(rows, step = bit64::as.integer64(1000))$codes, c(1L, 2L, 1L)
  )
  chain <- markov_chain(matrix(1 / 3, 3L, 3L), c("a", "b", "c"))
  for (values in list(
    bit64::as.integer64(c(1, 1, 5)), data.frame(c = 5, a = 1, b = 1)
  )) {
    expect_identical(unname(lump_states(chain, values)$values), c(1, 5))
  }
})

test_that("a mark for no move is not taken as a state", {
  for (mark in c("cens", "0", "Censored")) {
    rows <- data.frame(
      id = 1:2, from = "a", to = c("b", mark), entry = 0, exit = c(2, 4)
    )
    read <- function(...) {
      unname(path_labels(trajectories(rows, time = 4, end = 5, ...)))
    }
    expect_refusal(read(), "ambiguous", "`na = ")
    expect_identical(read(na = mark), list(c("a", "b"), c("a", "a")))
    expect_identical(read(states = c("a", "b", mark))[[2L]], c("a", mark))
  }
})

test_that("rewards, totals and priors are matched by label, or refused", {
  skip_if_not_installed("bit64")
  chain <- markov_chain(labelled_rows(
    c("well", "ill", "dead"), c(0.9, 0.08, 0.02), c(0, 0.8, 0.2), c(0, 0, 1)
  ))
  paid <- function(reward) unname(expected_reward(chain, reward, horizon = 10))
  row <- data.frame(dead = 0, well = 100, ill = 1000)
  for (reward in list(
    row, t(row), list2DF(lapply(row, bit64::as.integer64)),
    data.frame(state = names(row), cost = unlist(row))
  )) {
    expect_equal(paid(reward), c(2291.39, 4463.13, 0), tolerance = 1e-6)
  }
  for (cycles in c(3L, 10L)) {
    table <- data.frame(well = seq_len(cycles), ill = 1000, dead = 0)
    expect_refusal(paid(table), "shape", "function")
  }
  expect_equal(
    markov_chain(chain, n = row)$n, c(well = 100, ill = 1000, dead = NA)
  )
  expect_refusal(fit_chain(c("a", "b", "a"), prior = c(a = 1)), "shape")
})

test_that("no argument for a column is taken for a longer one", {
  withr::local_seed(1L)
  chain <- markov_chain(matrix(0.5, 2L, 2L), c("a", "b"))
  rows <- data.frame(
    id = rep(1:50, each = 4L), wave = 1:4, was = sample(c("a", "b"), 200L, TRUE)
  )
  paths <- trajectories(rows, time = "wave", state = "was")
  read <- function(f, ...) f(rows, chain, ..., time = "wave", state = "was")
  expect_identical(
    read(identity_test, asymptotic = TRUE)$p.value,
    identity_test(paths, chain, asymptotic = TRUE)$p.value
  )
  expect_identical(
    read(equivalence_test, 0.2)$p.value,
    equivalence_test(paths, chain, 0.2)$p.value
  )
  expect_equal(c(logLik(chain, paths, n = 3)), 450 * log(0.5))
  expect_identical(
    update(chain_monitor(chain), paths, n = 2),
    update(chain_monitor(chain), trajectories(paths, n = 2))
  )
})
