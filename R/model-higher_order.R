# Chains of higher order, whose next state depends on the last few.

# `matrix` (stochastic, taken on trust) has a column for each of `states`
# (character), and a row for each history of `order` (number) states, with the
# latest changing fastest. `start` is NULL, or the labels of a history.
new_higher_order_chain <- function(matrix, states, order, start = NULL,
                                   notes = NULL) {
  dimnames(matrix) <- list(NULL, states)
  new_stored(c("ergodic_higher_order_chain", "ergodic_model"),
    states = states, order = as.integer(order), matrix = matrix, start = start,
    notes = as.character(notes)
  )
}

check_higher_order_chain <- function(x, arg) {
  check_stored(x, arg, "higher_order_chain", {
    size <- length(x$states)
    all_whole(x$order, 1) && all(dim(x$matrix) == size^c(x$order, 1)) &&
      all(abs(row_sums(x$matrix) - 1) < 1e-9, entry_values(x$matrix) >= 0)
  })
}

# The states of `histories` (positions) of `order` (number) states among `size`
# (number): a matrix with a row for each, and its earliest state first.
history_states <- function(histories, size, order) {
  outer(histories - 1, size^((order - 1):0), `%/%`) %% size + 1
}

# The same as text such as "dry > wet", in `states` (character).
history_labels <- function(histories, states, order) {
  codes <- history_states(histories, length(states), order)
  do.call(paste, c(lapply(asplit(codes, 2L), \(at) states[at]), sep = " > "))
}

# The history of `order` (number) states that ends at each code of `paths`
# (trajectories), as a position. NA where one of them is missing, or would come
# before the path.
path_histories <- function(paths, order) {
  histories <- paths$codes
  if (order == 1L) {
    return(histories)
  }
  begins <- path_begins(paths)
  for (back in seq_len(order - 1L)) {
    earlier <- replace(c(NA, histories[-length(histories)]), begins, NA)
    histories <- (earlier - 1L) * length(paths$states) + paths$codes
  }
  histories
}

# `start` (the user's: one label, repeated, or one for each place) as the
# positions in `states` (character) of a history of `order` (number).
start_history <- function(start, states, order) {
  if (!length(start) %in% c(1L, order)) {
    abort(c(
      "{.arg start} must be the first {order} states of a path.",
      x = "It is {describe(start)}."
    ), "states")
  }
  rep_len(match_states(start, states, "start"), order)
}

# nolint start: object_name_linter.
#' @export
check_model.ergodic_higher_order_chain <- function(model, arg) {
  check_higher_order_chain(model, arg)
}

#' @export
traits.ergodic_higher_order_chain <- function(model) {
  new_traits(model, order = model$order)
}

#' @export
core_model.ergodic_higher_order_chain <- function(model, keys = NULL,
                                                  needed = TRUE, free = FALSE) {
  tabled_model(model, keys, needed, free)
}

#' @export
absorbing_states.ergodic_higher_order_chain <- function(model) {
  cells <- matrix_cells(model$matrix)
  from <- latest_states(cells$from, length(model$states))
  setdiff(seq_along(model$states), from[from != cells$to])
}

#' @export
as_known.ergodic_higher_order_chain <- function(model) {
  inherit_from(old = model, new_higher_order_chain(
    model$matrix, model$states, model$order,
    notes = model$notes
  ))
}
# nolint end
