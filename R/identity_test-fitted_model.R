# The identity test against a fit that is not one plain matrix, with an
# allowance for the fit's own error.

# The sets of rates that are drawn around a fit in continuous time. Each needs
# matrices of its own, so the replicates share them.
n_rate_draws <- 100

# Can the test of `data` (from model_data()) allow for the error of its model?
allows_for_error <- function(data, settings) {
  fit <- data$model
  inherits(fit, "ergodic_fit") && !is_own_fit(fit, data$counts) && all(
    !is_plain(fit), is.null(fit_spec(fit)$n_weighted), !settings$asymptotic,
    is.null(settings$correlation), !settings$across_gaps || is_continuous(fit)
  )
}

# test_identity() for such `data`.
test_fitted_model <- function(data, settings, key) {
  fit <- data$model
  plan <- model_designs(data, settings)
  check_identity_memory(plan$table, settings)
  if (is_continuous(fit)) {
    cells <- compare_cells(list(cells = plan$moves), plan$table)
    forbidden <- cells$p == 0
  } else {
    both <- pooled_moves(fit, plan)
    plan$table$matrix <- pooled_rows(both, plan$table)
    cells <- compare_cells(list(cells = plan$moves), plan$table)
    forbidden <- cells$n > 0 & is_ruled_out(
      list(from = context_states(cells$from, plan$table), to = cells$to), fit
    )
  }
  table <- plan$table
  scores <- core(cpp_score_counts(table, cells$n[cells$p > 0]))
  if (any(forbidden)) scores$parts[] <- Inf
  null <- if (is_continuous(fit)) {
    simulate_around(fit, plan, scores, settings, key)
  } else {
    resample(
      "cpp_permute_contexts",
      list(table, compare_cells(list(cells = both), table)$n, cells$n), scores,
      settings$replicates, 50 * nrow(cells), key, settings$threads,
      "Comparing with the estimate's data"
    )
  }
  weights <- method_weights(settings$method, table)
  test <- rank_among(scores, null, weights)
  test$parts <- parts_table(test, scores, weights)
  test$approximations <- c(
    if (is_continuous(fit)) plan$approximations, fitted_model_text(fit)
  )
  plan$error_allowed <- TRUE
  identity_result(test, cells, forbidden, plan, fit, settings)
}

fitted_model_text <- function(fit) {
  way <- if (is_continuous(fit)) {
    "simulating from rates that are drawn around it."
  } else {
    paste(
      "permuting the moves out of each context between its data and these.",
      "The expected counts are those of both samples pooled."
    )
  }
  paste("The reference is an estimate, and its error is allowed for by", way)
}

# The moves of `plan` (from model_designs()), added to those behind `fit` in the
# same contexts.
pooled_moves <- function(fit, plan) {
  table <- plan$table
  members <- if (is_varying(fit)) find_chains(fit, table$regimes) else 1L
  own <- Map(function(member, regime) {
    cells <- fit_cells(member)[cell_columns]
    cells$from <- cells$from + (regime - 1L) * n_histories(table)
    cells
  }, fit_members(fit)[members], seq_along(members))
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

# The result of resample() for the design of `plan`, with data from rates that
# are drawn around those of `fit`, by a generator that `key` seeds.
simulate_around <- function(fit, plan, scores, settings, key) {
  shares <- even_ranges(settings$replicates, n_rate_draws)
  ranges <- keep_seed({
    set.seed(key[1L] %% .Machine$integer.max)
    lapply(cli::cli_progress_along(shares, "Simulating"), function(i) {
      truth <- context_table(draw_rates(fit), plan$table$regimes)
      simulate_scores(
        truth, plan$table, plan$designs[[1L]], shares[[i]][2L], draw_key(),
        settings$threads, scores
      )
    })
  })
  join_ranges(ranges, length(scores$parts))
}

# `fit` (in continuous time) with log rates from their normal approximation.
draw_rates <- function(fit) {
  if (is_varying(fit)) {
    return(new_varying_chain(lapply(fit$chains, draw_rates), fit$keys))
  }
  free <- fit$parameters
  noise <- stats::rnorm(nrow(free)) %*% covariance_root(fit$covariance)
  # Beyond a relative error of 1, the log scale would give absurd rates.
  scale <- pmax(free$rate, sqrt(diag(fit$covariance)), 1e-150)
  rates <- cells_matrix(
    free$from, free$to, free$rate * exp(drop(noise) / scale), fit$states, FALSE
  )
  new_continuous_chain(rates - diag(rowSums(rates), nrow(rates)))
}
