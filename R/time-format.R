# Times in a `format` that the user gives.
#
# strptime() fills in from today's date whatever a format leaves open, and
# ignores codes that it cannot use. So each format is checked first.

# The parts of a time, and the codes that give each.
format_parts <- c(
  year = "YyGgFDxcs", month = "mbBhjFDxcs", day = "dejFDxcs", week = "UWV",
  weekday = "uwaA", hour = "HIklRTXcrs", minute = "MRTXcrs", second = "S",
  half_day = "Il", am_pm = "p", week_year = "Gg"
)

# `text` (character) by `format` (string): `values` that are Dates, or POSIXct
# if it has hours, and any `step` that it implies.
parse_formatted <- function(text, format) {
  codes <- regmatches(format, gregexpr("%[EO]?.", format))[[1L]]
  codes <- substring(codes, nchar(codes))
  has <- lapply(strsplit(format_parts, ""), function(part) any(part %in% codes))
  check_format(format, has)
  # strptime() can place a time of day in a week that begins on Sunday.
  by_week <- has$week && !has$day && !(has$hour && "U" %in% codes)
  values <- if (by_week) {
    parse_weeks(text, format, codes)
  } else {
    # Some versions of R cannot read a negative offset that has a colon.
    plain <- if ("z" %in% codes) {
      sub("([0-9MZ] ?[-+][0-9]{2}):([0-9]{2})$", "\\1\\2", text)
    }
    lacking <- c("%Y" = 2000, "%m" = 1, "%d" = 1)
    lacking <- lacking[!c(has$year, has$month, has$day) & !has$week]
    as.POSIXct(parse_whole(plain %||% text, format, lacking))
  }
  # "%Y" would take the year "24" at its word.
  bad <- is.na(values) | values < ISOdate(1000L, 1L, 1L, tz = "UTC")
  if (any(bad)) {
    abort(c(
      "The time {quoted(text[bad][1L])} does not fit {.arg format},
       {quoted(format)}.",
      i = "See {.fn strptime} for the codes."
    ), "time")
  }
  if (any(codes %in% c("y", "g", "D", "x"))) check_one_century(text, values)
  if (!has$year) check_one_day(text, values)
  list(
    values = if (has$hour) values else as.Date(values),
    step = if (by_week && !has$weekday) "week"
  )
}

# Refuses a `format` that `has` (list of logicals, by part) too few parts to fix
# a time, or one that would be ignored.
check_format <- function(format, has) {
  dated <- has$day | has$week & has$weekday
  clock_only <- has$hour & !any(has$year, has$month, has$day, has$week)
  faults <- c(
    "has no year" = !has$year & !clock_only,
    "has a day and no month" = has$day & !has$month,
    "has a week and a month, and no day" = has$week & has$month & !has$day,
    "has the year of an ISO week, %G, with a month or without a week" =
      has$week_year & (has$month | !has$week),
    "has a day of the week, and no week" = has$weekday & !dated,
    "has an hour and no day" = has$hour & !dated & !clock_only,
    "has minutes or seconds and no hour" =
      (has$minute | has$second) & !has$hour,
    "has %p, which needs the hour as %I" = has$am_pm & !has$half_day,
    "has a 12-hour clock without AM or PM, %p" = has$half_day & !has$am_pm
  )
  if (any(faults)) {
    abort(c(
      "{.arg format} must fix each time in full.",
      x = "{quoted(format)} {names(which(faults))[1L]}.",
      i = "Correct the format, or add what is lacking to the times."
    ), "time")
  }
}

# strptime(), which must match all of `text`. `lacking` (numeric, named by code)
# gives the parts that `format` leaves out.
parse_whole <- function(text, format, lacking) {
  text <- substr(iconv(text, "UTF-8", "UTF-8", sub = "?"), 1L, 99L)
  tryCatch(
    strptime(
      paste(text, paste(c(as_label(lacking), ""), collapse = "|"), sep = "|"),
      paste(c(format, names(lacking), ""), collapse = "|"), "UTC"
    ),
    error = function(error) {
      abort(c("{.arg format} cannot be used to read times.",
        x = "{conditionMessage(error)}"
      ), "time")
    }
  )
}

# `text` by a `format`, with the letters `codes`, that has a year and a week.
# Gives POSIXct: the Monday of each week, unless the day is given too.
parse_weeks <- function(text, format, codes) {
  iso <- "V" %in% codes
  sunday_first <- "U" %in% codes
  if (!all(codes %in% strsplit("YyGgUWVuwaA%", "")[[1L]])) {
    abort(c(
      "{.arg format} has a code that cannot go with a week.",
      i = "Use a year, a week and any day of it, as in {.val %G-W%V-%u}."
    ), "time")
  }
  week <- as.Date("2024-01-01") + 0:6
  for (code in intersect(c("A", "a"), codes)) {
    names <- format(week, paste0("%", code))
    for (day in 1:7) text <- sub(names[day], day, text, ignore.case = TRUE)
  }
  # strptime() forgets a week, or puts its Sunday a week early. So the week is
  # read as minutes, and its day as hours.
  swaps <- c(G = "%Y", g = "%y", "[UWV]" = "%M", "[uwaA]" = "%H")
  for (code in names(swaps)) {
    format <- gsub(paste0("%", code), swaps[[code]], format)
  }
  read <- parse_whole(text, format, c("%m" = 1, "%d" = 1))
  day <- if (grepl("%H", format, fixed = TRUE)) read$hour else 1L
  after_monday <- if (sunday_first) day %% 7L - 1L else (day - 1L) %% 7L
  year <- read$year + 1900L
  # Week 1 begins on the first Monday, for %U after the first Sunday, and for %V
  # on the Monday of the week that holds 4 January.
  earliest <- as.double(as.Date(ISOdate(year, 1L, 1L))) +
    if (iso) -3 else sunday_first
  monday <- earliest + (4 - earliest) %% 7 + 7 * (read$min - 1)
  in_year <- function(days) as.POSIXlt(.Date(days))$year == read$year
  first <- monday - sunday_first
  real <- if (iso) in_year(monday + 3) else in_year(first) | in_year(first + 6)
  .POSIXct(86400 * ifelse(real & day <= 7L, monday + after_monday, NA), "UTC")
}

# strptime() puts the years 69 to 99 in one century and 00 to 68 in the next, so
# it would put 1968 after 1969. Refuses `values` (POSIXct) that may have met
# that fate.
check_one_century <- function(text, values) {
  years <- as.POSIXlt(range(values))$year + 1900L
  if (years[1L] < 2000L && years[2L] >= 2050L) {
    abort(c(
      "The two-digit years do not say their century.",
      x = "{quoted(text[which.max(values)])} reads as {years[2L]}, and
           {quoted(text[which.min(values)])} as {years[1L]}.",
      i = "Write the years in full."
    ), "time")
  }
}

# Times of day without a date are in the wrong order if they run over midnight,
# which shows as `values` (POSIXct) that span more than half a day.
check_one_day <- function(text, values) {
  if (diff(range(as.double(values))) > 12 * 3600) {
    abort(c(
      "The times have no date, and could run over midnight.",
      x = "They go from {quoted(text[which.min(values)])} to
           {quoted(text[which.max(values)])}.",
      i = "Add the date to the times, and to {.arg format}."
    ), "time")
  }
}
