# Counts a table inside its database. The other counts-sql files write the
# queries and read their rows.

# The counts of `table` behind `connection`. `asked` is from path_request(), and
# the rest is as in transition_counts.DBIConnection().
count_database <- function(connection, table, asked, group = NULL, lag = 1,
                           design = NULL, by = NULL) {
  lag <- check_lag(lag)
  by <- check_strata_by(by, lag)
  check_database_request(asked, lag, by)
  check_installed("DBI", "count in a database")
  recording <- stated_recording(asked)
  database <- open_table(connection, table, c(asked, list(
    group = group, by = by, steps = recording$visit
  )))
  counts <- if (is.null(database$columns$state)) {
    unused <- c("id", "time", "state", "format")
    if (!isTRUE(recording$visit)) unused <- c(unused, "step")
    check_unused(
      c(asked[unused], list(lag = if (lag > 1) lag)),
      "histories, without `from` and `to`"
    )
    database_moves(database, design, asked$states, asked$na, by)
  } else {
    check_unused(list(design = design), "rows of moves, with `from` and `to`")
    database$absorbing <- recording$absorbing
    timing <- asked[c("step", "format")]
    database_paths(database, timing, lag, asked$states, asked$na, by)
  }
  counts <- lapply(counts, with_recording, recording, "table")
  if (is.null(group)) counts[[1L]] else counts
}

# count_database() for `x`, a lazy table of dbplyr. The dots are its arguments
# after `asked`.
count_lazy <- function(x, asked, ...) {
  check_installed("dbplyr", "count a lazy table")
  groups <- dbplyr::op_grps(x)
  groups <- groups[!grepl(time_name, plain_names(groups))]
  named <- given_names(asked[c("id", "from")])
  if (length(groups) > 0L && length(named) == 0L && !"id" %in% colnames(x)) {
    report_units(abort, groups[1L], "The rows are grouped by it.")
  }
  query <- from_driver(dbplyr::sql_render(x), "The table has no SQL.")
  table <- DBI::SQL(paste0("(", query, ")"))
  count_database(dbplyr::remote_con(x), table, asked, ...)
}

# Refuses, before any query, what a database cannot do of the user's arguments.
check_database_request <- function(asked, lag, by) {
  fetch <- "Fetch the table, and use `trajectories()`."
  check_countable(c(asked, list(by = by)), "a database", fetch)
  for (name in given_names(asked[c("every", "sep", "columns")])) {
    abort(c(
      "{.arg {name}} cannot be used in a database.",
      i = if (name == "every") {
        "Export the log, sorted by unit and time, and use {.fn count_file}."
      } else {
        "{fetch}"
      }
    ))
  }
  check_timing(asked[c("step", "format")], TRUE)
  if (!is.character(asked$step)) step_size(asked$step, .Date(0))
  state_coding(character(), NULL, "table", asked$states, asked$na)
  if (!is.null(asked$end)) {
    check_unused(
      list(lag = if (lag > 1) lag, by = by), "not spells in a database"
    )
    check_no_exits(asked)
  }
}

# The counts of each group of `database`, which holds histories. `timing`
# (list), `lag`, `states`, `na` and `by` are the user's.
database_paths <- function(database, timing, lag, states, na, by = NULL) {
  if (!is.null(database$columns$end)) database <- spell_rows(database)
  survey <- survey_table(database)
  labels <- value_labels(survey, "state")
  coding <- state_coding(labels, NULL, "table", states, na)
  if (is.null(states)) check_not_joined(
    coding$states, "table", all(survey$n == 1)
  )
  clock <- table_clock(database, survey, timing)
  if (is_spells(database)) check_spell_clock(clock)
  state <- state_sql(database, survey$state_key, coding$map)
  exits <- survey$state_key[labels %in% database$absorbing]
  steps <- steps_sql(database, clock, state, unique(exits))
  found <- fetch_rows(database, counts_sql(database, steps, lag))
  dropped <- check_links(database, found, survey, steps, clock)
  clock$notes <- c(clock$notes, suppressMessages(report_dropped(dropped)))
  # A spell stays in its state once for each period that it spans.
  spells <- found$link == links$spell
  found$n[spells] <- found$total[spells]
  found$link[spells] <- links$move
  keyed <- if (!is.null(by)) {
    c(fetch_strata(database, steps, clock, by), list(na = na))
  }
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
# rows in memory, and a table that has changed since its `survey`. Gives the
# number of rows that came after an absorbing state.
check_links <- function(database, found, survey, steps, clock) {
  moves <- found[!found$link %in% c(links$shape, links$pair), ]
  dropped <- sum(survey$n) - sum(moves$n)
  lost <- dropped < 0 || dropped > 0 && length(database$absorbing) == 0L
  if (lost || any(moves$link == links$unknown) ||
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
  dropped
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
