# The chain object: how it is built from the user's input, and checked.

# `x` (anything that markov_chain() takes), the argument named `arg` (string),
# as a checked chain.
as_chain <- function(x, arg = deparse(substitute(x))) {
  check_given(x, arg)
  if (inherits(x, "ergodic_chain")) check_chain(x, arg) else build_chain(x, arg)
}

# markov_chain(), for the argument named `arg` (string).
build_chain <- function(x, arg, states = NULL, start = NULL, by = "row",
                        normalize = FALSE, drop = NULL, absorbing = NULL) {
  by <- check_choice(by, c("row", "column"))
  check_flag(normalize)
  drop <- if (!is.null(drop)) check_labels(drop, "drop")
  absorbing <- if (!is.null(absorbing)) check_labels(absorbing, "absorbing")
  old <- if (inherits(x, "ergodic_chain")) check_chain(x, arg)

  table <- entry_table(x, arg)
  if (by == "column") table <- transpose(table)
  table <- square_table(table, arg, states, c(drop, absorbing))
  rows <- stochastic_rows(table, arg, normalize, drop, absorbing)
  chain <- new_chain(rows$matrix, notes = c(old$notes, rows$notes))
  chain$kept <- rows$kept
  start <- start %||% old$start
  if (!is.null(start)) chain$start <- check_start(start, chain$states)
  chain
}

# `matrix` (stochastic matrix or dgCMatrix with dimnames) is taken on trust.
# `start` is NULL, a label or named probabilities; `notes` is character.
new_chain <- function(matrix, start = NULL, notes = NULL) {
  new_stored("ergodic_chain",
    states = rownames(matrix), matrix = matrix, start = start,
    notes = as.character(notes)
  )
}

# `x` (ergodic_chain), unless it has been edited into something else.
check_chain <- function(x, arg) {
  check_stored(x, arg, "markov_chain", {
    (is.matrix(x$matrix) || inherits(x$matrix, "dgCMatrix")) &&
      identical(unname(dimnames(x$matrix)), list(x$states, x$states)) &&
      length(x$states) > 0L && all(abs(weight_sums(x$matrix) - 1) < 1e-9) &&
      (is.null(x$start) || length(check_start(x$start, x$states)) > 0L)
  })
}

# Prints the matrix and the notes of the chain `x`, and returns it invisibly.
say_chain <- function(x) {
  say_matrix(x$states, matrix_cells(x$matrix), function(p) {
    format_number(signif(p, 4L), 4L)
  })
  say_list("Notes", x$notes)
  invisible(x)
}
