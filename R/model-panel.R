# Records as the core takes them, and what the core finds in them.

# The panel of `records`: a row for each stretch of time under one regime, with
# the fields of the core's Row and Plan, and the model as its `process`. Each
# also has the `row` of the records that it leads to. The process is `free`
# (logical) as in core_model(). If `exact` (logical), a dated entry has the
# rates of its very time, and not those of its stretch.
new_panel <- function(records, free = FALSE, exact = FALSE) {
  rows <- records$rows
  units <- records$units
  pieces <- record_pieces(records, exact)
  row <- pieces$row
  sight <- rows$sight[row]
  early <- which(!ends_run(row))
  sight[early] <- ifelse(
    sight[early] %in% c(sights$start, sights$gap), sights$gap, sights$pass
  )
  place <- cumsum(tabulate(row, nrow(rows)))
  size <- length(records$model$states)
  # A visit that is only planned has no record, and any will do.
  record <- replace(rows$record, is.na(rows$record), 1L)
  panel <- list(
    row = row, lag = pieces$lag, sight = sight, record = record[row],
    watched = rows$watched[row], censoring = as.integer(rows$censoring[row]),
    stop = replace(records$stop %||% numeric(size), records$absorbing, 1),
    units = list(
      begin = place[units$begin], end = place[units$end],
      planned_end = place[units$last], weight = units$weight,
      copies = as.double(units$copies)
    ),
    keys = pieces$keys, key = pieces$key, free = free,
    timed = records$timed, sets = records$sets
  )
  moving <- units$end > units$begin
  needed <- row <= units$end[rows$unit[row]] & moving[rows$unit[row]]
  panel$needed <- tabulate(pieces$key[needed], NROW(pieces$keys)) > 0L
  found <- panel_model(panel, records$model)
  panel$process <- found$process
  panel$regime <- found$regime[pieces$key]
  lacking <- which(is.na(panel$regime))
  if (length(lacking) > 0L) {
    # A plan ends where the model has no more matrices.
    unit <- rows$unit[row[lacking]]
    first <- begins_run(unit)
    panel$units$planned_end[unit[first]] <-
      pmax(lacking[first] - 1L, panel$units$begin[unit[first]])
    panel$regime[lacking] <- 1L
    panel$cut_short <- any(moving[unit])
  }
  panel
}

# The stretches of `records`, for new_panel(): the `row` and `lag` of each, and
# its `key` among the distinct `keys`.
record_pieces <- function(records, exact) {
  rows <- records$rows
  about <- records$about
  row <- seq_len(nrow(rows))
  before <- replace(row - 1L, records$units$begin, records$units$begin)
  # Subtraction leaves noise in the last digits, which would set equal lags
  # apart.
  lag <- rows$time - rows$time[before]
  lag <- if (about$continuous) signif(lag, 10L) else as.double(lag > 0)
  if (is.null(about$by)) {
    return(list(row = row, lag = lag, key = rep.int(1L, length(row))))
  }
  keys <- take_rows(records$keys[about$by], before)
  speeds <- records$speeds
  if (about$continuous && length(speeds) > 0L) {
    if (exact && any(rows$sight == sights$entry)) {
      row <- rep.int(row, 1L + (rows$sight == sights$entry))
      instant <- !begins_run(row)
      keys <- advance_keys(
        take_rows(keys, row), speeds, instant * lag[row] * (1 - 1e-9)
      )
      lag <- lag[row] * !instant
    }
    told <- stats::complete.cases(keys)
    if (!all(told)) {
      keys <- take_rows(keys, ifelse(told, seq_along(told), which(told)[1L]))
    }
    pieces <- cut_intervals(records$model, keys, lag, speeds)
    row <- row[pieces$interval]
    lag <- pieces$lag
    # A first record needs no rates of its own, so it takes those that follow.
    moving <- which(lag > 0 | rows$sight[row] == sights$entry |
      about$latent & about$regression)
    keys <- take_rows(pieces$keys, moving[
      pmin(findInterval(seq_along(lag) - 1L, moving) + 1L, length(moving))
    ])
  }
  distinct <- distinct_keys(keys)
  list(row = row, lag = lag, keys = distinct$keys, key = distinct$ranks)
}

# core_model() of `model` at the keys of `panel`, with the records that the
# panel has and its timed states.
panel_model <- function(panel, model) {
  found <- core_model(model, panel$keys, panel$needed, panel$free)
  process <- found$process
  size <- process$n_recorded
  emission <- process$emission
  process$timed <- setdiff(
    seq_len(emission$n_rows), emission$from[!emission$to %in% panel$timed]
  )
  showing <- emission$from[emission$to %in% panel$timed]
  if (process$continuous && any(tabulate(emission$from)[showing] > 1L)) {
    abort("A state that is {.arg timed} must be recorded truly.", "recording")
  }
  sets <- c(as.list(seq_len(size)), panel$sets)
  process$records <- list(
    n_rows = length(sets), from = rep.int(seq_along(sets), lengths(sets)),
    to = unlist(sets)
  )
  list(process = process, regime = found$regime)
}

