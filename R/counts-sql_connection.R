# A table behind a DBI connection. A "database" is a list: the `connection`, its
# `dialect`, and the quoted names of the `table` and of its `columns`, by role.

# How the database behind `connection` spells what is not common to all. In each
# pattern, "%1$s" stands for an expression. `seconds` and `text_seconds` give
# what casts to the seconds of a date, and of a timestamp that is text.
sql_dialect <- function(connection) {
  dialect <- list(
    text = "CAST(%1$s AS TEXT)", exact = "%1$s", value = "%1$s",
    double = "CAST(%1$s AS DOUBLE PRECISION)", floor = "FLOOR(%1$s)",
    join = "STRING_AGG(%1$s, ',')", name = "other",
    seconds = "EXTRACT(EPOCH FROM %1$s)",
    text_seconds = "EXTRACT(EPOCH FROM CAST(%1$s AS TIMESTAMP))"
  )
  own <- if (inherits(connection, "SQLiteConnection")) {
    # Any column may hold any type, and may be declared to ignore letter case.
    list(
      name = "sqlite", text = "(CAST(%1$s AS TEXT) COLLATE BINARY)",
      exact = "(%1$s COLLATE BINARY)", join = "GROUP_CONCAT(%1$s, ',')",
      value = "CASE WHEN TYPEOF(%1$s) = 'real' THEN %1$s END",
      floor = "(CAST(%1$s AS INTEGER) - (%1$s < CAST(%1$s AS INTEGER)))",
      seconds = "%1$s",
      text_seconds = "ROUND((JULIANDAY(%1$s) - 2440587.5) * 86400, 3)"
    )
  } else if (inherits(connection, "spark_connection")) {
    list(
      name = "spark", text = "CAST(%1$s AS STRING)",
      double = "CAST(%1$s AS DOUBLE)",
      join = "CONCAT_WS(',', COLLECT_LIST(%1$s))",
      seconds = "CAST(%1$s AS TIMESTAMP)",
      text_seconds = "CAST(%1$s AS TIMESTAMP)"
    )
  } else if (inherits(connection, c("PostgreSQLConnection", "PqConnection"))) {
    list(name = "postgresql", text = "(CAST(%1$s AS TEXT) COLLATE \"C\")")
  }
  utils::modifyList(dialect, as.list(own))
}

quote_table <- function(database, table) {
  if (inherits(table, "Id")) {
    return(paste(vapply(table@name, quote_name, "", database = database),
      collapse = "."
    ))
  }
  if (!is.character(table) || length(table) != 1L || table %in% c(NA, "")) {
    abort(c(
      "{.arg table} must be one name, a {.fn DBI::Id} or a {.fn DBI::SQL}.",
      x = "It is {describe(table)}."
    ))
  }
  if (inherits(table, "SQL")) {
    return(as.character(table))
  }
  quote_name(database, table)
}

# `name` (string) as an SQL identifier. sparklyr leaves some names that hold a
# backtick unquoted, and Spark expands "${...}" even inside quotes.
quote_name <- function(database, name) {
  if (database$dialect$name == "spark" && grepl("`|[$][{]", name)) {
    abort(c(
      "The name {quoted(name)} cannot be quoted safely for Spark.",
      i = "Count a view that gives it another name."
    ), "database")
  }
  as.character(from_driver(DBI::dbQuoteIdentifier(database$connection, name)))
}

# `text` (character) as SQL strings. sparklyr does not escape a backslash, so
# Spark gets the bytes in hexadecimal.
quote_text <- function(database, text) {
  quote <- function(text) {
    as.character(from_driver(DBI::dbQuoteString(database$connection, text)))
  }
  if (database$dialect$name != "spark") {
    return(quote(text))
  }
  hex <- vapply(enc2utf8(text), \(x) paste(charToRaw(x), collapse = ""), "")
  sprintf("CAST(UNHEX(%s) AS STRING)", quote(unname(hex)))
}

# The result of the query `sql` (string), as a data frame. `problem` (string)
# heads the error if it fails. dbGetQuery() would not do: RPostgreSQL's turns an
# error into a warning.
fetch_rows <- function(database, sql, problem = "The database query failed.") {
  connection <- database$connection
  result <- NULL
  on.exit(if (!is.null(result)) try(DBI::dbClearResult(result), silent = TRUE))
  rows <- from_driver(problem = problem, {
    if (database$dialect$name == "spark") {
      # sparklyr looks for placeholders, and misreads quotes inside names.
      result <- DBI::dbSendQuery(connection, "?", DBI::SQL(sql))
    } else if (inherits(connection, "PostgreSQLConnection")) {
      # This driver holds an interrupt until the query ends. It would then
      # strike before we had the result, which would block the connection.
      suspendInterrupts(result <- DBI::dbSendQuery(connection, sql))
    } else {
      result <- DBI::dbSendQuery(connection, sql)
    }
    DBI::dbFetch(result, n = -1)
  })
  as.data.frame(rows, optional = TRUE)
}

# Evaluates `call` (a call to DBI), and turns its failure into our error.
from_driver <- function(call, problem = "The connection cannot be used.") {
  tryCatch(call, error = function(error) {
    reason <- iconv(conditionMessage(error), "", "UTF-8", sub = "byte")
    reason <- substr(sub("(?s)\n\\s*at .*", "", reason, perl = TRUE), 1L, 400L)
    abort(c("{problem}", x = "{trimws(reason)}"), "database")
  })
}

# The labels of the column `role` (string) in `rows` (data frame), which hold
# each value as it is stored, and as text: its key.
value_labels <- function(rows, role) {
  keys <- rows[[paste0(role, "_key")]]
  values <- rows[[paste0(role, "_value")]]
  plain <- is.numeric(values) || is.logical(values) || inherits(values, "Date")
  # The text of a whole number is exact, where a double may not be.
  valued <- plain & !is.na(keys) & !grepl("^-?[0-9]+$", keys) &
    (!is.na(values) | is.nan(if (is.double(values)) values else 0))
  labels <- as_label(keys)
  labels[valued] <- as_label(values[valued])
  labels
}

# One more row than the memory limit lets a query bring back, at 500 bytes each.
most_fetched_rows <- function() {
  min(floor(memory_limit() / 500) + 1, .Machine$integer.max)
}

# Refuses a table with rows `lacking` (numbers, named by role) a value.
check_none_lacking <- function(lacking) {
  for (role in names(which(lacking > 0))) {
    abort(c(
      "Every row needs its {.arg {role}}.",
      x = "It is missing in {count_of(lacking[[role]], 'row')} of the table.",
      i = "Fill it in, or count a view without those rows."
    ), "missing")
  }
}

# `sql` (string) inside the dialect's pattern `form` (string).
in_dialect <- function(database, form, sql) {
  sprintf(database$dialect[[form]], sql)
}
