# The identity test against a reference whose entries were rounded.

# The share of the level that goes to the moves into printed zeros.
zeros_share <- 0.1

# For `cells` (from compare_cells()) against `reference`, rounded to `digits`
# (number): the nearest `reference` that rounds to it, which cells stay
# `forbidden`, and p-values for the printed zeros, overall and by state.
allow_rounding <- function(cells, reference, digits) {
  n_states <- length(reference$states)
  half <- rounding_limits(cells, reference, digits)
  positive <- cells[cells$p > 0, ]
  open <- !seq_len(n_states) %in% absorbing_states(reference)
  zeros <- n_states - tabulate(positive$from, n_states)
  chance <- pmin(1, open * zeros * half)
  moves <- open * sum_by(cells$n, cells$from, n_states)
  into_zeros <- open * sum_by(cells$n * (cells$p == 0), cells$from, n_states)
  at_least <- function(k, n, p) stats::pbinom(k - 1, n, p, lower.tail = FALSE)
  list(
    reference = new_chain(cells_matrix(
      positive$from, positive$to, shift_rows(positive, half),
      reference$states, is_sparse(reference$matrix)
    )),
    forbidden = cells$p == 0 & !open[cells$from], zero_limit = open * half,
    p_zeros = at_least(sum(into_zeros), sum(moves), max(chance)),
    p_states = at_least(into_zeros, moves, chance) * max(1, sum(open)),
    caution = paste0(
      "Each entry of the reference may be off by ", format(10^-digits / 2),
      ", so the test leans toward accepting. Its printed zeros took ",
      count_of(sum(into_zeros), "move"), "."
    )
  )
}

# How far the entries of each row of `reference` may be off. The arguments are
# as in allow_rounding().
rounding_limits <- function(cells, reference, digits) {
  n_states <- length(reference$states)
  # Dropping a column stretched each row, and its rounding with it.
  half <- rep_len(10^-digits / 2 / (reference$kept %||% 1), n_states)
  positive <- cells[cells$p > 0, ]
  if (any(positive$p < half[positive$from])) {
    abort(c(
      "{.arg reference} was not rounded to {digits} decimal{?s}.",
      x = "It has the entry {signif(min(positive$p), 3)}.",
      i = "{.arg digits} counts the decimals of a probability: a table printed
           as 0.00% has {.code digits = 4}."
    ))
  }
  half
}

# The likeliest probabilities for `cells` within `half` (numeric, by state) of
# their own: each is lambda times its count, clipped, and rows sum to 1.
shift_rows <- function(cells, half) {
  row <- cells$from
  lower <- pmax(cells$p - half[row], cells$p / 2)
  # The trace of p shares out whatever the cells with counts cannot hold.
  pull <- cells$n + 1e-9 * cells$p
  at <- function(log_lambda) {
    pmin(pmax(exp(log_lambda)[row] * pull, lower), cells$p + half[row])
  }
  log_lambda <- numeric(length(half))
  for (step in 64 / 2^(1:48)) {
    over <- sum_by(at(log_lambda), row, length(half)) > 1
    log_lambda <- log_lambda + ifelse(over, -step, step)
  }
  p <- at(log_lambda)
  p / sum_by(p, row, length(half))[row]
}

# `p` (numeric) for the positive entries, joined with `p_zeros` (numeric or
# NULL) for the printed zeros.
rounded_p <- function(p, p_zeros) {
  if (is.null(p_zeros)) {
    return(p)
  }
  pmin(1, p / (1 - zeros_share), p_zeros / zeros_share)
}

# `test` (list) of the positive entries, joined with `rounding`.
with_rounding <- function(test, rounding) {
  p <- rounded_p(test$p.value, rounding$p_zeros)
  # The p-value of the zeros is not simulated.
  if (!is.null(test$mc_error)) {
    by_zeros <- p < rounded_p(test$p.value, 1)
    test$mc_error <- if (by_zeros) 0 else test$mc_error / (1 - zeros_share)
  }
  test$p.value <- p
  test$p_families[[1L]] <- rounded_p(test$p_families[[1L]], rounding$p_states)
  test$zero_limit <- rounding$zero_limit
  test$approximations <- c(test$approximations, rounding$caution)
  test
}
