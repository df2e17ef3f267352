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
#'   `sparklyr::spark_connect()`.
#' @param table String: the name of a table or view. For one in another schema,
#'   use [DBI::Id()]. A [DBI::SQL()] is used as it is, and so may be a query of
#'   your own in brackets.
#' @param id,time,state One column name or position each: the unit, the time and
#'   the state. Columns that bear these very names are used by default. Without
#'   `id` there is one path. `time` is needed, as a table has no order.
#' @param ... Not used. `every`, `sep`, `columns`, `covariates` and `weight` are
#'   refused.
#' @param from,to,n Names or positions of the columns of a table that has one
#'   move to a row, or `n` of them. Only `n` holds counts.
#'   The states are sorted.
#' @param group One column name or position: the segment of each row.
#' @param by Character: the keys by which to split the counts, as in
#'   [transition_counts()]: `"time"`, `"step"` or the names of columns. Unlike
#'   `group`, it leaves the paths whole. It does not go with `end`.
#' @param step Positive number, or for dates `"day"`, `"week"`, `"month"`,
#'   `"quarter"` or `"year"`: the time from one state to the next. Or
#'   `"irregular"`, as in [trajectories()].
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
  others <- list(...)
  check_countable(
    c(others, list(state = state, end = end, from = from, to = to, n = n)),
    "a database", "Fetch the table, and use `trajectories()`."
  )
  for (name in intersect(c("every", "sep", "columns"), given_names(others))) {
    abort(c(
      "{.arg {name}} cannot be used in a database.",
      i = if (name == "every") {
        "Export the log, sorted by unit and time, and use {.fn count_file}."
      } else {
        "Fetch the table, and use {.fn trajectories}."
      }
    ))
  }
  check_passed_on(given_names(others), "timed")
  check_given(table)
  lag <- check_lag(lag)
  by <- check_strata_by(by, lag)
  check_installed("DBI", "count in a database")
  timing <- list(step = step, format = format)
  check_timing(timing, TRUE)
  if (!is.character(step)) step_size(step, 0)
  state_coding(character(), NULL, "table", states, na)
  roles <- list(id = id, time = time, state = state, end = end)
  moves <- list(from = from, to = to, n = n)
  lagged <- list(lag = if (lag > 1) lag)
  by_moves <- !all(vapply(moves, is.null, NA))
  if (by_moves) {
    check_unused(c(roles, timing, lagged), "histories, without `from` and `to`")
  } else {
    check_unused(list(design = design), "rows of moves, with `from` and `to`")
    if (!is.null(end)) {
      check_unused(c(lagged, list(by = by)), "not spells in a database")
    }
  }

  database <- open_table(
    x, table, c(roles, moves, list(group = group, by = by))
  )
  counts <- if (by_moves) {
    database_moves(database, design, states, na, by)
  } else {
    database_paths(database, timing, lag, states, na, by)
  }
  recording <- stated_recording(c(others, timing))
  counts <- lapply(counts, with_recording, recording, "table")
  if (is.null(group)) counts[[1L]] else counts
}

# The counts of each group of `database`, which holds histories. `timing`
# (list), `lag`, `states`, `na` and `by` are the user's.
database_paths <- function(database, timing, lag, states, na, by = NULL) {
  if (!is.null(database$columns$end)) database <- spell_rows(database)
  survey <- survey_table(database)
  labels <- value_labels(survey, "state")
  coding <- state_coding(labels, NULL, "table", states, na)
  if (is.null(states)) check_not_joined(coding$states, "table")
  clock <- table_clock(database, survey, timing)
  if (is_spells(database)) check_spell_clock(clock)
  state <- state_sql(database, survey$state_key, coding$map)
  steps <- steps_sql(database, clock, state)
  found <- fetch_rows(database, counts_sql(database, steps, lag))
  check_links(database, found, survey, steps, clock)
  # A spell stays in its state once for each period that it spans.
  spells <- found$link == links$spell
  found$n[spells] <- found$total[spells]
  found$link[spells] <- links$move
  keyed <- if (!is.null(by)) fetch_strata(database, steps, clock, by)
  found_counts(found[found$n > 0, ], survey, coding, clock, lag, keyed)
}

