# How the data of a fit were observed, so that replicates can be observed alike.
#
# A plan is a list of:
# - `units`: `n` of them begin with the history `start`;
# - their planned `moves`, each with its `unit`, its `group` in the fit, whether
#   it is `seen`, its `time` since entry and its `lag`;
# - the `covariates` of each planned move;
# - the data's `sample`: `n` moves `from` a history `to` a state over a `lag`,
#   within the move that was `planned`;
# - each state's chance to `stop` the record, and the `approximations` in it
# all.

# The plan of `fit`. `stop` and `horizon` are as in fit_test().
fit_plan <- function(fit, stop = NULL, horizon = NULL) {
  paths <- fit_paths(fit)
  timed <- fit_spec(fit)$timed
  plan <- if (is.null(paths)) {
    check_needs_paths(list(stop = stop, horizon = horizon))
    counted_plan(fit)
  } else if (!isTRUE(timed)) {
    visit_plan(fit, paths, stop, horizon)
  } else if (is.null(c(stop, horizon))) {
    dated_plan(fit, paths)
  } else {
    abort(
      "{.arg stop} and {.arg horizon} are not for a fit with
       {.code timed = TRUE}.",
      "design"
    )
  }
  if (nrow(plan$sample) == 0L) {
    abort(
      "The data of {.arg fit} never change state, so nothing can be tested.",
      "empty"
    )
  }
  stops <- plan$stop %||% numeric(length(fit$states))
  plan$stop <- replace(stops, absorbing_states(fit), 1)
  plan
}

# For steps, or for visits in continuous time.
visit_plan <- function(fit, paths, stop, horizon) {
  settings <- list(timed = fit_spec(fit)$timed, across_gaps = FALSE)
  data <- path_data(paths, fit, settings, "fit")
  counts <- data$counts
  counts$design$paths <- cbind(data$units, unit = seq_len(nrow(data$units)))
  rules <- stopping_rules(counts, fit, stop, horizon)
  absorbing <- absorbing_states(fit)
  units <- take_rows(rules$paths, !rules$paths$start %in% absorbing)
  if (nrow(units) == 0L) {
    return(list(sample = units))
  }
  rows <- planned_rows(data, units)
  lags <- rows$keys[["lag"]] %||% rep(1, nrow(rows))
  # After its record, a unit keeps the covariates of its last move.
  recorded <- carry_forward(rows$source)
  planned <- which(rows$seen & !data$paths$codes[recorded] %in% absorbing &
    !is.na(rows$source))
  at <- rows$source[planned]
  # A dated exit was planned as the visit after it, but keeps its own lag.
  own_lags <- lags[planned]
  if (is_continuous(fit)) own_lags <- visit_lags(data$paths)[at]
  list(
    units = list2DF(list(start = units$history, n = units$n)),
    moves = list2DF(list(
      unit = rows$unit, group = fit_groups_of(fit, rows$keys), seen = rows$seen,
      time = time_since_entry(lags, rows$unit), lag = lags
    )),
    covariates = take_rows(visit_covariates(paths, fit), recorded),
    sample = list2DF(list(
      planned = planned, from = data$history[at], to = data$to[at],
      lag = own_lags, n = rep(1, length(at))
    )),
    stop = rules$stop, approximations = c(
      data$approximations, rules$approximations, attr(rows, "guesses")
    )
  )
}

