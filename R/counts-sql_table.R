# Finds a table in a database, and the roles of its columns.

# The database for the arguments of transition_counts.DBIConnection(). `asked`
# (list) has those that give columns.
open_table <- function(connection, table, asked = list()) {
  database <- list(connection = connection, dialect = sql_dialect(connection))
  database$table <- quote_table(database, table)
  shown <- if (inherits(table, "Id")) table@name else as.character(table)
  unreadable <- paste0(
    "Cannot read the table ", quoted(paste(shown, collapse = ".")), "."
  )
  # A query that fails would end the user's transaction.
  if (database$dialect$name == "postgresql" && !inherits(table, "SQL")) {
    name <- quote_text(database, database$table)
    sql <- sprintf("SELECT 1 AS absent WHERE TO_REGCLASS(%s) IS NULL", name)
    if (nrow(fetch_rows(database, sql)) > 0L) {
      abort(c("{unreadable}", x = "It does not exist."), "database")
    }
  }
  # A driver may warn of types that it does not know, in columns we never fetch.
  sql <- sprintf("SELECT * FROM %s AS source WHERE 0 = 1", database$table)
  header <- suppressWarnings(fetch_rows(database, sql, unreadable))
  moves <- asked[intersect(c("from", "to", "n"), names(asked))]
  at <- if (any(vapply(moves, is_given, NA))) {
    moves$steps <- asked[["steps"]]
    keys <- key_positions(header, asked[["by"]])
    source <- memory_source("table")
    c(find_move_columns(source, hide_keys(header, keys), moves), keys)
  } else {
    keys <- key_positions(header, setdiff(asked[["by"]], clock_keys))
    c(history_columns(header, asked), keys)
  }
  if (!is.null(asked$group)) {
    at$group <- find_column(header, asked$group, "group")
  }
  column <- function(name) paste0("source.", quote_name(database, name))
  database$columns <- lapply(at, function(at) column(names(header)[at]))
  if (is.null(c(asked$id, at$id)) && !is.null(at$state)) {
    for (name in grep_unit_names(names(header)[-unlist(at)])) {
      if (splits_rows(database, column(name))) {
        report_units(abort, name, "Its name says so.")
      }
    }
  }
  database
}

# find_roles() for the `header` (data frame) of a table, which has no order.
history_columns <- function(header, asked) {
  at <- find_roles(header, asked)
  for (role in setdiff(c("time", "state"), names(at))) {
    abort(c(
      "Say which column holds the {.arg {role}}.",
      i = "For one move to a row, give {.arg from} and {.arg to} instead.",
      i = "The columns are {list_labels(names(header), 12L)}."
    ), "column")
  }
  at
}

# could_name_units() for a `column` (SQL) of `database`, within its groups.
splits_rows <- function(database, column) {
  text <- function(sql) in_dialect(database, "text", sql)
  state <- text(database$columns$state)
  counted <- c(
    n_rows = "1", n_values = paste("DISTINCT", text(column)),
    n_states = paste("DISTINCT", state),
    n_pairs = paste("DISTINCT", text(column), "|| ' ' ||", state)
  )
  n <- fetch_rows(database, paste(
    "SELECT", toString(paste(
      in_dialect(database, "double", paste0("COUNT(", counted, ")")), "AS",
      names(counted)
    )), "FROM", database$table, "AS source",
    if (!is.null(database$columns$group)) {
      paste("GROUP BY", database$columns$group)
    }
  ))
  any(n$n_values > 1 & n$n_values < n$n_rows &
    (n$n_values != n$n_states | n$n_values < n$n_pairs))
}
