#' A chain that remembers its last few states
#'
#' In a chain of order \eqn{k}, the next state depends on the last \eqn{k}: the
#' *history*. A path's first \eqn{k} states are taken as given. After a gap, so
#' are the next \eqn{k}.
#'
#' @param x For `higher_order_chain()`, a numeric array with \eqn{k + 1} equal
#'   dimensions: `x[a, b, c]` is the chance of `c` after `a` and then `b`. Its
#'   dimensions are matched by name. For the methods, the chain.
#' @param states Vector of labels. It names the states of an unnamed array, and
#'   orders those of a named one.
#' @param start Vector of \eqn{k} labels: how paths begin by default. Without it
#'   they begin with the first state, repeated.
#' @param object A chain of higher order.
#' @param ... Not used.
#' @return An `ergodic_higher_order_chain`: a list with `states`, `order`,
#'   `matrix`, `start` and `notes`. `as.matrix()` has a row for each history,
#'   `as.array()` gives `x` back, and `as.data.frame()` has the history as
#'   `from`, with `to` and `probability`. `summary()` says how much the earlier
#'   states matter.
#' @seealso [fit_chain()] with `order`, [order_test()] and [identity_test()].
#' @examples
#' wet <- rbind(c(0.1, 0.5), c(0.3, 0.8))
#' chances <- array(c(1 - wet, wet), c(2, 2, 2))
#' rain <- higher_order_chain(chances, c("dry", "wet"))
#' rain
#' summary(rain)
#' @export
higher_order_chain <- function(x, states = NULL, start = NULL) {
  check_given(x)
  sizes <- dim(x)
  if (!is.numeric(x) || length(sizes) < 3L || any(sizes != sizes[1L]) ||
    length(x) == 0L) {
    abort(c(
      "{.arg x} must be an array with three or more equal dimensions.",
      x = "It is {describe(x)}.",
      i = "For a chain of order 1, use {.fn markov_chain}."
    ), "shape")
  }
  check_memory(30 * length(x), "A chain with so many histories")
  order <- length(sizes) - 1L
  x <- aligned_array(x, states)
  states <- dimnames(x)[[1L]]
  table <- matrix(as.double(aperm(x, c(order:1, order + 1L))), ncol = sizes[1L])
  histories <- history_labels(seq_len(nrow(table)), states, order)
  dimnames(table) <- list(histories, states)
  rows <- stochastic_rows(entry_table(table, "x"), "x", FALSE, NULL, NULL)
  if (!is.null(start)) start <- states[start_history(start, states, order)]
  new_higher_order_chain(rows$matrix, states, order, start, rows$notes)
}

# `x` (array) with the same labels in the same order on every side. `states` is
# the user's.
aligned_array <- function(x, states) {
  size <- dim(x)[1L]
  sides <- dimnames(x) %||% vector("list", length(dim(x)))
  named <- Filter(Negate(is.null), sides)
  own <- if (length(named) > 0L) check_labels(named[[1L]], "x")
  states <- check_labels(states %||% own %||% seq_len(size), "states")
  if (length(states) != size) {
    abort(
      "{.arg states} must have {size} labels, one for each state.", "states"
    )
  }
  at <- lapply(unname(sides), function(labels) {
    match_states(states, labels %||% own %||% states, "states", "`x`")
  })
  x <- do.call(`[`, c(list(unclass(x)), at, drop = FALSE))
  structure(x, dimnames = rep(list(states), length(sides)))
}

#' @rdname higher_order_chain
#' @export
as.matrix.ergodic_higher_order_chain <- function(x, ...) {
  check_no_dots(...)
  matrix <- as.matrix(check_higher_order_chain(x, "x")$matrix)
  rownames(matrix) <- history_labels(seq_len(nrow(matrix)), x$states, x$order)
  matrix
}

#' @rdname higher_order_chain
#' @export
as.array.ergodic_higher_order_chain <- function(x, ...) {
  sides <- rep(list(x$states), x$order + 1L)
  reversed <- array(as.matrix(x, ...), lengths(sides), sides)
  aperm(reversed, c(x$order:1, x$order + 1L))
}

#' @export
as.data.frame.ergodic_higher_order_chain <- function(x, ...) {
  cells <- row_cells(check_higher_order_chain(x, "x"))
  frame <- data.frame(
    from = history_labels(cells$from, x$states, x$order),
    to = x$states[cells$to], probability = cells$value
  )
  finish_frame(frame, ...)
}

higher_order_text <- function(x) {
  paste0(
    "A Markov chain of order ", x$order, " on ",
    count_of(length(x$states), "state"), "."
  )
}

#' @export
print.ergodic_higher_order_chain <- function(x, ...) {
  check_print_dots(...)
  say(higher_order_text(check_higher_order_chain(x, "x")))
  say_rows(x)
  say_list("Notes", x$notes)
  invisible(x)
}

#' @rdname higher_order_chain
#' @export
summary.ergodic_higher_order_chain <- function(object, ...) {
  matrix <- as.matrix(object, ...)
  size <- length(object$states)
  latest <- rep_len(seq_len(size), nrow(matrix))
  means <- rowsum(matrix, latest) / (nrow(matrix) / size)
  tv <- rowSums(abs(matrix - means[latest, , drop = FALSE])) / 2
  worst <- order(latest, -tv)[!duplicated(sort(latest))]
  new_model_summary(
    higher_order_text(object),
    "The history that is furthest from its latest state's mean row",
    data.frame(
      state = object$states, history = rownames(matrix)[worst],
      tv = unname(tv[worst])
    )
  )
}

#' @export
plot.ergodic_higher_order_chain <- function(x, ...) {
  matrix <- as.matrix(x, ...)
  with_par(draw_heatmap(matrix,
    main = "The next state, by history", ylab = "History", key = "chance",
    log = TRUE
  ))
  invisible(x)
}