# The log-likelihood of each unit of `panel`, without its weight.
unit_log_likelihoods <- function(panel) {
  execution <- new_execution(1L, "Finding the likelihood")
  core(cpp_log_likelihoods(panel$process, panel, execution))
}

# The ways to divide predictions into strata, and the statistics of a test, in
# the order of the core's Strata and Question.
strata_kinds <- c("planned", "visits", "state", "history", "stay", "steps")
question_kinds <- c(
  "deviance", "worst_stratum", "pearson", "worst_cell", "trend", "stays",
  "drift", "exits", "speed", "duration", "frailty"
)

# A table of observed and expected moves, of a `kind` (string) and with `size`
# (number) strata. The other fields are those of the core's Strata.
new_strata <- function(kind, size, of_row = NULL, breaks = NULL,
                       relative = FALSE, clustered = FALSE) {
  list(
    kind = match(kind, strata_kinds), size = size, of_row = as.integer(of_row),
    breaks = as.double(breaks), relative = relative, clustered = clustered
  )
}

# A statistic of a `kind` (string): of the `table` (position), or of `values`
# (numeric, by row of the panel).
new_question <- function(kind, table = 1L, values = NULL) {
  list(
    kind = match(kind, question_kinds), table = table,
    values = as.double(values)
  )
}

# What the core needs in order to ask `questions` (list) about the `tables`
# (list) of `panel`. `shared` is from shared_visits(). The process is `refit`
# (logical) to each replicate, and may be `reversible` (logical).
new_examination <- function(panel, tables, questions = list(),
                            shared = shared_visits(panel), refit = FALSE,
                            reversible = FALSE) {
  # Rows of a table can be as sparse as the model's, if no move can be outside
  # it.
  stepwise <- !panel$process$continuous && panel$process$direct &&
    !any(panel$sight == sights$pass) && length(panel$sets) == 0L
  list(
    process = panel$process, panel = panel, tables = tables,
    questions = questions, shared = shared, refit = refit,
    reversible = reversible, sparse = stepwise && panel$free
  )
}

# Visits that share their predictions may fill this many numbers.
most_shared_values <- 4e6

# The kinds of visit in `panel` that share their predictions: the `kind` of each
# row or NA, and a `row` and the `lag` of each kind. Distinct lags are put into
# at most `n_lags` (number) classes, which changes a statistic but not its
# level.
shared_visits <- function(panel, n_lags = Inf) {
  process <- panel$process
  none <- list(kind = integer(), row = integer(), lag = numeric())
  at <- which(panel$sight == sights$visit & panel$lag > 0)
  if (!process$direct || length(at) == 0L ||
    process$continuous && length(process$timed) > 0L) {
    return(none)
  }
  lag <- panel$lag[at]
  if (process$continuous && length(unique(lag)) > n_lags) {
    class <- ceiling(rank(lag, ties.method = "min") * n_lags / length(lag))
    middles <- sort(lag)[
      ceiling((seq_len(n_lags) - 0.5) * length(lag) / n_lags)
    ]
    lag <- middles[class]
  }
  kind <- key_ranks(list2DF(list(regime = panel$regime[at], lag = lag)))
  size <- process$moves$n_rows
  width <- if (process$continuous) size^2 else length(process$moves$from)
  if (max(kind) > 1L && max(kind) * width > most_shared_values) {
    return(none)
  }
  first <- match(seq_len(max(kind)), kind)
  list(
    kind = replace(rep(NA_integer_, length(panel$lag)), at, kind),
    row = at[first], lag = lag[first]
  )
}

# The moves of `panel` within each `stratum` (integer or NA, by row): a data
# frame of the `stratum`, the history `from`, the state `to`, and the count that
# is `observed` and `expected`. The attribute "impossible" has those that the
# model rules out, with their row as the stratum.
expected_moves <- function(panel, stratum = rep.int(1L, length(panel$lag))) {
  size <- max(stratum, 1L, na.rm = TRUE)
  width <- panel$process$n_recorded
  histories <- as.double(size) * panel$process$moves$n_rows
  check_memory(
    4 * histories + 120 * width * min(histories, length(stratum)),
    "The moves that the model expects"
  )
  found <- core(cpp_examine(
    new_examination(panel, list(new_strata("planned", size, stratum)))
  ))
  structure(list2DF(found$cells[[1L]]), impossible = list2DF(found$impossible))
}

# The core's fit of `panel` from the parameters `start` (numeric), on `threads`
# (number). With `rates` (logical) it has their curvature.
fit_panel <- function(panel, start, threads, rates = FALSE) {
  panel$process$theta <- start
  core(cpp_fit(panel$process, panel, rates, new_execution(threads, "Fitting")))
}

# Refuses the core's `fit` if it found nothing under which the data can happen.
check_possible <- function(fit) {
  if (!is.finite(fit$log_likelihood)) {
    abort(c(
      "No chain was found under which the data are possible.",
      i = "Check {.arg allowed}, {.arg timed} and {.arg censored} against them."
    ), "convergence")
  }
  fit
}

# For each row of `panel`, the time from its end to that of its row of the
# records, which is later if that row was cut.
time_left <- function(panel) {
  elapsed <- cumsum(panel$lag)
  elapsed[cumsum(tabulate(panel$row))][panel$row] - elapsed
}
