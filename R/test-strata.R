# The strata of a model: its periods, groups, lags or earlier states.

# A numeric key with more values than this is cut into `n_ranges` ranges.
most_strata <- 60L
n_ranges <- 6L

# For each key of `table` (from context_table()) that takes several values, a
# factor with the stratum of every context. It is ordered if a trend along it
# has a meaning. The earlier states of a higher order are the key `before`.
context_strata <- function(table) {
  size <- n_histories(table)
  keys <- lapply(table$regimes, \(key) rep(key_strata(key), each = size))
  if (table$order > 1L) {
    n_states <- length(table$states)
    earlier <- seq_len(size / n_states)
    keys$before <- factor(
      rep_len(rep(earlier, each = n_states), nrow(table$matrix)), earlier,
      history_labels(earlier, table$states, table$order - 1L)
    )
  }
  Filter(\(key) nlevels(key) > 1L, keys)
}

# The same for the rows of `panel`, from new_panel() of `records`. The key `lag`
# is the wait for each visit, and is missing at other rows.
panel_strata <- function(panel, records) {
  keys <- if (records$about$continuous && length(records$speeds) > 0L) {
    # Where a stretch ends may depend on the outcome, so its start counts.
    left <- time_left(panel) + panel$lag
    before <- pmax(
      panel$row - 1L, records$units$begin[records$rows$unit[panel$row]]
    )
    lapply(FUN = key_strata, advance_keys(
      take_rows(records$keys[records$about$by], before), records$speeds,
      round(left[match(panel$row, panel$row)] - left, 7L)
    ))
  } else {
    lapply(panel$keys, \(key) key_strata(key)[panel$key])
  }
  waits <- visit_waits(panel, records)
  keys$lag <- key_strata(waits)
  Filter(\(key) nlevels(key) > 1L, keys)
}

# For each row of `panel` that is a visit of `records`, the time or the steps
# since the last. NA at other rows, and wherever every move is dated.
visit_waits <- function(panel, records) {
  visits <- which(panel$sight <= sights$visit)
  waits <- rep(NA_real_, length(panel$lag))
  if (!follows_by_time(records)) {
    waits[visits] <- signif(diff(c(0, cumsum(panel$lag)[visits])), 7L)
  }
  replace(waits, panel$sight != sights$visit | waits == 0, NA)
}

# `key` (vector) as a factor of strata.
key_strata <- function(key) {
  values <- sort(unique(key), method = "radix")
  if (length(values) == 0L) {
    return(factor(key))
  }
  ordered <- is.ordered(key) || !(is.factor(key) || is.character(key))
  if (length(values) <= most_strata || !ordered) {
    return(
      factor(
        match(key, values), labels = make.unique(as_label(values)),
        ordered = ordered
      )
    )
  }
  range <- ceiling(seq_along(values) / length(values) * n_ranges)
  show <- function(x) as_label(if (is.numeric(x)) signif(x, 3L) else x)
  factor(range[match(key, values)], ordered = TRUE, labels = make.unique(paste0(
    show(values[!duplicated(range)]),
    if (is.numeric(key) && values[1L] >= 0) "-" else " to ",
    show(values[!duplicated(range, fromLast = TRUE)])
  )))
}

# `cells` (from compare_cells()) of `table`, added up by the state that they are
# `from`, the one they go `to` and their `stratum` (integer, by context).
pool_contexts <- function(cells, table, stratum = NULL) {
  pooled <- distinct_keys(list2DF(list(
    stratum = stratum[cells$from] %||% rep(1L, nrow(cells)),
    from = context_states(cells$from, table), to = cells$to
  )))
  sums <- pooled$keys
  sums$n <- sum_by(cells$n, pooled$ranks, nrow(sums))
  sums$expected <- sum_by(cells$expected, pooled$ranks, nrow(sums))
  rows <- data.table::rleidv(sums[c("stratum", "from")])
  sums$total <- sum_by(sums$n, rows, max(rows))[rows]
  sums$p <- sums$expected / pmax(sums$total, 1)
  sums
}

# The core's `cells` (list of tables from cpp_examine()) as one data frame of
# the moves within strata, as strata_cells() lays them out. `levels` (list)
# names the strata of each table, and the moves are those of `model`.
table_cells_by_key <- function(cells, levels, model) {
  sizes <- vapply(cells, \(own) length(own$to), 0L)
  cells <- data.table::rbindlist(cells)
  stratum <- cells$stratum +
    rep.int(cumsum(lengths(levels)) - lengths(levels), sizes)
  histories <- which(tabulate(cells$from) > 0L)
  labels <- character()
  labels[histories] <- history_labels(
    histories, model$states, model_order(model)
  )
  list2DF(list(
    key = rep.int(names(levels), sizes),
    level = unlist(levels, use.names = FALSE)[stratum],
    from = labels[cells$from], to = model$states[cells$to],
    observed = cells$observed, expected = cells$expected,
    residual = cell_residuals(cells$observed, cells$expected)
  ))
}
