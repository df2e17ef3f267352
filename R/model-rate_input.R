# Rates in the forms that users have, as a chain in continuous time.

# `x` (the argument `arg`) as a continuous chain. The rest is as in
# continuous_chain().
build_continuous_chain <- function(x, arg, states = NULL, start = NULL) {
  if (!isS4(x) && inherits(x, "ergodic_continuous_chain")) {
    model <- check_continuous_chain(x, arg)
    rates <- square_table(model$rates, arg, states)
    model <- new_continuous_chain(rates, model$start, model$notes)
  } else if (!is.null(rates <- rate_table(x, arg))) {
    model <- rates_chain(square_table(rates, arg, states), arg)
  } else {
    model <- embed_chain(build_chain(x, arg, states))
  }
  if (!isS4(x) && inherits(x, "msm")) model <- msm_estimate(model, x, arg)
  if (is_model(x)) {
    model <- derived_from(
      model, x, "build_continuous_chain", arg, states, start
    )
  }
  if (!is.null(start)) model$start <- check_start(start, model$states)
  model
}

is_foreign_rates <- function(x) {
  any(class(x) %in% c("ctmc", "msm"))
}

# The table of rates in `x` (the argument `arg`), with "from" in its rows. NULL
# if `x` is meant as a chain in discrete time.
rate_table <- function(x, arg) {
  if (isS4(x) && is_foreign_rates(x)) {
    rates <- if (x@byrow) x@generator else t(x@generator)
    return(structure(rates, dimnames = list(x@states, x@states)))
  }
  if (is_foreign_rates(x)) {
    return(msm_rates(x))
  }
  tabular <- is.data.frame(x) || is.matrix(x) ||
    if (isS4(x)) methods::is(x, "Matrix") else inherits(x, "igraph")
  table <- if (tabular) unchecked_table(x, arg)
  said <- if (is_move_frame(x)) value_meaning(names(x))
  if (tabular && holds_rates(table, said, arg)) table
}

# Is `table` (matrix or dgCMatrix, the argument `arg`) meant as rates? `said`
# (string or NULL) is from value_meaning().
holds_rates <- function(table, said, arg) {
  if (identical(said, "counts")) {
    abort(c(
      "{.arg {arg}} holds counts of moves, and not rates.",
      i = "Divide each by the time spent in its {.field from} state, in a column
           named {.field rate}. For paths, use {.fn fit_chain}."
    ), "entries")
  }
  # A chain that has a generator may stay in every state.
  stays <- isTRUE(all(entry_values(table) >= 0) && any(own_entries(table) > 0))
  sums <- row_sums(table)
  whole <- all(pmin(abs(sums - 1), abs(sums / 100 - 1)) <= widest_rounding)
  !identical(said, "probabilities") && !(stays && whole)
}

# The share of a row's total rate by which its sum may always miss zero. Rates
# that were printed to few decimals may miss by more, up to a tenth.
rate_rounding <- 0.002

# `rates` (square labelled matrix or dgCMatrix, the argument `arg`), checked, as
# a model. A diagonal of zeros or of NA is filled in.
rates_chain <- function(rates, arg) {
  check_dense_size(nrow(rates), "A matrix of rates", 3)
  rates <- as.matrix(rates)
  if (all(is.na(diag(rates)))) diag(rates) <- 0
  if (length(rates) == 0L || !all(is.finite(rates))) {
    abort("Every rate of {.arg {arg}} must be a finite number.", "entries")
  }
  states <- rownames(rates) # nolint: object_usage_linter.
  stays <- cbind(seq_len(nrow(rates)), seq_len(nrow(rates)))
  stated <- rates[stays]
  rates[stays] <- 0
  totals <- weight_sums(rates)
  if (anyNA(totals)) {
    at <- which(rates < 0, arr.ind = TRUE)[1L, ] # nolint: object_usage_linter.
    abort(c(
      "Only the diagonal of {.arg {arg}} may be negative.",
      x = "The rate from {quoted(states[at[1L]])} to {quoted(states[at[2L]])}
           is {rates[at[1L], at[2L]]}."
    ), "entries")
  }
  if (all(stated == 0)) stated <- -totals
  miss <- abs(totals + stated)
  is_wrong <- function(row) {
    entries <- c(rates[row, rates[row, ] > 0], stated[row])
    printed <- length(entries) * printed_error(entries) + 1e-12
    miss[row] > min(printed, totals[row] / 10)
  }
  wrong <- Find(is_wrong, which(miss > rate_rounding * totals), nomatch = NA)
  if (!is.na(wrong)) {
    abort(c(
      "Each row of rates in {.arg {arg}} must sum to zero.",
      x = "Row {quoted(states[wrong])} sums to
           {signif(totals[wrong] + stated[wrong], 4L)}.",
      i = "The diagonal is minus the sum of the other rates in its row. Or
           make all of it zero."
    ), "row_sums")
  }
  rates[stays] <- -totals
  new_continuous_chain(rates, notes = if (any(miss > 1e-9 * totals)) {
    announce(paste(
      "The diagonal was adjusted, so that rounded rates sum to zero:",
      "{list_labels(states[miss > 1e-9 * totals])}."
    ))
  })
}

# The continuous chain of the `table` of rates in a file. The other arguments
# are those of markov_chain() that apply to rates.
file_rates <- function(table, states = NULL, start = NULL, by = "row",
                       absorbing = NULL, ...) {
  check_unused(list(...), "a table of probabilities, and not of rates")
  if (check_choice(
    by, c("row", "column")
  ) == "column") table <- transpose(table)
  if (!is.null(absorbing)) absorbing <- check_labels(absorbing, "absorbing")
  table <- square_table(table, "file", states, absorbing)
  if (!is.null(absorbing)) {
    table[match_states(absorbing, rownames(table), "absorbing"), ] <- 0
  }
  model <- rates_chain(table, "file")
  if (!is.null(absorbing)) {
    model$notes <- c(
      model$notes, announce("Made {list_labels(absorbing)} absorbing.")
    )
  }
  if (!is.null(start)) model$start <- check_start(start, model$states)
  model
}
