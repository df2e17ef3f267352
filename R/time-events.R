# Snapshots from a log of dated events.

#' @section Dated events:
#' A log has a row only when something happens, so its rows are not steps. With
#' `every`, a unit's path holds its state at the end of each calendar period,
#' from that of its first event to the last that is whole by `until`. Weeks end
#' on Sunday. Each of these rules is reported when it applies:
#'
#' * **Quiet periods** carry the last state forward.
#' * **Several events in a period**: the latest one stands.
#' * **Ties**, rows with the same unit and time: the last in the data stands.
#'   Ties that disagree on the state are counted as conflicts.
#' * **Withdrawn units**: an event whose state is missing, or listed in `na`,
#'   makes the unit missing until its next event. Any other label, `"NR"` too,
#'   is a state and is carried forward. A unit that leaves without such an event
#'   seems to stay where it was.
#' * **The last period** is left out if it ends after `until`. Without `until`,
#'   it is left out if over 1% of it comes after the log's last event.
#' * **Exits**: a default that is withdrawn in the same year shows in no
#'   snapshot. Name such states in `absorbing`.
#' @name trajectories
NULL

# lay_rows() for events: the state at the end of each period. Its `events` count
# what each of the rules did, and have the codes whose entry was `replaced`.
lay_events <- function(units, clock, codes) {
  every <- clock$every
  history <- history_rows(units, clock, codes)
  rows <- history$rows
  unit <- units$of_row[rows]
  codes <- as.integer(codes)[rows]
  period <- period_numbers(clock$dates, every)[rows]
  last <- unit_last_periods(units, clock, rows, period)
  moment <- data.table::rleidv(list(unit, clock$time[rows]))
  snapshot <- data.table::rleidv(list(unit, period))
  within <- period <= last[unit]
  stands <- ends_run(snapshot) & within
  changes <- ends_run(data.table::rleidv(list(moment, codes)))
  standing <- codes[ends_run(snapshot)][snapshot]
  tally <- list(
    ties = sum(tabulate(moment) > 1L),
    conflicts = sum(tabulate(moment[changes]) > 1L),
    hidden = sum(ends_run(moment) & within) - sum(stands), late = sum(!within),
    withdrawn = length(unique(unit[stands & is.na(codes)])),
    replaced = unique(codes[within & (is.na(standing) | codes != standing)])
  )

  unit <- unit[stands]
  period <- period[stands]
  closes <- ends_run(unit)
  held <- ifelse(closes, last[unit] + 1, c(period[-1L], NA)) - period
  held[clock$final[rows][stands]] <- 1
  check_memory(4 * sum(held), paste("A snapshot for every", every),
    instead = "Choose a longer period in `every`, or look for a mistyped date."
  )
  first <- last + 1
  first[rev(unit)] <- rev(period)
  tally$carried <- sum(held - 1)
  list(
    codes = rep.int(codes[stands], held), first = first, events = tally,
    lengths = sum_by(as.double(held), unit, units$n), left = history$left
  )
}

# The last period of each of `units`, whose ordered `rows` lie in `period`
# (numeric). Where an exit is what ended observation, its period is whole.
unit_last_periods <- function(units, clock, rows, period) {
  last <- rep_len(clock$last, units$n)
  if (length(clock$until) > 1L && !is.null(clock$final)) {
    unit <- units$of_row[rows]
    exits <- which(clock$final[rows] & clock$time[rows] == clock$until[unit])
    last[unit[exits]] <- pmin(period[exits], max(last))
  }
  last
}

# The `rows` of `units` in order of time, up to each unit's first that is
# `final` in `clock`, and the number of units that `left` that state, by their
# `codes`.
history_rows <- function(units, clock, codes) {
  rows <- order(units$of_row, clock$time, method = "radix")
  if (is.null(clock$final)) {
    return(list(rows = rows))
  }
  exits <- after_exits(
    clock$final[rows], units$of_row[rows], as.integer(codes)[rows]
  )
  list(rows = rows[!exits$after], left = exits$left)
}

# For ordered rows with a `unit` and a state `code` (integer), whether each
# comes `after` its unit's first `final` (logical) one, and how many units
# `left` that.
after_exits <- function(final, unit, code) {
  entry <- which(final)[match(unit, unit[final])]
  after <- !is.na(entry) & seq_along(unit) > entry
  leaving <- which(after & code != code[entry])
  list(after = after, left = length(unique(unit[leaving])))
}

# Announces and gives the note on `left` (number or NULL) units that went on
# after an absorbing state.
report_exits <- function(left) {
  if (isTRUE(left > 0)) {
    announce(paste(
      "Left out the rows of {count_of(left, 'unit')} that went on to another",
      "state after an {.arg absorbing} one."
    ))
  }
}

# Announces and gives the note on `dropped` (number or NULL) rows, where
# counting did not see which states they have.
report_dropped <- function(dropped) {
  if (isTRUE(dropped > 0)) {
    announce(
      "Left out {count_of(dropped, 'row')} after an {.arg absorbing} state."
    )
  }
}

# Announces and gives what the rules did to the log that has `clock`. `tally`
# (list of numbers) is the `events` of lay_events().
report_events <- function(clock, tally) {
  dates <- clock$dates
  every <- clock$every # nolint: object_usage_linter.
  span <- dates[c(which.min(dates), which.max(dates))]
  span <- .Date(day_numbers(span))
  c(
    announce(paste(
      "Took the state at the end of each {every}, from events dated",
      "{format(span[1L])} to {format(span[2L])}, and carried it forward over",
      "{count_of(tally$carried, paste('quiet', every))}."
    )),
    if (tally$hidden > 0) {
      announce(paste(
        "Passed over {count_of(tally$hidden, 'event')} that a later one in the",
        "same {every} replaced."
      ))
    },
    if (tally$ties > 0) {
      announce(paste(
        "Kept the last row of {count_of(tally$ties, 'tie')} (same unit and",
        "time), with {count_of(tally$conflicts, 'conflict')} of states among",
        "them."
      ))
    },
    if (tally$withdrawn > 0) {
      announce(paste(
        "Took {count_of(tally$withdrawn, 'unit')} as withdrawn, from an event",
        "with a missing state until the next event."
      ))
    },
    report_late(clock, tally$late)
  )
}

# The same for the number of `late` events, in periods that are not whole.
report_late <- function(clock, late) {
  if (late > 0) {
    announce(paste0(
      "Left out {count_of(late, 'event')} after the last whole {clock$every}.",
      if (is.null(clock$until)) {
        " If the log covers more than its events show, give {.arg until}."
      }
    ))
  }
}
