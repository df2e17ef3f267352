# The cost of pairing a state of one chain with a state of the other.

# The user's `cost` as a finite matrix on `x_states` by `y_states` (character).
cost_matrix <- function(cost, x_states, y_states) {
  if (is.data.frame(cost) && !is_move_frame(cost)) {
    cost <- frame_table(as.data.frame(cost), "cost")
  } else if (isS4(cost) && methods::is(cost, "Matrix") ||
    inherits(cost, "dist")) {
    cost <- as.matrix(cost)
  }
  values <- if (is.null(cost)) {
    label_cost(x_states, y_states)
  } else if (is.function(cost)) {
    function_cost(cost, x_states, y_states)
  } else if (is.matrix(cost) && is_numbers(cost)) {
    table_cost(cost, x_states, y_states)
  } else {
    value_cost(cost, x_states, y_states)
  }
  check_finite_cost(matrix(as.double(values), length(x_states),
    dimnames = list(x = x_states, y = y_states)
  ))
}

is_numbers <- function(x) {
  is.numeric(x) || is.logical(x)
}

# The entries of `cost` (matrix). If it is square and has the states of both
# sides as the labels of one, the other side is in the same order.
table_cost <- function(cost, x_states, y_states) {
  side <- function(own, other, states) {
    own %||% if (nrow(cost) == ncol(cost) && all(states %in% other)) other
  }
  rows <- side(rownames(cost), colnames(cost), x_states)
  columns <- side(colnames(cost), rownames(cost), y_states)
  cost[
    cost_positions(rows, nrow(cost), x_states, "row"),
    cost_positions(columns, ncol(cost), y_states, "column")
  ]
}

label_cost <- function(x_states, y_states) {
  if (!any(x_states %in% y_states)) {
    warn(c(
      "The two chains share no label, so the default cost is 1 everywhere.",
      i = "Give a {.arg cost} that says which states are alike."
    ), "cost")
  }
  x_states != rep(y_states, each = length(x_states))
}

function_cost <- function(cost, x_states, y_states) {
  n_pairs <- length(x_states) * length(y_states)
  remedy <- "It is called once, with two character vectors of labels. Use
    {.fn as.numeric} on numbers, and {.fn Vectorize} on a function of one pair."
  values <- withCallingHandlers(
    cost(
      rep(x_states, length(y_states)), rep(y_states, each = length(x_states))
    ),
    error = function(error) {
      abort(c(
        "The function {.arg cost} failed.",
        x = "{conditionMessage(error)}", i = remedy
      ), "cost")
    }
  )
  if (!is_numbers(values) || length(values) != n_pairs) {
    abort(c(
      "The function {.arg cost} must give {n_pairs} number{?s}, one for each
       pair.",
      x = "It gave {describe(values)}.", i = remedy
    ), "cost")
  }
  values
}

value_cost <- function(cost, x_states, y_states) {
  pair <- is.list(cost) && !is.data.frame(cost) && length(cost) == 2L
  if (pair) cost <- lapply(cost, state_values, "cost")
  if (!pair || !all(vapply(cost, is_numbers, NA))) {
    abort(c(
      "{.arg cost} must be a numeric matrix, a function of two label vectors, or
       a list of two numeric vectors of state values.",
      x = "It is {describe(cost)}."
    ), "cost")
  }
  pick <- function(values, states, what) {
    at <- cost_positions(names(values), length(values), states, what)
    as.double(values)[at]
  }
  abs(outer(
    pick(cost[[1L]], x_states, "first-chain value"),
    pick(cost[[2L]], y_states, "second-chain value"), "-"
  ))
}

# Where `states` (character) are along one side of a cost, which has `size`
# (number) entries, each a `what` (string), and may have `labels` (character).
cost_positions <- function(labels, size, states, what) {
  if (!is.null(labels)) {
    labels <- check_labels(labels, "cost")
    lacking <- setdiff(states, labels)
    if (length(lacking) > 0L) {
      abort(c(
        "{.arg cost} has no {what} for {list_labels(lacking)}.",
        i = "States are matched by label, and it has {list_labels(labels)}."
      ), "cost")
    }
    return(match(states, labels))
  }
  if (size != length(states)) {
    abort(c(
      "{.arg cost} must have {count_of(length(states), what)}, for
       {list_labels(states)}.",
      x = "It has {size}.",
      i = "If it carries the states' labels as names, it may have more."
    ), "cost")
  }
  seq_len(size)
}

# `cost` (matrix with dimnames), unless an entry is missing or infinite.
check_finite_cost <- function(cost) {
  if (!all(is.finite(cost))) {
    abort(c(
      "Every {.arg cost} must be a finite number.",
      x = "The cost of {first_pair(!is.finite(cost))} is
           {cost[!is.finite(cost)][1L]}."
    ), "cost")
  }
  cost
}

# The first pair of states at which `found` (logical matrix) holds, in words.
first_pair <- function(found) {
  at <- arrayInd(which.max(found), dim(found))
  paste(
    quoted(rownames(found)[at[1L]]), "against", quoted(colnames(found)[at[2L]])
  )
}
