# The `clock` that trajectories and counts keep: what turns the number of a
# period back into the user's time. It is NULL for plain periods of step 1, and
# otherwise a list with those of these that apply:
# - `step` and `origin`: period p is at the time origin + step * p. The origin
#   is NA if the paths do not share one, and the step if the moves do not;
# - `period`: the times count weeks, months or quarters;
# - `unit` and `zone`: they count "days" or "secs" from 1970, in that time zone;
# - `labels`: they count the levels of an ordered factor.

scale_fields <- c("period", "unit", "zone", "labels")

# A clock with the fields in `...`, and those of `scale` (clock) that say what
# its times count.
new_clock <- function(..., scale = NULL) {
  clock <- c(list(...), scale[intersect(scale_fields, names(scale))])
  clock <- clock[lengths(clock) > 0L]
  if (identical(clock[["step"]], 1) && identical(clock[["origin"]], 0)) {
    clock[c("step", "origin")] <- NULL
  }
  if (length(clock) > 0L) clock
}

# The clock to keep of `clock` (from read_clock()). If its rows are periods,
# `origins` (numeric or NULL) has the extremes of the origins of the units.
kept_clock <- function(clock, origins = NULL) {
  period <- clock[["period"]]
  if (isTRUE(clock$visit)) {
    return(NULL)
  }
  if (!is.null(period)) {
    return(switch(period,
      year = NULL,
      day = new_clock(unit = "days"),
      new_clock(period = period)
    ))
  }
  zone <- if (identical(clock$unit, "secs")) {
    setdiff(attr(clock$dates, "tzone")[1L] %||% "", "UTC")
  }
  step <- if (!is.null(clock$step)) as.double(clock$step)
  new_clock(
    step = step, origin = if (!is.null(step)) common_origin(origins, step),
    unit = clock$unit, zone = zone, labels = clock$labels
  )
}

# The one origin among `origins` (numeric) of periods of `step` (number),
# without the noise that subtraction leaves in it, or NA.
common_origin <- function(origins, step) {
  if (diff(range(origins)) > 2 * step_tolerance * step) {
    NA_real_
  } else if (min(abs(origins)) <= step_tolerance * step) {
    0
  } else {
    round(min(origins), 9 - floor(log10(step)))
  }
}

# The clock of the counts of visits that have `clock`, and whose `intervals`
# (numeric or NULL) hold the extremes. Their design does not say when they were.
visit_clock <- function(clock, intervals) {
  even <- length(intervals) > 0L && !is_uneven(intervals)
  step <- if (even) signif(mean(range(intervals)), 9L) else NA_real_
  new_clock(step = step, origin = NA_real_, scale = clock)
}

# The clock of counts whose rows had `clock` (from read_clock(), or NULL) and a
# `spacing` (list of `origins` or `intervals`, as from lay_rows()).
spaced_clock <- function(clock, spacing) {
  kept <- kept_clock(clock, spacing$origins)
  visits <- !is.null(clock$dated) &&
    is.null(c(clock$step, clock$every, clock$visit))
  if (visits) visit_clock(kept, spacing$intervals) else kept
}

# The clock of data that are put together from parts with `clocks` (list).
pool_clocks <- function(clocks) {
  if (length(unique(lapply(clocks, clock_kind))) > 1L) {
    return(new_clock(step = NA_real_, origin = NA_real_))
  }
  common <- function(name, usual) {
    values <- unique(vapply(clocks, \(clock) clock[[name]] %||% usual, 0))
    if (length(values) == 1L) values else NA_real_
  }
  step <- common("step", 1)
  origin <- if (is.na(step)) NA_real_ else common("origin", 0)
  new_clock(step = step, origin = origin, scale = clocks[[1L]])
}

# What the times of `clock` count, in words.
clock_kind <- function(clock) {
  if (!is.null(clock$labels)) {
    paste("the times", toString(clock$labels))
  } else if (!is.null(clock$period)) {
    paste0(clock$period, "s")
  } else {
    switch(clock$unit %||% "", days = "dates", secs = "timestamps", "numbers")
  }
}

# Is `clock` (any value) NULL, or a kept clock?
is_sound_clock <- function(clock) {
  is_one <- function(x) is.null(x) || is.double(x) && length(x) == 1L
  is.null(clock) || all(
    is.list(clock), names(clock) %in% c("step", "origin", scale_fields),
    is_one(clock$step), is_one(clock$origin), !isTRUE(clock$step <= 0),
    clock$period %in% calendar_periods, clock$unit %in% names(units_in_day)
  )
}

# The times of `periods` (numeric) on `clock`, as numbers. Rounding to the
# digits of a label makes 3 steps of 0.1 the time 0.3.
period_times <- function(periods, clock) {
  if (is.null(clock$step) || is.na(clock$step)) {
    return(periods)
  }
  origin <- if (is.na(clock$origin)) 0 else clock$origin
  times <- origin + clock$step * periods
  if (all_whole(c(origin, clock$step))) times else signif(times, 15L)
}

# `times` (numeric) as the user gave them. `x` (list) has their `clock`. A week,
# a month or a quarter is the date of its first day.
user_times <- function(times, x) {
  clock <- x[["clock"]]
  if (!is.null(clock$labels)) {
    return(factor(times, seq_along(clock$labels), clock$labels, ordered = TRUE))
  }
  switch(clock$period %||% clock$unit %||% "",
    days = .Date(times),
    secs = .POSIXct(times, clock$zone %||% "UTC"),
    week = .Date(7 * times - 3),
    month = first_days(times),
    quarter = first_days(3 * times),
    times
  )
}

# The first day of each of `months` (numeric), as period_numbers() counts them.
first_days <- function(months) {
  distinct <- unique(months)
  as.Date(ISOdate(distinct %/% 12, distinct %% 12 + 1, 1))[
    match(months, distinct)
  ]
}

# The time from one period of `x` (list with a `clock`) to the next.
period_length <- function(x) {
  step <- x[["clock"]]$step %||% 1
  if (is.na(step)) {
    abort(c(
      "The moves in these counts do not all span the same time.",
      i = "Give the paths. For records of every month, say, count them with
           {.code step = \"month\"}."
    ), "time")
  }
  step
}
