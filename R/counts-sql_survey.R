# The queries that find what a table holds, before it is counted. Each function
# takes a `database` from open_table(), and gives SQL.

# For each group and state: their values and keys, the number `n` of rows, those
# with `no_id` and `no_time`, and those whose time SQLite holds as `textual`.
# It gives at `most` (number) rows.
survey_sql <- function(database, most) {
  tally <- function(test) {
    count <- paste("COUNT(CASE WHEN", test, "THEN 1 END)")
    in_dialect(database, "double", count)
  }
  value <- function(role) {
    in_dialect(database, "value", role_sql(database, role))
  }
  blank <- function(role) {
    paste0("COALESCE(", key_sql(database, role), ", '') = ''")
  }
  sqlite <- database$dialect$name == "sqlite"
  fill_sql(
    "SELECT group_key, group_value, state_key, state_value, <n> AS n,
       <no_id> AS no_id, <no_time> AS no_time, <textual> AS textual
     FROM (
       SELECT <group_key> AS group_key, <group> AS group_value,
         <state_key> AS state_key, <state> AS state_value,
         <blank_id> AS blank_id, <blank_time> AS blank_time, <text> AS is_text
       FROM <table> AS source
     ) AS surveyed
     GROUP BY group_key, group_value, state_key, state_value LIMIT <most>",
    most = sprintf("%.0f", most),
    n = in_dialect(database, "double", "COUNT(*)"), no_id = tally("blank_id"),
    no_time = tally("blank_time"), textual = tally("is_text"),
    group_key = key_sql(database, "group"), group = value("group"),
    state_key = key_sql(database, "state"), state = value("state"),
    blank_id = blank("id"), blank_time = blank("time"), table = database$table,
    text = if (sqlite) {
      paste0("TYPEOF(", database$columns$time, ") IN ('text', 'blob')")
    } else {
      "0 = 1"
    }
  )
}

sample_sql <- function(database) {
  fill_sql("SELECT <time> AS time_value FROM <table> AS source LIMIT 1",
    time = database$columns$time, table = database$table
  )
}

# The `least` and the `most` of times that are numbers, and any one that has a
# `fraction`.
span_sql <- function(database) {
  fill_sql(
    "SELECT MIN(t) AS least, MAX(t) AS most,
       MAX(CASE WHEN t <> <floor> THEN t END) AS fraction
     FROM (SELECT <time> AS t FROM <table> AS source) AS times",
    floor = in_dialect(database, "floor", "t"), table = database$table,
    time = in_dialect(database, "double", database$columns$time)
  )
}

# At `most` (number) distinct times, with their values if `dated` (logical).
times_sql <- function(database, dated, most) {
  time <- database$columns$time
  fill_sql(
    "SELECT DISTINCT <value> AS time_value, <key> AS time_key
     FROM <table> AS source LIMIT <most>",
    value = if (dated) time else in_dialect(database, "value", time),
    key = key_sql(database, "time"), table = database$table,
    most = sprintf("%.0f", most)
  )
}

# Are the times ISO timestamps so `uniform` that their text sorts as they do?
iso_sql <- function(database) {
  fill_sql(
    "SELECT CASE WHEN MIN(LENGTH(t)) = MAX(LENGTH(t))
       AND MIN(SUBSTR(t, 11, 1)) = MAX(SUBSTR(t, 11, 1))
       AND MIN(CASE WHEN t LIKE '____-__-_____:__%' AND t NOT LIKE '%+%'
         AND t NOT LIKE '%:%-%' AND UPPER(t) NOT LIKE '%M%'
         THEN 1 ELSE 0 END) = 1
       THEN 1 ELSE 0 END AS uniform
     FROM (SELECT <key> AS t FROM <table> AS source) AS times",
    key = key_sql(database, "time"), table = database$table
  )
}
