# Snapshots from a log of dated events.

#' @section Dated events:
#' A log has a row only when something happens, so its rows are not steps. With
#' `every`, a unit's path holds its state at the end of each calendar period,
#' from that of its first event to the last period of the whole log. Weeks end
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
#' * **The last period** is kept even if the log stops before its end. If it is
#'   far from complete, remove its events first: it would show too few moves.
#' @name trajectories
NULL

# lay_rows() for events: the state at the end of each period. Its `events` count
# what each of the rules did.
lay_events <- function(units, clock, codes) {
  every <- clock$every
  rows <- order(units$of_row, clock$time, method = "radix")
  unit <- units$of_row[rows]
  codes <- as.integer(codes)[rows]
  period <- period_numbers(clock$dates, every)[rows]
  moment <- data.table::rleidv(list(unit, clock$time[rows]))
  stands <- ends_run(data.table::rleidv(list(unit, period)))
  changes <- ends_run(data.table::rleidv(list(moment, codes)))
  tally <- list(
    ties = sum(tabulate(moment) > 1L),
    conflicts = sum(tabulate(moment[changes]) > 1L),
    hidden = max(moment) - sum(stands),
    withdrawn = length(unique(unit[stands & is.na(codes)]))
  )

  unit <- unit[stands]
  period <- period[stands]
  closes <- ends_run(unit)
  opens <- c(TRUE, closes[-length(closes)])
  after <- clock$until + 1
  held <- ifelse(closes, after, c(period[-1L], after)) - period
  check_memory(4 * sum(held), paste("A snapshot for every", every),
    instead = "Choose a longer period in `every`, or look for a mistyped date."
  )
  first <- rep.int(after, units$n)
  first[unit[opens]] <- period[opens]
  tally$carried <- sum(held - 1)
  list(
    codes = rep.int(codes[stands], held), lengths = after - first,
    first = first, events = tally
  )
}

# Is each of `x` (vector) the last of a run of equal values?
ends_run <- function(x) {
  c(x[-1L] != x[-length(x)], TRUE)
}

# Announces and gives what the rules did to the log that has `clock`. `tally`
# (list of numbers) is the `events` of lay_events().
report_events <- function(clock, tally) {
  dates <- clock$dates
  every <- clock$every
  span <- .Date(day_numbers(dates[c(which.min(dates), which.max(dates))]))
  unfinished <- diff(period_numbers(span[2L] + 0:1, every)) == 0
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
    if (unfinished) {
      announce("The log stops before its last {every} ends; that one is kept.")
    }
  )
}
