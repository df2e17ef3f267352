# What the times of a long table mean. Memory, files, chunks and databases all
# ask read_clock(); the last two give it only the distinct or the extreme times.

# The "clock" of `time` (vector or NULL) under `timing` (list of the user's
# `step`, `every` and `format`). For each row it has the `time` as a number, the
# value as it was `shown`, and the `dates` if the times are `dated`. For all, it
# has `notes`, the `unit` of any dates, the calendar `period` that is counted,
# the `labels` of an ordered factor, and one of three readings:
# - `every`: the rows are events, to be carried forward to the `last` period;
# - `step`: the rows are periods, this far apart on the scale of `time`;
# - neither: the rows are visits. With `visit`, their times only order them.
# `timing` may also have `until`: one time, or one for each unit. The clock then
# has it too, as numbers.
read_clock <- function(time, timing) {
  check_timing(timing, time)
  if (is.null(time)) {
    return(list())
  }
  read <- read_times(time, timing$format)
  values <- read$values
  dated <- is_dated(values)
  every <- timing$every
  step <- timing$step %||% if (is.null(every)) read$step
  irregular <- is.character(step) && !step %in% calendar_periods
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
  clock <- list(
    time = numbers, shown = time, dates = if (dated) values, dated = dated,
    unit = if (dated) (if (inherits(values, "Date")) "days" else "secs"),
    notes = read$notes, step = step_size(step, values), every = every,
    period = period, labels = if (is.ordered(time) && !dated) levels(time),
    visit = if (identical(timing$step, "visit")) TRUE
  )
  if (!is.null(timing$until)) {
    clock$until <- until_times(timing$until, clock, timing$format)
  }
  if (!is.null(every)) clock$last <- last_periods(clock)
  clock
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
  if (is.null(time)) {
    if (identical(timing$step, "visit")) timing$step <- NULL
    check_unused(timing, "a table with a `time` column")
  }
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
    steps <- c(calendar_periods, "irregular", "visit")
    check_choice(check_string(timing$step, "step"), steps, "step")
  }
}

# `step` (NULL, number or difftime) on the scale of the times `values`.
step_size <- function(step, values) {
  if (inherits(step, "difftime")) {
    if (!is_dated(values) && !inherits(values, "difftime")) {
      abort(c(
        "{.arg step} has a unit, and the times are numbers without one.",
        i = "Give {.arg step} as a number, on the scale of the times."
      ), "time")
    }
    units <- attr(values, "units") %||%
      if (inherits(values, "Date")) "days" else "secs"
    step <- as.double(plain_column(step, "`step`"), units = units)
  }
  if (!is.null(step)) check_number(step, 0, open = TRUE, arg = "step")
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
