# The rows that a database sends back, as the strata and the design of counts.

# The `strata` and `shapes` of `database`, each with a data frame `keys` of `by`
# (character). `steps` is from steps_sql(), and `clock` from table_clock().
fetch_strata <- function(database, steps, clock, by) {
  keyed <- keyed_sql(database, steps)
  strata <- fetch_rows(database, strata_sql(database, keyed, clock, by))
  shapes <- fetch_rows(database, keyed_shapes_sql(database, keyed))
  check_memory(500 * max(nrow(strata), nrow(shapes)), "Listing these strata",
    instead = "Round or group the columns in `by`."
  )
  time <- strata$moment
  if (!is.null(clock$per_day)) time <- round(time / clock$per_day)
  keys <- list(time = time, step = strata$place)
  fixed <- list(step = shapes$place)
  roles <- stats::setNames(sql_key_roles(database), setdiff(by, clock_keys))
  for (key in names(roles)) {
    column <- function(rows, suffix) rows[[paste0(roles[[key]], suffix)]]
    keys[[key]] <- value_labels(strata, roles[[key]])
    fixed[[key]] <- keys[[key]][
      match(column(shapes, "_fixed"), column(strata, "_key"))
    ]
  }
  strata$keys <- list2DF(keys[by])
  shapes$keys <- list2DF(fixed)
  list(strata = strata, shapes = shapes)
}

# `counted` (list of `cells` and `paths`) of the `groups` (their keys), with
# their part of `split` (from fetch_strata(), with the user's `na`). `code`
# (function) gives the codes of the keys of states, and `clock` is the one to
# keep.
found_strata <- function(counted, split, groups, code, clock) {
  rows <- lapply(split[c("strata", "shapes")], function(rows) {
    rows$from <- code(rows$from_key)
    rows$to <- code(rows$to_key)
    take_rows(rows, rows$group_key %in% groups & !is.na(rows$from + rows$to))
  })
  if (sum(rows$strata$n) != sum(counted$cells$n) ||
    sum(rows$shapes$n) != sum(counted$paths$n)) {
    abort_changed_table()
  }
  counted$strata <- c(rows$strata$keys, rows$strata[cell_columns])
  counted$paths <- c(found_shapes(rows$shapes), rows$shapes$keys)
  type_strata(counted, clock, na = split$na)
}

# `rows` (data frame) that describe paths, as the columns of a design.
found_shapes <- function(rows) {
  list(
    start = rows$from, end = rows$to, length = rows$n_states,
    gaps = sort_gaps(rows$gaps), first = rows$first_period, n = rows$n,
    stays = rows$stays
  )
}

# `gaps` (character) in order. A database may list those of a path in any.
sort_gaps <- function(gaps) {
  gaps <- as.character(gaps)
  gaps[is.na(gaps)] <- ""
  several <- grep(",", gaps, fixed = TRUE)
  gaps[several] <- vapply(gap_positions(gaps[several]), function(positions) {
    ends <- matrix(sort(positions), 2L)
    paste(sprintf("%.0f-%.0f", ends[1L, ], ends[2L, ]), collapse = ",")
  }, "")
  gaps
}

abort_changed_table <- function() {
  abort(c(
    "The table changed while it was being counted.",
    i = "Count a copy, or count inside a transaction that sees one snapshot."
  ), "database")
}
