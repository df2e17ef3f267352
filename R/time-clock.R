# What the times of a long table mean. Memory, files, chunks and databases all
# ask read_clock(); the last two give it only the distinct or the extreme times.

calendar_periods <- c("day", "week", "month", "quarter", "year")

# The "clock" of `time` (vector or NULL) under `timing` (list of the user's
# `step`, `every` and `format`). For each row it has the `time` as a number, the
# value as it was `shown`, and the `dates` if the times are `dated`. For all, it
# has `notes`, the `unit` of any dates, the calendar `period` that is counted,
# the `labels` of an ordered factor, and one of three readings:
# - `every`: the rows are events, to be carried forward `until` that period;
# - `step`: the rows are periods, this far apart on the scale of `time`;
# - neither: the rows are consecutive visits.
read_clock <- function(time, timing) {
  check_timing(timing, time)
  if (is.null(time)) {
    return(list())
  }
  read <- read_times(time, timing$format)
  values <- read$values
  dated <- inherits(values, c("Date", "POSIXct"))
  every <- timing$every
  step <- timing$step %||% if (is.null(every)) read$step
  irregular <- identical(step, "irregular")
  if (irregular) step <- NULL
  period <- if (is.character(step)) step else every
  if (!dated) check_not_periods(step, every, time[1L])
  numbers <- if (is.object(values)) as.vector(unclass(values)) else values
  span <- finite_span(numbers)
  if (is.character(step)) {
    numbers <- period_numbers(values, step)
    step <- 1
  } else if (all(is.null(step), !irregular, !dated, span$whole)) {
    check_not_calendar(numbers, span$least, span$most)
    step <- 1
  }
  list(
    time = numbers, shown = time, dates = if (dated) values, dated = dated,
    unit = if (dated) (if (inherits(values, "Date")) "days" else "secs"),
    notes = read$notes, step = step_size(step, values), every = every,
    period = period, labels = if (is.ordered(time) && !dated) levels(time),
    until = if (!is.null(every)) period_numbers(max(values), every)
  )
}

# The `least` and `most` of the times `numbers`, and whether all are `whole`.
finite_span <- function(numbers) {
  span <- core(cpp_survey_times(numbers))
  if (!isTRUE(abs(span$most - span$least) < 1e300)) {
    abort("Every {.arg time} must be finite.", "time")
  }
  span
}

# Refuses a calendar `step` or `every` for times, such as `first`, that are not
# dates.
check_not_periods <- function(step, every, first) {
  if (is.character(step) || !is.null(every)) {
    abort(c(
      "Calendar periods need times that are dates.",
      x = "The first time is {describe(first)}.",
      i = "If the numbers spell dates, give their {.arg format}, such as
           {.val %Y%m%d}. Save a spreadsheet's serial numbers as dates."
    ), "time")
  }
}

check_timing <- function(timing, time) {
  if (is.null(time)) check_unused(timing, "a table with a `time` column")
  if (!is.null(timing$format)) check_short_text(timing$format, 99, "format")
  if (!is.null(timing$every)) {
    check_choice(check_string(timing$every, "every"), calendar_periods, "every")
    if (!is.null(timing$step)) {
      abort(c(
        "Give {.arg every} or {.arg step}, not both.",
        i = "{.arg every} carries a state over periods without a row, and
             {.arg step} leaves a gap there."
      ))
    }
  }
  if (is.character(timing$step)) {
    steps <- c(calendar_periods, "irregular")
    check_choice(check_string(timing$step, "step"), steps, "step")
  }
}

# `step` (NULL, number or difftime) on the scale of the times `values`.
step_size <- function(step, values) {
  if (inherits(step, "difftime")) {
    step <- as.double(step, units = switch(class(values)[1L],
      POSIXct = "secs",
      difftime = units(values),
      if (inherits(values, "Date")) "days" else units(step)
    ))
  }
  if (!is.null(step)) check_number(step, 0, open = TRUE, arg = "step")
}

# `time` (vector) as `values` that are numbers or dates, with `notes` and any
# `step` that their spelling implies. `format` (string or NULL) is for text.
read_times <- function(time, format) {
  if (inherits(time, c("Date", "POSIXct", "difftime"))) {
    return(list(values = time))
  }
  if (is.null(format) && (is.numeric(time) || is.ordered(time))) {
    return(list(values = if (is.ordered(time)) as.integer(time) else time))
  }
  numbered <- core(cpp_number_values(list(time)))
  text <- as_label(time[numbered$position])
  if (!all(validUTF8(text))) abort_bad_time(text[!validUTF8(text)][1L])
  text <- trimws(text)
  empty <- which(is.na(text) | text == "")
  if (length(empty) > 0L) {
    abort_missing_key("time", numbered$position[empty[1L]])
  }
  read <- parse_times(text, format)
  read$values <- read$values[numbered$codes]
  read
}

# The number of the calendar `period` (string) that holds each of `dates` (Date
# or POSIXct). Years keep their number, and weeks run from Monday to Sunday.
period_numbers <- function(dates, period) {
  days <- day_numbers(dates)
  if (period %in% c("day", "week")) {
    return(if (period == "day") days else (days + 3) %/% 7)
  }
  distinct <- unique(days)
  parts <- as.POSIXlt(.Date(distinct))
  if (anyNA(parts$year)) abort("A date is out of the calendar's range.", "time")
  months <- 12 * (parts$year + 1900) + parts$mon
  (months %/% c(month = 1, quarter = 3, year = 12)[[period]])[
    match(days, distinct)
  ]
}

# Days since 1970. A time of day belongs to its date in its own time zone.
day_numbers <- function(dates) {
  if (inherits(dates, "POSIXct")) {
    dates <- as.Date(dates, tz = attr(dates, "tzone")[1L] %||% "")
  }
  floor(as.double(dates))
}

# Could `first` and `last` (numbers) both be written as YYYYMM, or as YYYYMMDD?
in_calendar_range <- function(first, last) {
  years <- c(first, last) %/% if (first >= 1e7) 1e4 else 100
  all(years >= 1900 & years <= 2100)
}

# Refuses whole-number `times`, from `first` to `last` (numbers), that all spell
# months or days. As periods they would have a gap after each year or month.
check_not_calendar <- function(times, first, last) {
  if (!in_calendar_range(first, last) || first %/% 100 == last %/% 100) {
    return(invisible())
  }
  digits <- if (first >= 1e7) 4L else 2L
  days <- unique(times)
  if (digits == 2L) days <- 100 * days + 1
  if (!anyNA(as.Date(as_label(days), "%Y%m%d"))) {
    abort(c(
      "The times could be numbers of periods, or dates.",
      x = "They run from {as_label(first)} to {as_label(last)}.",
      i = "For dates, give {.arg format} as
           {.val {if (digits == 2L) '%Y%m' else '%Y%m%d'}}, with a {.arg step}
           such as {.val month}. For periods, give {.code step = 1}."
    ), "ambiguous")
  }
}
