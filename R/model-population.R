# Questions about a population: a data frame of units, under a regression.

# Is the user's `at` such a data frame for `model`? For other models its rows
# are successive moves.
is_population <- function(at, model) {
  is.data.frame(at) && nrow(at) > 1L && traits(model)$regression
}

# The distinct `keys` of the units in `at` for `model`, and their `shares`. With
# `start` (vector), which has a label for each unit, it is among the keys.
population_units <- function(at, model, start = NULL) {
  by <- intersect(traits(model)$by, names(at))
  keys <- list2DF(Map(key_column, as.list(at)[by], by), nrow(at))
  if (anyNA(keys)) {
    abort(
      "{.arg at} lacks a covariate in
       {count_of(sum(!stats::complete.cases(keys)), 'row')}.", "key"
    )
  }
  distinct <- distinct_keys(
    list2DF(c(keys, if (!is.null(start)) list(start)), nrow(at))
  )
  first <- match(seq_len(nrow(distinct$keys)), distinct$ranks)
  list(
    keys = take_rows(keys, first), start = start[first],
    shares = tabulate(distinct$ranks) / nrow(at)
  )
}

# The mean over the units in `at` of `value_of` (function of one unit's keys).
mean_over <- function(at, model, value_of) {
  units <- population_units(at, model)
  total <- 0
  for (i in cli::cli_progress_along(units$shares, "Following the units")) {
    value <- withCallingHandlers(value_of(as.list(take_rows(units$keys, i))),
      ergodic_message = \(message) if (i > 1L) tryInvokeRestart("muffleMessage")
    )
    total <- value * units$shares[i] + total
  }
  total
}

# A function that gives the mean forecast of a known model like that of
# `outlook`, at `times` (numeric), for the `units` from population_units().
# Their first states have the chances `starts`: a matrix with a row for each
# unit. All are followed together, as a panel without records.
population_forecast <- function(outlook, units, starts, times) {
  about <- traits(outlook$model)
  speeds <- key_speeds(outlook)
  grid <- if (about$continuous) unique(c(0, times)) else 0:max(times)
  begins <- matrix_cells(starts * units$shares)
  n <- length(grid) - 1L
  check_records_size(nrow(begins) * (n + 1))
  keys <- outlook$at[setdiff(names(outlook$at), names(units$keys))]
  keys <- list2DF(c(units$keys, lapply(keys, rep, length(units$shares))))
  # Each unit's first row is its start, and takes no time.
  keys <- advance_keys(
    take_rows(keys, rep(begins$from, each = n + 1L)), speeds,
    c(0, grid[seq_len(n)])
  )
  spans <- rep(c(0, diff(grid)), nrow(begins))
  within <- speeds[about$continuous & names(speeds) != "step"]
  pieces <- cut_intervals(outlook$model, keys, spans, within)
  ends <- matrix(cumsum(tabulate(pieces$interval)), n + 1L)
  distinct <- distinct_keys(pieces$keys)
  size <- length(pieces$lag)
  plan <- list(
    lag = pieces$lag, record = replace(integer(size), ends[1L, ], begins$to),
    sight = replace(rep(sights$pass, size), ends[1L, ], sights$start),
    watched = logical(size), keys = distinct$keys, needed = TRUE, free = FALSE,
    units = list(
      begin = ends[1L, ], end = ends[n + 1L, ], weight = begins$value
    )
  )
  rows <- ends[match(times, grid), , drop = FALSE]
  weights <- rep(begins$value, each = length(times))
  function(model) {
    found <- panel_model(plan, model)
    panel <- c(plan, list(regime = found$regime[distinct$ranks]))
    chances <- core(
      cpp_posterior(found$process, panel, new_execution(1L, "Forecasting"))
    )
    chances[cbind(ends[1L, ], begins$to)] <- 1
    unname(rowsum(chances[rows, , drop = FALSE] * weights, c(row(rows))))
  }
}
