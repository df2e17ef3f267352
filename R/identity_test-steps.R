# The steps of an identity test, which segment_tests() shares.

# The arguments of identity_test() that do not hold data, checked, as a list.
# `reading` has the arguments of trajectories().
identity_settings <- function(method, asymptotic, replicates, alpha, digits,
                              correlation, horizon, threads, stop,
                              across_gaps, timed, paths_differ, ...,
                              time = NULL) {
  methods <- c("combined", "g", "pearson")
  if (check_flag(asymptotic) && identical(method, methods)) method <- "g"
  method <- check_choice(method, methods)
  if (asymptotic && (method == "combined" || !is.null(correlation))) {
    abort(c(
      "There is no limiting distribution for the combined statistic, or with
       {.arg correlation}.",
      i = "Leave {.code asymptotic = FALSE}."
    ))
  }
  alpha <- check_probability(alpha)
  list(
    method = method, asymptotic = asymptotic, alpha = alpha,
    replicates = check_replicates(replicates, if (!asymptotic) alpha),
    digits = if (!is.null(digits)) check_whole(digits, 1, 15),
    correlation = if (!is.null(correlation)) {
      check_number(correlation, 0, 1, open = c(FALSE, TRUE))
    },
    horizon = if (!is.null(horizon)) check_whole(horizon, 2, 2^53),
    threads = check_whole(threads, 1, 1024),
    stop = if (length(stop) > 0L) check_labels(stop, "stop") else stop,
    across_gaps = check_flag(across_gaps),
    paths_differ = check_flag(paths_differ),
    reading = Filter(Negate(is.null), list(timed = timed, ..., time = time))
  )
}

# `x` (the user's data, the argument `arg`) for a test against `reference` (a
# model): a list of the `model`, any `paths`, the `counts` on the model's
# states, any `records`, and the name of the `route` by which test_identity()
# calibrates.
identity_data <- function(x, reference, settings, arg) {
  data <- read_for_test(x, reference, settings, arg)
  reference <- data$model
  check_knows_error(reference, "reference")
  check_other_data(reference, data$counts)
  countable <- is.null(data$records) || is_countable(data$records)
  data$route <- if (settings$paths_differ || has_weights(data$paths)) {
    "units"
  } else if (!countable) {
    "panel"
  } else if (has_sample(reference)) {
    "samples"
  } else if (has_context_samples(reference, settings)) {
    "contexts"
  } else {
    "counts"
  }
  check_route(data, settings)
  if (data$route == "samples") {
    data$estimate <- compared_estimate(data, settings)
  }
  data
}

# identity_data() without the route. Only counts are kept where they tell all
# that a plain chain needs. Copies among the paths raise `doubts`.
read_for_test <- function(x, model, settings, arg) {
  reading <- settings$reading
  by_unit <- settings$paths_differ
  if (holds_counts(x, names(reading))) {
    check_needs_paths(list(
      across_gaps = if (settings$across_gaps) TRUE,
      paths_differ = if (by_unit) TRUE
    ))
    return(
      counts_for_test(rlang::exec(as_counts, x, arg, !!!reading), model, arg)
    )
  }
  plain <- all(traits(model)$plain, !settings$across_gaps, !by_unit)
  if (all(plain, is_path(x), length(c(reading, model[["timing"]])) == 0L)) {
    counts <- restate_counts(as_counts(x, arg), model$states, arg)
    return(
      list(model = model, paths = x, counts = counts, doubts = copy_doubts(x))
    )
  }
  paths <- rlang::exec(model_paths, x, model, arg, !!!reading,
    across_gaps = settings$across_gaps
  )
  model <- with_path_states(model, paths)
  check_model_recording(paths, model)
  data <- list(
    model = model, paths = paths,
    doubts = unname(model_copy_doubts(paths, model))
  )
  if (plain && !is_incomplete(paths) &&
    is.null(c(paths$until, paths$weights))) {
    timed_states(paths, traits(model))
    data$counts <- restate_counts(as_counts(paths, arg), model$states, arg)
    return(data)
  }
  records <- read_records(paths, model, arg, settings$across_gaps)
  if (nrow(records$units) == 0L) abort_no_data(arg, paths)
  records$counts <- followed_counts(
    records$paths, records$filters, records$about$continuous
  )
  c(data, list(records = records, counts = records$counts))
}

