# Rows that date every move exactly: a row for each move, or for each interval.

#' @section Start-stop rows:
#' With `from`, `to`, `time` and `end`, each row is an interval that a unit
#' spends in the state `from`. It ends in a move to `to`, unless that is missing
#' or `status` is 0. Rows that repeat an interval for each competing move are
#' one interval. A unit is unobserved between its intervals, and after the last.
#' The moves are exactly timed, as with `timed = TRUE`. If there is no `state`,
#' columns named `from`, `to` and `status` are used by default; `status = FALSE`
#' says that there is none. List a mark for no move, such as `"cens"`, in `na`.
#' @name trajectories
NULL

# lay_rows() for dated moves. Of tied rows the last stands. If the clock
# `keeps_exits`, so does a move just before a missing state at the same time.
lay_moves <- function(units, clock, codes) {
  history <- history_rows(units, clock, codes)
  rows <- history$rows
  times <- as.double(clock$time[rows])
  moment <- data.table::rleidv(list(units$of_row[rows], times))
  stands <- ends_run(moment)
  if (!is.null(clock$keeps_exits)) {
    stands <- stands | c(clock$keeps_exits[rows[-1L]], FALSE)
  }
  list(
    codes = codes[rows[stands]], first = 1, times = times[stands],
    lengths = tabulate(units$of_row[rows[stands]], units$n),
    replaced = sum(!stands), left = history$left
  )
}

# Start-stop rows as dated rows. `unit` (integer) has the unit of each, `from`
# and `to` (integer) its codes, and `clock` all the starts and then all the
# stops. `facts` (function) describes a row for an error. Gives for each dated
# row its `code`, the `row` that it comes from, and the position of its `time`
# in the clock.
interval_rows <- function(unit, from, to, clock, facts) {
  n <- length(unit)
  start <- clock$time[seq_len(n)]
  stop <- clock$time[-seq_len(n)]
  refuse <- function(rows, rule) {
    if (length(rows) > 0L) abort_bad_interval(facts(rows[1L]), rule)
  }
  refuse(which(stop < start), "An interval may not end before it begins.")
  refuse(which(stop == start & to != from),
    "A move needs an interval of some length: set tied moves a little apart."
  )
  sorted <- order(unit, start, stop, method = "radix")
  keys <- lapply(list(unit, start, stop, from), `[`, sorted)
  interval <- data.table::rleidv(keys)
  refuse(
    sorted[interval != data.table::rleidv(keys[-4L])],
    "Rows that repeat an interval must have one `from`, spelled in one way."
  )
  moving <- which(!is.na(to[sorted]))
  target <- to[sorted][moving][match(seq_len(max(interval)), interval[moving])]
  refuse(
    sorted[moving][to[sorted][moving] != target[interval[moving]]],
    "An interval ends in at most one move. Mark the others by `status` 0."
  )

  rows <- sorted[!duplicated(interval)]
  last <- ends_run(unit[rows])
  following <- replace(c(rows[-1L], NA), last, NA)
  refuse(following[which(start[following] < stop[rows])],
    "The intervals of a unit may not overlap."
  )
  adjoins <- !last & start[following] == stop[rows]
  reached <- ifelse(is.na(target), from[rows], target)
  refuse(following[which(adjoins & from[following] != reached)],
    "An interval must begin in the state in which the one before it ended."
  )
  # The start of the next interval, or a missing state, closes an interval too.
  stops <- last | !is.na(target) & (!adjoins | is.na(from[following]))
  kept <- rbind(TRUE, stops, !last & !adjoins)
  list(
    code = rbind(from[rows], reached, NA)[kept],
    row = rbind(rows, rows, rows)[kept],
    time = rbind(rows, rows + n, rows + n)[kept]
  )
}

# `row` (list, as from row_facts()) breaks the `rule` (string).
abort_bad_interval <- function(row, rule) {
  abort(c(
    "{rule}",
    x = "{unit_text(row$id)} breaks that at time {format(row$shown)}.",
    i = if (is.null(row$id)) "Name any column of units in {.arg id}."
  ), "time")
}

# Does each row end in its move, by its `status` (vector)? It may be missing
# where the row has no state to go `to` (integer).
ends_in_move <- function(status, to) {
  values <- number_column(status, "The `status` column")
  values <- suppressWarnings(as.double(values))
  bad <- which(is.na(values) & !is.na(to))[1L]
  # The survival package also codes a censored row as 1, and an event as 2.
  if (is.na(bad) && !0 %in% values) bad <- which(values != 1)[1L]
  if (!is.na(bad)) {
    abort(c(
      "{.arg status} must be 0 or FALSE where an interval ends without its move,
       and 1 or TRUE where it ends in it.",
      x = "Row {format_count(bad)} has {describe(status[bad])}."
    ), "column")
  }
  !values %in% c(0, NA)
}

# Refuses any of `labels` (character), which intervals lead to and never begin
# in, that other packages write for an interval that ends without a move.
check_no_censoring_label <- function(labels) {
  marks <- "^(0|\\(s0\\)|cens|censor(ed|ing)?|none|no[ _]event)$"
  for (label in labels[grepl(marks, fold_labels(labels))]) {
    abort(c(
      "{.arg to} has {quoted(label)}, which may mean that there was no move.",
      i = "If it does, give {.code na = {quoted(label)}}. If it is a state, list
           all the {.arg states}."
    ), "ambiguous")
  }
}
