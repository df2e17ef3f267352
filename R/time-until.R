# When observation ended: the user's `until`, on the scale of the data's times.

# `until` (vector of numbers, dates or text) as numbers that compare with the
# times of `clock`, which is from read_clock() or is kept by trajectories.
# `format` (string or NULL) is the user's.
until_times <- function(until, clock, format = NULL) {
  values <- if (is.null(clock$labels)) {
    read_until(until, clock, format)
  } else {
    match(as_label(until), clock$labels)
  }
  dated <- !is.null(clock$period %||% clock$unit)
  if (inherits(values, "difftime") && inherits(clock$shown, "difftime")) {
    values <- as.double(values, units = units(clock$shown))
  }
  fits <- if (dated) is_dated(values) else is.numeric(values)
  if (!fits || !all(is.finite(values))) abort_bad_until(until, clock)
  if (!dated) {
    return(as.double(values))
  }
  zone <- clock$zone %||% attr(clock$dates, "tzone")[1L] %||%
    if (is.null(clock$dates)) "UTC" else ""
  if (inherits(values, "POSIXct") && identical(clock$unit, "secs")) {
    attr(values, "tzone") <- zone
  }
  if (!is.null(clock$period) && is.null(clock$every)) {
    period_numbers(values, clock$period)
  } else if (clock$unit == "days") {
    day_numbers(values)
  } else if (inherits(values, "Date")) {
    # A date covers its whole day.
    as.double(as.POSIXct(format(values + 1), tz = zone))
  } else {
    as.double(values)
  }
}

# The `values` of read_times() for `until`. Text may be an ISO date, or be
# spelled as the times of `clock` are, which then settle its order of day and
# month.
read_until <- function(until, clock, format) {
  attempt <- function(text, format) {
    tryCatch(read_times(text, format), ergodic_error = function(error) NULL)
  }
  spelled <- is.character(clock$shown) || is.factor(clock$shown)
  beside <- if (spelled && !is.numeric(until) && !is_dated(until)) {
    c(as_label(until), as_label(unique(clock$shown)))
  }
  read <- attempt(until, format) %||% attempt(beside %||% until, NULL) %||%
    attempt(until, NULL)
  # A month does not say on which of its days a log stops.
  in_step <- is.null(read$step) ||
    is.null(clock$every) && identical(read$step, clock$period)
  if (is.null(read) || !in_step) abort_bad_until(until, clock)
  read$values[seq_along(until)]
}

abort_bad_until <- function(until, clock) {
  dated <- !is.null(clock$period %||% clock$unit) # nolint: object_usage_linter.
  abort(c(
    "{.arg until} must be one time, the name of a column of times, or FALSE.",
    x = "Found {describe(until[1L])}, and the times of the data are
         {if (dated) 'dates' else clock_kind(clock)}."
  ), "time")
}

# A log without `until` is taken to cover its last period if no more than this
# share of it comes after the last event, as when a year ends on a weekend.
quiet_share <- 0.01

# The number of the last whole period of a log with `clock` (from read_clock()),
# for each of its `until`, or else by its latest event.
last_periods <- function(clock) {
  days <- c(day = 1, week = 7, month = 30, quarter = 91, year = 365)
  until <- clock$until %||% (max(clock$time) +
    floor(quiet_share * days[[clock$every]] * units_in_day[[clock$unit]]))
  after <- if (clock$unit == "days") {
    .Date(floor(until) + 1)
  } else {
    .POSIXct(until + 1, attr(clock$dates, "tzone"))
  }
  period_numbers(after, clock$every) - 1
}

# The user's `until`, where it must be one time.
check_one_until <- function(until) {
  if (inherits(until, "POSIXlt")) until <- as.POSIXct(until)
  if (!is.atomic(until) || length(until) != 1L || is.na(until)) {
    abort(c(
      "{.arg until} must be one time, the name of a column of times, or FALSE.",
      x = "It is {describe(until)}."
    ), "time")
  }
  plain_column(until, "`until`")
}
