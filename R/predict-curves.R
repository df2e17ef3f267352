# Chances by step, with their intervals: what forecasts and passage times share.

# A result of `class` (string), whose matrix `value_of` (function) gives for the
# model of `plan` (from plan_timetable()). Its `columns` are labels. `level` and
# `draws` are the user's. Paths stop at `target` (positions or NULL).
new_curves <- function(class, plan, value_of, columns, level, draws,
                       target = NULL) {
  model <- plan$model
  if (!is.null(level)) level <- check_probability(level)
  draws <- check_draws(draws, level %||% 0)
  if (inherits(model, "ergodic_fit")) model <- check_fit(model, "object")
  unused <- model$states[target]
  cautions <- raise_doubts(model, unused) %||% warn_short_paths(model, unused)
  # Assigning the names would copy the table.
  labels <- list(as_label(plan$times), columns)
  estimate <- structure(value_of(model), dimnames = labels)
  limits <- NULL
  if (!is.null(level) && has_counts(model)) {
    limits <- curve_limits(
      model, plan, value_of, estimate, level, draws, target
    )
  }
  bands <- !is.null(limits$lower)
  new_stored(c(class, "ergodic_curves"),
    estimate = estimate, lower = limits$lower, upper = limits$upper,
    times = plan$times, level = if (bands) level, draws = if (bands) draws,
    continuous = is_continuous(model), notes = as.character(plan[["text"]]),
    cautions = as.character(c(
      cautions, limits$cautions,
      if (!bands && is_estimate(model)) {
        "The chain is an estimate, and its sampling error is left out."
      }
    ))
  )
}

# fit_limits() for the curves of `fit`, or only a caution if they are too large.
curve_limits <- function(fit, plan, value_of, estimate, level, draws, target) {
  building <- 100 * plan$entries * length(plan$members)
  if (interval_bytes(length(estimate), draws) > memory_limit() ||
    2 * draws * (plan$work + building) > work_limit()) {
    caution <- "The intervals were left out, as they pass the limits on size."
    warn(c("{caution}",
      i = "Lower {.arg draws}, keep fewer rows with {.arg times}, or raise
           {.code options(ergodic.max_work)} and {.code ergodic.max_memory}.",
      i = "To do without them, use {.code level = NULL}."
    ), "limit")
    return(list(cautions = caution))
  }
  fit_limits(fit, value_of, estimate, level, draws,
    target = target, members = plan$members
  )
}
