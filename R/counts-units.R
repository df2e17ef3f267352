# Long tables whose other columns suggest that `id`, `time` or `end` was left
# out. Nothing is guessed from them: the user is asked.

#' @section Units:
#' Without `id`, all the rows are one path. That is refused if another column
#' seems to tell units apart: the data are grouped by it, it has a name such as
#' `ID` or `patient`, a time repeats in each of its values, or the rows leave a
#' state only where it changes, or each of its values has one block of rows. If
#' the rows are one path, give `id = FALSE`.
#'
#' Without `time`, the rows are steps in the order given. That is refused if
#' another column seems to hold times that say otherwise: `step = "visit"`
#' settles it. A column such as `n` or `freq` that has one value for each path
#' may hold frequencies: name it in `n`, or give `n = FALSE`.
#' @name trajectories
NULL

# Patterns for the names of columns, as from plain_names().
unit_name <- paste0(
  "(^|_)(id|pidp?|unit|subj|individual|(subject|person|patient|participant|",
  "respondent|firm|company|issuer|user|customer|client|visitor|session|loan|",
  "account|household|animal)(id)?)$"
)
time_name <- paste0(
  "(^|_)(time|timestamp|datetime|date|year|yr|quarter|season|month|week|",
  "weekday|day|hour|period|wave|visit|round|step|age|t)s?$"
)
frequency_name <- "^(n|counts?|cnt|freq(uency)?)$"
tally_name <- paste0(
  "(^|_)(n|num|number|counts?|cnt|freq(uency)?|total|occurrences|times|cases|",
  "users|sessions|conversions|people|persons|units)(_|$)"
)

# `names` (character) in lower case, with an underscore between their words.
plain_names <- function(names) {
  names[!validEnc(names)] <- ""
  tolower(gsub("(?<=[a-z])(?=[A-Z])|[. -]+", "_", trimws(names), perl = TRUE))
}

# Refuses or reports what the columns of `frame` (data frame) that have no role
# say against the roles `at` (list of positions). `asked` (list) has the user's
# arguments. The columns that are `kept` (positions) have a role too.
check_roles <- function(frame, at, asked, kept = NULL) {
  id <- asked[["id"]]
  spare <- as.list(frame)[-c(unlist(at), kept)]
  spare <- plain_columns(spare)
  if (length(spare) == 0L) {
    return(invisible())
  }
  columns <- plain_columns(lapply(at, function(column) frame[[column]]))
  columns$state <- columns$state %||% columns$from
  is_time <- grepl(time_name, plain_names(names(spare))) |
    vapply(spare, inherits, NA, c("Date", "POSIXct"))
  if (is.null(id)) {
    groups <- names(spare) %in% names(attr(frame, "groups"))
    check_groups(spare[groups & !is_time], columns$id)
  }
  if (is.null(id) && is.null(at$id)) {
    check_one_unit(spare[!is_time], spare[is_time], columns)
  }
  if (is.null(at$time) && !identical(asked[["step"]], "visit")) {
    check_row_order(spare, is_time, columns$id)
  }
  if (!is.null(columns$id)) check_no_frequency(spare, asked, columns$id)
}

# Refuses any of the `spare` (named list) columns that could say how often each
# path was seen, unless `n` in `asked` (list) settles that. `unit` (vector or
# NULL) tells paths apart that have several rows. Where each row is a path,
# `paths` (list or NULL) has the columns that hold it.
check_no_frequency <- function(spare, asked, unit = NULL, paths = NULL) {
  if (!is.null(asked[["n"]])) {
    return(invisible())
  }
  names <- plain_names(names(spare))
  named <- grepl(frequency_name, names)
  # A tally lists each path once.
  hinted <- grepl(tally_name, names) & !is.null(paths)
  if (any(hinted) && !anyDuplicated(data.table::as.data.table(unname(paths)))) {
    named <- named | hinted
  }
  for (name in names(spare)[named]) {
    values <- suppressWarnings(as.double(as_label(spare[[name]])))
    # dplyr's add_count() gives each unit the number of its rows.
    per_path <- is.null(unit) || n_distinct(unit, values) == n_distinct(unit) &&
      mean(
        values == tabulate(match(unit, unit))[match(unit, unit)], na.rm = TRUE
      ) < 0.5
    if (any(values != 1, na.rm = TRUE) && per_path) abort_frequency(name)
  }
}

# The column `name` (string) may hold frequencies.
abort_frequency <- function(name) {
  abort(c(
    "The column {quoted(name)} may say how often each path was seen.",
    i = "If it does, give {.code n = {quoted(name)}}. If each path counts once,
         give {.code n = FALSE}."
  ), "ambiguous")
}

# Those of `columns` (named list) that can be made plain.
plain_columns <- function(columns) {
  usable <- function(column) is_path(column) && !isS4(column)
  lapply(Filter(usable, columns), function(column) {
    if (is.factor(column)) column else plain_column(column, "Each column")
  })
}

n_distinct <- function(...) {
  data.table::uniqueN(data.table::as.data.table(list(...)))
}

