# Any model: a plain chain, or one that varies, remembers or runs in continuous
# time. Fits are models too.

# `x` (the argument named `arg`) as a checked model.
as_model <- function(x, arg = deparse(substitute(x))) {
  check_given(x, arg)
  if (is_varying(x)) {
    return(check_varying_chain(x, arg))
  }
  if (any(class(x) %in% c("function", "markovchainList")) ||
    length(dim(x)) > 2L) {
    abort(c(
      "{.arg {arg}} holds several matrices, but not when each applies.",
      i = "Wrap it in {.fn varying_chain}, with {.arg by}, or in
           {.fn higher_order_chain}."
    ), "model")
  }
  as_fixed_model(x, arg)
}

is_varying <- function(model) {
  "ergodic_varying_chain" %in% class(model)
}

is_plain <- function(model) {
  "ergodic_chain" %in% class(model)
}

# `model`, or its first chain if it varies. NULL if it has none yet.
first_chain <- function(model) {
  if (!is_varying(model)) {
    return(model)
  }
  if (length(model$chains) > 0L) model$chains[[1L]]
}

is_continuous <- function(model) {
  inherits(first_chain(model), "ergodic_continuous_chain")
}

# How many states `model` remembers.
model_order <- function(model) {
  first_chain(model)[["order"]] %||% 1L
}

# The positions of the states that `model` never leaves.
absorbing_states <- function(model) {
  if (is_varying(model)) {
    states <- absorbing_states(model$chains[[1L]])
    keeps <- function(state, chain) {
      if (!is_plain(chain)) {
        return(state %in% absorbing_states(chain))
      }
      all(chain$matrix[state, -state] == 0)
    }
    return(Filter(\(i) all(vapply(model$chains, keeps, NA, state = i)), states))
  }
  if (is_continuous(model)) {
    return(unname(which(diag(model$rates) == 0)))
  }
  if (is_plain(model)) {
    matrix <- model$matrix
    return(unname(which(diagonal(matrix) > 0 & row_sums(matrix > 0) == 1)))
  }
  cells <- matrix_cells(model$matrix)
  from <- (cells$from - 1L) %% length(model$states) + 1L
  setdiff(seq_along(model$states), from[from != cells$to])
}
