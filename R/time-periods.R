# Rows that are periods or visits, laid out as paths. See lay_rows().

#' @section Long data:
#' Rows are sorted by unit and time, and a unit may have one row for each time.
#' With `step`, or with whole-number times (step 1), a skipped period is a gap:
#' the path holds `NA` there, and the gaps are reported. Other times, dates
#' among them, are kept, and count as consecutive visits, with a message. Unless
#' they are evenly spaced, in calendar periods too, they are irregular, and a
#' test in discrete time asks about them: see [recording]. For dated records of
#' every month, say, give `step = "month"`. Numbers that spell months or days,
#' such as `202412` and `202501`, need either `format` or `step = 1`. For whole
#' numbers that are the times of visits, such as the days 0, 30 and 95, give
#' `step = "irregular"`. With `step = "visit"` the times only put the rows in
#' order, and tied rows keep the order of the data.
#'
#' A chain in continuous time uses the time between rows: in the units of
#' `time`, in days for dates, and in seconds for timestamps. With a calendar
#' `step` or `every`, a period is one unit.
#' @name trajectories
NULL

# One step from each row of a unit to its next.
lay_visits <- function(units, clock, codes) {
  unit <- units$of_row
  lengths <- tabulate(unit, units$n)
  rows <- if (is.null(clock$time)) {
    order(unit, method = "radix")
  } else {
    order(unit, clock$time, method = "radix")
  }
  if (is.null(clock$time) || isTRUE(clock$visit)) {
    return(list(codes = codes[rows], lengths = lengths, first = 1))
  }
  times <- as.double(clock$time[rows])
  intervals <- interval_range(times, lengths)
  if (isTRUE(intervals[1L] == 0)) {
    repeated <- anyDuplicated(data.table::rleidv(list(unit[rows], times)))
    abort_same_time(row_facts(units, clock, rows[repeated]))
  }
  list(
    codes = codes[rows], lengths = lengths, first = 1, times = times,
    intervals = intervals
  )
}

# One step for each period, whether it has a row or not.
lay_periods <- function(units, clock, codes) {
  step <- clock$step
  spans <- core(cpp_unit_spans(units$of_row, clock$time, units$n, step))
  lengths <- pmax(round((spans$last - spans$first) / step) + 1, 0)
  placed <- list(codes = codes, gaps = 0)
  if (!spans$laid_out) {
    check_memory(4 * sum(lengths), "Filling the gaps between these times",
      instead = "If the times are not counts of periods, give their `step`."
    )
    placed <- core(cpp_place_states(
      units$of_row, clock$time, codes, spans$first, lengths, step
    ))
    facts <- function(row) row_facts(units, clock, row)
    if (placed$repeated > 0) abort_same_time(facts(placed$repeated))
    if (placed$off_step > 0) abort_off_step(facts(placed$off_step))
  }
  first <- floor(spans$first / step + step_tolerance)
  list(
    codes = placed$codes, lengths = lengths, first = first, gaps = placed$gaps,
    pairs = length(codes) - sum(lengths > 0), began = spans$first,
    origins = range((spans$first - step * first)[lengths > 0])
  )
}

# Do `units` skip any of the periods of `clock`?
skips_periods <- function(units, clock) {
  spans <- core(cpp_unit_spans(units$of_row, clock$time, units$n, clock$step))
  periods <- pmax((spans$last - spans$first) / clock$step + 1, 0)
  sum(periods) > length(clock$time)
}

# The share of a step by which a time may miss its period, as in the core. It
# forgives the rounding of decimals such as 0.1.
step_tolerance <- 1e-6

# The sentences on how `clock` was read. `spacing` (list) has the `gaps` or the
# `intervals` of the rows, as from lay_rows().
time_notes <- function(clock, spacing) {
  # Rows that were read for a chain in continuous time are not steps.
  visits <- !is.null(clock$dated) &&
    is.null(c(
      clock$step, clock$every, clock$continuous, clock$moves, clock$visit
    ))
  gaps <- spacing$gaps
  c(
    clock$notes,
    if (visits && is_uneven(spacing$intervals, clock$unit)) {
      paste0(
        "The times are irregular. A chain in discrete time takes consecutive ",
        "visits as one step.", if (clock$dated) {
          " For a log of events give `every`, and for regular records `step`."
        }
      )
    } else if (visits) {
      "The times are evenly spaced, so consecutive rows count as one step."
    },
    if (isTRUE(spacing$replaced > 0)) {
      paste(
        "Passed over", count_of(spacing$replaced, "row"), "that a later one of",
        "the same unit and time replaced."
      )
    },
    if (isTRUE(gaps > 0)) {
      paste0(
        "Found ", count_of(gaps, "gap"), " in the times, where a unit skips a ",
        "period.", if (!isTRUE(clock$bridged)) {
          " No transition is counted across a gap."
        }
      )
    }
  )
}

# Announces and gives time_notes(), once all the rows have been seen. A gap
# after every row is refused, unless `gaps_ok` (logical).
report_times <- function(clock, spacing, gaps_ok = FALSE) {
  if (!gaps_ok && isTRUE(spacing$gaps > 0) && spacing$gaps == spacing$pairs) {
    abort(c(
      "No unit is seen in two consecutive periods.",
      x = "With a step of {clock$step}, there is a gap after every row.",
      i = "Give the time between records as {.arg step}. Numbers that stand for
           dates need {.arg format}. For spells, give their {.arg end}. To take
           each row as one step, give {.code step = \"visit\"}.",
      i = "For visits at uneven times, as a chain in continuous time takes them,
           give {.code step = \"irregular\"}.",
      i = "If the chain took steps that were not seen, give {.code step = 1},
           and {.code across_gaps = TRUE} to {.fn fit_chain}."
    ), "time")
  }
  notes <- time_notes(clock, spacing)
  for (note in notes) inform("{note}")
  notes
}

# What an error says of a `row` (number): the `id` of its unit (NULL if there is
# one path), its time as it was `shown`, and whether that is `dated`.
row_facts <- function(units, clock, row) {
  list(
    id = units$ids[units$of_row[row]], shown = clock$shown[row],
    dated = clock$dated
  )
}

# `row` (list, as from row_facts()) repeats the unit and time of another.
abort_same_time <- function(row) {
  abort(c(
    "A unit may have only one row for each time.",
    x = "{unit_text(row$id)} has several at time {format(row$shown)}.",
    i = if (is.null(row$id)) "Name the column of units in {.arg id}.",
    i = if (row$dated) {
      "For snapshots of a log of events, give {.arg every}, without
       {.arg step}."
    },
    i = "If each row dates a move, give {.code timed = TRUE}, without
         {.arg step}. Of tied rows, the last then stands."
  ), "time")
}

abort_off_step <- function(row) {
  abort(c(
    "The times of a unit must differ by multiples of {.arg step}.",
    x = "{unit_text(row$id)} has the time {format(row$shown)}, which does not."
  ), "time")
}

unit_text <- function(id) {
  if (is.null(id)) "The path" else paste("Unit", quoted(as_label(id)))
}
