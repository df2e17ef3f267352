# The steps of an identity test, which segment_tests() shares.

# The arguments of identity_test() that do not hold data, checked, as a list.
identity_settings <- function(method, asymptotic, replicates, alpha, digits,
                              correlation, horizon, threads, stop,
                              across_gaps, timed, paths_differ) {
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
    timed = if (is.logical(timed)) {
      if (check_flag(timed)) TRUE
    } else if (!is.null(timed)) {
      check_labels(timed, "timed")
    }
  )
}

# `x` (the user's data, the argument `arg`) for a test against `reference` (a
# model): a list of the `model` and the `counts` on its states. Unless those are
# all that the test needs, it is the whole list of model_data() or of
# estimate_data().
identity_data <- function(x, reference, settings, arg) {
  if (tests_units(x, settings)) {
    return(unit_data(x, reference, settings, arg))
  }
  if (has_sample(reference)) {
    return(estimate_data(x, reference, settings, arg))
  }
  if (is_plain(reference) && !settings$across_gaps && is.null(settings$timed)) {
    return(chain_data(x, reference, arg))
  }
  if (!is.null(settings$digits)) {
    abort(
      "{.arg digits} is only for one fixed matrix, without {.arg across_gaps}.",
      "model"
    )
  }
  data <- model_data(x, reference, settings, arg)
  lags <- unique(stats::na.omit(data$keys[["lag"]]))
  uneven <- settings$across_gaps || length(lags) > 1L
  if (!is.null(settings$correlation) && uneven) {
    abort("{.arg correlation} needs moves that span one period each.", "model")
  }
  if (allows_for_error(data, settings)) data$estimate <- "fitted model"
  data
}

# identity_data() for a known plain `chain`, with the `doubts` that copies among
# the paths raise.
chain_data <- function(x, chain, arg) {
  if (!is_path(x) && !is_count_table(x)) x <- as_paths(x, arg)
  counts <- restate_counts(as_counts(x, arg), chain$states, arg)
  list(model = chain, counts = counts, doubts = copy_doubts(x))
}

# For `data` from identity_data(): what null_designs() gives, with the `table`
# of the model and the `moves` of the data in its contexts.
identity_plan <- function(data, settings) {
  if (!is.null(data$units)) {
    return(model_designs(data, settings))
  }
  plan <- null_designs(data$counts, data$model, settings)
  plan$approximations <- c(plan$approximations, unname(data$doubts))
  c(plan, list(table = context_table(data$model), moves = plan$counts$cells))
}

# The test of `data` (from identity_data()), with `settings` from
# identity_settings() and randomness from `key`.
test_identity <- function(data, settings, key = draw_key()) {
  if (!is.null(data$moves)) {
    return(test_units(data, settings, key))
  }
  if (!is.null(data$estimate)) {
    test <- if (is_plain(data$model)) test_estimate else test_fitted_model
    return(test(data, settings, key))
  }
  plan <- identity_plan(data, settings)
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
  identity_result(test, cells, forbidden, plan, data$model, settings)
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
