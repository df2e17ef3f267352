# Occupancy samples that users drew themselves.

# The samples in `frame` (data frame of moves). The rest is as the user gave it
# to sample_occupancy(), or NULL.
import_occupancy <- function(frame, gamma, start, states) {
  lacking <- c("gamma", "start")[c(is.null(gamma), is.null(start))]
  if (length(lacking) > 0L) {
    abort(c(
      "Your own draws need the {.arg {lacking}} that they were drawn with.",
      i = "To draw from a chain with these edges instead, give {.arg n}."
    ))
  }
  gamma <- check_probability(gamma)
  frame <- as.data.frame(frame)
  if (nrow(frame) == 0L) abort("{.arg x} has no rows.", "empty")
  at <- draw_columns(frame)
  ends <- list(frame[[at$from]], frame[[at$to]])
  coded <- encode_states(ends, "x", states)
  if (anyNA(coded$codes)) {
    abort(c(
      "Every draw in {.arg x} needs both its states.",
      x = "Row {format_count((which.max(is.na(coded$codes)) - 1) %% nrow(frame)
           + 1)} lacks one."
    ), "states")
  }
  rows <- draw_rows(nrow(frame), if (!is.null(at[["n"]])) frame[[at$n]])
  samples <- new_occupancy(
    coded$states, coded$codes[rows], coded$codes[nrow(frame) + rows], gamma,
    coded$states[find_start(start, coded$states, "x")]
  )
  if (is.null(states) && !any(vapply(ends, is.factor, NA))) {
    samples$inferred <- TRUE
  }
  check_flow(samples)
  samples
}

is_fraction <- function(x) {
  is_number(x) && x > 0 && x < 1
}

# Own draws have no `n`, so in sample_occupancy(x, 0.9, "a") the discount and
# the start stand one place early. This moves `n` (number) and the `gamma` and
# `start` in `given` (list) to their places.
without_n <- function(n, given) {
  if (!is_fraction(n) || all(lengths(given) > 0L)) {
    abort("{.arg n} is not used with your own draws: leave it out.")
  }
  list(gamma = n, start = given$start %||% given$gamma)
}

# The positions `from`, `to` and any `n` (list) of the columns of `frame`.
draw_columns <- function(frame) {
  names <- fold_labels(names(frame))
  at <- list(from = match("from", names), to = match("to", names))
  counts <- grep(count_name, names)
  if (length(counts) > 1L || any(grepl(value_name, names))) {
    abort(c(
      "Each row of {.arg x} must be one draw, or as many as one column {.code n}
       says.",
      x = "The columns are {list_labels(names(frame), 12L)}.",
      i = "To draw from a chain with these edges instead, give {.arg n}."
    ), "column")
  }
  if (length(counts) == 1L) at$n <- counts
  if (ncol(frame) > length(at)) {
    inform("Took each row of {.arg x} as
      {if (length(counts) == 1L) 'a count of draws' else 'one draw'}, and
      skipped {list_labels(names(frame)[-unlist(at)])}.")
  }
  at
}

# The row of each draw, in a table of `n_rows` (number) that may have `counts`
# (vector). Counts have lost the order of the draws, so they get a random one.
draw_rows <- function(n_rows, counts) {
  if (is.null(counts)) {
    return(seq_len(n_rows))
  }
  if (!all_whole(counts) || sum(counts) == 0) {
    abort("The counts in {.arg x} must be whole numbers, not negative, and not
           all zero.", "counts")
  }
  total <- check_sample_count(sum(counts), 32)
  rep.int(seq_len(n_rows), counts)[sample.int(total)]
}

# Warns if `samples` (ergodic_occupancy) plainly break the flow equation: the
# draws that leave a state number about gamma times those that enter it, plus
# 1 - gamma of all the draws at the start. The variance is that of Poisson
# counts, with a margin for small ones.
check_flow <- function(samples) {
  gamma <- samples$gamma
  count <- function(states) tabulate(states, length(samples$states))
  leaving <- count(samples$from)
  stays <- count(samples$from[samples$from == samples$to])
  entering <- count(samples$to)
  fresh <- (1 - gamma) * sum(leaving) * (samples$states == samples$start)
  expected <- gamma * entering + fresh
  variance <- gamma * (leaving + entering - 2 * stays) + fresh +
    (1 - gamma)^2 * stays + 4
  scores <- abs(leaving - expected) / sqrt(variance)
  worst <- which.max(scores)
  if (scores[worst] > 6) {
    warn(c(
      "These do not look like draws from {quoted(samples$start)} with
       {.arg gamma} = {gamma}.",
      x = "{format_count(leaving[worst])} leave {quoted(samples$states[worst])},
           where about {format_count(expected[worst])} should.",
      i = "Check {.arg gamma} and {.arg start}. If the rows are the moves of
           paths, use {.fn transition_counts} instead."
    ), "occupancy")
  }
}
