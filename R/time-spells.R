# Spells: rows that each hold a state from one period to another.

#' @section Spells:
#' With `end`, a row is a spell: the unit is in its state in every period from
#' `time` to `end`, both included. Spells may not overlap, and the periods
#' between two are a gap. The times must be periods: whole numbers, text such as
#' `2024-03`, or any with a `step`.
#' @name trajectories
NULL

# `time` and then `end` (vectors, or NULL) as one vector, since both must be
# read in the same way.
spell_times <- function(time, end) {
  if (is.null(end)) {
    return(time)
  }
  if (inherits(time, "difftime") && inherits(end, "difftime")) {
    units(end) <- units(time)
  }
  alike <- is.numeric(time) && is.numeric(end) ||
    identical(class(time), class(end)) && identical(levels(time), levels(end))
  if (alike) c(time, end) else c(as_label(time), as_label(end))
}

# Refuses spells, under the user's `timing` (list), if they lack a `time`.
check_spell_timing <- function(timing, time) {
  if (is.null(time)) {
    abort("{.arg end} needs {.arg time}, where each spell begins.", "time")
  }
  if (!is.null(timing$every)) {
    abort(c(
      "Give {.arg every} or {.arg end}, not both.",
      i = "For spells between dates, give the period as {.arg step}."
    ))
  }
}

# Refuses the `clock` of spells if it does not count periods.
check_spell_clock <- function(clock) {
  if (is.null(clock$step)) {
    abort(c(
      "Spells need times that are periods.",
      i = "Give the length of a period as {.arg step}, such as
           {if (clock$dated) '\"day\" or \"month\"' else 0.5}."
    ), "time")
  }
}

# `clock`, from spell_times(), with a row for each spell and its `end`.
spell_clock <- function(clock) {
  check_spell_clock(clock)
  rows <- seq_len(length(clock$time) / 2)
  clock$end <- clock$time[-rows]
  clock$shown_end <- clock$shown[-rows]
  clock$time <- clock$time[rows]
  clock
}

# lay_rows() for spells, by way of a row for each of their periods. It also
# gives the number of `periods` in each.
lay_spells <- function(units, clock, codes) {
  steps <- (as.double(clock$end) - clock$time) / clock$step
  off <- which(abs(steps - round(steps)) > step_tolerance)[1L]
  if (!is.na(off)) {
    clock$shown <- clock$shown_end
    abort_off_step(row_facts(units, clock, off))
  }
  periods <- round(steps) + 1
  rows <- order(units$of_row, clock$time, method = "radix")
  n <- length(rows)
  overlaps <- units$of_row[rows[-1L]] == units$of_row[rows[-n]] &
    clock$time[rows[-1L]] < clock$end[rows[-n]] + clock$step / 2
  bad <- c(which(periods < 1), rows[-1L][overlaps])[1L]
  if (!is.na(bad)) abort_bad_spell(row_facts(units, clock, bad))
  check_memory(40 * sum(periods), "A state for every period of these spells",
    instead = "Look for a mistyped `end`, or give a longer `step`."
  )
  spell <- rep.int(seq_len(n), periods)
  units$of_row <- units$of_row[spell]
  clock$time <- clock$time[spell] + clock$step * (sequence(periods) - 1)
  clock$shown <- clock$shown[spell]
  c(lay_periods(units, clock, codes[spell]), list(periods = periods))
}

abort_bad_spell <- function(row) {
  abort(c(
    "Spells may not overlap, or end before they begin.",
    x = "{unit_text(row$id)} has one that does, at time {format(row$shown)}.",
    i = if (is.null(row$id)) "Name any column of units in {.arg id}.",
    i = "{.arg end} is the last period of a spell. If yours is the first period
         of the next, move it back by one."
  ), "time")
}
