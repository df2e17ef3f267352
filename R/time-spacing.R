# Whether visits are evenly spaced. Every route finds the shortest and the
# longest interval between a unit's rows, and those two decide.

# The units in which dates are counted, and how many make a day.
units_in_day <- c(days = 1, secs = 86400)

# Intervals that differ by less than this share are taken as equal. It covers
# the rounding of a timestamp with fractions of a second.
interval_tolerance <- 1e-4

# The days that a month, a quarter, half a year and a year may have.
calendar_lengths <- list(28:31, 89:92, 181:184, 365:366)

# The shortest and longest interval between `times` (numeric) within paths that
# have `lengths` (numeric). NULL if there is none.
interval_range <- function(times, lengths) {
  intervals <- diff(as.double(times))
  intervals[cumsum(lengths)] <- NA
  if (!all(is.na(intervals))) range(intervals, na.rm = TRUE)
}

# Are `intervals` (numeric or NULL, which hold the extremes) unequal? `unit`
# (string or NULL) is that of dates, for which calendar periods are equal.
is_uneven <- function(intervals, unit = NULL) {
  if (length(intervals) == 0L || anyNA(intervals)) {
    return(anyNA(intervals))
  }
  intervals <- range(intervals)
  if (diff(intervals) <= interval_tolerance * intervals[2L]) {
    return(FALSE)
  }
  if (is.null(unit)) {
    return(TRUE)
  }
  hours <- 24 * intervals / units_in_day[[unit]]
  days <- round(hours / 24)
  # A day is an hour shorter or longer when the clocks change.
  whole <- days[1L] > 0 && all(round(hours - 24 * days, 6L) %in% -1:1)
  alike <- days[1L] == days[2L] ||
    any(vapply(calendar_lengths, function(lengths) all(days %in% lengths), NA))
  !(whole && alike)
}
