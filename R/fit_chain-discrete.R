# Fits in discrete time whose data have gaps or censored states. The likelihood
# gives the expected count of each move, and the rows follow as from counts.

# The random starts to try if most moves cross a gap. A chain that is seen only
# every few steps has several roots, and the likelihood a peak at each.
n_gap_starts <- 6L

# An expected count under this is one that the likelihood takes to zero.
least_expected_count <- 1e-4

# A chain for each group of `records`, whose moves between known states are
# `by_group` (list). The rest is as in estimate_chains(). The list has the
# attribute "log_likelihood".
fit_filtered_rows <- function(records, by_group, spec, pooled, threads) {
  states <- records$model$states
  panel <- new_panel(records, free = TRUE)
  cells <- panel$process$moves[c("from", "to")]
  cells$to <- latest_states(cells$to, length(states))
  seen <- unlist(lapply(by_group, function(moves) {
    at <- match_cells(moves, cells, length(states))
    sum_by(moves$n[!is.na(at)], at[!is.na(at)], length(cells$from))
  }), use.names = FALSE)
  starts <- list(log(seen + 0.5))
  if (mean(panel$sight == sights$pass) > 0.25) {
    starts <- c(starts, keep_seed({
      set.seed(1L)
      replicate(n_gap_starts, stats::rnorm(seen), simplify = FALSE)
    }))
  }
  # Only ratios within a row matter. A row with no data keeps its start, and at
  # this scale it cannot pass for counts.
  fits <- lapply(starts, \(start) fit_panel(panel, start - 100, threads))
  values <- vapply(fits, `[[`, 0, "log_likelihood")
  best <- check_possible(fits[[which.max(values >= max(values) - 1e-6)]])
  expected <- matrix(exp(best$theta), length(cells$from))
  chains <- lapply(seq_along(by_group), function(group) {
    moves <- take_rows(
      c(cells, list(n = expected[, group], weight = expected[, group])),
      expected[, group] > least_expected_count
    )
    chain <- fit_rows(moves, states, spec, pooled)
    replace(
      chain, c("converged", "iterations"), best[c("converged", "iterations")]
    )
  })
  structure(chains, log_likelihood = if (!has_prior(spec)) best$log_likelihood)
}

# The free parameters of `fit`, a chain of any order that does not vary.
row_freedom <- function(fit) {
  spec <- fit$spec
  size <- length(fit$states)
  latest <- latest_states(unique(fit_cells(fit)$from), size)
  if (spec$reversible) {
    return(reversible_freedom(latest, spec$allowed))
  }
  choices <- rep(size, size)
  if (!is.null(spec$allowed)) choices <- rowSums(spec$allowed)
  sum((choices - 1)[latest[!fit$states[latest] %in% spec$absorbing]])
}
