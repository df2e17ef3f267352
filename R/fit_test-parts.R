# The parts of a test of fit: what can be asked of a fit, and if not why not.

fit_questions <- c("moves", "time", "history", "lag")

# The weight of each part in the combined statistic. A score has one degree of
# freedom, so it finds its own fault with far fewer data than a table does. The
# covariates share their weight.
fit_weights <- c(table = 1, score = 2, covariates = 2)

# One statistic, called `name` (string). `kind` (string) and `values` (numeric)
# are as in the core's FitPart. A table has the `levels` (character) of its
# strata.
new_part <- function(name, kind = name, values = numeric(), levels = NULL) {
  list(
    name = name, kind = kind, values = as.double(values),
    levels = as.character(levels),
    weight = fit_weights[[if (is.null(levels)) "score" else "table"]]
  )
}

# The `parts` that answer `against` (the user's argument) for `fit` under its
# `plan`, and the reasons for which others were `skipped` (named character).
choose_parts <- function(fit, plan, against) {
  covariates <- names(plan$covariates)
  asked <- check_against(against, covariates)
  found <- lapply(stats::setNames(nm = asked), function(question) {
    switch(question,
      moves = moves_parts(fit),
      time = time_parts(fit, plan),
      history = history_parts(fit, plan),
      lag = lag_parts(fit, plan),
      covariate_parts(question, plan)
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
  list(parts = unlist(unname(found), recursive = FALSE), skipped = skipped)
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
  reserved <- c(fit_questions, "trend", "frailty")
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

moves_parts <- function(fit) {
  spec <- fit_spec(fit)
  constrained <- if (spec$reversible) {
    has_loop
  } else if (spec$continuous && !isTRUE(spec$timed)) {
    has_indirect_move
  }
  if (is.null(constrained) || !any(vapply(fit_members(fit), constrained, NA))) {
    return("The fit has a parameter for each move, so it matches their totals.")
  }
  levels <- if (is_varying(fit)) key_text(fit$keys) else "all"
  list(new_part("moves", levels = levels))
}

# Do the moves of `chain` form a loop through three states or more? Without one,
# every chain on those moves is reversible.
has_loop <- function(chain) {
  cells <- matrix_cells(chain$matrix)
  class <- cell_classes(cells, chain$states)
  n_pairs <- sum(cells$from < cells$to & class[cells$from] == class[cells$to])
  n_pairs > length(class) - max(class)
}

# Can `chain` (continuous) go between two states that no one rate joins?
has_indirect_move <- function(chain) {
  direct <- chain$rates > 0 | diag(length(chain$states)) > 0
  any(reachable(direct) & !direct)
}

time_parts <- function(fit, plan) {
  sample <- plan$sample
  times <- plan$moves$time[sample$planned]
  if (!varies_within(times, plan$moves$group[sample$planned])) {
    return(if (isTRUE(plan$counted) && !"time" %in% strata_keys(fit$counts)) {
      "It needs paths, or counts by time."
    } else if (all(times == times[1L])) {
      "All the moves begin at the same time since entry."
    } else {
      "The fit already has a chain for each time."
    })
  }
  ranges <- if (isTRUE(fit_spec(fit)$timed)) {
    thirds((times + sample$lag)[sample$from != sample$to])
  } else {
    thirds(times, sample$n)
  }
  c(
    list(new_part("time", "time", ranges$breaks, ranges$levels)),
    if (has_speed(fit, sample)) list(new_part("trend"))
  )
}

history_parts <- function(fit, plan) {
  if (isTRUE(plan$counted)) {
    return(needs_paths)
  }
  sample <- plan$sample
  unit <- plan$moves$unit[sample$planned]
  later <- which(diff(sample$planned) == 1L & diff(unit) == 0L) + 1L
  # The last jump's first state, where every move is dated.
  if (isTRUE(fit_spec(fit)$timed)) {
    later <- later[sample$from[later - 1L] != sample$from[later]]
  }
  c(
    if (varies_within(sample$from[later - 1L], sample$from[later])) {
      list(new_part("history", levels = fit$states))
    },
    if (unit[1L] < max(unit) && length(later) > 0L && has_speed(fit, sample)) {
      list(new_part("frailty"))
    }
  ) %||% "No state is left after two different earlier ones."
}

# The lags of the Chapman-Kolmogorov check, in steps.
longer_lags <- c(2L, 4L, 8L)
# One product of matrices may take this many operations in each replicate.
most_product_cost <- 2e6

lag_parts <- function(fit, plan) {
  if (isTRUE(plan$counted)) {
    return(needs_paths)
  }
  if (in_steps(fit, plan)) {
    return(longer_lag_parts(fit, plan))
  }
  sample <- plan$sample
  timed <- fit_spec(fit)$timed
  lags <- if (isTRUE(timed)) {
    jumps <- sample$from != sample$to
    stay <- data.table::rleid(plan$moves$unit, sample$from)
    sum_by(sample$lag, stay, max(stay))[stay[jumps]]
  } else {
    sample$lag[!fit$states[sample$to] %in% timed]
  }
  if (all(lags == lags[1L])) {
    return("Apart from dated exits, all the intervals have one length.")
  }
  ranges <- thirds(lags)
  list(new_part("lag", "lag", ranges$breaks, ranges$levels))
}

longer_lag_parts <- function(fit, plan) {
  moves <- take_rows(plan$moves, plan$sample$planned)
  run <- data.table::rleid(
    moves$unit, moves$group, plan$sample$planned - seq_len(nrow(moves))
  )
  lags <- longer_lags[longer_lags <= max(tabulate(run))]
  if (length(lags) == 0L) {
    return("No path has two steps in a row under one matrix.")
  }
  n_cells <- vapply(fit_members(fit), function(member) {
    sum(entry_values(member[["rates"]] %||% member$matrix) != 0)
  }, 0)
  if (sum(n_cells) * length(fit$states) > most_product_cost) {
    return("The fit has too many states to take its powers in every replicate.")
  }
  list(new_part("lag", "steps", lags, paste(lags, "steps")))
}

# A numeric covariate with more values than this, the months, is cut in thirds.
most_covariate_values <- 12L

covariate_parts <- function(name, plan) {
  values <- plan$covariates[[name]]
  at <- plan$sample$planned[!is.na(values[plan$sample$planned])]
  if (all(values[at] == values[at[1L]])) {
    return("It has no two different values.")
  }
  if (!varies_within(values[at], plan$moves$group[at])) {
    return("The fit already has a chain for each of its values.")
  }
  n_values <- length(unique(values[at]))
  if (is.numeric(values) && n_values > most_covariate_values) {
    ranges <- thirds(values[at])
    strata <- findInterval(values, ranges$breaks) + 1L
    return(list(new_part(name, "planned", strata, ranges$levels)))
  }
  known <- unique(values[!is.na(values)])
  strata <- key_strata(known)
  list(new_part(
    name, "planned", as.integer(strata)[match(values, known)], levels(strata)
  ))
}

# Do all the moves of `fit` under `plan` span one step, or one and the same lag?
in_steps <- function(fit, plan) {
  is.null(fit_spec(fit)$timed) && all(plan$moves$lag == plan$moves$lag[1L])
}

# Can `sample` (of `fit`) show a unit's speed? In steps, some state must be both
# kept and left.
has_speed <- function(fit, sample) {
  stays <- latest_states(sample$from, length(fit$states)) == sample$to
  is_continuous(fit) || varies_within(stays, sample$from)
}

# Does `x` take two values within one of `groups` (both vectors)?
varies_within <- function(x, groups) {
  any(x != x[match(groups, groups)])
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
