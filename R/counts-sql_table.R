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
  at <- if (holds_moves(header, asked)) {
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
  if (!is.null(at$state)) {
    check_table_roles(database, names(header)[-unlist(at)], column, asked)
  }
  database
}

# Has a table with `header` (data frame) one move to a row, under the user's
# arguments in `asked` (list)?
holds_moves <- function(header, asked) {
  roles <- given_names(asked[c("id", "time", "state", "end")])
  names <- fold_labels(names(header))
  # Only the rows could show whether a weight or a value is a count.
  plain <- !anyNA(end_columns(names)) && !"state" %in% names &&
    !any(grepl(value_name, names))
  moves <- is_given(asked[["from"]]) || is_given(asked[["to"]]) ||
    length(roles) == 0L && plain
  if (!moves && is_given(asked[["n"]])) {
    abort(c(
      "In a database, {.arg n} needs rows of moves, with {.arg from} and
       {.arg to}.",
      i = "For the frequencies of paths, fetch the table, and use
           {.fn trajectories}."
    ))
  }
  moves
}

# check_roles() for the `spare` (character) columns of `database`, which holds
# histories. `column` (function) gives the SQL for a name.
check_table_roles <- function(database, spare, column, asked) {
  id <- database$columns$id
  for (name in if (is.null(c(asked$id, id))) grep_unit_names(spare)) {
    n <- count_values(database, column(name), database$columns$state)
    if (any(n$n_values > 1 & n$n_values < n$n_rows &
      (n$n_values != n$n_others | n$n_values < n$n_pairs))) {
      report_units(abort, name, "Its name says so.")
    }
  }
  asks <- !is.null(id) && is.null(asked[["n"]])
  for (name in spare[asks & grepl(frequency_name, plain_names(spare))]) {
    n <- count_values(database, column(name), id)
    if (any(n$n_values > 1) && all(n$n_pairs <= n$n_others)) {
      abort_frequency(name)
    }
  }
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

# For each group of `database`, how many rows it has, and how many distinct
# values of `column`, of the `other` (both SQL), and of the two together.
count_values <- function(database, column, other) {
  text <- function(sql) in_dialect(database, "text", sql)
  counted <- c(
    n_rows = "1", n_values = paste("DISTINCT", text(column)),
    n_others = paste("DISTINCT", text(other)),
    n_pairs = paste("DISTINCT", text(column), "|| ' ' ||", text(other))
  )
  fetch_rows(database, paste(
    "SELECT", toString(paste(
      in_dialect(database, "double", paste0("COUNT(", counted, ")")), "AS",
      names(counted)
    )), "FROM", database$table, "AS source",
    if (!is.null(database$columns$group)) {
      paste("GROUP BY", database$columns$group)
    }
  ))
}
