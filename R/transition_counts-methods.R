# Counts pooled, converted, printed and plotted.

#' @rdname transition_counts
#' @export
`+.ergodic_counts` <- function(e1, e2) {
  if (missing(e2) || !inherits(e1, "ergodic_counts") ||
    !inherits(e2, "ergodic_counts")) {
    abort(c(
      "Counts can only be added to counts.",
      i = "Wrap the other side in {.fn transition_counts}."
    ))
  }
  # Examining the design of a running total at each addition would take
  # quadratic time. Any damage passes into the sum, where it is found on use.
  pool_counts(list(
    check_counts(e1, "e1", shapes = FALSE), check_counts(e2, "e2")
  ))
}

#' @rdname transition_counts
#' @export
as.matrix.ergodic_counts <- function(x, sparse = FALSE, ...) {
  check_no_dots(...)
  cells <- check_counts(x, "x")$cells
  cells_matrix(cells$from, cells$to, cells$n, x$states, check_flag(sparse))
}

#' @export
as.data.frame.ergodic_counts <- function(x, ...) {
  x <- check_counts(x, "x")
  moves <- x$strata %||% x$cells
  moves[c("from", "to")] <- list(x$states[moves$from], x$states[moves$to])
  finish_frame(..., frame = moves)
}

#' @export
print.ergodic_counts <- function(x, ...) {
  check_no_dots(...)
  say(counts_text(check_counts(x, "x")), ".")
  say_matrix(x$states, x$cells, format_count)
  if (!is.null(x$strata)) {
    totals <- sum_rows(as.list(x$strata)[c(strata_keys(x), "n")])
    totals[strata_keys(x)] <- lapply(totals[strata_keys(x)], as_label)
    say_table("Moves in each stratum", totals, 6L)
  }
  say_list("Recording", recording_text(x))
  say_list("Notes", x$notes)
  invisible(x)
}

#' @export
summary.ergodic_counts <- function(object, ...) {
  check_no_dots(...)
  cells <- check_counts(object, "object")$cells
  stays <- numeric(length(object$states))
  stays[cells$from[cells$from == cells$to]] <- cells$n[cells$from == cells$to]
  out <- state_totals(object)
  structure(list(
    description = counts_text(object),
    states = data.frame(
      state = object$states, n = out, share = out / sum(out),
      stays = ifelse(out > 0, stays / out, NA),
      successors = tabulate(cells$from, length(out))
    ),
    notes = object$notes
  ), class = "ergodic_counts_summary")
}

#' @export
print.ergodic_counts_summary <- function(x, ...) {
  check_no_dots(...)
  say(x$description, ".")
  say_table("Moves out of each state", x$states, 30L)
  say_list("Notes", x$notes)
  invisible(x)
}

#' @export
plot.ergodic_counts <- function(x, ...) {
  check_no_dots(...)
  counts <- as.matrix(x, sparse = length(x$states) > most_dense_states)
  with_par(draw_heatmap(counts / pmax(row_sums(counts), 1),
    main = "Transition counts", key = "Share\nof row",
    text = if (nrow(counts) <= 10L) ifelse(counts > 0, format_count(counts), "")
  ))
  invisible(x)
}
