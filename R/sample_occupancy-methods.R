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
#'   `start` and states, and should be drawn independently.
#' @export
c.ergodic_occupancy <- function(...) {
  parts <- list(...)
  first <- parts[[1L]]
  for (k in seq_along(parts)) check_poolable(parts[[k]], k, first)
  check_memory(
    16 * sum(lengths(lapply(parts, `[[`, "from"))), "Pooling these samples"
  )
  pooled <- function(end) {
    unlist(lapply(parts, function(part) {
      match(part$states, first$states)[part[[end]]]
    }), use.names = FALSE)
  }
  new_occupancy(
    first$states, pooled("from"), pooled("to"), first$gamma, first$start
  )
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
  conflict <- if (!same_gamma(part$gamma, first$gamma)) {
    "{.arg gamma} is {first$gamma} in the first, and {part$gamma} in
     number {k}."
  } else if (part$start != first$start) {
    "{.arg start} is {quoted(first$start)} in the first, and
     {quoted(part$start)} in number {k}."
  } else if (!setequal(part$states, first$states)) {
    "Only one of the first and number {k} has {list_labels(setdiff(
     union(part$states, first$states), intersect(part$states, first$states)))}.
     Give a simulator the same {.arg states} each time."
  }
  if (!is.null(conflict)) {
    abort(c(
      "Pooled samples must have the same discount, start and states.",
      x = conflict
    ), "conflict")
  }
}
