# What to simulate so that replicates pass through the same contexts as the
# data.

# null_designs() for `data` from model_data(). The plan also has the `table` of
# the model, and the data's `moves`, whose `from` is a context of it.
model_designs <- function(data, settings) {
  counts <- data$counts
  counts$design$paths <- cbind(data$units, unit = seq_len(nrow(data$units)))
  plan <- stopping_rules(counts, data$model, settings$stop, settings$horizon)
  rows <- planned_rows(data, plan$paths)
  found <- find_regimes(data$model, rows$keys)
  rows$regime <- found$ranks
  reach <- within_model(rows, data)
  planned <- list(table = found$table, rows = take_rows(rows, reach))
  if (settings$across_gaps && !is_continuous(data$model)) {
    planned <- span_gaps(planned$table, planned$rows)
  }
  table <- planned$table
  table$strata <- context_strata(table)
  moves <- context_moves(data, planned$rows, table)
  # Stays after a stop were set aside.
  dropped <- setdiff(counts$cells$from, plan$counts$cells$from)
  plan$counts$design <- data$counts$design
  list(
    table = table, counts = plan$counts,
    moves = take_rows(moves, !context_states(moves$from, table) %in% dropped),
    designs = list(scheduled_design(plan, planned$rows, table)),
    approximations = c(
      data$approximations, plan$approximations, attr(rows, "guesses"),
      if (!all(reach)) {
        "Some paths were simulated only as far as the model has matrices."
      }
    )
  )
}

# A row for each move of the `planned` units of `data`: its `unit`, its `source`
# among the rows of the data (NA after the unit's record), whether it is `known`
# and `seen`, and its `keys`. The attribute `guesses` says what was guessed.
planned_rows <- function(data, planned) {
  check_schedule_size(sum(planned$length))
  unit <- rep.int(seq_len(nrow(planned)), planned$length - 1)
  place <- sequence(planned$length - 1)
  recorded <- data$units$length[planned$unit][unit]
  source <- planned$begin[unit] + place - 1
  # The last row has keys, but begins no move.
  keys <- take_rows(data$keys, replace(source, place > recorded, NA))
  source[place >= recorded] <- NA
  keys <- carry_keys(keys, place, planned$begin[unit], data)
  rows <- list2DF(list(
    unit = unit, source = source, known = is.na(source) | data$known[source],
    seen = is.na(source) | data$seen[source]
  ))
  rows$keys <- keys$keys
  gapped <- anyNA(source) && !all(rows$known)
  structure(rows, guesses = c(keys$guesses, if (gapped) {
    "The gaps that paths would have had after their exit are unknown."
  }))
}

# Which of `rows` come before their unit meets a key with no matrix? Within the
# record of a unit of `data` that has not exited, such a key is an error.
within_model <- function(rows, data) {
  lacking <- is.na(rows$regime)
  if (!any(lacking)) {
    return(!lacking)
  }
  hidden <- which(lacking & !rows$seen)
  require_chains(data$model, take_rows(rows$keys, hidden))
  passed <- cumsum(lacking)
  passed == (passed - lacking)[match(rows$unit, rows$unit)]
}

# `table` and `rows`, with each gap as one move that has the product of the
# matrices of its steps. The number of steps becomes the key `lag`.
span_gaps <- function(table, rows) {
  move <- cumsum(rows$known)
  lags <- tabulate(move)
  long <- lags[move] > 1L
  spans <- unname(split(rows$regime[long], move[long]))
  distinct <- unique(spans)
  size <- length(table$states)
  n_regimes <- nrow(table$regimes)
  check_memory(
    context_bytes * length(distinct) * size^2, "The moves across these gaps"
  )
  block <- \(regime) table$matrix[block_rows(regime, size), , drop = FALSE]
  products <- lapply(
    distinct, \(span) Reduce(chain_product, lapply(span, block))
  )
  table$matrix <- stack_rows(c(list(table$matrix), products))
  table$regimes <- take_rows(
    table$regimes, c(seq_len(n_regimes), vapply(distinct, `[`, 0L, 1L))
  )
  table$regimes$lag <- c(rep(1, n_regimes), lengths(distinct))
  rows <- take_rows(rows, rows$known)
  rows$regime[lags > 1L] <- n_regimes + match(spans, distinct)
  list(table = table, rows = rows)
}

# The moves of `data`, summed by `from` (a context of `table`) and `to`. `rows`
# are the planned ones.
context_moves <- function(data, rows, table) {
  strata <- data$strata
  if (is.null(strata)) {
    rows <- take_rows(rows, rows$seen & !is.na(rows$source))
    regimes <- rows$regime
    strata <- list(
      from = data$history[rows$source], to = data$to[rows$source],
      n = rep(1, nrow(rows))
    )
  } else {
    known <- seq_len(nrow(table$regimes))
    ranks <- key_ranks(list2DF(nrow = length(known) + nrow(strata), Map(
      c, key_labels(table$regimes), key_labels(strata[names(table$regimes)])
    )))
    regimes <- match(ranks[-known], ranks[known])
  }
  strata$from <- (regimes - 1L) * n_histories(table) + strata$from
  # Only the stays after an exit can be in a regime that no replicate reaches.
  sum_moves(lapply(strata[cell_columns], `[`, !is.na(regimes)))
}

# The design for the core: the units of `plan`, with these `rows` of `table`.
scheduled_design <- function(plan, rows, table) {
  units <- plan$paths
  n_moves <- tabulate(rows$unit, nrow(units))
  paths <- list(
    start = units$history, length = n_moves + 1, n = units$n,
    first = units$first
  )
  if (nrow(table$regimes) == 1L && all(rows$seen)) {
    return(core_design(paths, plan$stop))
  }
  design <- core_design(lapply(paths, `[`, 1L), plan$stop)
  paths$first <- paths$first - min(paths$first)
  design[c(names(paths), "gaps", "before", "regimes")] <- c(paths, list(
    gap_positions(character(nrow(units))), cumsum(n_moves) - n_moves,
    ifelse(rows$seen, rows$regime, -rows$regime)
  ))
  design
}
