# Times that come as text.

#' @section Times as text:
#' Without `format`, text may hold numbers, months (`2024-03`), quarters
#' (`2024Q1`), or dates with a four-digit year, an optional time of day, and the
#' month as a number or an English name. Dates that end in the year are read
#' only if just one of day-first and month-first fits them all, and the choice
#' is announced. Otherwise they need `format`, which must match the whole text.
#' Text is read as UTC, to which any stated offset is converted. The levels of
#' an ordered factor are periods 1, 2 and so on.
#' @name trajectories
NULL

# `text` (distinct strings) as `values`, with `notes`, any implied `step`, and
# the `order` of day and month where the dates settled it.
parse_times <- function(text) {
  if (!all(validUTF8(text))) abort_bad_time(text[!validUTF8(text)][1L])
  plain <- grepl("^[-+]?([0-9]+[.,]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)?$", text)
  if (all(plain)) {
    return(list(values = parse_time_numbers(text)))
  }
  if (mean(plain) >= 0.5) abort_bad_time(text[!plain][1L])
  if (all(grepl("^[0-9]{4}[- ]?[Qq][1-4]$", text))) {
    month <- 3L * as.integer(substring(text, nchar(text))) - 2L
    values <- parse_dates_as(paste(substr(text, 1L, 4L), month), "%Y %m")
    return(list(values = values, step = "quarter"))
  }
  if (all(grepl("^[0-9]{4}[-/M](0[1-9]|1[0-2])$", text))) {
    values <- parse_dates_as(chartr("/M", "--", text), "%Y-%m")
    return(list(values = values, step = "month"))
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
  as.double(chartr(",", ".", text))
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
    "([AP]M)? ?(?:Z|UTC|([-+])([0-9]{2}):?([0-9]{2})?)?$"
  )
  distinct <- unique(hours)
  upper <- toupper(distinct)
  upper[!grepl(pattern, upper, perl = TRUE)] <- NA
  part <- function(k) sub(pattern, paste0("\\", k), upper, perl = TRUE)
  number <- function(k) as.double(sub("^$", "0", part(k)))
  hour <- number(1L)
  hour <- ifelse(part(4L) == "", hour, hour %% 12 + 12 * (part(4L) == "PM"))
  offset <- ifelse(part(5L) == "-", -1, 1) * (60 * number(6L) + number(7L))
  (3600 * hour + 60 * (number(2L) - offset) + number(3L))[
    match(hours, distinct)
  ]
}

# `text` (character) by `format` (string): Dates, or POSIXct if it has hours.
parse_dates_as <- function(text, format) {
  # strptime() ignores what follows the format, and needs a month and a day.
  lacking <- c(
    if (!grepl("%[mbBhjFDxcsUW]", format)) "%m",
    if (!grepl("%[dejFDxcsuwaA]", format)) "%d"
  )
  values <- as.POSIXct(strptime(
    paste0(
      substr(iconv(text, "UTF-8", "UTF-8", sub = "?"), 1L, 99L),
      strrep("|1", length(lacking)), "|"
    ),
    paste(c(format, lacking, ""), collapse = "|"), "UTC"
  ))
  # "%Y" would take the year "24" at its word.
  bad <- is.na(values) | values < ISOdate(1000L, 1L, 1L, tz = "UTC")
  if (any(bad)) {
    abort(c(
      "The time {quoted(text[bad][1L])} does not fit {.arg format},
       {quoted(format)}.",
      i = "See {.fn strptime} for the codes."
    ), "time")
  }
  if (grepl("%[HIklRTXcrs]", format)) values else as.Date(values)
}

abort_bad_time <- function(value) {
  abort(c(
    "Cannot read the time {quoted(value)}.",
    i = "Times must be all numbers or all dates. For dates in another form, give
         {.arg format}, such as {.val %d/%m/%y}."
  ), "time")
}
