# The identity test of records that do not fall into a table of contexts: visits
# at any lags, dated entries, censored states, gaps and hidden states. Each
# record is compared with its one-step prediction.

# The weight of each statistic of all the moves together, and its question.
panel_weights <- c(
  pooled_g = 3, pearson = 1, pooled_max = 3, diagonal = 2, drift = 1,
  absorption = 6
)
panel_questions <- c(
  "deviance", "pearson", "worst_cell", "stays", "drift", "exits"
)

# Visits at more distinct lags than this share their predictions in classes.
n_lag_classes <- 256

# What to ask of the planned `records` by `method` (string): the `examination`,
# the `weights` of its parts, and the `levels` of each table after the first.
panel_test <- function(records, method = "combined") {
  panel <- new_panel(records)
  states <- records$model$states
  keys <- panel_strata(panel, records)
  tables <- Map(function(key, name) {
    new_strata(if (name == "lag") "visits" else "planned", nlevels(key), key)
  }, keys, names(keys))
  if (records$about$order > 1L || records$about$latent) {
    keys$before <- factor(NULL, states)
    tables$before <- new_strata("history", length(states))
  }
  by_key <- lapply(seq_along(keys) + 1L, function(table) {
    lapply(c("deviance", "worst_stratum", "trend"), new_question, table)
  })
  weights <- c(panel_weights, weights_by_key(keys))
  questions <- c(lapply(panel_questions, new_question), unlist(by_key, FALSE))
  if (records$about$latent) {
    # Hidden states show in what the last record does not tell.
    weights <- c(weights, frailty = 3, duration = 3)
    questions <- c(questions, lapply(c("frailty", "duration"), new_question))
  }
  if (method != "combined") {
    weights[] <- names(weights) ==
      c(g = "pooled_g", pearson = "pearson")[[method]]
  }
  list(
    weights = weights, levels = lapply(keys, levels),
    examination = new_examination(
      panel, c(list(new_strata("state", length(states))), unname(tables)),
      questions, shared_visits(panel, n_lag_classes)
    )
  )
}

# test_identity() for such `data`.
test_panel <- function(data, settings, key) {
  model <- data$model
  records <- plan_records(data$records, settings)
  around <- if (is_estimate(model)) model_draws(model)
  records$model <- around$centre %||% model
  asked <- panel_test(records, settings$method)
  examination <- asked$examination
  panel <- examination$panel
  report <- core(cpp_examine(examination))
  simulate <- function(truth, n, key) {
    process <- if (is.null(around)) {
      panel$process
    } else {
      panel_model(panel, truth)$process
    }
    examine_replicates(
      examination, process, report$scores, n, key, settings$threads
    )
  }
  null <- resample_model(model, around, settings$replicates, key, simulate)
  # The core's last statistic only marks a refit that failed.
  test <- rank_among(report$scores, null, c(asked$weights, 0))
  parts <- seq_along(asked$weights)
  test$parts <- parts_table(
    list(p_parts = test$p_parts[parts]),
    list(parts = report$scores$parts[parts]),
    asked$weights
  )
  test$approximations <- c(
    records$approximations, cut_short_text(panel$cut_short), data$doubts,
    drawn_text(around)
  )
  found <- predicted_findings(report$cells[[1L]], report$impossible, model)
  if (length(asked$levels) > 0L) {
    found$levels <- asked$levels
    found$strata_cells <- table_cells_by_key(
      report$cells[-1L], asked$levels, model
    )
  }
  plan <- list(counts = records$tested, design = followed_text(records))
  identity_result(test, found, plan, model, settings)
}

# The findings of identity_result(), from the `cells` and the `impossible` moves
# (both lists) that the core found under `model`.
predicted_findings <- function(cells, impossible, model) {
  size <- length(model$states)
  moves <- distinct_keys(list2DF(list(
    from = latest_states(cells$from, size), to = cells$to
  )))
  sums <- moves$keys
  sums$n <- sum_by(cells$observed, moves$ranks, nrow(sums))
  sums$expected <- sum_by(cells$expected, moves$ranks, nrow(sums))
  total <- function(x) sum_by(x, sums$from, size)[sums$from]
  # Dated entries have no fixed total.
  sums$total <- pmax(total(sums$n), total(sums$expected))
  sums$p <- sums$expected / sums$total
  list(cells = sums, sparse = FALSE, impossible = sum_moves(list(
    from = latest_states(impossible$from, size), to = impossible$to,
    n = impossible$observed
  )))
}

# The size and design of the data behind `records`, in words.
followed_text <- function(records) {
  paste0(records$counts_text, if (!records$about$continuous &&
    any(records$rows$sight == sights$pass | records$rows$record >
      length(records$model$states), na.rm = TRUE)) {
    ", with the moves across gaps"
  })
}
