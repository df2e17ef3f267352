# The identity test against a fit by group or of higher order. The moves out of
# each context are permuted between its data and these, which needs no count to
# be large. Chains drawn around such a fit would reject a true one up to five
# times too often, where its rows are thin.

# Is `model` such a fit, whose moves are all seen, and do the
# `settings` of the test allow permuting them?
has_context_samples <- function(model, settings) {
  about <- traits(model)
  others <- c(
    about$plain, about$continuous, about$latent, !is.null(settings$correlation)
  )
  is_fit(model) && !any(others) && is_counted_fit(model)
}

# test_identity() for `data` against such a fit.
test_contexts <- function(data, settings, key) {
  fit <- data$model
  plan <- identity_plan(data, settings)
  check_identity_memory(plan$table, settings)
  both <- pooled_moves(fit, plan)
  table <- plan$table
  table$matrix <- pooled_rows(both, table)
  cells <- compare_cells(list(cells = plan$moves), table)
  forbidden <- cells$n > 0 & is_ruled_out(
    list(from = context_states(cells$from, table), to = cells$to), fit
  )
  scores <- core(cpp_score_counts(table, cells$n[cells$p > 0]))
  if (any(forbidden)) scores$parts[] <- Inf
  weights <- method_weights(settings$method, table)
  test <- rank_among(scores, weights = weights, resample(
    "cpp_permute_contexts",
    list(table, compare_cells(list(cells = both), table)$n, cells$n), scores,
    settings$replicates, 50 * nrow(cells), key, settings$threads,
    "Comparing with the estimate's data"
  ))
  test$parts <- parts_table(test, scores, weights)
  test$approximations <- c(data$doubts, paste(
    "The reference is an estimate, and its error is allowed for by permuting",
    "the moves out of each context between its data and these. The expected",
    "counts are those of both samples pooled."
  ))
  found <- context_findings(cells, forbidden, table)
  identity_result(test, found, plan, fit, settings)
}

# The moves of `plan` (from identity_plan()), added to those behind `fit` in the
# same contexts.
pooled_moves <- function(fit, plan) {
  table <- plan$table
  members <- transitions(fit, table$regimes)$member
  own <- Map(function(member, regime) {
    cells <- fit_cells(member)[cell_columns]
    cells$from <- cells$from + (regime - 1L) * n_histories(table)
    cells
  }, model_members(fit)[members], seq_along(members))
  sum_moves(as.list(data.table::rbindlist(c(own, list(plan$moves)))))
}

# The matrix of `table`, with the shares of `moves` in each row that has any.
pooled_rows <- function(moves, table) {
  matrix <- table$matrix
  totals <- sum_by(moves$n, moves$from, nrow(matrix))
  matrix <- matrix * (totals == 0)
  matrix[cbind(moves$from, moves$to)] <- moves$n / totals[moves$from]
  matrix
}
