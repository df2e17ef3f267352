# The parts of a test of fit: what can be asked of a fit, and if not why not.

fit_questions <- c("moves", "time", "history", "lag")

# The weight of each part in the combined statistic. A score has one degree of
# freedom, so it finds its own fault with far fewer data than a table does. The
# covariates share their weight.
fit_weights <- c(table = 1, score = 2, covariates = 2)

# One statistic, called `name` (string), which answers the question `kind`
# (string). A score has its `values`, as in new_question(). A table has its
# `strata`, from new_strata(), and their `levels` (character).
new_part <- function(name, kind = "deviance", values = NULL, strata = NULL,
                     levels = NULL) {
  list(
    name = name, kind = kind, values = values, strata = strata,
    levels = as.character(levels),
    weight = fit_weights[[if (is.null(strata)) "score" else "table"]]
  )
}

# The part called `name` (string) that compares strata of a `kind` (string) with
# each other. The dots go to new_strata().
table_part <- function(name, kind, levels, ..., relative = TRUE) {
  new_part(name,
    strata = new_strata(kind, length(levels), ..., relative = relative),
    levels = levels
  )
}

# The `parts` that answer `against` (the user's argument) in `trial` (from
# fit_trial()), and the reasons for which others were `skipped` (named
# character).
choose_parts <- function(trial, against) {
  records <- trial$records
  covariates <- if (trial$counted) {
    setdiff(names(records$keys), "time")
  } else {
    names(records$paths$covariates)
  }
  asked <- check_against(against, covariates)
  trial$moves <- trial_moves(trial)
  trial$has_speed <- has_speed(trial)
  found <- lapply(stats::setNames(nm = asked), function(question) {
    switch(question,
      moves = moves_parts(trial),
      time = time_parts(trial),
      history = history_parts(trial),
      lag = lag_parts(trial),
      covariate_parts(question, trial)
    )
  })
  skipped <- vapply(Filter(is.character, found), identity, "")
  if (length(skipped) > if (is.null(against)) length(asked) - 1L else 0L) {
    abort_untestable(skipped, named = !is.null(against))
  }
  found <- Filter(is.list, found)
  shared <- intersect(names(found), covariates)
  for (name in shared) {
    found[[name]][[1L]]$weight <-
      min(fit_weights[["table"]], fit_weights[["covariates"]] / length(shared))
  }
  list(
    parts = unlist(unname(found), recursive = FALSE), skipped = skipped,
    covariates = covariates
  )
}

# Refuses the `skipped` questions of choose_parts(), which the user may have
# `named` (logical).
abort_untestable <- function(skipped, named) {
  lines <- sprintf("{.val {names(skipped)[%1$d]}}: {skipped[%1$d]}",
    seq_along(skipped)
  )
  abort(c(
    if (named) {
      "{.arg fit} cannot be tested against {.val {names(skipped)}}."
    } else {
      "Nothing about {.arg fit} can be tested on its own data."
    },
    stats::setNames(lines, rep("x", length(lines)))
  ), "against")
}

# The questions that `against` asks of data with these `covariates` (character).
check_against <- function(against, covariates) {
  known <- c(fit_questions, covariates)
  asked <- against %||% known
  if (!is.character(asked) || length(asked) == 0L) {
    abort("{.arg against} must be text, not {describe(asked)}.", "against")
  }
  if (!all(asked %in% known)) {
    abort(c(
      "{.arg against} must be among {.or {.val {known}}}.",
      x = "It has {describe(asked[!asked %in% known])}.",
      i = "A fit knows the covariates that were kept with
           {.code trajectories(x, ..., covariates = )}."
    ), "against")
  }
  reserved <- c(fit_questions, "trend", "frailty", "duration")
  taken <- intersect(intersect(covariates, asked), reserved)
  if (length(taken) > 0L) {
    abort(c(
      "The covariate {.val {taken[1L]}} has the name of a part of the test.",
      i = "Rename it, and fit again."
    ), "against")
  }
  unique(asked)
}

# Each of the functions below gives a list of parts, or else the reason (string)
# why there is none.

needs_paths <- "It needs paths, and the fit has only counts."

