# Rows in order, with gaps, missing states and late starts. `arm` is fixed along
# a path, and `dose` is for some.
keyed_panel <- function(n = 12L) {
  lengths <- sample(c(1:2, 6:12), n, replace = TRUE)
  id <- rep(seq_len(n), lengths)
  rows <- data.frame(
    id = id, time = sequence(lengths, sample(3L, n, TRUE)),
    state = sample(c("dry", "wet", NA), length(id), TRUE, c(5, 5, 1)),
    arm = c("north", "007")[id %% 2L + 1L],
    dose = ifelse(id %% 3L == 0L, sample(2, length(id), TRUE), 1.5)
  )
  rows[stats::runif(length(id)) < 0.9, ]
}

# Expects the same strata, design and clock of `rows` by each of `routes`.
expect_split_alike <- function(rows, by, ..., routes = c("file", "database")) {
  expected <- quietly(transition_counts(shuffled(rows), ..., by = by))
  file <- csv_file(rows)
  connection <- local_sqlite()
  DBI::dbWriteTable(connection, "rows", shuffled(rows))
  for (route in routes) {
    counts <- quietly(switch(route,
      file = count_file(file, ..., by = by, chunk_size = file.size(file) %/% 5),
      database = transition_counts(connection, "rows", ..., by = by)
    ))
    for (field in c("cells", "strata", "design", "clock")) {
      expect_equal(counts[[field]], expected[[field]], info = route)
    }
  }
  expected
}

test_that("every route splits the moves as table() does", {
  withr::local_seed(1L)
  rows <- keyed_panel()
  by <- c("arm", "time", "dose", "step")
  counts <- expect_split_alike(rows, by)
  at <- which(diff(rows$id) == 0 & diff(rows$time) == 1)
  rows$step <- rows$time - stats::ave(rows$time, rows$id, FUN = min) + 1
  moves <- cbind(rows[at, by], from = rows$state[at], to = rows$state[at + 1L])
  moves <- stats::na.omit(moves)
  expect_equal(
    c(stats::xtabs(n ~ ., as.data.frame(counts))), c(table(moves))
  )
  cohort <- expect_split_alike(moves, by,
    from = "from", to = "to", design = "cohort"
  )
  expect_equal(cohort$strata, counts$strata)
  expect_equal(
    logLik(quietly(fit_chain(moves, from = "from", to = "to", by = "arm")))[1L],
    logLik(quietly(fit_chain(rows, by = "arm")))[1L]
  )
  expect_output(print(counts), "Moves in each stratum")
})

test_that("every route keeps the user's times", {
  skip_on_cran()
  withr::local_seed(2L)
  rows <- keyed_panel(6L)
  retimed <- function(times) replace(rows, "time", list(times))
  months <- format(seq(as.Date("2020-09-15"), by = "month", length.out = 20L))
  by <- c("time", "dose")
  counts <- expect_split_alike(retimed(2001 + 5 * rows$time), by, step = 5)
  expect_true(all(counts$strata$time %% 5 == 1))
  expect_split_alike(retimed(rows$id + 5 * rows$time), by, step = 5)
  expect_split_alike(retimed(rows$time^2), by, step = "irregular")
  expect_split_alike(retimed(months[rows$time]), by, step = "month")
  expect_split_alike(retimed(months[rows$time]), by,
    every = "quarter", routes = "file"
  )
  spells <- transform(rows, time = 3 * time, last = 3 * time + 2)
  expect_split_alike(spells, by, end = "last", routes = "file")
  lines <- c("a b a a", "b b a")
  expect_equal(
    count_file(text_file(lines, ext = "seq"), by = "step")$strata,
    transition_counts(strsplit(lines, " "), by = "step")$strata
  )
})

