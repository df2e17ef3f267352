put_table <- function(connection, name, frame) {
  DBI::dbWriteTable(connection, name, frame, overwrite = TRUE)
}

test_database(
  function() local_sqlite(extended_types = TRUE, env = parent.frame()),
  put_table
)

test_that("unsorted rows with a gap give the counts worked by hand", {
  connection <- small_table()
  expect_message(counts <- transition_counts(connection, "rows"), "1 gap")
  expect_equal(unname(as.matrix(counts)), rbind(c(1, 2), c(0, 0)))
  expect_identical(counts$design$paths$gaps, c("", "3-3"))
  tables <- list(
    DBI::Id(schema = "main", table = "rows"), DBI::SQL("(SELECT * FROM rows)")
  )
  for (table in tables) {
    expect_identical(
      quietly(transition_counts(connection, table, 1, 2, 3)), counts
    )
  }
})

test_that("it only reads, and leaves a transaction open", {
  connection <- small_table()
  DBI::dbBegin(connection)
  DBI::dbExecute(connection, "INSERT INTO rows VALUES (2, 2, 1)")
  DBI::dbExecute(connection, "PRAGMA query_only = ON")
  expect_error(transition_counts(connection, "absent"), class = "ergodic_error")
  expect_identical(sum(transition_counts(connection, "rows")$cells$n), 5)
  expect_silent(DBI::dbRollback(connection))
  expect_identical(DBI::dbListTables(connection), "rows")
})

test_that("SQLite's loose types and collations change nothing", {
  connection <- local_sqlite()
  DBI::dbExecute(connection, "CREATE TABLE rows (
    id TEXT COLLATE NOCASE, time, state COLLATE NOCASE)")
  DBI::dbExecute(connection, "INSERT INTO rows VALUES ('u', 9, 'a'),
    ('u', '10', 'A'), ('u', 11.0, 1), ('U', 9, 1.0), ('U', 10, '1')")
  expect_identical(
    transition_counts(connection, "rows"),
    transition_counts(data.frame(
      id = c("u", "u", "u", "U", "U"), time = c(9:11, 9:10),
      state = c("a", "A", "1", "1", "1")
    ))
  )
})

test_that("a gap longer than 2^31 periods takes no memory", {
  connection <- small_table(data.frame(time = c(1, 2, 2^33), state = "a"))
  paths <- quietly(transition_counts(connection, "rows"))$design$paths
  expect_identical(paths[c("length", "gaps")], data.frame(
    length = 2^33, gaps = "3-8589934591"
  ))
})

test_that("very many times as text must sort as text", {
  skip_on_cran()
  time <- format(.POSIXct(61 * 0:most_read_times, "UTC"), "%Y-%m-%d %H:%M:%S")
  connection <- small_table(data.frame(time = rev(time), state = "a"))
  expect_message(counts <- transition_counts(connection, "rows"), "evenly")
  expect_identical(counts$cells$n, most_read_times)
  DBI::dbExecute(
    connection, "INSERT INTO rows VALUES ('1960-01-01 00:00:00', 'a')"
  )
  expect_true(quietly(transition_counts(connection, "rows"))$design$irregular)
  DBI::dbExecute(
    connection, "INSERT INTO rows VALUES ('1960-01-01 00:00-01', 'a')"
  )
  expect_error(
    transition_counts(connection, "rows"), class = "ergodic_error_limit"
  )
})

test_that("SQLite finds each row's time by an index", {
  connection <- small_table(data.frame(time = "1", state = "a"))
  database <- open_table(connection, "rows")
  for (n in c(300L, 40000L)) {
    clock <- read_clock(1:n, list(step = 1))
    clock$lookup <- list(key = paste(1:n), time = 1:n)
    steps <- steps_sql(database, clock, key_sql(database, "state"))
    sql <- counts_sql(database, steps)
    plan <- DBI::dbGetQuery(connection, paste("EXPLAIN QUERY PLAN", sql))
    expect_match(plan$detail, "ergodic_times USING AUTOMATIC", all = FALSE)
  }
})

test_that("a group without a move is kept, and a row without a group is not", {
  connection <- small_table(data.frame(
    time = 1:4, state = c("a", "b", "a", NA), area = c(10, 10, 9, 8),
    part = c("x", "x", "", NA)
  ))
  groups <- transition_counts(connection, "rows", group = "area")
  expect_named(groups, c("8", "9", "10"))
  reference <- markov_chain(matrix(0.5, 2L, 2L), c("a", "b"))
  expect_identical(segment_tests(groups, reference)$n, c(0, 0, 1))
  expect_error(transition_counts(connection, "rows", group = "part"), "2 rows",
    class = "ergodic_error_missing"
  )
})

test_that("a table that changes between the queries is refused", {
  connection <- small_table()
  changing <- DBI::SQL("(SELECT id, time, RANDOM() AS state FROM rows)")
  expect_error(transition_counts(connection, changing), "changed",
    class = "ergodic_error_database"
  )
})

test_that("bad arguments and a closed connection get our errors", {
  skip_on_cran()
  connection <- small_table()
  refuse <- function(...) {
    expect_error(
      quietly(transition_counts(connection, ...)), class = "ergodic_error"
    )
  }
  refuse()
  names <- c("id", "time", "state", "group", "step", "format", "states")
  odd <- list(NA, "", character(), c("id", "time"), list(1), Inf, -1, mean)
  for (value in odd) {
    refuse(value)
    for (name in names) {
      do.call(refuse, c("rows", stats::setNames(list(value), name)))
    }
  }
  refuse("rows", na = list(1))
  refuse("rows", na = 1:2)
  refuse("rows", every = "year")
  refuse("rows", stat = 3, typo = 1)
  refuse("rows", step = "month")
  refuse("rows", step = 1e-300)
  refuse("rows", step = 0.5)
  refuse(DBI::SQL("(SELECT id, state FROM rows)"))
  refuse(DBI::SQL("(SELECT id, 1e999 AS time, state FROM rows)"))
  withr::with_options(list(ergodic.max_memory = 999), refuse("rows"))

  closed <- DBI::dbConnect(RSQLite::SQLite(), ":memory:")
  DBI::dbDisconnect(closed)
  expect_error(transition_counts(closed, "rows"), "closed",
    class = "ergodic_error_database"
  )
})
