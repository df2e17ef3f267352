# One awkward panel, and the checks that every database must pass on it. The
# scripts under tools/ run the same checks on PostgreSQL and Spark.

awkward_states <- c(
  "caf\u00e9", "\u96e8", "it's", "say \"no\"", "a, b", "x'); DROP TABLE t; --",
  "back\\", "A", "a?", "<table> %s ${x}"
)
awkward_na <- "n'a\\\" --"
awkward_table <- "the 'loan' \"book\"; DROP TABLE t"
awkward_columns <- c(
  id = "who's <id>?", time = "the \"when\" %s", state = "\u00e9tat; --",
  group = "order by"
)

# Rows in order, with gaps, missing states at the ends and inside, units of one
# row, and units that are never seen in a state.
awkward_panel <- function(n_units = 60L) {
  withr::local_seed(7L)
  lengths <- sample(c(1:3, 12:15), n_units, replace = TRUE)
  unit <- rep(seq_len(n_units), lengths)
  time <- sequence(lengths, sample(-3:6, n_units, replace = TRUE))
  state <- sample(c(awkward_states, NA, "", awkward_na), length(unit), TRUE)
  state[unit == 5L] <- NA
  panel <- data.frame(
    id = paste0("u'\u00fc ", unit), time = time, state = state,
    group = c("north", "s'\u00fcd", "10")[unit %% 3L + 1L]
  )
  panel[stats::runif(nrow(panel)) < 0.85, ]
}

# Rows in order, with gaps and missing states, in which "dead" is never left.
absorbed_panel <- function(n_units = 30L) {
  withr::local_seed(3L)
  panel <- expand.grid(time = -2:7, id = seq_len(n_units))[2:1]
  state <- sample(c("a", "b", "dead"), nrow(panel), TRUE, c(3, 3, 1))
  state[stats::ave(state == "dead", panel$id, FUN = cumsum) > 0] <- "dead"
  panel$state <- replace(state, stats::runif(nrow(panel)) < 0.1, NA)
  panel[stats::runif(nrow(panel)) < 0.9, ]
}

# The rows of `panel`, which are in order, as spells from `time` to `last`.
as_spells <- function(panel) {
  spell <- data.table::rleid(
    panel$id, panel$state, panel$time - seq_along(panel$time)
  )
  spells <- panel[!duplicated(spell), ]
  spells$last <- panel$time[!duplicated(spell, fromLast = TRUE)]
  spells
}

# The same as a row for each move, from the state that `was` to that which `is`.
as_moves <- function(panel) {
  later <- data.frame(id = panel$id, time = panel$time - 1, is = panel$state)
  merge(data.frame(panel[c("id", "time")], was = panel$state), later)
}

shuffled <- function(frame) {
  withr::with_seed(1L, frame[sample(nrow(frame)), , drop = FALSE])
}

csv_file <- function(frame, ext = ".csv", env = parent.frame()) {
  file <- withr::local_tempfile(fileext = ext, .local_envir = env)
  data.table::fwrite(frame, file, nThread = 1L)
  file
}

quietly <- function(code) suppressMessages(code)

local_sqlite <- function(..., env = parent.frame()) {
  skip_if_not_installed("RSQLite")
  connection <- DBI::dbConnect(RSQLite::SQLite(), ":memory:", ...)
  withr::defer(DBI::dbDisconnect(connection), env)
  connection
}

# `file` in chunks of each of `sizes` gives the `fields` that reading it does.
expect_as_whole <- function(file, ..., sizes = c(1, 40, 1e4), fields = TRUE) {
  whole <- quietly(transition_counts(read_trajectories(file, ...)))
  for (size in sizes) {
    chunked <- quietly(count_file(file, ..., chunk_size = size))
    expect_identical(unclass(chunked)[fields], unclass(whole)[fields])
  }
}

# What counts must share, whatever numbers their periods have.
essence <- function(counts) {
  paths <- counts$design$paths
  paths$first <- NULL
  list(as.data.frame(counts), new_design(counts$design$kind, paths))
}

