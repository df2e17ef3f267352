#' Count transitions inside a database or Spark
#'
#' Counts the moves in a long table with window functions, where the table is.
#' Only the counts and a summary of the design come back. They are those that
#' [transition_counts()] gives for the same rows in memory, under the same rules
#' for missing states, gaps and repeated times. The rows may be in any order.
#'
#' It only reads, creates no table, and leaves the connection open. Names and
#' values are quoted by DBI.
#'
#' @section Databases that work:
#' SQLite (3.25 or later), PostgreSQL and Spark (through sparklyr) work, and are
#' tested. On Spark, a name may not hold a backtick or `${`. Any other database
#' is sent PostgreSQL's form of the queries. MySQL, MariaDB, SQL Server and
#' Oracle do not accept that form: export the table, and use [count_file()].
#'
#' @section Times:
#' * **Numbers** follow [trajectories()]: with `step`, or if all are whole, a
#'   skipped period is a gap. Otherwise the rows are consecutive visits.
#' * **Dates and timestamps** without `step` are consecutive visits.
#' * **Spells**, with `end`, need periods, and cannot be counted at a `lag`.
#' * **Text, and dates with `step`**, are read in R, so their distinct values
#'   come back too: at most 100,000. Past that, text must be ISO timestamps of
#'   one length, without offsets, and there can be no `step`. For more, compute
#'   a period number in a view.
#'
#' SQLite has no type for dates, and RSQLite by default stores them as numbers
#' of days. Store them as text, such as `"2024-01-31"`. To turn a log of events
#' into snapshots, use `every` in [count_file()].
#'
#' @section Groups:
#' With `group`, one query counts every segment, as if the table had been
#' [split()] by that column. A unit that changes its group has a path in each,
#' and its move between them is not counted. Tests assume that this does not
#' depend on the unit's states. All groups share one set of states and one
#' reading of the times.
#'
#' @section Cost:
#' The table is scanned once for its states and the kind of its times, and once
#' more if these are read in R. It is then sorted by unit and time, which an
#' index on those columns can spare. What comes back is a row for each state,
#' distinct move and distinct shape of path, in each group and stratum. With
#' `by`, two more queries sort it again. The table must not change
#' meanwhile: if it may, call this inside a transaction.
#'
#' @param x A `DBIConnection`, from [DBI::dbConnect()] or
#'   `sparklyr::spark_connect()`. Or a lazy table of dbplyr, from
#'   `dplyr::tbl()` and any further verbs, which needs no `table`.
#' @param table String: the name of a table or view. For one in another schema,
#'   use [DBI::Id()]. A [DBI::SQL()] is used as it is, and so may be a query of
#'   your own in brackets.
#' @param id,time,state One column name or position each: the unit, the time and
#'   the state. Columns that bear these very names are used by default. Without
#'   `id` there is one path. `time` is needed, as a table has no order.
#' @param ... For a lazy table, the arguments above. For both, `absorbing`, as
#'   in [trajectories()]. Its other arguments need the rows in memory, and are
#'   refused.
#' @param from,to,n Names or positions of the columns of a table that has one
#'   move to a row, or `n` of them. Without a `state`, columns that bear these
#'   very names are used by default. The states are sorted.
#' @param group One column name or position: the segment of each row.
#' @param by Character: the keys by which to split the counts, as in
#'   [transition_counts()]: `"time"`, `"step"` or the names of columns. Unlike
#'   `group`, it leaves the paths whole. It does not go with `end`.
#' @param step Positive number, or for dates `"day"`, `"week"`, `"month"`,
#'   `"quarter"` or `"year"`: the time from one state to the next. Or
#'   `"irregular"` or `"visit"`, as in [trajectories()].
#' @param na Vector of labels that mean a missing state, as `NULL` and the empty
#'   string do.
#' @inheritParams trajectories
#' @inheritParams transition_counts
#'
#' @return An `ergodic_counts`, as from [transition_counts()]. With `group`, a
#'   list of them named by group, for [segment_tests()].
#' @seealso [count_file()] and `vignette("large-data")`.
#' @examplesIf requireNamespace("RSQLite", quietly = TRUE)
#' connection <- DBI::dbConnect(RSQLite::SQLite(), ":memory:")
#' DBI::dbWriteTable(connection, "loans", data.frame(
#'   loan = c(1, 2, 1, 2, 1), year = c(2023, 2020, 2020, 2021, 2021),
#'   grade = c("B", "A", "A", "A", "B")
#' ))
#' transition_counts(connection, "loans", "loan", "year", "grade")
#' DBI::dbDisconnect(connection)
#' @export
transition_counts.DBIConnection <- function(x, # nolint: object_name_linter.
                                            table, id = NULL, time = NULL,
                                            state = NULL, ..., group = NULL,
                                            step = NULL, format = NULL,
                                            na = NULL, states = NULL, lag = 1,
                                            end = NULL, from = NULL, to = NULL,
                                            n = NULL, design = NULL,
                                            by = NULL) {
  check_given(table)
  asked <- path_request(...,
    id = id, time = time, state = state, step = step, format = format, na = na,
    states = states, end = end, from = from, to = to, n = n
  )
  count_database(x, table, asked, group, lag, design, by)
}

#' @rdname transition_counts.DBIConnection
#' @export
transition_counts.tbl_sql <- function(x, # nolint: object_name_linter.
                                      ..., group = NULL, lag = 1,
                                      design = NULL, by = NULL) {
  count_lazy(x, path_request(...), group, lag, design, by)
}
