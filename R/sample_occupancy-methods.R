# Printing, summarising, plotting and pooling occupancy samples.

#' @export
print.ergodic_occupancy <- function(x, ...) {
  check_print_dots(...)
  check_occupancy(x, "x")
  say(occupancy_text(x))
  say_matrix(x$states, occupancy_cells(x), format_count)
  invisible(x)
}

# `samples` (ergodic_occupancy) in one sentence.
occupancy_text <- function(samples) {
  paste0(
    count_of(length(samples$from), "occupancy sample"), " on ",
    count_of(length(samples$states), "state"), ", from ",
    quoted(samples$start), " with gamma = ", samples$gamma, "."
  )
}

#' @export
as.data.frame.ergodic_occupancy <- function(x, ...) {
  check_occupancy(x, "x")
  finish_frame(data.frame(
    from = factor(x$states, x$states)[x$from],
    to = factor(x$states, x$states)[x$to]
  ), ...)
}

#' @export
summary.ergodic_occupancy <- function(object, ...) {
  check_no_dots(...)
  check_occupancy(object, "object")
  n <- tabulate(object$from, length(object$states))
  structure(list(
    text = occupancy_text(object),
    states = data.frame(state = object$states, n = n, share = n / sum(n))
  ), class = "ergodic_occupancy_summary")
}

#' @export
print.ergodic_occupancy_summary <- function(x, ...) {
  check_print_dots(...)
  say(x$text)
  say_table("Discounted time in each state", x$states, 20L)
  invisible(x)
}

#' @export
plot.ergodic_occupancy <- function(x, ...) {
  check_no_dots(...)
  cells <- occupancy_cells(check_occupancy(x, "x"))
  shares <- cells_matrix(cells$from, cells$to, cells$n / sum(cells$n), x$states,
    sparse = length(x$states) > most_dense_states
  )
  with_par(
    draw_heatmap(shares, main = "Discounted occupancy of moves", key = "Share")
  )
  invisible(x)
}

#' @rdname sample_occupancy
#' @param ... For `c()`, the samples to pool. They must have the same `gamma`,
#'   `start` and states, and should be drawn independently. Own draws whose
#'   states were not listed may show different ones.
#' @export
c.ergodic_occupancy <- function(...) {
  parts <- list(...)
  first <- parts[[1L]]
  for (k in seq_along(parts)) check_poolable(parts[[k]], k, first)
  check_memory(
    16 * sum(lengths(lapply(parts, `[[`, "from"))), "Pooling these samples"
  )
  states <- pooled_states(parts)
  pooled <- function(end) {
    unlist(lapply(parts, function(part) {
      match(part$states, states)[part[[end]]]
    }), use.names = FALSE)
  }
  samples <- new_occupancy(
    states, pooled("from"), pooled("to"), first$gamma, first$start
  )
  if (all(vapply(parts, is_inferred, NA))) samples$inferred <- TRUE
  samples
}

is_inferred <- function(samples) {
  isTRUE(samples[["inferred"]])
}

# The states of `parts` (list of ergodic_occupancy) together. Only a part whose
# states were inferred from its draws may lack some.
pooled_states <- function(parts) {
  own <- lapply(parts, `[[`, "states")
  states <- unique(unlist(own))
  complete <- which(!vapply(parts, is_inferred, NA))
  for (k in complete[lengths(own[complete]) < length(states)]) {
    abort_pooling("Number {k} lacks {list_labels(setdiff(states, own[[k]]))}.
      Give a simulator the same {.arg states} each time.")
  }
  if (length(complete) > 0L) own[[complete[1L]]] else sort_labels(states)
}

# Refuses `part` (any value), argument `k` (number) of c(), unless it samples
# the same occupancy as `first` (ergodic_occupancy).
check_poolable <- function(part, k, first) {
  if (!inherits(part, "ergodic_occupancy")) {
    abort(c(
      "Occupancy samples can be pooled only with other occupancy samples.",
      x = "Argument {k} is {describe(part)}."
    ))
  }
  check_occupancy(part, paste0("..", k))
  if (!same_gamma(part$gamma, first$gamma)) {
    abort_pooling("{.arg gamma} is {first$gamma} in the first, and {part$gamma}
      in number {k}.")
  }
  if (part$start != first$start) {
    abort_pooling("{.arg start} is {quoted(first$start)} in the first, and
      {quoted(part$start)} in number {k}.")
  }
}

# `conflict` (string) is in cli's syntax.
abort_pooling <- function(conflict, env = parent.frame()) {
  abort(c(
    "Pooled samples must have the same discount, start and states.",
    x = conflict
  ), "conflict", env)
}
