# Planned records whose moves fall into a table of contexts, as a design for the
# samplers of counts. Those cost little more for a million units than for one.

# Does each move of `records` go between known states under one matrix?
is_countable <- function(records) {
  rows <- records$rows
  about <- records$about
  # A regression may have as many matrices as moves.
  counted <- !about$latent &&
    (!about$regression || is.null(records[["paths"]]$codes)) &&
    !any(rows$sight %in% sights[c("entry", "pass")]) &&
    !any(rows$record[rows$sight == sights$visit] > length(records$model$states),
      na.rm = TRUE
    )
  if (!counted || !about$continuous) {
    return(counted)
  }
  length(c(records$timed, records$speeds)) == 0L &&
    !is_uneven(move_lags(records))
}

# The time that each move of `records` takes.
move_lags <- function(records) {
  diff(records$rows$time)[duplicated(records$rows$unit)[-1L]]
}

# null_designs() for countable `records`, from plan_records(). It also has the
# `table` of the model, the `lag` of its moves, and the data's `moves`, whose
# `from` is a context of that table.
model_designs <- function(records) {
  rows <- records$rows
  units <- records$units
  model <- records$model
  by <- records$about$by
  # Each move has the keys of the row where it begins.
  begins <- which(duplicated(rows$unit, fromLast = TRUE))
  unit <- rows$unit[begins]
  distinct <- distinct_keys(take_rows(records$keys[by], begins))
  needed <- begins < units$end[unit] &
    !rows$state[begins] %in% records$absorbing
  found <- transitions(
    model, if (!is.null(by)) distinct$keys,
    tabulate(distinct$ranks[needed], nrow(distinct$keys)) > 0L
  )
  known <- !is.na(found$member)
  regime <- replace(cumsum(known), !known, NA)[distinct$ranks]
  found$member <- found$member[known]
  lag <- if (records$about$continuous) mean(move_lags(records)) else 1
  table <- context_table(
    model, if (!is.null(by)) take_rows(distinct$keys, known), lag, found
  )
  table$strata <- context_strata(table)
  # A plan ends where the model has no more matrices.
  reach <- last_true(is.na(regime)) < match(unit, unit)
  planned <- list2DF(list(
    unit = unit, regime = regime, seen = rows$sight[begins + 1L] == sights$visit
  ))
  moves <- context_moves(records, begins, regime, table)
  # Stays after a stop were set aside.
  stops <- which(records$stop == 1)
  list(
    table = table, lag = lag, counts = records$tested,
    moves = take_rows(moves, !context_states(moves$from, table) %in%
      setdiff(stops, records$tested$cells$from)),
    designs = list(scheduled_design(records, take_rows(planned, reach), table)),
    approximations = c(
      records$approximations,
      cut_short_text(any(!reach & units$end[unit] > units$begin[unit]))
    )
  )
}

# The approximation in a plan that was `cut` (logical or NULL) short, or NULL.
cut_short_text <- function(cut) {
  if (isTRUE(cut)) {
    "Some paths were simulated only as far as the model has matrices."
  }
}

# The moves of `records`, summed by `from` (a context of `table`) and `to`.
# Those that begin at the rows `begins` (positions) are in each `regime`
# (integer).
context_moves <- function(records, begins, regime, table) {
  moves <- records[["strata"]]
  rows <- records$rows
  if (is.null(moves)) {
    seen <- rows$sight[begins + 1L] == sights$visit &
      !is.na(rows$state[begins + 1L])
    begins <- begins[seen]
    regime <- regime[seen]
    moves <- list(
      from = rows$history[begins], to = rows$state[begins + 1L],
      n = records$units$n[rows$unit[begins]]
    )
  } else if (is.null(table$regimes)) {
    regime <- rep.int(1L, nrow(moves))
  } else {
    regime <- match_keys(
      moves, list(by = names(table$regimes), keys = key_labels(table$regimes))
    )
  }
  moves$from <- (regime - 1L) * n_histories(table) + moves$from
  # Only the stays after an exit can be in a regime that no replicate reaches.
  sum_moves(lapply(moves[cell_columns], `[`, !is.na(regime)))
}

# The design for the core: the units of `records`, which make the `planned`
# moves (data frame of `unit`, `regime` and `seen`) among the contexts of
# `table`.
scheduled_design <- function(records, planned, table) {
  units <- records$units
  n_moves <- tabulate(planned$unit, nrow(units))
  stride <- if (records$about$continuous) {
    mean(move_lags(records))
  } else {
    step_time(records[["paths"]])
  }
  first <- units[["first"]] %||% round(records$rows$time[units$begin] / stride)
  paths <- list(
    start = records$rows$history[units$begin], length = n_moves + 1,
    n = units$n,
    first = first
  )
  if (NROW(table$regimes) <= 1L && all(planned$seen)) {
    return(core_design(paths, records$stop))
  }
  design <- core_design(lapply(paths, `[`, 1L), records$stop)
  paths$first <- paths$first - min(paths$first)
  design[c(names(paths), "gaps", "before", "regimes")] <- c(paths, list(
    gap_positions(character(nrow(units))), cumsum(n_moves) - n_moves,
    ifelse(planned$seen, planned$regime, -planned$regime)
  ))
  design
}