moves_parts <- function(trial) {
  fit <- trial$fit
  spec <- fit$spec
  constrained <- if (spec$reversible) {
    any(vapply(model_members(fit), has_loop, NA))
  } else {
    traits(fit)$latent ||
      spec$continuous && !isTRUE(spec$timed) &&
      has_indirect_move(trial$panel$process)
  }
  if (!constrained) {
    return("The fit has a parameter for each move, so it matches their totals.")
  }
  levels <- if (is.null(spec$by)) "all" else key_text(fit$keys)
  list(table_part(
    "moves", "planned", levels, trial_groups(trial), relative = FALSE
  ))
}

# The group of the fit that makes each row of the panel of `trial`.
trial_groups <- function(trial) {
  if (is.null(trial$fit$spec$by)) {
    rep.int(1L, length(trial$unit))
  } else {
    trial$panel$regime
  }
}

# Do the moves of `chain` form a loop through three states or more? Without one,
# every chain on those moves is reversible.
has_loop <- function(chain) {
  cells <- matrix_cells(chain$matrix)
  class <- cell_classes(cells, chain$states)
  n_pairs <- sum(cells$from < cells$to & class[cells$from] == class[cells$to])
  n_pairs > length(class) - max(class)
}

# Can `process` (continuous) go between two states that no one rate joins?
has_indirect_move <- function(process) {
  direct <- diag(process$n_recorded) > 0
  direct[cbind(process$moves$from, process$moves$to)] <- TRUE
  any(reachable(direct) & !direct)
}

time_parts <- function(trial) {
  seen <- trial$seen
  panel <- trial$panel
  times <- trial$time
  if (is.null(trial$periods) || !follows_by_time(trial$records) &&
    !varies_within(times[seen], trial_groups(trial)[seen])) {
    return(if (trial$counted && !"time" %in% strata_keys(trial$fit$counts)) {
      "It needs paths, or counts by time."
    } else if (all(times[seen] == times[seen[1L]])) {
      "All the moves begin at the same time since entry."
    } else {
      "The fit already has a chain for each time."
    })
  }
  # The middle of a stretch is safely inside the period that it was cut to.
  cut <- trial$records$about$continuous && length(trial$records$timed) > 0L
  middles <- as.double(times) + panel$lag / 2
  period <- findInterval(if (cut) middles else times, trial$periods$breaks) + 1L
  # Where a dated entry may end a stretch, its middle depends on the outcome.
  x <- if (cut) as.double(times) else middles
  c(
    list(table_part("time", "planned", trial$periods$levels, period)),
    if (trial$has_speed) list(new_part("trend", "speed", x))
  )
}

history_parts <- function(trial) {
  if (trial$counted) {
    return(needs_paths)
  }
  moves <- trial$moves
  if (follows_by_time(trial$records)) {
    moves <- take_rows(moves, moves$from != moves$to)
  }
  later <- which(moves$unit[-1L] == moves$unit[-nrow(moves)] &
    moves$start[-1L] == moves$start[-nrow(moves)]) + 1L
  states <- trial$fit$states
  c(
    if (varies_within(moves$from[later - 1L], moves$from[later])) {
      list(table_part("history", "history", states))
    },
    if (length(later) > 0L && moves$unit[1L] < max(moves$unit) &&
      trial$has_speed) {
      list(new_part("frailty", "frailty"))
    },
    if (traits(trial$fit)$latent && length(later) > 0L && trial$has_speed) {
      list(new_part("duration", "duration"))
    }
  ) %||% "No state is left after two different earlier ones."
}

# A data frame of the data's moves between known states in `trial`: the `unit`,
# the history `from`, the state `to`, the `lag`, and the row of the last
# `start`.
trial_moves <- function(trial) {
  records <- trial$records
  rows <- records$rows
  known <- which(
    !is.na(rows$state) & seq_len(nrow(rows)) <= records$units$end[rows$unit]
  )
  later <- which(rows$sight[known] %in% sights[c("visit", "entry")] &
    c(FALSE, diff(rows$time[known]) > 0 & diff(rows$unit[known]) == 0L))
  row <- known[later]
  before <- known[later - 1L]
  list2DF(list(
    unit = rows$unit[row], from = rows$history[before], to = rows$state[row],
    lag = rows$time[row] - rows$time[before],
    start = last_true(rows$sight == sights$start)[row]
  ))
}