test_that("a design has the covariates that are fixed along each path", {
  rows <- data.frame(
    id = rep(1:3, each = 3L), state = c("a", "b", "a"),
    arm = c("x", "x", "x", "x", "y", "y", "y", NA, "y")
  )
  counts <- transition_counts(rows, by = "arm")
  expect_identical(counts$design$paths$arm, c("x", "y", NA))
  total <- check_counts(counts + restate_counts(counts, c("b", "a"), "x"), "x")
  expect_identical(total$design$paths[c("n", "arm")], data.frame(
    n = 2, arm = c("x", "y", NA)
  ))
  expect_identical(
    transition_counts(counts, design = "cohort")$strata, counts$strata
  )
})

test_that("paths and their counts with strata give the same exact test", {
  withr::local_seed(3L)
  rows <- keyed_panel(60L)
  rows$time <- 2001 + 5 * rows$time
  paths <- quietly(trajectories(rows, step = 5, covariates = "arm"))
  test <- function(x, model) identity_test(x, model, replicates = 19)
  models <- list(
    varying_chain(\(arm, time) two_states(time / 5e3, nchar(arm) / 9),
      by = c("arm", "time")
    ),
    varying_chain(\(step) two_states(1 / (1 + step), 0.4), by = "step")
  )
  for (model in models) {
    counted <- test(transition_counts(paths, by = model$by), model)
    walked <- test(paths, model)
    expect_true(counted$exact)
    expect_equal(counted$parts$value, walked$parts$value)
    expect_equal(counted$expected, walked$expected)
  }
  plain <- test(transition_counts(paths, by = "arm"), two_states(0.5, 0.5))
  expect_true(plain$exact)
  rows$time <- rows$time + rows$id %% 2L
  apart <- quietly(transition_counts(rows, step = 5, by = c("arm", "time")))
  expect_false(test(apart, models[[1L]])$exact)
  rows$arm[rows$id < 9] <- NA
  lacking <- quietly(transition_counts(rows, step = 5, by = c("arm", "time")))
  expect_refusal(test(lacking, models[[1L]]), "covariate", "arm")
})

test_that("files give covariates and weights as they were saved", {
  lines <- c(
    "id;time;state;zip;age;w", "1;1;a;01;50,5;2,5", "1;2;b;01;NA;2,5",
    "2;1;b;12;;1", "2;2;b;;7;1"
  )
  paths <- quietly(read_trajectories(text_file(lines),
    covariates = c("zip", "age"), weight = "w"
  ))
  expect_identical(paths$covariates, data.frame(
    zip = c("01", "01", "12", NA), age = c(50.5, NA, NA, 7)
  ))
  expect_identical(paths$weights, c(2.5, 1))
  wide <- read_trajectories(text_file(c("sex,w,y1,y2", "f,2,a,b", "m,3,b,a")),
    layout = "wide", covariates = "sex", weight = "w"
  )
  expect_identical(wide$covariates$sex, c("f", "f", "m", "m"))
  expect_identical(wide$weights, c(2, 3))
})

test_that("each route refuses by name what it cannot do", {
  rows <- data.frame(id = 1, time = 1:3, last = 1:3, state = "a", n = 1, z = 2)
  file <- csv_file(rows)
  connection <- local_sqlite()
  DBI::dbWriteTable(connection, "rows", rows)
  stored <- function(...) transition_counts(connection, "rows", ...)
  expect_refusal(transition_counts(rows, by = "n"), "covariate", "another")
  expect_refusal(transition_counts(rows, by = "age"), "covariate", "age")
  expect_refusal(transition_counts(rows, by = "z", lag = 2), "lag", "by")
  expect_refusal(transition_counts(diag(2), by = "z"), "input", "by")
  expect_refusal(count_file(file, weight = "z"), "input", "weight")
  expect_refusal(count_file(file, by = "age"), "column", "age")
  expect_refusal(count_file(file, layout = "paths", by = "z"), "covariate")
  expect_refusal(stored(weight = "z"), "input", "weight")
  expect_refusal(stored(end = "last", by = "z"), "input", "by")
})
