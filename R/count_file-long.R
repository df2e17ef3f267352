# Counts a long table in chunks, which lay_rows() lays out as it does a whole
# table. What a row means depends on the next one, so the last row of each chunk
# waits, and is put in front of the next chunk.

# The tally of `source`. `arguments` and `options` (lists) are count_file()'s.
tally_long <- function(source, arguments, options) {
  plan <- plan_long(source, arguments, options)
  if (!is.null(c(plan$joiner, plan$at$end))) check_no_exits(arguments)
  if (!is.null(plan$at$to)) {
    abort(c(
      "Start-stop rows, with {.arg end}, cannot be counted in chunks.",
      i = "Use {.fn read_trajectories}."
    ))
  }
  if (!is.null(plan$joiner)) {
    return(tally_joined(source, plan, arguments, options))
  }
  timing <- arguments[
    intersect(c("step", "every", "format", "until"), names(arguments))
  ]
  if (!is.null(plan$at$until)) {
    abort(c(
      "In counting a file, {.arg until} must be one time, and not a column.",
      i = "Use {.fn read_trajectories}."
    ))
  }
  if (!is.null(timing$until)) check_one_until(timing$until)
  check_timing(timing, plan$at$time)
  if (!is.null(plan$at$end)) check_spell_timing(timing, plan$at$time)
  times <- rlang::env(rlang::empty_env(), timing = timing, changed = TRUE)
  while (times$changed) {
    times$changed <- FALSE
    tally <- pass_long(source, plan, times, arguments, options)
  }
  check_together(source, tally)
  show_notes(source, tally$held_notes)
  if (plan$headed) {
    check_header_states(
      source, plan$names[plan$at$state], tally$labels, options
    )
  }
  tally$ids <- tally$ids[[1L]]
  every <- timing$every
  notes <- c(report_times(tally$clock, tally), report_dropped(tally$dropped))
  tally$notes <- c(notes, if (!is.null(every)) {
    announce(paste(
      "Took the state at the end of each {every} that is whole by",
      "{format(timing$until %||% times$latest)}, and carried it forward over",
      "quiet ones. The last event of a {every} stands, and a missing state",
      "withdraws a unit."
    ))
  })
  tally
}

# The tally from one reading of the file under `plan`. Counting stops if the
# meaning of the `times` changes: see chunk_clock().
pass_long <- function(source, plan, times, arguments, options) {
  tally <- new_tally(arguments, options)
  add <- function(rows, last = FALSE) {
    if (!is.null(tally$waiting)) rows <- Map(c, tally$waiting, rows)
    clock <- chunk_clock(times, spell_times(rows$time, rows$end))
    if (!times$changed && is.null(times$doubt)) {
      if (!is.null(rows$end)) clock <- spell_clock(clock)
      add_rows(source, tally, rows, clock, last)
    }
  }
  tally$held_notes <- each_table_chunk(source, plan, options, function(rows) {
    rows$state <- tally_codes(tally, levels(rows$state))[rows$state]
    add(rows)
  })
  if (!is.null(times$doubt)) stop(times$doubt)
  if (!times$changed) {
    if (is.null(tally$waiting)) abort_no_data("file")
    add(list(NULL), last = TRUE)
  }
  tally
}

# The tally of a table under `plan` that has a whole path in each row.
tally_joined <- function(source, plan, arguments, options) {
  check_clock_keys(options[["by"]])
  tally <- new_tally(arguments, options)
  show_notes(source, each_table_chunk(source, plan, options, function(rows) {
    tally_piece(tally, joined_piece(source, plan, rows), FALSE)
  }))
  tally
}

