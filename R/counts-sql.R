# The queries that count inside a database. Each function takes a `database`
# from open_table(), and gives SQL.

# The state of a row, given the `keys` (character) that the table has and their
# `codes` (integer). It is NULL if missing. Keys that have one code, as "1" and
# "1.0" may, become the first of them.
state_sql <- function(database, keys, codes) {
  state <- key_sql(database, "state")
  codes <- codes[!is.na(keys) & !duplicated(keys)]
  keys <- unique(keys[!is.na(keys)])
  other <- is.na(codes) | duplicated(codes)
  if (!any(other)) {
    return(state)
  }
  new <- quote_text(database, keys[match(codes[other], codes)])
  new[is.na(codes[other])] <- "NULL"
  cases <- paste("WHEN", quote_text(database, keys[other]), "THEN", new)
  paste("CASE", state, paste(cases, collapse = " "), "ELSE", state, "END")
}

# The WITH clause that ends in `ergodic_steps`: each row with its `period`, the
# states before and after it, its `link` to the row before, the time `elapsed`
# since then, and whether it `opens` or `closes` a run of known states. For
# periods, `elapsed` holds their origin instead (see time-kept.R). `clock` is
# from table_clock(), and `state` (string) from state_sql(). A unit's rows end
# at its first state among the keys `exits` (character or NULL).
steps_sql <- function(database, clock, state, exits = NULL) {
  # Some databases refuse to partition by a constant.
  partition <- c(group = "group_key", id = "id")
  partition <- partition[names(partition) %in% names(database$columns)]
  periods <- period_sql(database, clock, toString(partition))
  fill_sql(
    "WITH <lookup> ergodic_rows AS (
       SELECT <group> AS group_key, <id> AS id, <time> AS t, <shown> AS shown,
         <state> AS state, <closing> AS closing, <began> AS began <read_keys>
       FROM <table> AS source <join>
     ), ergodic_periods AS (
       SELECT group_key, id, t, shown, state, closing, began,
         <period> AS period, <off> AS astray <keys>
       FROM <rows>
     ), ergodic_pairs AS (
       SELECT group_key, id, t, shown, state, period, astray, closing,
         <paired> AS paired,
         LAG(state) OVER w AS previous, LEAD(state) OVER w AS upcoming,
         LAG(<same>) OVER w AS earlier, <ahead> AS ahead <keys>
       FROM ergodic_periods WINDOW w AS (<window>)
     ), ergodic_steps AS (
       SELECT group_key, id, shown, state, period, previous, upcoming, closing,
         t, <elapsed> AS elapsed <keys>,
         CASE WHEN t IS NULL THEN <unknown> WHEN astray = 1 THEN <off_link>
           <spell_links>
           WHEN earlier IS NULL THEN <first> WHEN earlier = <same> THEN <twice>
           WHEN <adjacent> THEN <move> ELSE <gap> END AS link,
         CASE WHEN previous IS NOT NULL AND <adjacent> THEN 0 ELSE 1 END
           AS opens,
         CASE WHEN upcoming IS NOT NULL AND ahead = 1 THEN 0 ELSE 1 END
           AS closes
       FROM ergodic_pairs
     )",
    group = key_sql(database, "group"), state = state, table = database$table,
    id = in_dialect(database, "exact", role_sql(database, "id")),
    rows = exits_sql(database, exits, partition),
    shown = database$columns$time, lookup_sql(database, clock$lookup),
    spell_sql(database, periods[["elapsed"]]), periods,
    covariates_sql(database),
    unlist(links[c("unknown", "first", "twice", "move", "gap")]),
    off_link = links$off
  )
}

# The part of steps_sql() that keeps the rows up to each unit's first among the
# `exits` (character or NULL). `partition` (character) makes a unit.
exits_sql <- function(database, exits, partition) {
  if (length(exits) == 0L) {
    return("ergodic_rows")
  }
  fill_sql(
    "(SELECT ergodic_rows.*,
        MIN(CASE WHEN state IN (<exits>) THEN t END) OVER (<unit>) AS ended
      FROM ergodic_rows) AS ergodic_ended
     WHERE t IS NULL OR ended IS NULL OR t <= ended",
    exits = toString(quote_text(database, exits)),
    unit = if (length(partition) > 0L) {
      paste("PARTITION BY", toString(partition))
    } else {
      ""
    }
  )
}

