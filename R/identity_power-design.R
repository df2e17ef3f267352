# The paths of a power study, as the core takes them.

# The most steps that a plan may have, and the most for a chain that a function
# computes afresh at each step.
longest_planned <- 1e12
longest_computed <- 1e4

# The part of a study that describes its paths, for `reference` (a model) and
# the user's `n_paths`, `start` and `design`: the `reference` with its states
# known, how many `starts` are in each history, the `longest` length that the
# model allows, and any `design` from match_paths().
study_paths <- function(reference, n_paths, start, design) {
  if (!is.null(design)) {
    design <- ignore_weights(model_paths(design, reference, "design"))
    return(study_design(reference, design))
  }
  n_paths <- check_whole(n_paths, 1, 1e9, arg = "paths")
  longest <- longest_planned
  if (is_varying(reference)) {
    covariates <- setdiff(reference$by, c("time", "step"))
    if (length(covariates) > 0L) {
      abort(c(
        "The reference varies by {.val {covariates}}, so give {.arg design}.",
        i = "It is pilot data, or paths from {.fn simulate} with
             {.arg covariates}."
      ), "covariate")
    }
    longest <- longest_computed
    if (is.null(reference$fun)) longest <- listed_length(reference)
    reference <- planned_regimes(reference, blank_path(reference, 2))$model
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

blank_path <- function(model, length) {
  planned_paths(model, 1, length, NULL, NULL)
}

# The states in the longest path for which `model` (varying chain) lists chains.
listed_length <- function(model) {
  keys <- path_keys(blank_path(model, nrow(model$keys) + 1), model$by)
  match(NA, match_keys(keys, model))
}

# study_paths() for the user's `paths` (trajectories).
study_design <- function(reference, paths) {
  data <- path_data(paths, reference, list(across_gaps = FALSE), "design")
  order <- model_order(data$model)
  list(
    reference = data$model, design = data,
    starts = tabulate(data$units$history, length(data$model$states)^order) + 0,
    longest = max(data$units$length) + order - 1
  )
}

# The `table` of the reference of `study`, and the `design` for the core, for
# paths of `length` (number) states.
study_plan <- function(study, length) {
  reference <- study$reference
  # The first states of a higher order are given, and make no move.
  size <- max(length - model_order(reference) + 1, 2)
  data <- study$design
  if (is.null(data) && !is_varying(reference)) {
    return(list(table = context_table(reference), design = core_design(list(
      start = seq_along(study$starts), length = size, n = study$starts
    ))))
  }
  if (is.null(data)) {
    found <- planned_regimes(
      reference, blank_path(reference, size + model_order(reference) - 1)
    )
    at <- which(study$starts > 0)
    units <- list2DF(list(history = at, n = study$starts[at], first = 0 * at))
    regimes <- utils::tail(utils::head(found$regimes, -1L), size - 1)
    rows <- list2DF(list(
      unit = rep(seq_along(at), each = size - 1), regime = rep(
        regimes, length(at)
      )
    ))
    rows$seen <- TRUE
  } else {
    units <- cbind(data$units, unit = seq_len(nrow(data$units)))
    units$length <- pmin(units$length, size)
    rows <- planned_rows(data, units)
    found <- find_regimes(reference, rows$keys)
    rows$regime <- found$ranks
    rows <- take_rows(rows, within_model(rows, data))
  }
  table <- found$table
  table$strata <- context_strata(table)
  list(
    table = table, design = scheduled_design(list(paths = units), rows, table)
  )
}
