# Finding groups of states that are nearly alike. `problem` is as in
# lump_states-merge.R, and `exact` is its exact lumping.

# The best lumping found with `k` (number) groups.
merge_to_size <- function(problem, k) {
  exact <- merge_exactly(problem)
  spare <- k - length(exact$values)
  if (spare == 0) {
    exact
  } else if (spare > 0) {
    split_spare(problem, exact, spare)
  } else {
    best_cut(problem, exact, cluster_trees(problem, exact), k)
  }
}

# `exact` with `spare` (number) states moved to groups of their own. Each row
# is still a mean within one exact group, so it is as near to that group as the
# states are, and the error at most doubles.
split_spare <- function(problem, exact, spare) {
  groups <- exact$groups
  moved <- utils::tail(which(duplicated(groups)), spare)
  groups[moved] <- length(exact$values) + seq_len(spare)
  merged <- merge_states(problem, match(groups, unique(groups)))
  merged$errors <- min(merged$errors, 2 * exact$errors)
  merged$notes <- paste(
    "Leave out k to get an exact lumping with only",
    paste0(count_of(length(exact$values), "group"), ".")
  )
  merged
}

# A small lumping whose error is at most `tolerance` (number). The size is
# doubled until one is found, and then bisected.
merge_to_tolerance <- function(problem, tolerance) {
  found <- exact <- merge_exactly(problem)
  if (exact$errors > tolerance) {
    return(merge_states(problem, seq_along(exact$groups)))
  }
  trees <- if (length(exact$values) > 1L) cluster_trees(problem, exact)
  too_few <- 0
  while (length(found$values) - too_few > 1) {
    k <- min(max(2 * too_few, 1), (too_few + length(found$values)) %/% 2)
    merged <- best_cut(problem, exact, trees, k)
    if (max(merged$errors) <= tolerance) found <- merged else too_few <- k
  }
  found
}

# Hierarchical clusterings of the exact groups, by their distances.
cluster_trees <- function(problem, exact) {
  distances <- stats::as.dist(group_distances(problem, exact, exact))
  distances <- distances / max(distances, .Machine$double.xmin)
  lapply(c("complete", "average", "ward.D2"), stats::hclust, d = distances)
}

# The best lumping among the cuts of `trees` (list) into `k` (number) groups.
# States then move to their nearest groups, for as long as that helps.
best_cut <- function(problem, exact, trees, k) {
  try_groups <- function(of_exact) {
    groups <- match(of_exact, unique(of_exact))[exact$groups]
    certify(problem, merge_states(problem, groups), exact)
  }
  tried <- lapply(unique(lapply(trees, stats::cutree, k)), try_groups)
  best <- tried[[which.min(vapply(tried, function(x) max(x$errors), 0))]]
  for (round in seq_len(5L)) {
    settled <- identical(best$nearest[exact$groups], best$groups)
    if (settled || length(unique(best$nearest)) < k) break
    moved <- try_groups(best$nearest)
    if (max(moved$errors) >= max(best$errors)) break
    best <- moved
  }
  best
}