# Expects the table `frame`, with the arguments in the dots, to give `expected`
# by each of `routes`.
expect_routes <- function(frame, expected, ..., routes = 1:4) {
  file <- csv_file(frame)
  connection <- local_sqlite(extended_types = TRUE)
  DBI::dbWriteTable(connection, "rows", shuffled(frame))
  third <- file.size(file) %/% 3
  ways <- list(
    memory = function() transition_counts(shuffled(frame), ...),
    file = function() read_counts(file, ...),
    chunks = function() count_file(file, ..., chunk_size = third),
    database = function() transition_counts(connection, "rows", ...)
  )
  for (way in names(ways)[routes]) {
    expect_identical(essence(quietly(ways[[way]]())), essence(expected),
      info = paste(way, toString(utils::head(frame, 1L)))
    )
  }
}

small_table <- function(frame = NULL, env = parent.frame()) {
  connection <- local_sqlite(env = env)
  DBI::dbWriteTable(connection, "rows", frame %||% data.frame(
    id = c(1, 2, 1, 2, 1, 2), time = c(2, 0, 0, 1, 1, 3),
    state = c(2, 1, 1, 2, 1, 2)
  ))
  connection
}

# Defines the tests for the database behind `connect()`. `put(connection, name,
# frame)` stores a table there. `dates` says whether it has a type for them.
test_database <- function(connect, put, dates = TRUE, zone = "UTC") {
  expect_as_in_memory <- function(connection, frame, ...) {
    put(connection, "rows", shuffled(frame))
    expect_identical(
      quietly(transition_counts(connection, "rows", ...)),
      quietly(transition_counts(frame, ...))
    )
  }

  test_that("memory, file and database agree on the awkward panel", {
    connection <- connect()
    panel <- awkward_panel()
    expected <- quietly(transition_counts(shuffled(panel), na = awkward_na))
    expect_setequal(expected$states, awkward_states)
    expect_true(any(grepl(",", expected$design$paths$gaps)))

    named <- stats::setNames(panel, awkward_columns)
    put(connection, awkward_table, shuffled(named))
    count_by <- function(f, ...) {
      quietly(f(...,
        id = awkward_columns[["id"]], time = awkward_columns[["time"]],
        state = awkward_columns[["state"]], na = awkward_na
      ))
    }
    expect_identical(
      count_by(transition_counts, connection, awkward_table), expected
    )
    expect_identical(
      count_by(count_file, csv_file(named), chunk_size = 999), expected
    )

    groups <- count_by(transition_counts, connection, awkward_table,
      group = awkward_columns[["group"]]
    )
    expect_named(groups, c("10", "north", "s'\u00fcd"))
    expect_identical(groups, quietly(lapply(
      split(panel, panel$group)[names(groups)], transition_counts,
      na = awkward_na, states = expected$states
    )))
  })

  test_that("times that spell months are ambiguous by every route", {
    connection <- connect()
    frame <- data.frame(id = 1, time = c(202411, 202412, 202501), state = "a")
    put(connection, "rows", frame)
    ambiguous <- "ergodic_error_ambiguous"
    expect_error(transition_counts(connection, "rows"), class = ambiguous)
    expect_error(count_file(csv_file(frame), chunk_size = 1), class = ambiguous)
    expect_as_in_memory(connection, frame, format = "%Y%m", step = "month")
  })

  test_that("times mean what they mean in memory", {
    connection <- connect()
    panel <- awkward_panel(12L)[1:3]
    at <- function(time) replace(panel, "time", list(time))
    months <- seq(as.Date("2020-01-15"), by = "month", length.out = 30L)
    months <- months[panel$time + 4L]
    expect_as_in_memory(connection, at(panel$time / 4 - 0.1), step = 0.25)
    expect_as_in_memory(connection, at(panel$time / 4))
    expect_as_in_memory(connection, at(panel$time + 2^40))
    expect_as_in_memory(connection, at(format(months, "%d/%m/%Y")))
    expect_as_in_memory(connection, at(format(months, "%Y-%m")))
    expect_as_in_memory(connection, at(as.integer(format(months, "%Y%m%d"))),
      format = "%Y%m%d", step = "month"
    )
    expect_as_in_memory(connection, panel[panel$id == "u'\u00fc 3", -1L])
    if (dates) {
      expect_as_in_memory(connection, at(months))
      expect_as_in_memory(connection, at(months), step = "month")
    }
  })

  test_that("stays, irregular times and lags are as in memory", {
    connection <- connect()
    panel <- absorbed_panel()
    expect_gt(sum(quietly(transition_counts(panel))$design$paths$stays), 0)
    expect_as_in_memory(connection, panel)
    for (lag in 2:3) expect_as_in_memory(connection, panel, lag = lag)
    # Each unit's rows are evenly spaced by their numbers, and not by its times.
    for (time in list(panel$time, sequence(tabulate(panel$id)))) {
      # A database keeps no time zone. Its driver gives instants in `zone`.
      spellings <- list(
        time / 4, .Date(19000 + time), .POSIXct(1.6e9 + 3600 * time, zone),
        as.Date(sprintf("2021-%02d-01", time - min(time) + 1L))
      )
      for (spelled in spellings[if (dates) 1:4 else 1L]) {
        expect_as_in_memory(connection, replace(panel, "time", list(spelled)))
      }
    }
  })

  test_that("spells and rows of moves are as in memory", {
    connection <- connect()
    panel <- absorbed_panel()
    spells <- as_spells(panel)
    expect_as_in_memory(connection, spells, end = "last")
    spells$last[1L] <- spells$last[1L] + 99
    put(connection, "rows", spells)
    expect_error(transition_counts(connection, "rows", end = "last"), "overlap",
      class = "ergodic_error_time"
    )
    moves <- as_moves(panel)
    expect_as_in_memory(connection, moves[c("was", "is")], from = 1, to = 2)
    expect_as_in_memory(connection, moves[c("was", "is", "id")],
      from = 1, to = 2, n = 3, states = c("dead", "b", "a"), design = "cohort"
    )
  })

  test_that("histories end at an absorbing state, as in memory", {
    connection <- connect()
    panel <- absorbed_panel()
    put(connection, "rows", shuffled(panel))
    expected <- quietly(transition_counts(panel, absorbing = "b"))
    expect_lt(
      sum(expected$cells$n), sum(quietly(transition_counts(panel))$cells$n)
    )
    fields <- c("cells", "design", "recording")
    for (counts in quietly(list(
      transition_counts(connection, "rows", absorbing = "b"),
      count_file(csv_file(panel), absorbing = "b", chunk_size = 99)
    ))) {
      expect_identical(counts[fields], expected[fields])
    }
  })

  test_that("a lazy table is counted where it is, after its own verbs", {
    skip_if_not_installed("dbplyr")
    # dbplyr warns once that RPostgreSQL uses its older interface.
    withr::local_options(rlib_warning_verbosity = "quiet")
    connection <- connect()
    panel <- absorbed_panel()
    panel$g <- panel$id %% 2
    put(connection, "rows", shuffled(panel))
    lazy <- dplyr::filter(dplyr::tbl(connection, "rows"), !!quote(id > 5L))
    expected <- quietly(transition_counts(panel[panel$id > 5L, ], by = "g"))
    expect_identical(quietly(transition_counts(lazy, by = "g")), expected)
    expect_identical(quietly(as_counts(lazy))$cells, expected$cells)
    expect_error(order_test(lazy), "collect", class = "ergodic_error")

    rows <- panel[panel$id > 5L, ]
    expect_same <- function(f) expect_equal(quietly(f(lazy)), quietly(f(rows)))
    expect_same(\(x) as.data.frame(fit_chain(x, by = "g", absorbing = "dead")))
    expect_same(\(x) as.matrix(fit_chain(x, absorbing = c("b", "dead"))))
    chain <- markov_chain(
      rbind(c(0.5, 0.4, 0.1), c(0.3, 0.6, 0.1), c(0, 0, 1)), c("a", "b", "dead")
    )
    expect_same(\(x) identity_test(x, chain, "g", replicates = 19)$statistic)
    expect_same(\(x) {
      homogeneity_test(x, group = "g", asymptotic = TRUE)$statistic
    })
    expect_error(fit_chain(connection, "rows", group = "g"), "`by`")
  })

  test_that("counts and frequencies in a table are not passed over", {
    connection <- connect()
    count <- function(...) quietly(transition_counts(connection, "rows", ...))
    moves <- data.frame(from = "a", to = c("a", "b"), n = c(30, 70))
    put(connection, "rows", moves)
    expect_identical(count()$cells$n, c(30, 70))
    expect_error(count(lag = 2), "`lag`", class = "ergodic_error")
    expect_error(count(from = "from", to = "to"), "n = FALSE")
    paths <- data.frame(id = rep(1:2, each = 2L), time = 1:2, state = "a")
    paths$freq <- 10 * paths$id
    put(connection, "rows", paths)
    expect_error(count(), "n = FALSE", class = "ergodic_error_ambiguous")
    expect_error(count(n = "freq"), "fetch", class = "ergodic_error")
    expect_identical(count(n = FALSE)$cells$n, 2)
    expect_as_in_memory(connection, replace(paths, "freq", list(1:4)))
  })

  test_that("units under another name are not joined", {
    connection <- connect()
    frame <- data.frame(user = c(1, 1, 2, 2), time = 1:4, state = c("a", "z"))
    put(connection, "rows", frame)
    expect_error(
      transition_counts(connection, "rows"), "id = \"user\"",
      class = "ergodic_error_units"
    )
    expect_as_in_memory(connection, frame, id = "user")
    expect_as_in_memory(connection, frame, id = FALSE)
  })

  test_that("numbers are labels", {
    connection <- connect()
    frame <- data.frame(time = 1:7, state = c(1e5, 0.1, 2, 1e5, NA, -1, 2))
    expect_as_in_memory(connection, frame, na = -1)
  })

  test_that("bad rows, tables and columns are named", {
    connection <- connect()
    count <- function(...) quietly(transition_counts(connection, "rows", ...))
    frame <- data.frame(id = "u", time = c(1, 2, 2, 4), state = "a")
    put(connection, "rows", frame)
    expect_error(
      count(), "\"u\" has several at time 2", class = "ergodic_error_time"
    )
    expect_error(
      count(state = "grade"), "grade", class = "ergodic_error_column"
    )
    expect_error(count(group = "area"), "area", class = "ergodic_error_column")
    expect_error(transition_counts(connection, "absent"), "\"absent\"",
      class = "ergodic_error_database"
    )
    put(connection, "rows", frame[-2L, ])
    expect_error(count(step = 3), "the time 2", class = "ergodic_error_time")
    frame$time[2L] <- NA
    put(connection, "rows", frame)
    expect_error(count(), "in 1 row", class = "ergodic_error_missing")
    put(connection, "rows", frame[0L, ])
    expect_error(count(), class = "ergodic_error_empty")
  })

  test_that("counts past 2^31 come back exact, and can be tested", {
    connection <- connect()
    put(connection, "rows", data.frame(
      id = rep(1:4, each = 2L), time = 1:2,
      state = c("a", "a", "a", "b", "b", "a", "b", "b")
    ))
    # No test can sort billions of rows, so each row is counted many times.
    database <- open_table(connection, "rows")
    survey <- survey_table(database)
    clock <- table_clock(database, survey, list())
    steps <- steps_sql(database, clock, key_sql(database, "state"))
    sql <- counts_sql(database, steps)
    found <- fetch_rows(database, gsub(
      "COUNT(*)", "COUNT(*) * 4294967297", sql,
      fixed = TRUE
    ))
    coding <- state_coding(survey$state_key, NULL, "table")
    counts <- found_counts(found, survey, coding, clock)[[1L]]
    expect_identical(counts$cells$n, rep(2^32 + 1, 4L))
    expect_identical(counts$design$paths$n, rep(2^32 + 1, 4L))
    chain <- function(p) markov_chain(rbind(c(p, 1 - p), 0.5), c("a", "b"))
    withr::local_seed(1L)
    expect_gt(identity_test(counts, chain(0.5), replicates = 99)$p.value, 0.05)
    expect_lt(
      identity_test(counts, chain(0.5001), replicates = 99)$p.value, 0.05
    )
  })
}
