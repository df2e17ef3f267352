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

# The positions of those columns in `frame`, as a named list. `hint` (string or
# NULL) is a further remedy if no column of states is found.
long_positions <- function(frame, id, time, state, hint = NULL) {
  if (ncol(frame) == 1L) state <- state %||% 1L
  asked <- list(id = id, time = time, state = state)
  at <- list()
  for (role in names(asked)) {
    column <- asked[[role]] %||% if (role %in% names(frame)) role
    if (!is.null(column)) at[[role]] <- find_column(frame, column, role)
  }
  if (is.null(at$state)) {
    abort(c(
      "Say which columns hold the states.",
      i = "For one row to each time, give {.arg state}, and any {.arg id} and
           {.arg time}. For one row to each path, give {.arg columns}.",
      i = "For one move to a row, give only {.arg from} and {.arg to}, to
           {.fn transition_counts} or {.fn read_counts}.",
      i = if (!is.null(hint)) "{hint}",
      i = "The columns are {list_labels(names(frame), 12L)}."
    ), "column")
  }
  at
}

# `role` (string) is "id" or "time", and `row` (number) lacks it.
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
