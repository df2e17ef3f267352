# The columns of a data frame: finding them, and summing over them.

# The positions in `frame` (data frame) of `columns` (names or positions), the
# argument named `arg`.
find_columns <- function(frame, columns, arg) {
  if (!is.atomic(columns)) {
    abort(c(
      "{.arg {arg}} must be a vector of names or positions.",
      x = "It is {describe(columns)}."
    ), "column")
  }
  header <- names(frame)
  at <- match(columns, if (is.numeric(columns)) seq_along(header) else header)
  if (length(at) == 0L || anyNA(at)) {
    abort(c(
      "{.arg {arg}} must give columns of the data, by name or position.",
      x = "There is no column {describe(columns[is.na(at)][1L])}.",
      i = "The columns are {list_labels(header, 12L)}."
    ), "column")
  }
  repeated <- intersect(columns, header[duplicated(header)])
  if (length(repeated) > 0L) {
    abort(c(
      "Several columns are named {list_labels(repeated)}.",
      i = "Give {.arg {arg}} by position."
    ), "column")
  }
  at
}

find_column <- function(frame, column, arg) {
  if (!is.atomic(column) || length(column) != 1L) {
    abort(c(
      "{.arg {arg}} must be the name or the position of one column.",
      x = "It is {describe(column)}."
    ), "column")
  }
  find_columns(frame, column, arg)
}

# The positions in `frame` (data frame) of the columns of a long table, by role.
# `asked` (list) has the user's `id`, `time`, `state` and `end`. The first three
# default to columns of their own names, and `id = FALSE` means none.
find_roles <- function(frame, asked) {
  at <- list()
  for (role in c("id", "time", "state", "end")) {
    column <- asked[[role]] %||%
      if (role %in% setdiff(names(frame), "end")) role
    if (!is.null(column) && (role != "id" || !isFALSE(column))) {
      at[[role]] <- find_column(frame, column, role)
    }
  }
  at
}

interval_roles <- c("from", "to", "status")

# find_roles(), with `from`, `to` and any `status`, if `frame` has start-stop
# rows under the user's arguments in `asked` (list). Otherwise NULL.
interval_positions <- function(frame, asked) {
  implied <- !is.null(asked[["end"]]) && is.null(asked[["state"]]) &&
    !"state" %in% names(frame) && all(c("from", "to") %in% names(frame))
  if (!implied && !any(vapply(asked[interval_roles], is_given, NA))) {
    return(NULL)
  }
  at <- find_roles(frame, asked)
  for (role in interval_roles) {
    column <- asked[[role]] %||% if (role %in% names(frame)) role
    if (is_given(column)) at[[role]] <- find_column(frame, column, role)
  }
  lacking <- setdiff(c("from", "to", "time", "end"), names(at))
  if (length(lacking) > 0L || !is.null(asked[["state"]])) {
    abort(c(
      "Start-stop rows need {.arg from}, {.arg to}, {.arg time} and {.arg end},
       and no {.arg state}.",
      x = if (length(lacking) > 0L) "There is no {.arg {lacking}}.",
      i = "For one move to a row, give only {.arg from} and {.arg to}, to
           {.fn transition_counts}, {.fn read_counts} or {.fn count_file}."
    ), "column")
  }
  at[names(at) != "state"]
}

# find_roles() for a table that must have a `state`, or else start-stop rows.
# `hint` (string or NULL) is a further remedy if it has neither.
long_positions <- function(frame, asked, hint = NULL) {
  at <- interval_positions(frame, asked)
  if (!is.null(at)) {
    return(at)
  }
  if (ncol(frame) == 1L) asked$state <- asked[["state"]] %||% 1L
  at <- find_roles(frame, asked)
  if (is.null(at$state)) {
    abort(c(
      "Say which columns hold the states.",
      i = "For one row to each time, give {.arg state}, and any {.arg id} and
           {.arg time}. For one row to each path, give {.arg columns}.",
      i = "For one move to a row, give only {.arg from} and {.arg to}, to
           {.fn transition_counts}, {.fn read_counts} or {.fn count_file}. For
           start-stop rows, add {.arg time} and {.arg end}.",
      i = if (!is.null(hint)) "{hint}",
      i = "The columns are {list_labels(names(frame), 12L)}."
    ), "column")
  }
  at
}

# `role` (string) is "id", "time" or "end", and `row` (number) lacks it.
abort_missing_key <- function(role, row) {
  abort(c(
    "Every row needs its {.arg {role}}.",
    x = "It is missing in row {format_count(row)} of the data.",
    i = "Fill it in, or remove the row."
  ), "missing")
}

# `columns` (named list that ends in `n`) as a sorted data frame, with one row
# for each distinct value of the others, and none where `n` is zero.
sum_rows <- function(columns) {
  keys <- unname(columns[names(columns) != "n"])
  rows <- do.call(order, c(keys, method = "radix"))
  rows <- rows[columns$n[rows] > 0]
  columns <- lapply(columns, `[`, rows)
  group <- if (length(rows) > 0L) {
    data.table::rleidv(columns[names(columns) != "n"])
  }
  if (anyDuplicated(group)) {
    n <- as.vector(rowsum(columns$n, group, reorder = FALSE))
    columns <- lapply(columns, `[`, !duplicated(group))
    columns$n <- n
  }
  list2DF(columns)
}

# `table[rows, ]` for a data frame, without the cost of naming its rows.
take_rows <- function(table, rows) {
  if (is.logical(rows)) rows <- which(rows)
  take <- function(column) {
    if (is.data.frame(column)) take_rows(column, rows) else column[rows]
  }
  structure(lapply(table, take),
    class = "data.frame", row.names = .set_row_names(length(rows))
  )
}

# Does the argument `x` (any value) name something? FALSE says that nothing has
# its role.
is_given <- function(x) {
  !is.null(x) && !isFALSE(x)
}

# Is each of `x` (vector) the last of a run of equal values, or the first?
ends_run <- function(x) {
  c(x[-1L] != x[-length(x)], TRUE)[seq_along(x)]
}

begins_run <- function(x) {
  c(TRUE, x[-1L] != x[-length(x)])[seq_along(x)]
}
