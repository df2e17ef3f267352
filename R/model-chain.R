# The chain object: how it is built from the user's input, and checked.

# `x` (anything that markov_chain() takes), the argument named `arg` (string),
# as a checked chain.
as_chain <- function(x, arg = deparse(substitute(x))) {
  check_given(x, arg)
  if (inherits(x, "ergodic_chain")) check_model(x, arg) else build_chain(x, arg)
}

# markov_chain(), for the argument named `arg` (string).
build_chain <- function(x, arg, states = NULL, start = NULL, by = "row",
                        normalize = FALSE, drop = NULL, absorbing = NULL,
                        totals = NULL, n = NULL, periods = NULL) {
  if (!isS4(x) && inherits(x, "ergodic_model")) abort_not_plain(x, arg)
  by <- check_choice(by, c("row", "column"))
  check_flag(normalize)
  drop <- if (!is.null(drop)) check_labels(drop, "drop")
  absorbing <- if (!is.null(absorbing)) check_labels(absorbing, "absorbing")
  old <- if (inherits(x, "ergodic_chain")) check_chain(x, arg)

  table <- entry_table(x, arg)
  if (!normalize) check_not_rate_edges(x, table, arg)
  if (by == "column") table <- transpose(table)
  source <- memory_source(arg)
  if (is.null(old) && !inherits(x, "ergodic_counts")) {
    table <- without_margins(source, table, totals, FALSE, c(drop, absorbing))
  }
  given <- rownames(table) %||% if (nrow(table) == ncol(table)) colnames(table)
  table <- square_table(table, arg, states, c(drop, absorbing))
  rows <- stochastic_rows(table, arg, normalize, drop, absorbing)
  chain <- new_chain(rows$matrix, NULL, c(old$notes, source$notes, rows$notes))
  chain$kept <- rows$kept
  chain$estimated <- estimated_field(x)
  chain <- with_totals(
    chain, n, periods, old, given %||% rownames(table), drop, absorbing
  )
  chain$timing <- old[["timing"]]
  start <- start %||% old$start
  if (!is.null(start)) chain$start <- check_start(start, chain$states)
  chain
}

# `model` (the argument `arg`) was given where one fixed matrix is needed.
abort_not_plain <- function(model, arg) {
  about <- traits(model)
  abort(c(
    "{.arg {arg}} must be one fixed matrix, and it is {describe(model)}.",
    i = if (about$latent) {
      "Its recorded states are no Markov chain, so it has none."
    } else if (!is.null(about$by)) {
      "Take one with {.code as.matrix({arg}, at = list({about$by[1L]} = ...))}."
    } else if (about$continuous) {
      "Take the chain over a time {.code t}, with {.code {arg}^t}."
    } else {
      "A chain of higher order has none. {.fn as.matrix} gives its rows."
    }
  ), "model")
}

# The field `estimated` of a chain that is derived from `x` (any value): TRUE if
# that rests on data, and else NULL. The package markovchain says so in a name.
estimated_field <- function(x) {
  from_data <- if (isS4(x)) {
    "markovchain" %in% class(x) && grepl("( Fit$|^BootStrap Estimate$)", x@name)
  } else {
    inherits(x, "ergodic_counts") || is_model(x) && is_estimate(x)
  }
  if (isTRUE(from_data)) TRUE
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
    is_stochastic_on(x$matrix, x$states) && has_sound_totals(x) &&
      (is.null(x$start) || length(check_start(x$start, x$states)) > 0L)
  })
}

# Is `x` (any value) a transition matrix that is labelled by `states`?
is_stochastic_on <- function(x, states) {
  (is.matrix(x) || inherits(x, "dgCMatrix")) && length(states) > 0L &&
    identical(unname(dimnames(x)), list(states, states)) &&
    all(abs(weight_sums(x) - 1) < 1e-9)
}

# Prints the matrix of the chain `x` to `digits` (number), and its notes.
# Returns it invisibly.
say_chain <- function(x, digits) {
  say_matrix(x$states, matrix_cells(x$matrix), function(p) {
    format_number(signif(p, digits), digits)
  })
  say_list("Notes", x$notes)
  invisible(x)
}

# nolint start: object_name_linter.
#' @export
check_model.ergodic_chain <- function(model, arg) {
  check_chain(model, arg)
}

#' @export
traits.ergodic_chain <- function(model) {
  new_traits(model, plain = TRUE)
}

#' @export
core_model.ergodic_chain <- function(model, keys = NULL, needed = TRUE,
                                     free = FALSE) {
  tabled_model(model, keys, needed, free)
}

#' @export
absorbing_states.ergodic_chain <- function(model) {
  staying <- which(diagonal(model$matrix) > 1 - 1e-6)
  unname(staying[row_sums(model$matrix[staying, , drop = FALSE] > 0) == 1])
}

#' @export
as_known.ergodic_chain <- function(model) {
  inherit_from(new_chain(model$matrix, notes = model$notes), model)
}
# nolint end
