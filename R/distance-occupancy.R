# The object that holds samples of a chain's discounted occupancy.

# `from` and `to` (integer) index `states` (character). `start` is a label.
# Imported samples also say if their states were only `inferred` from the draws.
new_occupancy <- function(states, from, to, gamma, start) {
  new_stored("ergodic_occupancy",
    states = states, from = from, to = to, gamma = gamma, start = start
  )
}

check_occupancy <- function(x, arg) {
  check_stored(x, arg, "sample_occupancy", all(
    length(x$from) > 0L, length(x$from) == length(x$to),
    all_whole(c(x$from, x$to), 1, length(x$states)),
    is_number(x$gamma), x$gamma > 0, x$gamma < 1,
    rlang::is_string(x$start, x$states)
  ))
}

# The moves in `samples` (ergodic_occupancy), counted: `from`, `to` and `n`.
occupancy_cells <- function(samples) {
  size <- length(samples$states)
  if (size^2 > min(max(length(samples$from), 1e4), 1e8)) {
    return(sum_rows(list(
      from = samples$from, to = samples$to, n = rep.int(1, length(samples$from))
    )))
  }
  counts <- tabulate((samples$from - 1L) * size + samples$to, size^2)
  cells <- which(counts > 0L) - 1L
  list2DF(list(
    from = cells %/% size + 1L, to = cells %% size + 1L,
    n = as.double(counts[cells + 1L])
  ))
}

# `n` (the user's number of samples), if it fits in memory at `bytes` (number)
# for each.
check_sample_count <- function(n, bytes) {
  n <- check_whole(n)
  check_memory(
    bytes * n, paste("Keeping", count_of(n, "sample")),
    "Given a chain or a simulator and `n`, `somcot()` keeps none."
  )
  n
}

# Are the discounts `a` and `b` (numbers) the same, up to rounding? What matters
# is their distance from 1.
same_gamma <- function(a, b) {
  abs(a - b) <= 1e-9 * (1 - b)
}
