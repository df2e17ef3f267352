# Strata in a database: one query for their moves, and one for the shapes of the
# paths with their keys. The covariates have the roles "key1", "key2" and so on.

# After `steps` (string, from steps_sql()), the clause `ergodic_keyed`: each row
# with its `place` in its path, and each covariate that is `fixed` along that.
keyed_sql <- function(database, steps) {
  fill_sql(
    "<steps>, ergodic_keyed AS (
       SELECT ergodic_steps.*, period - (MIN(period) OVER w) + 1 AS place
         <fixed>
       FROM ergodic_steps WINDOW w AS (PARTITION BY group_key, id)
     )",
    steps = steps, fixed = more_columns(sprintf(
      "CASE WHEN (MIN(%1$s_key) OVER w) = (MAX(%1$s_key) OVER w)
         THEN MIN(%1$s_key) OVER w END AS %1$s_fixed", sql_key_roles(database)
    ))
  )
}

# The number `n` of rows with each state, next state and value of the keys `by`
# (character). Rows that begin no move are counted too, with no next state.
strata_sql <- function(database, keyed, clock, by) {
  number <- function(sql) in_dialect(database, "double", sql)
  time <- in_dialect(database, clock$measure %||% "double", "t")
  fill_sql(
    "<keyed> SELECT group_key, from_key, to_key, moment, place <keys>, <n> AS n
     FROM (
       SELECT group_key, state AS from_key,
         CASE WHEN closes = 0 THEN upcoming END AS to_key, <time> AS moment,
         <place> AS place <keys>
       FROM ergodic_keyed
     ) AS moves
     GROUP BY group_key, from_key, to_key, moment, place <keys> LIMIT <most>",
    keyed = keyed, covariates_sql(database), n = number("COUNT(*)"),
    time = number(if ("time" %in% by) time else "0"),
    place = number(if ("step" %in% by) "place" else "0"),
    most = sprintf("%.0f", most_fetched_rows())
  )
}

# The number `n` of paths with each shape, first `place` and fixed covariates.
keyed_shapes_sql <- function(database, keyed) {
  number <- function(sql) in_dialect(database, "double", sql)
  kept <- c("place", sprintf("%s_fixed", sql_key_roles(database)))
  numbers <- c("n_states", "first_period", "stays", "place")
  texts <- c("group_key", "from_key", "to_key", "gaps", kept[-1L])
  fill_sql(
    "<keyed>, <paths> SELECT <texts>, <cast>, <n> AS n
     FROM ergodic_paths GROUP BY <texts>, <numbers> LIMIT <most>",
    keyed = keyed, paths = shapes_sql(database, "ergodic_keyed", kept),
    texts = toString(texts), numbers = toString(numbers),
    cast = toString(paste(number(numbers), "AS", numbers)),
    n = number("COUNT(*)"),
    most = sprintf("%.0f", most_fetched_rows())
  )
}
