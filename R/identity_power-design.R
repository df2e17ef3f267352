# The paths of a power study, as the core takes them.

# The most steps that a plan may have, and the most for a chain that a function
# computes afresh at each step.
longest_planned <- 1e12
longest_computed <- 1e4

# The part of a study that describes its paths, for `reference` (a model) and
# the user's `n_paths`, `start` and `design`: the `reference` with its states
# known, how many `starts` are in each history, the `longest` length that the
# model allows, and the records of any `design`.
study_paths <- function(reference, n_paths, start, design) {
  check_listed_moves(reference, "identity_power")
  if (!is.null(design)) {
    paths <- ignore_weights(model_paths(design, reference, "design"))
    return(study_design(reference, paths))
  }
  n_paths <- check_whole(n_paths, 1, 1e9, arg = "paths")
  longest <- longest_planned
  by <- traits(reference)$by
  if (!is.null(by)) {
    covariates <- setdiff(by, clock_keys)
    if (length(covariates) > 0L) {
      abort(c(
        "The reference varies by {.val {covariates}}, so give {.arg design}.",
        i = "It is pilot data, or paths from {.fn simulate} with
             {.arg covariates}."
      ), "covariate")
    }
    outlook <- new_outlook(reference)
    reference <- outlook$model
    longest <- model_order(reference) + min(longest_computed, time_span(
      reference, list2DF(outlook$at), key_speeds(outlook)
    ))
  }
  states <- reference$states
  listed <- listed_starts(reference, start, n_paths)
  starts <- if (is.null(listed)) {
    unname(diff(c(0, round(n_paths * cumsum(start_chances(reference, start))))))
  } else {
    each <- n_paths / length(listed)
    each * tabulate(listed, length(states)^model_order(reference))
  }
  list(reference = reference, starts = starts, longest = longest)
}

# study_paths() for the user's `paths` (trajectories).
study_design <- function(reference, paths) {
  records <- read_records(paths, reference, "design")
  if (nrow(records$units) == 0L) abort_no_data("design", paths)
  records <- plan_records(records, list(stop = character()))
  model <- records$model
  order <- model_order(model)
  first <- records$rows$history[records$units$begin]
  list(
    reference = model, design = records,
    starts = tabulate(first, length(model$states)^order) + 0,
    longest = order - 1 +
      max(tabulate(records$rows$unit[is_visit_row(records)]))
  )
}

# The planned records of `study`, for paths of `length` (number) states.
study_records <- function(study, length) {
  reference <- study$reference
  order <- model_order(reference)
  records <- study$design
  if (is.null(records)) {
    starts <- which(study$starts > 0)
    paths <- planned_paths(
      reference, length(starts), max(length, order + 1), NULL, NULL
    )
    records <- planned_records(paths, reference, starts)
    records$units$n <- study$starts[starts]
    records$units$end <- records$units$last
    return(records)
  }
  # The first states of a higher order are given, and make no move.
  visits <- cumsum(is_visit_row(records))
  units <- records$units
  most <- (visits - is_visit_row(records))[units$begin] +
    max(length - order + 1, 2)
  if (!follows_by_time(records)) {
    records$units$last <- pmin(units$last, findInterval(most - 1, visits) + 1L)
    records$units$end <- pmin(units$end, records$units$last)
  }
  take_units(records, seq_len(nrow(units)) + 0)
}

# The test of `study` on paths of `length` (number) states: the `weights` of its
# parts, and a function that gives the `parts` of `n` data sets from a known
# model.
study_test <- function(study, length) {
  reference <- study$reference
  about <- traits(reference)
  if (is.null(study$design) && is.null(about$by)) {
    design <- core_design(list(
      start = seq_along(study$starts), n = study$starts,
      length = max(length - about$order + 1, 2)
    ))
    plan <- list(table = context_table(reference), designs = list(design))
  } else {
    records <- study_records(study, length)
    if (!is_countable(records)) {
      return(panel_study(records, study$threads))
    }
    plan <- model_designs(records)
  }
  check_identity_memory(plan$table, study)
  list(
    weights = method_weights("combined", plan$table), keys = plan$table$regimes,
    parts = function(truth, n) {
      simulate_scores(
        planned_table(plan, truth), plan$table, plan$designs[[1L]], n,
        draw_key(), study$threads
      )$parts
    }
  )
}

# study_test() for `records` that are not countable, on `threads` (number).
panel_study <- function(records, threads) {
  asked <- panel_test(records)
  panel <- asked$examination$panel
  weights <- c(asked$weights, 0)
  list(weights = weights, keys = panel$keys, parts = function(truth, n) {
    found <- panel_model(panel, truth)
    # Each model has its own numbers for the regimes.
    own <- found$regime[match(
      seq_len(max(panel$regime)),
      panel$regime[match(seq_along(found$regime), panel$key)]
    )]
    process <- found$process
    regimes <- rep_len(
      replace(own, is.na(own), 1L), ncol(panel$process$moves$base)
    )
    process$moves$base <- process$moves$base[, regimes, drop = FALSE]
    examine_replicates(
      asked$examination, process, list(parts = weights, families = list()), n,
      draw_key(), threads
    )$parts
  })
}
