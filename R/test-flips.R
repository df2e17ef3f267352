# Tests that flip the signs of the units' residuals. They serve where units
# differ from one another, or have survey weights.

# Moves that are added to each expected count in a divisor, since flips cannot
# mimic a rare move.
flip_prior_moves <- 5

# With fewer effective units, flipping their signs is a rough guide.
least_units <- 30

# The group whose sign each of `units` (integer, from 1) takes. Past a few
# hundred, units are pooled.
flip_groups <- function(units) {
  (match(units, unique(units)) - 1L) %% most_clusters + 1L
}

# The divisors of residuals whose counts are `expected` (numeric), for moves
# with these `weights` (numeric).
flip_scales <- function(expected, weights) {
  (expected / mean(weights) + flip_prior_moves) * mean(weights^2)
}

# The test of `residuals`, a list with the fields of the core's Residuals, whose
# parts have these `weights` (named numeric). `impossible` (logical) says that
# the data have a move that is ruled out.
rank_flips <- function(residuals, weights, settings, key, impossible = FALSE) {
  residuals$n_parts <- length(weights)
  residuals$errors <- residuals$errors %||% residuals$units[0L, , drop = FALSE]
  scores <- core(cpp_score_residuals(residuals))
  if (impossible) scores$parts[] <- Inf
  test <- rank_among(scores, weights = weights, resample(
    "cpp_flip_signs", list(residuals), scores, settings$replicates,
    length(residuals$units), key, settings$threads,
    "Flipping the signs of the units"
  ))
  test$parts <- parts_table(test, scores, weights)
  test
}

# The approximation in flipping units with these `weights` (numeric), as the end
# of a sentence.
flips_text <- function(weights) {
  n <- sum(weights)^2 / sum(weights^2)
  paste0(
    "by flipping the sign of each path's residuals.",
    if (any(weights != weights[1L])) " The counts shown are weighted.",
    if (n < least_units) {
      paste0(" That is rough with about ", round(n), " paths.")
    }
  )
}