# Adds `rows` (list of `state` codes and any `id`, `time`, `end` and keys),
# which have `clock`. Their last row waits, unless it is the `last` (logical) of
# the file.
add_rows <- function(source, tally, rows, clock, last) {
  continues <- !is.null(tally$waiting)
  units <- chunk_units(rows$id, length(rows$state))
  remember_units(source, tally, if (continues) units$ids[-1L] else units$ids)
  check_time_order(source, units, clock)
  if (length(tally$absorbing) > 0L) {
    clock$final <- rows$state %in% which(tally$labels %in% tally$absorbing)
    kept <- !after_exits(clock$final, units$of_row, rows$state)$after
    tally$dropped <- sum(tally$dropped, !kept)
    rows <- lapply(rows, `[`, kept)
    units$of_row <- units$of_row[kept]
    by_row <- intersect(c("time", "shown", "dates", "final"), names(clock))
    clock[by_row] <- lapply(clock[by_row], `[`, kept)
  }
  n <- length(rows$state)
  laid <- lay_rows(units, clock, rows$state)
  if (!is.null(tally$by)) laid <- with_keys(laid, rows, units, clock, tally$by)
  if (!last) {
    held <- if (is.null(clock$every)) {
      laid$periods[n] %||% 1
    } else {
      left <- clock$last - period_numbers(clock$dates[n], clock$every) + 1
      min(max(left, 0), if (isTRUE(clock$final[n])) 1)
    }
    laid$lengths[units$n] <- laid$lengths[units$n] - held
  }
  tally_paths(tally, laid, continues)
  if (!is.null(laid$intervals)) {
    tally$intervals <- range(tally$intervals, laid$intervals)
  }
  if (!is.null(laid$origins)) {
    tally$origins <- range(tally$origins, laid$origins)
  }
  rlang::env_bind(tally,
    waiting = lapply(rows, `[`, n), clock = clock,
    replaced = union(tally$replaced, laid$events$replaced),
    gaps = sum(tally$gaps, laid$gaps), pairs = sum(tally$pairs, laid$pairs)
  )
}

# `laid` (from lay_rows(), for these `rows`, `units` and `clock`) with what
# tally_strata() needs for the keys `by` (character).
with_keys <- function(laid, rows, units, clock, by) {
  covariates <- setdiff(by, clock_keys)
  if (length(covariates) > 0L) {
    row <- lay_rows(units, clock, seq_along(rows$state))$codes
    columns <- as.list(rows)[names(key_roles(covariates))]
    laid$covariates <- stats::setNames(lapply(columns, `[`, row), covariates)
  }
  if ("time" %in% by && !is.null(clock$time)) {
    laid[["time"]] <- row_times(laid_paths(laid, clock, NULL))
  }
  laid
}

# As number_units(), but each run of equal `id` is a unit.
chunk_units <- function(id, n_rows) {
  if (is.null(id)) {
    return(number_units(NULL, n_rows))
  }
  of_row <- data.table::rleidv(list(id))
  n <- of_row[n_rows]
  list(of_row = of_row, n = n, ids = id[cumsum(tabulate(of_row, n))])
}

# Keeps the `ids` (vector or NULL) of new units. Looking for a repeat whenever
# their number has doubled finds one early, at a linear cost.
remember_units <- function(source, tally, ids) {
  tally$ids <- c(tally$ids, list(ids))
  sizes <- lengths(tally$ids)
  if (sum(sizes[-1L]) >= sizes[1L] || anyDuplicated(ids)) {
    check_together(source, tally)
  }
}

check_together <- function(source, tally) {
  each <- if (any(vapply(tally$ids, is.character, NA))) 100 else 24
  check_memory(each * sum(lengths(tally$ids)), "Listing the units of this file",
    instead = "Count it in a database, with `transition_counts()`."
  )
  ids <- unlist(tally$ids)
  tally$ids <- list(ids)
  twice <- anyDuplicated(ids)
  if (twice > 0L) {
    abort_order(source, paste(
      "The rows of unit", quoted(as_label(ids[twice])), "are not together."
    ))
  }
}

check_time_order <- function(source, units, clock) {
  row <- if (!is.null(clock$time)) {
    core(cpp_first_reversal(units$of_row, clock$time))
  }
  if (isTRUE(row > 0)) {
    abort_order(source, paste0(
      unit_text(units$ids[units$of_row[row]]), " has the time ",
      clock$shown[row], " after ", clock$shown[row - 1], "."
    ))
  }
}

abort_order <- function(source, problem) {
  abort_file(source, c(
    x = "{problem}",
    i = "To be counted in chunks, the rows of each {.arg id} must be together,
         and in order of time.",
    i = "Sort the file, or load it into a database and use
         {.code transition_counts(connection, ...)}, which takes any order."
  ), "order")
}
