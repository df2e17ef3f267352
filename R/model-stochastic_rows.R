# Makes each row of a table sum to 1, announcing every repair.

# `table` (square labelled matrix or dgCMatrix, the argument `arg`), with
# `normalize`, `drop` and `absorbing` as in markov_chain(). Gives the `matrix`,
# the `notes` and, after `drop`, the share of each row that was `kept`.
stochastic_rows <- function(table, arg, normalize, drop, absorbing) {
  states <- rownames(table)
  if (!is.null(drop)) match_states(drop, states, "drop")
  if (!is.null(absorbing)) match_states(absorbing, states, "absorbing")
  sums <- weight_sums(table)
  used <- !states %in% c(drop, absorbing)
  notes <- NULL
  if (!normalize) {
    aside <- if (!is.null(drop)) side_columns(table, sums, used, drop)
    if (length(aside) > 0L) {
      table[, aside] <- 0
      sums <- row_sums(table)
      notes <- announce("Left {list_labels(aside)} out of the row sums.")
    }
    notes <- c(notes, check_row_sums(table, sums[used], arg))
  }
  kept <- NULL
  if (!is.null(drop)) {
    stay <- !states %in% drop
    if (!any(stay)) abort("{.arg drop} leaves no state.", "empty")
    table <- table[stay, stay, drop = FALSE]
    kept <- ifelse(used[stay], row_sums(table) / sums[stay], 1)
    notes <- c(notes, announce(
      "Dropped {list_labels(drop)}, and rescaled what is left of each row."
    ))
  }
  absorbing <- setdiff(absorbing, drop)
  if (length(absorbing) > 0L) {
    table <- make_absorbing(table, match(absorbing, rownames(table)))
    notes <- c(notes, announce("Made {list_labels(absorbing)} absorbing."))
  }
  if (!all(used)) sums <- row_sums(table)
  check_no_empty_row(sums, arg)
  if (any(abs(sums - 1) > length(sums) * .Machine$double.eps)) {
    if (!is_sparse(table)) check_dense_size(length(sums), "Rescaling the rows")
    table <- table / unname(sums)
  }
  list(matrix = table, notes = notes, kept = kept)
}

# The columns among `drop` (character) that stand beside the probabilities, as
# the number of units in each row does. They are the fewest without which most
# `used` (logical) rows sum to 1 or to 100. The `sums` (numeric) include them.
side_columns <- function(table, sums, used, drop) {
  choices <- c(list(character()), as.list(drop), list(drop))
  fitting <- vapply(choices, function(aside) {
    rest <- (sums - row_sums(table[, aside, drop = FALSE]))[used]
    mean(pmin(abs(rest - 1), abs(rest / 100 - 1)) <= widest_rounding)
  }, 0)
  if (isTRUE(max(fitting) > 0.5)) choices[[which.max(fitting)]]
}

# `table` with each of `rows` (integer) replaced by a certain stay.
make_absorbing <- function(table, rows) {
  cells <- matrix_cells(table)
  cells <- cells[!cells$from %in% rows, ]
  cells_matrix(
    c(cells$from, rows), c(cells$to, rows),
    c(cells$value, rep(1, length(rows))), rownames(table), is_sparse(table)
  )
}

check_no_empty_row <- function(sums, arg) {
  if (any(sums == 0)) {
    abort(c(
      "Each row of {.arg {arg}} must sum to 1.",
      x = "There is no move out of {list_labels(names(sums)[sums == 0])}.",
      i = "Name a state that is never left in {.arg absorbing} of
           {.fn markov_chain}."
    ), "row_sum")
  }
}

# Refuses `sums` (named numeric, of the rows in use) that rounding cannot
# explain, and returns notes on the rest.
check_row_sums <- function(table, sums, arg) {
  if (all(abs(sums - 1) <= 1e-9)) {
    return(NULL)
  }
  unit <- if (abs(stats::median(sums) - 100) <= 2) 100 else 1
  miss <- abs(sums / unit - 1)
  allowance <- rounding_allowance(table, unit)
  if (any(miss > allowance)) {
    columns <- row_sums(transpose(table))
    by_column <- all(abs(columns - 1) <= allowance) ||
      all(abs(columns / 100 - 1) <= allowance)
    if (!by_column) check_no_empty_row(sums, arg)
    worst <- which.max(miss) # nolint: object_usage.
    abort(c(
      "Each row of {.arg {arg}} must sum to 1.",
      x = "Row {quoted(names(sums)[worst])} sums to {signif(sums[worst], 7)}.",
      i = if (by_column) {
        "Its columns do: use {.code by = \"column\"} in {.fn markov_chain}."
      } else {
        "For counts or weights, use {.code normalize = TRUE} in
         {.fn markov_chain}."
      },
      i = if (!by_column && all(diagonal(table) == 0)) {
        "For rates, use {.fn continuous_chain}, or {.code rates = TRUE} in
         {.fn read_chain}."
      }
    ), "row_sum")
  }
  c(
    if (unit == 100) announce("Read the entries as percentages."),
    if (any(miss > 1e-9)) {
      announce(paste(
        "Rescaled {sum(miss > 1e-9)} rounded row{?s} to sum to 1; the largest",
        "miss was {signif(max(miss), 2)}."
      ))
    }
  )
}

# How far from 1 rounding can take a row of `table`, whose rows should sum to
# `unit` (number): half of the last printed digit for each column. It is at
# least what three decimals give four states.
rounding_allowance <- function(table, unit) {
  each <- printed_error(entry_values(table) / unit)
  min(widest_rounding, max(0.002, ncol(table) * each)) + 1e-12
}

# Half of the last decimal of `values` (numeric), or zero if they have over six.
printed_error <- function(values) {
  printed <- function(digits) all(abs(values - round(values, digits)) < 1e-12)
  10^-Find(printed, 1:6, nomatch = Inf) / 2
}
