# Observed counts beside what a reference expects of them.

# A data frame of the cells that `reference` (a chain, or a table from
# context_table()) allows, row by row, and then those that only `counts` (on the
# same rows) show. It has the positions `from` and `to`, `p`, the count `n`, its
# row's `total`, and `expected`.
compare_cells <- function(counts, reference) {
  allowed <- matrix_cells(reference$matrix)
  seen <- counts$cells
  size <- as.double(length(reference$states))
  at <- match(seen$from * size + seen$to, allowed$from * size + allowed$to)
  extra <- is.na(at)
  at[extra] <- nrow(allowed) + seq_len(sum(extra))
  cells <- list(
    from = c(allowed$from, seen$from[extra]),
    to = c(allowed$to, seen$to[extra]),
    p = c(allowed$value, numeric(sum(extra)))
  )
  cells$n <- replace(numeric(length(cells$p)), at, seen$n)
  cells$total <- sum_by(seen$n, seen$from, nrow(reference$matrix))[cells$from]
  cells$expected <- cells$total * cells$p
  list2DF(cells)
}

# The total variation between each observed row of `cells` and its reference
# row, for `n_states` (number) states. NA for a state that was never left.
row_distances <- function(cells, n_states) {
  tv <- sum_by(abs(cells$n / cells$total - cells$p), cells$from, n_states) / 2
  replace(tv, is.nan(tv), NA)
}

# x ln(x / e) for `x` and `e` (numeric), which is 0 where `x` is.
x_log_ratio <- function(x, e) {
  at <- which(x != 0)
  e <- rep_len(e, length(x))[at]
  replace(x, at, x[at] * log1p((x[at] - e) / e))
}

# The deviance residuals of `n` moves where `expected` were (both numeric).
# Their squares sum to G, and a tiny expectation does not blow them up.
cell_residuals <- function(n, expected) {
  excess <- n - expected
  sign(excess) * sqrt(2 * pmax(x_log_ratio(n, expected) - excess, 0))
}

# `moves` (data frame of labels `from` and `to`), with the `path` and `position`
# where each first occurs in `x` (the user's data), if that holds paths.
locate_moves <- function(moves, x) {
  if (nrow(moves) == 0L || !is_paths(x)) {
    return(moves)
  }
  paths <- as_trajectories(x, "x")
  size <- as.double(length(paths$states))
  ends <- cumsum(paths$lengths)
  steps <- paths$codes * size + c(paths$codes[-1L], NA)
  steps[ends] <- NA
  at <- match(
    match(moves$from, paths$states) * size + match(moves$to, paths$states),
    steps
  )
  path <- findInterval(at - 1, ends) + 1L
  moves$path <- if (is.null(paths$ids)) path else paths$ids[path]
  moves$position <- at - c(0, ends)[path]
  moves
}

# The moves `from` and `to` (labels) as one phrase.
quoted_moves <- function(from, to) {
  list_some(paste(quoted(from), "to", quoted(to)))
}

# The same moves, each as a label for an axis.
move_labels <- function(from, to) {
  paste(short_labels(from), ">", short_labels(to))
}
