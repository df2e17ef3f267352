# The communicating classes of a chain, and what follows from them.

# The classes of `chain` (ergodic_chain): the class `of_state`, and for each
# class whether it is `closed` and its `period`.
chain_classes <- function(chain) {
  n <- length(chain$states)
  if (count_entries(chain$matrix) == n^2 && is.matrix(chain$matrix)) {
    return(list(of_state = rep.int(1L, n), closed = TRUE, period = 1L))
  }
  check_matrix_memory(chain$matrix, "Finding the classes", 12, per_state = 60)
  core(cpp_classes(chain$matrix))
}

# Whether a chain with these `classes` (list) forgets its start.
ever_mixes <- function(classes) {
  identical(classes$period[classes$closed], 1L)
}

# A name for each closed class among `classes` (list): the label of a single
# state, or the first few of its `states` (character) in braces.
closed_class_names <- function(classes, states) {
  inside <- classes$closed[classes$of_state]
  members <- split(states[inside], classes$of_state[inside])
  vapply(members, function(labels) {
    labels <- unique(labels)
    if (length(labels) == 1L) {
      return(labels)
    }
    if (length(labels) > 4L) labels <- c(labels[1:3], "...")
    paste0("{", paste(labels, collapse = ", "), "}")
  }, "", USE.NAMES = FALSE)
}

# Refuses `what` (string) unless `chain` (ergodic_chain) is irreducible.
require_irreducible <- function(chain, what, classes = chain_classes(chain)) {
  if (length(classes$closed) > 1L) {
    trap <- match(TRUE, classes$closed[classes$of_state])
    outside <- classes$of_state != classes$of_state[trap]
    pair <- chain$states[c(match(TRUE, outside), trap)] # nolint: object_usage.
    abort(c(
      "{what} needs an irreducible chain.",
      x = "State {quoted(pair[1L])} cannot be reached from {quoted(pair[2L])}.",
      i = "Find a closed class with {.fn communicating_classes}, and remove the
           other states with {.code markov_chain(drop = )}."
    ), "reducible")
  }
}