# The lags of the Chapman-Kolmogorov check, in steps.
longer_lags <- c(2L, 4L, 8L)
# One product of matrices may take this many operations in each replicate.
most_product_cost <- 2e6

lag_parts <- function(trial) {
  if (trial$counted) {
    return(needs_paths)
  }
  records <- trial$records
  if (is_countable(records)) {
    return(longer_lag_parts(trial))
  }
  if (follows_by_time(records)) {
    moves <- trial$moves
    stay <- data.table::rleid(moves$start, moves$from)
    lags <- sum_by(moves$lag, stay, max(stay))[stay[moves$from != moves$to]]
  } else {
    waits <- visit_waits(trial$panel, records)
    lags <- stats::na.omit(waits[trial$seen])
  }
  if (all(lags == lags[1L])) {
    return("Apart from any dated exits, all the intervals have one length.")
  }
  ranges <- thirds(lags)
  list(if (follows_by_time(records)) {
    table_part("lag", "stay", ranges$levels, breaks = ranges$breaks)
  } else {
    table_part(
      "lag", "visits", ranges$levels, findInterval(waits, ranges$breaks) + 1L
    )
  })
}

longer_lag_parts <- function(trial) {
  seen <- trial$seen
  run <- data.table::rleid(trial$panel$regime[seen], seen - seq_along(seen))
  lags <- longer_lags[longer_lags <= max(tabulate(run))]
  if (length(lags) == 0L) {
    return("No path has two steps in a row under one matrix.")
  }
  n_cells <- length(trial$panel$process$moves$from) * length(trial$shared$row)
  if (n_cells == 0L || n_cells * length(trial$fit$states) > most_product_cost) {
    return("The fit is too large to take its powers in every replicate.")
  }
  list(table_part(
    "lag", "steps", paste(lags, "steps"), breaks = lags, relative = FALSE
  ))
}

# A numeric covariate with more values than this, the months, is cut in thirds.
most_covariate_values <- 12L

covariate_parts <- function(name, trial) {
  values <- trial_covariate(name, trial)
  at <- trial$seen[!is.na(values[trial$seen])]
  if (all(values[at] == values[at[1L]])) {
    return("It has no two different values.")
  }
  if (!varies_within(values[at], trial_groups(trial)[at])) {
    return("The fit already has a chain for each of its values.")
  }
  if (is.numeric(values) &&
    length(unique(values[at])) > most_covariate_values) {
    ranges <- thirds(values[at])
    strata <- factor(
      findInterval(values, ranges$breaks) + 1L, labels = ranges$levels
    )
  } else {
    strata <- key_strata(values)
  }
  several <- !trial$counted && nrow(trial$records$units) >= least_units
  list(table_part(name, "planned", levels(strata), strata, clustered = several))
}

# The covariate `name` (string) where each row of the panel of `trial` begins.
trial_covariate <- function(name, trial) {
  records <- trial$records
  keys <- if (trial$counted) {
    records$keys
  } else {
    row_keys(records, records$paths$covariates[name], everywhere = FALSE)
  }
  keys[[name]][pmax(trial$panel$row - 1L, records$units$begin[trial$unit])]
}

# Can the data of `trial` show a unit's speed? In steps, some state must be both
# kept and left.
has_speed <- function(trial) {
  moves <- trial$moves
  stays <- latest_states(moves$from, length(trial$fit$states)) == moves$to
  trial$fit$spec$continuous || varies_within(stays, moves$from)
}

# The `breaks` at which ranges begin that hold about a third of `x` (numbers or
# dates) each, by its weights `n` (numeric), and the `levels` that name them.
thirds <- function(x, n = rep(1, length(x))) {
  values <- sort(unique(x))
  below <- cumsum(sum_by(n, match(x, values), length(values))) / sum(n)
  starts <- 1L + unique(unlist(lapply(1:2 / 3, function(share) {
    which.min(abs(below[-length(below)] - share))
  })))
  shown <- values
  if (is.numeric(x) && any(x != round(x))) shown <- signif(values, 3L)
  first <- as_label(shown[c(1L, starts)])
  last <- as_label(shown[c(starts - 1L, length(values))])
  list(
    breaks = values[starts],
    levels = make.unique(ifelse(first == last, first, paste(first, "to", last)))
  )
}
