# What the time column of a database means.

# The most distinct times that are brought to R to be read.
most_read_times <- 1e5

# read_clock() for the table `database` with its `survey`, from no more of its
# times than are needed. Rows are ordered by the column itself, unless there is
# a `lookup`: a data frame of each time's `key` and its `time` as a number. If
# that column is not a number, `measure` names the dialect's way to make it one.
# Dates may then be measured in units of which there are `per_day`.
table_clock <- function(database, survey, timing) {
  fetch <- function(query, ...) fetch_rows(database, query(database, ...))
  sample <- if (any(survey$textual > 0)) "" else fetch(sample_sql)$time_value
  dated <- inherits(sample, c("Date", "POSIXct"))
  if (dated && is.null(timing$step)) {
    clock <- c(read_clock(sample, timing), measure = "seconds")
    # SQLite holds dates as R does, and the others measure them in seconds.
    if (database$dialect$name != "sqlite" && clock$unit == "days") {
      clock$per_day <- units_in_day[["secs"]]
    }
    return(clock)
  }
  if (is.numeric(sample) && is.null(timing$format)) {
    return(check_periods(read_clock(telling_numbers(database, timing), timing)))
  }
  listed <- fetch(times_sql, dated, most_read_times + 1)
  if (nrow(listed) > most_read_times) {
    if (is.null(c(timing$step, timing$format)) && fetch(iso_sql)$uniform == 1) {
      clock <- read_clock(listed$time_key[1L], timing)
      return(c(clock, measure = "text_seconds"))
    }
    abort(c(
      "The table has over {format_count(most_read_times)} distinct times that
       would have to be read in R.",
      i = "Count a view whose times are period numbers, or timestamps without a
           {.arg step}."
    ), "limit")
  }
  times <- if (dated) listed$time_value else value_labels(listed, "time")
  clock <- check_periods(read_clock(times, timing))
  clock$lookup <- list2DF(list(key = listed$time_key, time = clock$time))
  clock
}

# Enough of the times of `database`, which are numbers, to read as all of them
# do: the extremes, one with a fraction, and all that could spell dates.
telling_numbers <- function(database, timing) {
  span <- fetch_rows(database, span_sql(database))
  times <- as.double(c(span$least, span$most, stats::na.omit(span$fraction)))
  if (is.null(timing$step) && length(times) == 2L && !anyNA(times) &&
    in_calendar_range(span$least, span$most)) {
    listed <- fetch_rows(database, times_sql(database, FALSE, most_read_times))
    times <- c(times, as.double(value_labels(listed, "time")))
  }
  times
}

# Returns `clock`, unless its periods are too many for a double to tell apart.
check_periods <- function(clock) {
  largest <- clock$time[which.max(abs(clock$time))]
  if (isTRUE(abs(largest) / clock$step > 2^52)) {
    abort(c(
      "The times are too large to count periods of {clock$step}.",
      x = "One is {format(largest)}.",
      i = "If they are not counts of periods, give their {.arg step}."
    ), "time")
  }
  clock
}