# Refuses the `settings` that the route of `data` cannot honour.
check_route <- function(data, settings) {
  counted <- data$route %in% c("counts", "samples")
  known <- !is_estimate(data$model) || data$route == "samples"
  if (!is.null(settings$digits) &&
    !(counted && known && traits(data$model)$plain)) {
    abort(
      "{.arg digits} is only for one fixed matrix and plain counts of moves.",
      "model"
    )
  }
  if (!is.null(settings$correlation) && !counted) {
    abort(
      "{.arg correlation} needs paths that share one chain, with moves that span
       one period each.", "model"
    )
  }
  if (settings$asymptotic && !(counted && known)) {
    abort(c(
      "There is no chi-square distribution for these data and this reference.",
      i = "Leave {.code asymptotic = FALSE}."
    ), "model")
  }
  if (data$route == "units") {
    check_unused(
      settings[c("horizon", "stop")],
      "paths that share one chain and have no weights"
    )
  }
}

# The test of `data` (from identity_data()), with `settings` from
# identity_settings() and randomness from `key`.
test_identity <- function(data, settings, key = draw_key()) {
  test <- switch(data$route,
    counts = test_counts, panel = test_panel, units = test_units,
    samples = test_estimate, contexts = test_contexts
  )
  result <- test(data, settings, key)
  if (data$route != "contexts" ||
    length(estimate_error(data$model)$excess) == 0L) {
    return(result)
  }
  # Only the draws allow for units or periods that differ, so both must reject.
  drawn <- test_counts(data, settings, key)
  if (drawn$p.value > result$p.value) drawn else result
}

# test_identity() by the samplers of counts.
test_counts <- function(data, settings, key) {
  plan <- identity_plan(data, settings)
  plan$model <- data$model
  if (is_estimate(data$model)) {
    plan$around <- model_draws(data$model)
    plan$table$matrix <- planned_table(plan, plan$around$centre)$matrix
  }
  check_identity_memory(plan$table, settings)
  compare <- function(table) compare_cells(list(cells = plan$moves), table)
  cells <- compare(plan$table)
  rounding <- if (!is.null(settings$digits)) {
    allow_rounding(cells, data$model, settings$digits)
  }
  if (!is.null(rounding)) plan$table <- context_table(rounding$reference)
  forbidden <- rounding$forbidden %||% (cells$p == 0)
  scores <- core(cpp_score_counts(plan$table, cells$n[cells$p > 0]))
  if (any(forbidden)) scores$parts[] <- Inf
  test <- if (settings$asymptotic) {
    asymptotic_identity(scores, compare(plan$table), plan$table, settings)
  } else {
    simulated_identity(scores, plan, settings, key, rounding$p_zeros)
  }
  if (!is.null(rounding)) test <- with_rounding(test, rounding)
  test$approximations <- c(test$approximations, drawn_text(plan$around))
  found <- context_findings(cells, forbidden, plan$table)
  identity_result(test, found, plan, data$model, settings)
}

# The chi-square test of `scores`, from cpp_score_counts(). `cells` is from
# compare_cells(), for `table`.
asymptotic_identity <- function(scores, cells, table, settings) {
  n_states <- length(table$states)
  used <- cells[cells$p > 0 & cells$total > 0, ]
  by_row <- pmax(tabulate(used$from, nrow(table$matrix)) - 1, 0)
  expected <- used$expected[by_row[used$from] > 0]
  freedom <- rowSums(matrix(by_row, n_states))
  from <- context_states(used$from, table)
  terms <- if (settings$method == "g") {
    2 * x_log_ratio(used$n, used$expected)
  } else {
    (used$n - used$expected)^2 / used$expected
  }
  statistic <- scores$parts[match(settings$method, part_names)]
  unsafe <- sparse_table_text(expected)
  list(
    statistic = statistic, parameter = c(df = sum(freedom)),
    p.value = chi_square_p(statistic, sum(freedom)),
    p_families = list(holm(
      chi_square_p(sum_by(terms, from, n_states), freedom), freedom > 0
    )),
    unsafe = unsafe, approximations = unsafe
  )
}
