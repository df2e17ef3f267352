# Printing, tables and the plot of a nearest chain.

# `fit` (ergodic_nearest), unless its fields were edited out of shape.
check_nearest <- function(fit) {
  sound <- is.list(fit) && all(
    is.numeric(fit[["par"]]), length(fit[["par"]]) == length(fit[["init"]]),
    is_number(fit[["distance"]]), rlang::is_bool(fit[["converged"]]),
    is_table_of(fit[["trace"]], c("solve", "distance"))
  )
  if (!sound) {
    abort(c(
      "This fit is damaged: its fields do not fit together.",
      i = "Compute it again instead of editing it."
    ), "damaged")
  }
  check_distance(fit$comparison)
  fit
}

# A name for each of `par` (numeric).
parameter_names <- function(par) {
  names <- rlang::names2(par)
  ifelse(nzchar(names), names, paste0("par", seq_along(par)))
}

#' @export
print.ergodic_nearest <- function(x, ...) {
  check_print_dots(...)
  comparison <- check_nearest(x)$comparison
  say_comparison(comparison, "Bisimulation distance to the nearest chain found")
  say_table("Parameters of y", tidy(x), 20L)
  cat("\n")
  say(
    "The search ", if (x$converged) "ended" else "was cut short", " after ",
    count_of(nrow(x$trace), "solve"), ". Another init may find a nearer chain.",
    if (!is.null(comparison$unvisited)) {
      " The distance is from the estimate of x, and leaves out sampling error."
    }
  )
  say_list("Cautions", x$notes)
  invisible(x)
}

#' @rdname nearest_chain
#' @export
summary.ergodic_nearest <- function(object, ...) {
  check_no_dots(...)
  pairs <- summary(check_nearest(object)$comparison)
  pairs$result <- object
  pairs
}

#' @rdname nearest_chain
#' @export
coef.ergodic_nearest <- function(object, ...) {
  check_no_dots(...)
  check_nearest(object)$par
}

#' @rdname nearest_chain
#' @export
as.data.frame.ergodic_nearest <- function(x, ...) {
  par <- check_nearest(x)$par
  finish_frame(data.frame(
    term = parameter_names(par), estimate = unname(par), init = unname(x$init)
  ), ...)
}

#' @rdname nearest_chain
#' @export
tidy.ergodic_nearest <- function(x, ...) {
  check_no_dots(...)
  as.data.frame(x)
}

#' @rdname nearest_chain
#' @export
glance.ergodic_nearest <- function(x, ...) {
  check_no_dots(...)
  data.frame(
    distance = check_nearest(x)$distance, gamma = x$comparison$gamma,
    solves = nrow(x$trace), converged = x$converged
  )
}

#' @rdname nearest_chain
#' @export
plot.ergodic_nearest <- function(x, ...) {
  check_no_dots(...)
  trace <- check_nearest(x)$trace
  with_par(mfrow = c(1L, 2L), mar = c(4, 4.5, 3, 1), {
    plot(trace$solve, trace$distance,
      pch = 16L, cex = 0.6, col = plot_colours[["muted"]],
      main = "Search: each solve, and the best", xlab = "Solve", ylab = ""
    )
    graphics::title(ylab = "Distance", line = 3.2)
    graphics::lines(trace$solve, cummin(trace$distance),
      type = "s", lwd = 2, col = plot_colours[["main"]]
    )
    draw_distance_panel(x$comparison, "coupling")
  })
  invisible(x)
}
