# Chances by step, with their intervals: what forecasts and passage times share.

# A result of `class` (string), whose matrix `value_of` (function) gives for any
# known model like that of `timetable`. Its `columns` are labels. `level` and
# `draws` are the user's. Paths stop at `target` (positions or NULL).
new_curves <- function(class, timetable, value_of, columns, level, draws,
                       target = NULL) {
  model <- timetable$model
  if (!is.null(level)) level <- check_probability(level)
  draws <- check_draws(draws, level %||% 0)
  unused <- model$states[target]
  check_rows(model, unused)
  cautions <- c(
    warn_short_paths(model, unused), check_horizon(model, max(timetable$times))
  )
  # Assigning the names would copy the table.
  labels <- list(as_label(timetable$times), columns)
  estimate <- structure(value_of(model), dimnames = labels)
  limits <- NULL
  if (!is.null(level) && is_estimate(model) && knows_error(model)) {
    limits <- curve_limits(timetable, value_of, estimate, level, draws, target)
  }
  bands <- !is.null(limits$lower)
  unit <- traits(model)$unit
  new_stored(c(class, "ergodic_curves"),
    estimate = estimate, lower = limits$lower, upper = limits$upper,
    times = timetable$times, level = if (bands) level, draws = if (bands) draws,
    continuous = timetable$continuous,
    notes = as.character(c(
      if (!is.null(unit)) paste0("Time is in ", unit, "s."), timetable$text,
      limits$notes
    )),
    cautions = as.character(c(
      cautions, limits$cautions,
      if (!bands && is_estimate(model)) {
        "The chain is an estimate, and its sampling error is left out."
      }
    ))
  )
}

# fit_limits() for the curves of `timetable`, or only a caution if they are too
# large.
curve_limits <- function(timetable, value_of, estimate, level, draws, target) {
  building <- 100 * timetable$entries * length(timetable$members)
  if (interval_bytes(length(estimate), draws) > memory_limit() ||
    2 * draws * (timetable$work + building) > work_limit()) {
    caution <- "The intervals were left out, as they pass the limits on size."
    warn(c("{caution}",
      i = "Lower {.arg draws}, keep fewer rows with {.arg times}, or raise
           {.code options(ergodic.max_work)} and {.code ergodic.max_memory}.",
      i = "To do without them, use {.code level = NULL}."
    ), "limit")
    return(list(cautions = caution))
  }
  fit_limits(timetable$model, value_of, estimate, level, draws,
    target = target,
    members = if (lists_members(timetable$model)) timetable$members
  )
}

# `timetable`, which is that of one of `units` (from population_units()), with
# the work and the text of them all.
for_population <- function(timetable, units) {
  timetable$work <- length(units$shares) *
    (timetable$work + 100 * timetable$entries)
  timetable$text <- "It is the mean over the units in `at`."
  timetable
}

# The mean over `units` of the functions of a model that `make` gives for the
# keys and the number of each.
mean_of <- function(units, make) {
  each <- lapply(seq_along(units$shares), function(i) {
    make(as.list(take_rows(units$keys, i)), i)
  })
  function(model) {
    Reduce(`+`, Map(\(own, share) share * own(model), each, units$shares))
  }
}
