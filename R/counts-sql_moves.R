# A table in a database that has one move to a row, or `n` of them.

# The counts of each group of `database`, whose columns have the roles `from`,
# `to` and any `n`. `design`, `states`, `na` and `by` are the user's.
database_moves <- function(database, design, states, na, by = NULL) {
  found <- fetch_rows(database, moves_sql(database))
  check_memory(500 * nrow(found), "Listing the moves of this table")
  if (nrow(found) == 0L) abort_no_data("table")
  if (any(found$faulty > 0)) {
    abort(c(
      "{.arg n} must hold counts: whole numbers that are not negative.",
      x = "It does not in {count_of(sum(found$faulty), 'row')} of the table."
    ), "entries")
  }
  from <- value_labels(found, "from")
  to <- value_labels(found, "to")
  groups <- value_labels(found, "group")
  check_none_lacking(c(group = sum(found$n_rows[is.na(groups)])))
  states <- state_coding(c(from, to), NULL, "table", states, na)$states
  rows <- split(seq_along(from), factor(groups, sort_labels(unique(groups))))
  keys <- lapply(stats::setNames(sql_key_roles(database), by), function(role) {
    typed_labels(value_labels(found, role), na = na)
  })
  lapply(rows, function(rows) {
    count_moves(from[rows], to[rows], found$n[rows], "table", design, states,
      na = na, totals = if (is.null(database$columns[["n"]])) FALSE,
      keys = lapply(keys, `[`, rows)
    )
  })
}

# For each group and move: their values and keys, the sum of `n`, the `n_rows`,
# and those of them whose `n` is `faulty`.
moves_sql <- function(database) {
  number <- function(sql) in_dialect(database, "double", sql)
  roles <- c("group", "from", "to", sql_key_roles(database))
  columns <- vapply(roles, role_sql, "", database = database)
  keys <- in_dialect(database, "text", columns)
  values <- in_dialect(database, "value", columns)
  names <- c(paste0(roles, "_key"), paste0(roles, "_value"))
  fill_sql(
    "SELECT <names>, <sum> AS n, <n_rows> AS n_rows, <faulty> AS faulty
     FROM (SELECT <columns>, <n> AS n FROM <table> AS source) AS moves
     GROUP BY <names> LIMIT <most>",
    names = toString(names), table = database$table,
    columns = toString(paste(c(keys, values), "AS", names)),
    n = role_sql(database, "n"), sum = paste0("SUM(", number("n"), ")"),
    n_rows = number("COUNT(*)"), most = sprintf("%.0f", most_fetched_rows()),
    # SQLite casts any text to a number, which then differs from the text.
    faulty = number(sprintf(
      "COUNT(*) - COUNT(CASE WHEN %1$s = n AND %1$s = %2$s AND %1$s >= 0
         THEN 1 END)", number("n"), in_dialect(database, "floor", number("n"))
    ))
  )
}
