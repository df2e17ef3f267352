#' Pictures of a chain
#'
#' Draws up to three panels, side by side.
#'
#' * `"matrix"`: the transition matrix. If some chances are under a twentieth
#'   of the largest, the colours go by powers of ten, and only zero is white.
#'   Above 100 states, each block of cells shows its largest entry.
#' * `"diagram"`: the states on a circle, with an arrow for each move that is
#'   wider the likelier the move is. Transient states are white. It takes at
#'   most 20 states, and prints the probabilities of at most 30 moves.
#' * `"mixing"`: the total variation to the stationary distribution over time,
#'   from the worst start, with the [mixing_time()] marked. For a sparse chain
#'   of over 2,000 states it follows a few starts, and is a lower bound. It
#'   needs a chain with one closed class.
#'
#' @param x A chain from [markov_chain()] or [fit_chain()].
#' @param which Character vector: the panels to draw. By default the matrix, the
#'   diagram if there are at most 10 states, and the distance if the chain mixes
#'   and has at most 1,000.
#' @param ... Not used.
#' @inheritParams mixing_time
#' @return `x`, invisibly.
#' @seealso [summary.ergodic_chain()]
#' @examples
#' machine <- markov_chain(
#'   rbind(c(0.9, 0.1, 0), c(0.1, 0.8, 0.1), c(0.2, 0, 0.8)),
#'   states = c("running", "hot", "down")
#' )
#' plot(machine)
#' plot(machine, which = "diagram")
#' @export
plot.ergodic_chain <- function(x, which = NULL, ...,
                               threads = getOption("ergodic.threads", 2L)) {
  check_no_dots(...)
  chain <- as_known(as_chain(x, "x"))
  solver <- new_solver("Distance to stationarity", threads)
  classes <- chain_classes(x)
  which <- chain_panels(which, length(x$states), classes)
  # All that can fail comes before anything is drawn.
  curve <- if ("mixing" %in% which) mixing_curve(chain, classes, solver)
  draw <- function() {
    for (panel in which) {
      switch(panel,
        matrix = draw_heatmap(x$matrix, "Transition matrix",
          key = "chance", log = TRUE
        ),
        diagram = draw_diagram(x, classes$closed[classes$of_state]),
        mixing = draw_mixing(curve)
      )
    }
  }
  if (length(which) == 1L) {
    with_par(draw())
  } else {
    with_par(draw(), mfrow = panel_grid(length(which)))
  }
  invisible(x)
}

# The rows and columns for `n` (number) panels: one row, if the device is wide.
panel_grid <- function(n) {
  size <- graphics::par("din")
  if (size[1L] / size[2L] >= n / 2) c(1L, n) else c(2L, ceiling(n / 2))
}

# `which` (the user's), checked for a chain with `n_states` (number) and
# `classes` (list).
chain_panels <- function(which, n_states, classes) {
  panels <- c("matrix", "diagram", "mixing")
  if (is.null(which)) {
    mixes <- n_states <= 1000L && ever_mixes(classes)
    return(panels[c(TRUE, n_states <= 10L, mixes)])
  }
  if (!is.character(which) || length(which) == 0L) check_choice(which, panels)
  which <- vapply(unique(which), check_choice, "", panels, "which")
  if ("diagram" %in% which && n_states > 20L) {
    abort(c(
      "A diagram takes at most 20 states.",
      x = "The chain has {format_count(n_states)}.",
      i = "Use {.code which = \"matrix\"}."
    ), "limit")
  }
  if ("mixing" %in% which && sum(classes$closed) > 1L) {
    abort(c(
      "The distance to stationarity needs a unique stationary distribution.",
      x = "The chain has {sum(classes$closed)} closed classes.",
      i = "{.fn absorption_probabilities} says where it ends up."
    ), "reducible")
  }
  unname(which)
}

# For `chain` (ergodic_chain with one closed class among its `classes`): the
# `distance` from the worst start at some `steps`, and the mixing `time`.
mixing_curve <- function(chain, classes, solver) {
  problem <- mixing_problem(chain)
  time <- Inf
  if (ever_mixes(classes)) time <- follow_mixing(problem, 1 / 4, solver)
  horizon <- if (is.finite(time)) max(3 * time, 6) else 40
  stride <- ceiling(horizon / 40)
  steps <- stride * 0:ceiling(horizon / stride)
  list(steps = steps, time = time, distance = core(cpp_mixing_curve(
    problem$matrix, problem$stationary, problem$starts, stride, length(steps),
    solver
  )))
}

# Draws one panel for `curve` (from mixing_curve()).
draw_mixing <- function(curve) {
  partial <- !is.null(attr(curve$time, "bound"))
  time <- as.double(curve$time)
  plot(curve$steps, curve$distance,
    type = if (length(curve$steps) <= 20L) "o" else "l", pch = 16L, lwd = 2,
    col = plot_colours[["main"]], ylim = c(0, 1), xlab = "Steps",
    ylab = if (partial) "Total variation, at least" else "Total variation",
    main = "Distance to stationarity"
  )
  colours <- plot_colours[c("main", "muted", "accent")]
  graphics::abline(h = 1 / 4, lty = 3L, col = colours[2L])
  labels <- c("from the worst start", "a distance of 1/4")
  if (is.finite(time)) {
    graphics::abline(v = time, lty = 2L, col = colours[3L])
    labels[3L] <- paste0(
      "mixing time: ", if (partial) "at least ", format_length(time)
    )
  }
  graphics::legend(if (is.finite(time)) "topright" else "bottomright", labels,
    col = colours, lty = c(1L, 3L, 2L), lwd = c(2, 1, 1), cex = 0.8,
    bg = "white", box.col = NA, inset = 0.01
  )
}
