# What every fit has, whatever its kind: its settings, and its data.

# The settings of a fit, from the arguments of fit_chain() that can be checked
# without the data.
new_fit_spec <- function(order = 1, by = NULL, reversible = FALSE,
                         connected = FALSE, continuous = FALSE, prior = 0,
                         min_moves = 30, across_gaps = FALSE) {
  if (!is.null(by) && (!is.character(by) || anyNA(by) || anyDuplicated(by) ||
    any(by %in% c("", "lag", cell_columns)))) {
    abort(c(
      "{.arg by} must name covariates, {.val time} or {.val step}, once each.",
      x = "It is {describe(by)}.",
      i = "No covariate may be called {.or {.val {c(cell_columns, 'lag')}}}."
    ))
  }
  list(
    order = as.integer(check_whole(order, 1, 100)),
    by = if (length(by) > 0L) by, allowed = NULL, absorbing = NULL,
    reversible = check_flag(reversible), connected = check_flag(connected),
    continuous = check_flag(continuous), timed = NULL, prior = prior,
    min_moves = check_number(min_moves, 0), n_weighted = NULL,
    across_gaps = check_flag(across_gaps)
  )
}

has_prior <- function(spec) {
  !(is_number(spec$prior) && spec$prior == 0)
}

is_fit <- function(model) {
  !isS4(model) && inherits(model, "ergodic_fit")
}

# `model` as a fit to `counts` under `spec`.
new_fit <- function(model, counts, spec) {
  model[c("counts", "prior", "spec")] <- list(counts, spec$prior, spec)
  if (length(spec$absorbing) > 0L) model$absorbing <- spec$absorbing
  class(model) <- c("ergodic_fit", class(model))
  model
}

# The field `timing` of a fit to `counts` under `spec`, as in new_traits(). NULL
# if it has nothing to say.
fit_timing <- function(counts, spec) {
  step <- counts[["clock"]]$step
  recording <- counts$recording
  timing <- Filter(Negate(is.null), list(
    lag = if (!spec$continuous) counts[["lag"]],
    step = if (!spec$continuous && isTRUE(step != 1)) step,
    unit = time_unit(counts, spec$continuous),
    recording = new_recording(
      recording[intersect(c("timed", "censored", "visit"), names(recording))]
    )
  ))
  if (length(timing) > 0L) timing
}

# `fit`, which format 1 or 2 saved, in today's. Those had no `timing`, and kept
# how the data were recorded only among their settings.
migrate_fit <- function(fit) {
  spec <- fit[["spec"]] %||% new_fit_spec(prior = fit$prior)
  spec$across_gaps <- FALSE
  fit$spec <- spec
  fit$counts$recording <- new_recording(spec["timed"])
  fit$timing <- fit_timing(fit$counts, spec)
  fit$units <- NULL
  if (inherits(fit[["data"]], "ergodic_trajectories")) {
    fit$data <- check_trajectories(fit$data, "fit")
    fit$data$recording <- fit$counts$recording
  }
  if (!is.null(spec$by)) {
    # In continuous time, those fits held each key from one visit to the next.
    fit$running <- if (spec$continuous) numeric() else data_speeds(fit, spec$by)
  }
  fit
}

# running_in_data() for the covariates among `by` (character) of `fit`.
data_speeds <- function(fit, by) {
  paths <- fit_paths(fit)
  if (is.null(paths)) {
    return(NULL)
  }
  running_in_data(paths, path_keys(paths, setdiff(by, clock_keys)))
}

# The data of `fit` as trajectories on its states, or NULL if it had only
# counts.
fit_paths <- function(fit) {
  if (!is.null(fit[["data"]])) as_trajectories(fit$data, "fit")
}

# The totals of the moves that `fit`, which does not vary, was fitted to.
fit_cells <- function(fit) {
  cells <- fit$counts$cells
  fit[["cells"]] %||% list2DF(c(cells, list(weight = cells$n)))
}

# The records of the data of `fit`. Weights are scaled to average 1 over the
# moves.
fit_records <- function(fit) {
  paths <- fit_paths(fit)
  # A last interval may outlast the group that it begins in.
  if (!is.null(fit$spec$by)) fit$after <- "hold"
  if (is.null(paths)) {
    return(count_records(fit$counts, fit, "fit"))
  }
  scale_weights(read_records(paths, fit, "fit", fit$spec$across_gaps,
    skip = traits(fit)$regression
  ))
}

# `records`, whose survey weights come to average 1 over their moves.
scale_weights <- function(records) {
  if (is.null(records$paths$weights)) {
    return(records)
  }
  rows <- records$rows
  weights <- records$units$weight[rows$unit][
    rows$sight %in% sights[c("visit", "entry")]
  ]
  records$units$weight <- records$units$weight / mean(weights[weights > 0])
  records
}

# The `tables` (list of data frames), one for each member of `model`, as one
# that begins with the keys of its groups. A key gives way to a column of its
# name.
bind_members <- function(tables, model) {
  keys <- model[["keys"]]
  if (is.null(keys)) {
    return(tables[[1L]])
  }
  member <- rep(seq_along(tables), vapply(tables, nrow, 0L))
  tables <- data.table::rbindlist(tables)
  names(keys) <- make.unique(c(names(tables), names(keys)))[-seq_along(tables)]
  list2DF(c(take_rows(keys, member), tables))
}

# For each member of `model`, text to follow the name of one of its rows or
# moves.
member_labels <- function(model) {
  if (is.null(model[["keys"]])) "" else paste0(" (", key_text(model$keys), ")")
}

# nolint start: object_name_linter.
#' @export
check_model.ergodic_fit <- function(model, arg) {
  old <- isTRUE(
    is.list(model) && is_number(model[["format"]]) && model$format < 3L
  )
  fit <- NextMethod()
  fit$counts <- check_counts(fit[["counts"]], arg, shapes = FALSE)
  check_stored(fit, arg, "fit_chain", {
    if (old) fit <- migrate_fit(fit)
    about <- traits(fit)
    identical(fit$counts$states, fit$states) &&
      fit$spec$continuous == about$continuous &&
      fit$spec$order == about$order &&
      is.data.frame(fit[["flags"]] %||% data.frame()) && has_sound_errors(fit)
  })
  fit
}
# nolint end

# Do any `covariance` and `flat` directions of the parametric `fit` belong
# together?
has_sound_errors <- function(fit) {
  parts <- Filter(Negate(is.null), fit[c("covariance", "flat")])
  !inherits(fit, "ergodic_parametric") || length(parts) == 0L ||
    length(parts) == 2L &&
    all(vapply(parts, \(x) is.matrix(x) && is.numeric(x), NA)) &&
    all(nrow(fit$flat) == dim(fit$covariance))
}

# Is `fit` the shares of its own counts, which are of single, unweighted moves?
is_counted_fit <- function(fit) {
  spec <- fit$spec
  is.null(c(spec$n_weighted, fit$counts$lag, fit[["df"]])) &&
    !isTRUE(spec$filtered)
}
