# Counting in a real PostgreSQL server. Run it with tools/postgres.sh.
connect_postgres <- source("connect_postgres.R", local = TRUE)$value

local_postgres <- function(env = parent.frame()) {
  connection <- connect_postgres()
  withr::defer(DBI::dbDisconnect(connection), env)
  connection
}

put_table <- function(connection, name, frame) {
  DBI::dbWriteTable(
    connection, name, frame, overwrite = TRUE, row.names = FALSE
  )
}

test_database(function() local_postgres(parent.frame()), put_table, zone = "")

test_that("it works read-only, and its errors spare a transaction", {
  connection <- local_postgres()
  put_table(connection, "rows", data.frame(time = 1:3, state = "a"))
  DBI::dbExecute(connection, "BEGIN READ ONLY")
  expect_error(transition_counts(connection, "absent"), "does not exist")
  expect_error(transition_counts(connection, "rows", id = "absent"), "absent")
  table <- DBI::Id(schema = "public", table = "rows")
  expect_identical(transition_counts(connection, table)$cells$n, 2)
  shown <- DBI::dbGetQuery(connection, "SHOW transaction_read_only")
  expect_identical(shown[[1L]], "on")
  expect_length(DBI::dbListResults(connection), 0L)
})

test_that("PostgreSQL's own types are read as R reads them", {
  connection <- local_postgres()
  count <- function(time, state, ...) {
    quietly(transition_counts(connection, DBI::SQL(paste(
      "(SELECT MD5('u')::uuid AS id,", time, "AS time,", state,
      "AS state FROM generate_series(1, 6) AS i)"
    )), ...))
  }
  expect_identical(count("i::bigint", "i > 3"), transition_counts(1:6 > 3))
  expect_identical(
    count("i::numeric", "(i / 2.0)::numeric(5, 2)"), transition_counts(1:6 / 2)
  )
  expect_identical(
    count("i", "NULLIF(i, 1) + CASE WHEN i = 4 THEN 'NaN'::float8 ELSE 0 END"),
    transition_counts(c(NA, 2, 3, NaN, 5, 6))
  )
  hours <- "TIMESTAMPTZ '2024-01-01 00:00+00' + i * INTERVAL '1 hour'"
  expect_identical(count(hours, "i")$cells, transition_counts(1:6)$cells)
  expect_identical(
    count(hours, "i", step = as.difftime(1, units = "hours"))$cells,
    transition_counts(1:6)$cells
  )
  expect_error(count("'NaN'::float8", "i"), class = "ergodic_error_time")
})

# Counts a table that sleeps for `seconds` in the counting query alone. Once it
# does, another process sends `signal` to `process`.
count_disturbed <- function(connection, seconds, process, signal) {
  force(process)
  other <- parallel::mcparallel({
    watcher <- connect_postgres()
    asleep <- "SELECT 1 FROM pg_stat_activity WHERE wait_event = 'PgSleep'"
    for (i in 1:600) {
      if (nrow(DBI::dbGetQuery(watcher, asleep)) > 0L) {
        tools::pskill(process, signal)
        break
      }
      Sys.sleep(0.05)
    }
  })
  on.exit(parallel::mccollect(other))
  transition_counts(connection, DBI::SQL(sprintf(
    "(SELECT i AS time, 'a' AS state FROM generate_series(1, 3) AS i,
       PG_SLEEP(CASE WHEN CURRENT_QUERY() LIKE 'WITH%%' THEN %d ELSE 0 END))",
    seconds
  )))
}

test_that("an interrupt gives no counts, and leaves the connection usable", {
  connection <- local_postgres()
  outcome <- tryCatch(
    count_disturbed(connection, 2L, Sys.getpid(), tools::SIGINT
  ),
    interrupt = function(interrupt) "interrupted"
  )
  expect_identical(outcome, "interrupted")
  expect_length(DBI::dbListResults(connection), 0L)
  expect_identical(DBI::dbGetQuery(connection, "SELECT 7")[[1L]], 7L)
})

# This ends the server, so it comes last.
test_that("a server that stops during the query gives an error", {
  connection <- local_postgres()
  home <- Sys.getenv("ERGODIC_POSTGRES_HOME")
  server <- as.integer(readLines(file.path(home, "data", "postmaster.pid"), 1L))
  expect_error(count_disturbed(connection, 60L, server, tools::SIGQUIT),
    "closed the connection|terminat",
    class = "ergodic_error_database"
  )
  expect_length(DBI::dbListResults(connection), 0L)
})
