# The homogeneity test of paths with survey weights. Samples that were drawn in
# different ways cannot change groups, so the signs of their units are flipped.

# `data` (from labelled_moves()) with the `units`, `kinds` and `weights` of its
# `moves` (from path_moves()) in the weighted `paths`. Its `counts` are
# weighted.
with_move_weights <- function(data, paths, moves) {
  units <- rep.int(moves$paths, moves$sizes)
  kept <- which(!is.na(data$labels) & paths$weights[units] > 0)
  weights <- paths$weights[units[kept]]
  data[c("units", "kinds", "labels", "weights")] <- list(
    units[kept], moves$kinds[kept], data$labels[kept], weights / mean(weights)
  )
  data$exact_counts <- sum_by(
    data$weights, (data$kinds - 1L) * length(data$groups) + data$labels,
    length(data$counts)
  )
  data$counts <- round(data$exact_counts)
  data
}

# A plan for test_tables() that holds the finished `test` of such `data`.
# `settings` is from table_settings(), and `correlation` is the user's.
weighted_plan <- function(data, settings, correlation) {
  check_unused(
    list(
      asymptotic = if (settings$asymptotic) TRUE, correlation = correlation,
      pool = settings$pool
    ),
    "paths without weights"
  )
  n_groups <- length(data$groups)
  size <- length(data$states)
  counts <- matrix(data$exact_counts, n_groups)
  in_row <- function(x) {
    sums <- rowsum(t(x), data$from, reorder = FALSE)
    t(sums[match(data$from, unique(data$from)), , drop = FALSE])
  }
  totals <- in_row(counts)
  shares <- colSums(counts) / pmax(colSums(totals), 1e-300)
  flipped <- flip_groups(data$units)
  n_flips <- max(flipped)
  check_memory(32 * n_flips * length(counts), "The residuals of the paths")
  residuals <- lapply(seq_len(n_groups), function(group) {
    own <- data$labels == group
    moves <- matrix(nrow = n_flips, sum_by(
      data$weights[own], (data$kinds[own] - 1L) * n_flips + flipped[own],
      n_flips * length(shares)
    ))
    moves - times_factor(in_row(moves), shares)
  })
  # The pooled shares follow every unit, and take their part of its residuals.
  pooled <- Reduce(`+`, residuals)
  residuals <- lapply(seq_len(n_groups), function(group) {
    residuals[[group]] -
      times_factor(pooled, totals[group, ] / pmax(colSums(totals), 1e-300))
  })
  test <- rank_flips(list(
    units = do.call(cbind, residuals),
    scales = flip_scales(c(t(totals) * shares), data$weights),
    parts = rep(1L, length(counts)), items = rep(data$from, n_groups),
    families = size
  ), c(pearson = 1), settings, draw_key())
  list(
    test = test, whole = TRUE, calibration = "flipping the signs of the paths",
    approximations = paste(
      "The paths have weights, so the populations were compared",
      flips_text(data$weights[!duplicated(data$units)])
    )
  )
}