# For paths whose every move is dated. The intervals between their rows are the
# planned moves, within which a replicate may jump any number of times.
dated_plan <- function(fit, paths) {
  data <- match_paths(paths, fit, "fit")
  codes <- data$paths$codes
  absorbing <- absorbing_states(fit)
  at <- which(data$seen & !codes %in% absorbing)
  sample <- list2DF(list(
    planned = seq_along(at), from = codes[at], to = codes[at + 1L],
    lag = data$keys$lag[at], n = rep(1, length(at))
  ))
  if (length(at) == 0L) {
    return(list(sample = sample))
  }
  unit <- data.table::rleid(path_numbers(data$paths)[at])
  time <- time_since_entry(sample$lag, unit)
  last <- which(!duplicated(unit, fromLast = TRUE))
  exited <- sample$to[last] %in% absorbing
  ends <- planned_ends(time[last] + sample$lag[last], exited)
  list(
    units = list2DF(list(
      start = sample$from[!duplicated(unit)], n = rep(1, length(last))
    )),
    moves = list2DF(list(
      unit = unit, group = fit_groups_of(fit, take_rows(data$keys, at)),
      seen = rep(TRUE, length(at)), time = time,
      lag = replace(sample$lag, last, ends - time[last])
    )),
    covariates = take_rows(visit_covariates(paths, fit), at), sample = sample,
    approximations = if (any(exited)) {
      paste0(
        "Recording stopped at an exit in ", count_of(sum(exited), "path"),
        ". Each was simulated for as long as the other paths were followed, ",
        "or else until its exit."
      )
    }
  )
}

# The `ends` (numeric) of some records, with those that `exited` (logical) taken
# from the survivors.
planned_ends <- function(ends, exited) {
  loans <- core(cpp_borrow_follow_up(list(
    begin = 0 * ends, exit = ifelse(exited, ends, Inf), end = ends,
    n = rep(1, length(ends))
  )))
  longest <- max(ends) * if (all(exited)) open_ended else 1
  replace(ends, loans$group, c(longest, ends)[loans$donor + 1L])
}

# For a fit to counts: the moves out of each state, in each stratum, are fixed.
counted_plan <- function(fit) {
  counts <- fit$counts
  if (isTRUE(counts$lag > 1)) {
    abort(c(
      "{.arg fit} was fitted to pairs of states {counts$lag} steps apart.",
      x = "Such pairs overlap, so no test takes them as independent."
    ), "design")
  }
  keys <- strata_keys(counts)
  cells <- counts$strata %||% counts$cells
  cells <- take_rows(cells, !cells$from %in% absorbing_states(fit) &
    stats::complete.cases(cells[fit[["by"]]]))
  unit <- data.table::frankv(cells[c(keys, "from")], ties.method = "dense")
  rows <- take_rows(cells, match(seq_len(max(unit, 0L)), unit))
  each <- function(value) rep(value, nrow(rows))
  list(
    units = list2DF(list(
      start = rows$from, n = sum_by(cells$n, unit, nrow(rows))
    )),
    moves = list2DF(list(
      unit = seq_len(nrow(rows)), group = fit_groups_of(fit, rows),
      seen = each(TRUE), time = rows[["time"]] %||% each(0), lag = each(1)
    )),
    covariates = rows[setdiff(keys, "time")],
    sample = take_rows(list2DF(list(
      planned = unit, from = cells$from, to = cells$to,
      lag = rep(1, nrow(cells)), n = cells$n
    )), order(unit)),
    counted = TRUE, approximations = paste(
      "The fit has counts and no paths, so the moves out of each state were",
      "held fixed."
    )
  )
}

# The covariates of `paths` (trajectories), for the rows that `fit` looks at.
visit_covariates <- function(paths, fit) {
  keys <- path_keys(paths, names(paths$covariates))
  if (is_continuous(fit)) take_rows(keys, !is.na(paths$codes)) else keys
}

# The member of `fit` for each row of `keys` (data frame). Only a move that was
# not recorded can lack one, and takes that of the move before.
fit_groups_of <- function(fit, keys) {
  if (!is_varying(fit)) {
    return(rep(1L, nrow(keys)))
  }
  distinct <- distinct_keys(keys[fit$by])
  carry_forward(match_keys(distinct$keys, fit)[distinct$ranks])
}

# `x` (vector) with each missing value replaced by the last known one, or else
# by the first.
carry_forward <- function(x) {
  known <- !is.na(x)
  x[known][pmax(cumsum(known), 1L)]
}

# When each of some moves begins, given their `lags` and their `unit` (numeric).
time_since_entry <- function(lags, unit) {
  elapsed <- cumsum(lags) - lags
  # Subtraction leaves noise in the last digits, which would set equal times
  # apart.
  signif(elapsed - elapsed[match(unit, unit)], 7L)
}
