# Lays the rows of a long table out as paths, by their units and times.

#' @section Long data:
#' Rows are sorted by unit and time, and a unit may have one row for each time.
#' With `step`, or with whole-number times (step 1), a skipped period is a gap:
#' the path holds `NA` there, and the gaps are reported. Other times, dates
#' among them, count as consecutive visits, with a message. For dated records of
#' every month, say, give `step = "month"`. Numbers that spell months or days,
#' such as `202412` and `202501`, need either `format` or `step = 1`.
#' @name trajectories
NULL

# The lay_*() functions take `units` from number_units(), `clock` from
# read_clock() and the state `codes` (integer) of the rows. They give the
# `codes` in order, the `lengths` and `first` period of the units, and `notes`.

# One step from each row of a unit to its next.
lay_visits <- function(units, clock, codes) {
  unit <- units$of_row
  time <- clock$time
  notes <- NULL
  if (is.null(time)) {
    rows <- order(unit, method = "radix")
  } else {
    rows <- order(unit, time, method = "radix")
    run <- data.table::rleidv(list(unit[rows], time[rows]))
    if (run[length(run)] < length(run)) {
      abort_same_time(units, clock, rows[anyDuplicated(run)])
    }
    notes <- announce(paste(
      "The times are taken as irregular, so consecutive visits count as one",
      "step.", if (clock$dated) {
        "For a log of events give `every`, and for regular records `step`."
      }
    ))
  }
  list(
    codes = codes[rows], lengths = tabulate(unit, units$n), first = 1,
    notes = notes
  )
}

# One step for each period, whether it has a row or not.
lay_periods <- function(units, clock, codes) {
  step <- clock$step %||% 1
  spans <- core(cpp_unit_spans(units$of_row, clock$time, units$n, step))
  if (is.null(clock$step) && !spans$whole) {
    return(lay_visits(units, clock, codes))
  }
  if (is.null(clock$step)) {
    check_not_calendar(clock$time, min(spans$first), max(spans$last))
  }
  lengths <- pmax(round((spans$last - spans$first) / step) + 1, 0)
  first <- floor(spans$first / step + 1e-6)
  if (spans$laid && sum(lengths) == length(codes)) {
    return(list(codes = codes, lengths = lengths, first = first))
  }
  check_memory(4 * sum(lengths), "Filling the gaps between these times",
    instead = "If the times are not counts of periods, give their `step`."
  )
  placed <- core(cpp_place_states(
    units$of_row, clock$time, codes, spans$first, lengths, step
  ))
  if (placed$twice > 0) abort_same_time(units, clock, placed$twice)
  if (placed$off > 0) {
    abort(c(
      "The times of a unit must differ by multiples of {.arg step}.",
      x = "{unit_text(units, placed$off)} has the time
           {format(clock$shown[placed$off])}, which does not."
    ), "time")
  }
  list(
    codes = placed$codes, lengths = lengths, first = first,
    notes = report_gaps(placed$gaps, length(codes) - sum(lengths > 0), step)
  )
}

# The note on `gaps` (number) among `pairs` (number) of successive rows that are
# not one `step` (number) apart.
report_gaps <- function(gaps, pairs, step) {
  if (gaps == 0) {
    return(NULL)
  }
  if (gaps == pairs) {
    abort(c(
      "No unit is seen in two consecutive periods.",
      x = "With a step of {step}, there is a gap after every row.",
      i = "Give the time between records as {.arg step}. Numbers that stand for
           dates need {.arg format}. To take the rows in the order given, leave
           out {.arg time}."
    ), "time")
  }
  announce(paste(
    "Found {count_of(gaps, 'gap')} in the times, where a unit skips a period.",
    "No transition is counted across a gap."
  ))
}

# `row` (number) repeats the unit and time of another.
abort_same_time <- function(units, clock, row) {
  abort(c(
    "A unit may have only one row for each time.",
    x = "{unit_text(units, row)} has several at time
         {format(clock$shown[row])}.",
    i = if (is.null(units$ids)) "Name the column of units in {.arg id}.",
    i = if (clock$dated) "For a log of events, give {.arg every}."
  ), "time")
}

unit_text <- function(units, row) {
  if (is.null(units$ids)) {
    return("The path")
  }
  paste("Unit", quoted(as_label(units$ids[units$of_row[row]])))
}
