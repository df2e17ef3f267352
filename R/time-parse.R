# Times that come as text.

#' @section Times as text:
#' Without `format`, text may hold numbers, ISO weeks (`2024-W05`), months
#' (`2024-03`), quarters (`2024Q1`), or dates with a four-digit year, an
#' optional time of day, and the month as a number or an English name. Dates
#' that end in the year are read only if just one of day-first and month-first
#' fits them all, and the choice is announced. Text is read as UTC, to which any
#' stated offset is converted. The levels of an ordered factor are periods 1, 2
#' and so on.
#'
#' Other text needs a `format`, in the codes of [strptime()], and so do years
#' with two digits and months such as `2020.9` and `2020.10`. It must match the
#' whole text and fix each time: one without a year, such as `%d/%m`, or with
#' `%p` and `%H`, is refused. A time of day alone may span at most 12 hours.
#' A year with `%V`, `%W` or `%U` is a week, and the step is then a week. With
#' `%V`, the year is that of the ISO week. `%y` runs from 1969 to 2068.
#' @name trajectories
NULL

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

# `text` (distinct strings) as `values`, with `notes`, any implied `step`, and
# the `order` of day and month where the dates settled it. `format` (string or
# NULL) is the user's.
parse_times <- function(text, format = NULL) {
  if (!all(validUTF8(text))) abort_bad_time(text[!validUTF8(text)][1L])
  if (!is.null(format)) {
    return(parse_formatted(text, format))
  }
  plain <- grepl("^[-+]?([0-9]+[.,]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)?$", text)
  if (all(plain)) {
    return(list(values = parse_time_numbers(text)))
  }
  if (mean(plain) >= 0.5) abort_bad_time(text[!plain][1L])
  if (all(grepl("^[0-9]{4}[- ]?[Qq][1-4]$", text))) {
    month <- 3L * as.integer(substring(text, nchar(text))) - 2L
    read <- parse_formatted(paste(substr(text, 1L, 4L), month), "%Y %m")
    return(list(values = read$values, step = "quarter"))
  }
  if (all(grepl("^[0-9]{4}[-/M](0[1-9]|1[0-2])$", text))) {
    read <- parse_formatted(chartr("/M", "--", text), "%Y-%m")
    return(list(values = read$values, step = "month"))
  }
  week <- "^([0-9]{4})[- ]?[Ww]([0-9]{1,2})$"
  if (all(grepl(week, text))) {
    return(parse_formatted(sub(week, "\\1-W\\2", text), "%G-W%V"))
  }
  if (all(grepl("^[0-9]{4}-W[0-9]{2}-[1-7]$", text))) {
    return(parse_formatted(text, "%G-W%V-%u"))
  }
  parse_dates(text)
}

parse_time_numbers <- function(text) {
  comma <- grep(",", text, fixed = TRUE, value = TRUE)
  grouped <- grepl("^[1-9][0-9]{0,2},[0-9]{3}$", comma)
  if (length(comma) > 0L && (all(grouped) || any(grepl("[.]", text)))) {
    abort(c(
      "The comma in the time {quoted(comma[1L])} could mark decimals or
       thousands.",
      i = "Write the times without thousands marks, and with a decimal point."
    ), "ambiguous")
  }
  check_not_year_month(text)
  as.double(chartr(",", ".", text))
}