# A row for each group and state of `database`: their values and keys, and what
# its rows lack. See survey_sql().
survey_table <- function(database) {
  survey <- fetch_rows(database, survey_sql(database, most_fetched_rows()))
  check_memory(500 * nrow(survey), "Listing the states of this table",
    instead = "Check that `state` and `group` name the right columns."
  )
  if (nrow(survey) == 0L) abort_no_data("table")
  lacking <- c(id = sum(survey$no_id), time = sum(survey$no_time))
  if (!is.null(database$columns$group)) {
    lacking[["group"]] <- sum(survey$n[is.na(value_labels(survey, "group"))])
  }
  if (is_spells(database)) names(lacking)[2L] <- "time` and `end"
  check_none_lacking(lacking)
  survey
}

# Refuses rows that repeat a time or are off the step, in the words used for
# rows in memory, and a table that has changed since its `survey`.
check_links <- function(database, found, survey, steps, clock) {
  moves <- found[!found$link %in% c(links$shape, links$pair), ]
  if (sum(moves$n) != sum(survey$n) || any(moves$link == links$unknown) ||
    !all(c(found$from_key, found$to_key) %in% c(NA, survey$state_key)) ||
    !all(found$group_key %in% survey$group_key)) {
    abort_changed_table()
  }
  if (any(moves$link %in% c(links$twice, links$off))) {
    row <- c(fetch_rows(database, fault_sql(database, steps)), clock["dated"])
    if (is.null(database$columns$id)) row$id <- NULL
    if (row$link == links$off) abort_off_step(row)
    if (is_spells(database)) abort_bad_spell(row) else abort_same_time(row)
  }
}

# The counts of each group, from the rows `found` by counts_sql() at `lag`.
# `coding` is from state_coding(), for the rows of `survey`, and any `keyed`
# rows are from fetch_strata().
found_counts <- function(found, survey, coding, clock, lag = 1, keyed = NULL) {
  code <- function(keys) coding$map[match(keys, survey$state_key, NA, NA)]
  found$from <- code(found$from_key)
  found$to <- code(found$to_key)
  report_times(clock, found_spacing(found, clock))
  found$counted <- !is.na(found$from + found$to) &
    found$link == if (lag == 1) links$move else links$pair
  check_some_moves(
    list(cells = found[found$counted, ], lag = if (lag > 1) lag), "table"
  )
  groups <- value_labels(survey, "group")
  group <- groups[match(found$group_key, survey$group_key)]
  lapply(split(found, factor(group, sort_labels(unique(groups)))), \(rows) {
    counted <- list(
      cells = rows[rows$counted, ],
      paths = found_shapes(rows[rows$link == links$shape, ])
    )
    spacing <- found_spacing(rows, clock)
    kept <- spaced_clock(clock, spacing)
    if (!is.null(keyed)) {
      counted <- found_strata(counted, keyed, rows$group_key, code, kept)
    }
    path_counts(coding$states, counted, lag,
      irregular = is_uneven(spacing$intervals, clock$unit),
      notes = time_notes(clock, spacing), clock = kept
    )
  })
}

# The `gaps`, `pairs`, `intervals` and `origins`, as from lay_rows(), of the
# rows `found`.
found_spacing <- function(found, clock) {
  extremes <- function(link) {
    rows <- found[found$link == link, ]
    c(rows$shortest, rows$longest)
  }
  gaps <- sum(found$n[found$link == links$gap])
  visits <- is.null(clock$step)
  timed <- visits && is.null(clock$visit)
  list(
    gaps = gaps, pairs = gaps + sum(found$n[found$link == links$move]),
    intervals = if (timed) extremes(links$move) / (clock$per_day %||% 1),
    origins = if (!visits) extremes(links$first)
  )
}