# Refuses `groups` (list of columns, by which dplyr has grouped the rows) that
# cut across the units `id` (vector or NULL).
check_groups <- function(groups, id) {
  for (name in names(groups)) {
    id <- id %||% integer(length(groups[[name]]))
    if (n_distinct(id, groups[[name]]) > n_distinct(id)) {
      report_units(abort, name, "The rows are grouped by it.")
    }
  }
}

# Refuses or reports any of the `others` (list of columns) that seems to name
# units. `times` (list) look like times, and `columns` (list) have the roles.
check_one_unit <- function(others, times, columns) {
  state <- data.table::frankv(list(columns$state), ties.method = "dense")
  others <- Filter(function(column) could_name_units(column, state), others)
  for (name in grep_unit_names(names(others))) {
    report_units(abort, name, "Its name says so.")
  }
  in_order <- any(vapply(c(times, columns["time"]), is_rising, NA))
  for (name in names(others)) {
    unit <- others[[name]]
    repeated <- if (is.null(columns$time) && !in_order) {
      Find(function(time) is_panel(unit, times[[time]]), names(times))
    }
    if (!is.null(repeated)) {
      report_units(abort, name, paste(
        "Each of its values has its own run of", paste0(quoted(repeated), ".")
      ))
    }
  }
  for (name in names(others)) {
    check_blocks(others[[name]], name, state, in_order)
  }
}

grep_unit_names <- function(names) {
  names[grepl(unit_name, plain_names(as.character(names)))]
}

# Has `column` (vector) several values that repeat, and is it more than another
# spelling of `state` (vector)?
could_name_units <- function(column, state) {
  if (is.logical(column) ||
    is.double(column) && any(column != floor(column), na.rm = TRUE)) {
    return(FALSE)
  }
  n <- n_distinct(column)
  n > 1L && n < length(column) &&
    (n != n_distinct(state) || n < n_distinct(column, state))
}

# Does each value of `x` (vector or NULL) come after the one before?
is_rising <- function(x) {
  length(x) > 0L && !anyNA(x) && !anyDuplicated(x) &&
    !is.unsorted(order(x, method = "radix"))
}

# Do `unit` and `time` (vectors) tell the rows apart only together?
is_panel <- function(unit, time) {
  n <- length(unit)
  n_distinct(unit) <= (n + 1) / 2 && n_distinct(time) < n &&
    n_distinct(unit, time) == n
}

# Refuses the column `unit` (vector) called `name` (string) as one of units, if
# each of its values has one block of rows. A regime does too, above all if the
# rows are `in_order` (logical) of time. But it seldom changes just when a
# `state` that is otherwise never left is left.
check_blocks <- function(unit, name, state, in_order) {
  block <- data.table::rleidv(list(unit))
  n <- length(block)
  if (block[n] > n_distinct(unit) || block[n] > (n + 1) / 2) {
    return(invisible())
  }
  leaves <- state[-n] != state[-1L]
  seam <- block[-n] != block[-1L]
  revives <- !all(state[-n][leaves & seam] %in% state[-n][leaves & !seam])
  if (revives) {
    report_units(if (in_order) warn else abort, name,
      "A state is left only where that column changes."
    )
  } else if (!in_order) {
    report_units(abort, name, "Each of its values has one block of rows.")
  }
}

# Says by `report` (abort or warn) that the column `name` may hold units, for
# the `reason` (strings).
report_units <- function(report, name, reason) {
  report(c(
    "The column {quoted(name)} seems to tell units apart, whose rows would be
     joined into one path.",
    x = "{reason}",
    i = "If it does, give {.code id = {quoted(name)}}, and the column of any
         {.arg time}. If all the rows are one path, give {.code id = FALSE}.",
    i = "For a function without those arguments, wrap the data in
         {.fn trajectories}."
  ), "units")
}

# Refuses rows without a time that the `spare` (list) columns show to be spells,
# or out of order within their unit `id` (vector or NULL). `is_time` (logical)
# marks the columns that look like times.
check_row_order <- function(spare, is_time, id) {
  span <- span_names(names(spare))
  if (!is.null(span)) {
    abort(c(
      "The rows have the times {list_labels(span)}, so they may not be steps.",
      i = "For spells, give those columns as {.arg time} and {.arg end}. For a
           step to each row, give {.code step = \"visit\"}."
    ), "time")
  } else if (sum(is_time) == 1L && is_misordered(spare[is_time][[1L]], id)) {
    abort(c(
      "The rows are not in the order of {quoted(names(spare)[is_time])}.",
      i = "To sort them by it, give
           {.code time = {quoted(names(spare)[is_time])}}. To take them in the
           order given, give {.code step = \"visit\"}."
    ), "time")
  }
}

# Would `time` (vector) put the rows of the units `id` in one other order?
is_misordered <- function(time, id) {
  sorts <- !is.factor(time) && is.numeric(unclass(time)) ||
    all(grepl("^[0-9]{4}-[0-9]{2}", utils::head(time, 100L)))
  id <- id %||% integer(length(time))
  by_time <- if (sorts && !anyNA(time)) order(id, time, method = "radix")
  !is.null(by_time) && !identical(by_time, order(id, method = "radix")) &&
    n_distinct(id, time) == length(time)
}
