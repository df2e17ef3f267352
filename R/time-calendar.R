# Dates, and the calendar periods that hold them.

calendar_periods <- c("day", "week", "month", "quarter", "year")

is_dated <- function(x) {
  inherits(x, c("Date", "POSIXct"))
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
