# Pieces of SQL that the queries share. A `database` is from open_table().
# Numbers come back as doubles, since drivers differ over integers past 2^31.

# How a row follows the one before it; `spell` closes what that one opened. A
# `shape` row describes whole paths, and a `pair` row two states at a lag.
links <- list(
  first = 0, move = 1, gap = 2, twice = 3, off = 4, unknown = 5, shape = 6,
  pair = 7, spell = 8
)

# `template` (character) as one string, with each "<name>" replaced by that
# entry of `...` (strings). It is done in one pass, so a name in the table that
# looks like a placeholder stays as it is. Of entries with one name, the first
# is used.
fill_sql <- function(template, ...) {
  values <- c(...)
  template <- paste(template, collapse = "\n")
  at <- gregexpr("<[a-z_]+>", template)
  names <- gsub("[<>]", "", regmatches(template, at)[[1L]])
  regmatches(template, at) <- list(values[names])
  template
}

# `x` (numeric) as SQL doubles.
sql_numbers <- function(database, x) {
  in_dialect(database, "double", sprintf("%.17e", as.double(x)))
}

# The column of `role` (string), or a constant if the table has none.
role_sql <- function(database, role) {
  database$columns[[role]] %||% "1"
}

key_sql <- function(database, role) {
  in_dialect(database, "text", role_sql(database, role))
}

# The roles of the covariates of `database`.
sql_key_roles <- function(database) {
  grep("^key[0-9]+$", names(database$columns), value = TRUE)
}

# `columns` (character), to go on with a list of columns in SQL.
more_columns <- function(columns) {
  paste(sprintf(", %s", columns), collapse = "")
}

# The parts of steps_sql() that read the covariates, and that pass them on.
covariates_sql <- function(database) {
  roles <- sql_key_roles(database)
  columns <- as.character(database$columns[roles])
  names <- c(sprintf("%s_key", roles), sprintf("%s_value", roles))
  read <- c(
    sprintf("NULLIF(%s, '')", in_dialect(database, "text", columns)),
    in_dialect(database, "value", columns)
  )
  c(
    read_keys = more_columns(sprintf("%s AS %s", read, names)),
    keys = more_columns(names)
  )
}