# The parts of steps_sql() that give each row its `time`, by way of `lookup`
# (data frame or NULL).
lookup_sql <- function(database, lookup) {
  if (is.null(lookup)) {
    return(c(lookup = "", join = "", time = database$columns$time))
  }
  rows <- paste0(
    "(", quote_text(database, lookup$key), ", ",
    sql_numbers(database, lookup$time), ")"
  )
  # SQLite indexes this table only if its key has a type and no list in it has
  # 2^15 rows. Without the index, each row of the data would scan all the times.
  lists <- split(rows, seq_along(rows) %/% 1e4)
  names <- paste0("ergodic_list", seq_along(lists))
  c(
    lookup = fill_sql(
      "<lists>, ergodic_times AS (
         SELECT <key> AS time_key, t FROM (<all>) AS listed LIMIT <n>
       ),",
      lists = toString(paste0(
        names, " (k, t) AS (VALUES ", vapply(lists, toString, ""), ")"
      )),
      all = paste("SELECT k, t FROM", names, collapse = " UNION ALL "),
      key = in_dialect(database, "text", "k"), n = sprintf("%d", length(rows))
    ),
    join = paste(
      "LEFT JOIN ergodic_times ON ergodic_times.time_key =",
      key_sql(database, "time")
    ),
    time = "ergodic_times.t"
  )
}

# The parts of steps_sql() that number the periods, as lay_visits() and
# lay_periods() do. `partition` (string) lists the columns that make a unit.
period_sql <- function(database, clock, partition) {
  window <- paste(
    if (nzchar(partition)) paste("PARTITION BY", partition), "ORDER BY t",
    if (is_spells(database)) ", closing"
  )
  if (is.null(clock$step)) {
    measure <- clock$measure %||% "double"
    times <- in_dialect(database, measure, c("t", "earlier"))
    return(c(
      window = window, period = paste0("ROW_NUMBER() OVER (", window, ")"),
      off = "0", same = "t", adjacent = "1 = 1", ahead = "1",
      elapsed = paste(in_dialect(database, "double", times), collapse = " - ")
    ))
  }
  parts <- c(
    window = window, period = "CAST(t AS BIGINT)", off = "0", same = "period",
    adjacent = "period - earlier = 1", ahead = "(LEAD(period) OVER w) - period",
    elapsed = "0"
  )
  if (clock$step != 1 || any(clock$time != floor(clock$time))) {
    step <- sql_numbers(database, clock$step)
    time <- in_dialect(database, "double", "t")
    first <- paste0("FIRST_VALUE(", time, ") OVER (", window, ")")
    steps <- paste0("(", time, " - ", first, ") / ", step)
    tolerance <- sql_numbers(database, step_tolerance)
    origin <- paste0("(", first, " / ", step, " + ", tolerance, ")")
    origin <- in_dialect(database, "floor", origin)
    parts[c("elapsed", "period", "off")] <- c(
      paste(time, "-", step, "* period"),
      paste0("CAST(", origin, " + ROUND(", steps, ") AS BIGINT)"),
      sprintf(
        "CASE WHEN ABS(%1$s - ROUND(%1$s)) > %2$s THEN 1 ELSE 0 END", steps,
        tolerance
      )
    )
  }
  parts
}