# As numbers, "2020.10" would come before "2020.9". Refuses `text` (character)
# that could all be a year and a month or week, with one digit and with two.
check_not_year_month <- function(text) {
  if (!all(grepl("^[12][0-9]{3}[.,][1-9][0-9]?$", text))) {
    return(invisible())
  }
  part <- as.integer(substring(text, 6L))
  # No program prints a decimal with a closing zero beside a shorter one.
  weeks <- max(part) <= 53L && any(part %% 10L == 0L)
  if (min(part) < 10L && max(part) >= 10L && (max(part) <= 12L || weeks)) {
    abort(c(
      "The times could be decimals, or years with a month or a week.",
      x = "As numbers, {quoted(text[which.max(part >= 10L)])} and
           {quoted(text[which.max(part < 10L)])} may be in the wrong order.",
      i = "For months, give {.code format = \"%Y{substr(text[1L], 5L, 5L)}%m\"}
           and {.code step = \"month\"}. For ISO weeks, {.val %V} replaces
           {.val %m} and needs no step. Decimals must come as numbers."
    ), "ambiguous")
  }
}

# The same for dates, each of which may end in a time of day.
parse_dates <- function(text) {
  clock <- "[ T]+([0-9]{1,2}:[0-9]{2}.*)$"
  day <- sub(clock, "", text)
  hour <- sub(paste0("^.*?", clock), "\\1", text, perl = TRUE)
  days <- unique(day)
  readings <- date_readings(days)
  fits <- vapply(readings, function(dates) sum(!is.na(dates)), 0)
  dates <- readings[[which.max(fits)]]
  if (anyNA(dates)) abort_bad_time(text[match(days[is.na(dates)][1L], day)])
  differ <- which(readings[[1L]] != readings[[2L]])
  if (fits[[1L]] == fits[[2L]] && length(differ) > 0L) {
    abort(c(
      "The dates could be day-first or month-first.",
      x = "{quoted(days[differ[1L]])} reads both ways, and no other date
           settles it.",
      i = "Give {.arg format}, such as {.val %d/%m/%Y} or {.val %m/%d/%Y}."
    ), "ambiguous")
  }
  values <- dates[match(day, days)]
  if (any(day != text)) {
    seconds <- clock_seconds(ifelse(day == text, "0:00", hour))
    if (anyNA(seconds)) abort_bad_time(text[is.na(seconds)][1L])
    values <- .POSIXct(86400 * as.double(values) + seconds, "UTC")
  }
  order <- if (fits[[1L]] != fits[[2L]]) names(which.max(fits))
  list(values = values, order = order, notes = if (!is.null(order)) {
    paste0("Read the dates as ", order, ", the only order that fits.")
  })
}

# `days` (character) as Dates, in both orders. A date that leads with its year,
# or names its month, is the same in both.
date_readings <- function(days) {
  days <- gsub("[-/., ]+", "-", tolower(days))
  for (month in 1:12) {
    name <- tolower(paste0(month.name[month], "|", month.abb[month]))
    days <- sub(
      sprintf("^(?:([0-9]+)-(?:%s)|(?:%s)-([0-9]+))-([0-9]{4})$", name, name),
      sprintf("\\3-%d-\\1\\2", month), days,
      perl = TRUE
    )
  }
  lapply(c("day-first" = "\\3-\\2-\\1", "month-first" = "\\3-\\1-\\2"), \(to) {
    iso <- sub("^([0-9]{1,2})-([0-9]{1,2})-([0-9]{4})$", to, days)
    iso[!grepl("^[0-9]{4}-[0-9]{1,2}-[0-9]{1,2}$", iso)] <- NA
    as.Date(iso, "%Y-%m-%d")
  })
}

# Seconds from midnight UTC for each of `hours` (character), or NA.
clock_seconds <- function(hours) {
  pattern <- paste0(
    "^([01]?[0-9]|2[0-3]):([0-5][0-9])(?::([0-6][0-9](?:[.][0-9]+)?))? ?",
    "([AP]M)? ?(?:Z|UTC|([-+])([01][0-9]):?([0-5][0-9])?)?$"
  )
  distinct <- unique(hours)
  upper <- toupper(distinct)
  upper[!grepl(pattern, upper, perl = TRUE)] <- NA
  part <- function(k) sub(pattern, paste0("\\", k), upper, perl = TRUE)
  number <- function(k) as.double(sub("^$", "0", part(k)))
  hour <- number(1L)
  # "13:30 PM" is clumsy, but "13:30 AM" and "0:30 PM" contradict themselves.
  hour[which(hour > 12 & part(4L) == "AM" | hour == 0 & part(4L) == "PM")] <- NA
  hour <- ifelse(part(4L) == "", hour, hour %% 12 + 12 * (part(4L) == "PM"))
  offset <- ifelse(part(5L) == "-", -1, 1) * (60 * number(6L) + number(7L))
  (3600 * hour + 60 * (number(2L) - offset) + number(3L))[
    match(hours, distinct)
  ]
}

abort_bad_time <- function(value) {
  abort(c(
    "Cannot read the time {quoted(value)}.",
    i = "Times must be all numbers or all dates. For dates in another form, give
         {.arg format}, such as {.val %d/%m/%y}."
  ), "time")
}