# After `steps` (string, from steps_sql()): the number `n` of rows with each
# `link` between two states, and the `shortest`, `longest` and `total` time
# elapsed. Further rows count the shapes of the paths or, at a `lag` (number),
# the pairs.
counts_sql <- function(database, steps, lag = 1) {
  number <- function(sql) in_dialect(database, "double", sql)
  fill_sql(
    "<steps>, <further>
     UNION ALL
     SELECT group_key, link, previous, state, <zero>, <zero>, '', <zero>, <n>,
       <shortest>, <longest>, <total>
     FROM ergodic_steps GROUP BY group_key, link, previous, state",
    steps = steps, zero = number("0"), n = number("COUNT(*)"),
    shortest = number("MIN(elapsed)"), longest = number("MAX(elapsed)"),
    total = number("SUM(elapsed)"),
    further = fill_sql(
      "<paths> SELECT group_key, <link> AS link, from_key, to_key,
         <n_states> AS n_states, <first_period> AS first_period, gaps,
         <stays> AS stays, <n> AS n, <zero> AS shortest, <zero> AS longest,
         <zero> AS total
       FROM ergodic_paths
       GROUP BY group_key, from_key, to_key, n_states, first_period, gaps,
         stays",
      paths = if (lag == 1) shapes_sql(database) else pairs_sql(lag),
      link = if (lag == 1) links$shape else links$pair,
      n_states = number("n_states"), first_period = number("first_period"),
      stays = number("stays"), n = number("COUNT(*)"), zero = number("0")
    )
  )
}

# The clause `ergodic_paths`, with the shape of each path. It needs only the
# rows at the ends of runs of known states, and those that begin a stay. They
# come from the clause `rows` (string), whose `kept` (character) columns give
# each path their least value.
shapes_sql <- function(database, rows = "ergodic_steps", kept = character()) {
  fill_sql(
    "ergodic_ends AS (
       SELECT group_key, id, state, previous, period, opens,
         FIRST_VALUE(period) OVER w AS origin, LAG(period) OVER w AS earlier,
         LEAD(period) OVER w AS later <kept>
       FROM <rows> WHERE state IS NOT NULL
         AND (opens + closes > 0 OR (previous <> state AND upcoming = state))
       WINDOW w AS (PARTITION BY group_key, id ORDER BY period, closing)
     ), ergodic_paths AS (
       SELECT group_key,
         MAX(CASE WHEN earlier IS NULL THEN state END) AS from_key,
         MAX(CASE WHEN later IS NULL THEN state END) AS to_key,
         MAX(period) - MIN(period) + 1 AS n_states, MIN(period) AS first_period,
         <gaps> AS gaps,
         MAX(CASE WHEN later IS NULL AND opens = 0 AND previous = state
           THEN period - earlier ELSE 0 END) AS stays <least>
       FROM ergodic_ends GROUP BY group_key, id
     )",
    rows = rows, kept = more_columns(kept),
    least = more_columns(sprintf("MIN(%1$s) AS %1$s", kept)),
    gaps = in_dialect(database, "join", paste(
      "CASE WHEN opens = 1 AND earlier IS NOT NULL THEN",
      in_dialect(database, "text", "earlier - origin + 2"), "|| '-' ||",
      in_dialect(database, "text", "period - origin"), "END"
    ))
  )
}

# The same clause with a row for each pair of states at `lag` (number). Among
# the periods that have one remainder, such states are neighbours.
pairs_sql <- function(lag) {
  fill_sql(
    "ergodic_lagged AS (
       SELECT group_key, state, LAG(state) OVER w AS previous,
         period - LAG(period) OVER w AS apart
       FROM ergodic_steps WINDOW w AS (
         PARTITION BY group_key, id, (period % <lag> + <lag>) % <lag>
         ORDER BY period
       )
     ), ergodic_paths AS (
       SELECT group_key, previous AS from_key, state AS to_key, 0 AS n_states,
         0 AS first_period, '' AS gaps, 0 AS stays
       FROM ergodic_lagged WHERE apart = <lag>
     )",
    lag = sprintf("%.0f", lag)
  )
}

# One row of `steps` that repeats a time, or is off the step.
fault_sql <- function(database, steps) {
  fill_sql(
    "<steps> SELECT <id> AS id, shown, link FROM ergodic_steps
     WHERE link IN (<twice>, <off>) LIMIT 1",
    steps = steps, id = in_dialect(database, "text", "id"), unlist(links)
  )
}
