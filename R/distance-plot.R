#' @rdname distance_methods
#' @export
plot.ergodic_distance <- function(x, which = NULL, ...) {
  check_no_dots(...)
  result <- check_distance(x)
  panels <- c(
    if (inherits(x, "ergodic_somcot")) "convergence" else "by_start",
    "coupling", "encoder", "decoder"
  )
  if (length(which) > 0L) {
    panels <- unique(vapply(which, check_choice, "", panels, "which"))
  }
  draw <- function() for (panel in panels) draw_distance_panel(result, panel)
  if (length(panels) == 1L) {
    with_par(draw())
  } else {
    with_par(draw(), mfrow = c(ceiling(length(panels) / 2), 2L))
  }
  invisible(x)
}

# One `panel` (string) of `result` (ergodic_distance).
draw_distance_panel <- function(result, panel) {
  by_pair <- function(values, main, key, ...) {
    draw_heatmap(values, main, "State of y", "State of x", key, ...)
  }
  # Shares under a thousandth of the largest are hidden, as their labels would
  # crowd a small table.
  shares <- function(values) {
    values[is.na(values) | values < 1e-3 * max(values, na.rm = TRUE)] <- 0
    values
  }
  large <- max(dim(result$coupling)) > 10L
  given <- function(values, main) {
    by_pair(shares(values), main, "Chance", log = large)
  }
  switch(panel,
    convergence = draw_convergence(result),
    by_start = by_pair(
      zapsmall(result$by_start), "Distance from each start", "Cost",
      signed = min(result$by_start) < 0
    ),
    coupling = if (large) {
      draw_large_coupling(result$coupling)
    } else {
      by_pair(shares(result$coupling), "Coupling", "Time")
    },
    encoder = given(t(result$encoder), "Encoder: x given y"),
    decoder = given(result$decoder, "Decoder: y given x")
  )
}

# A `coupling` (matrix) of too many states to show its numbers. The starts take
# far more time than any other pair, and distant states almost none. So the
# scale is logarithmic, and states that it would leave blank are left out.
draw_large_coupling <- function(coupling) {
  seen <- coupling > max(coupling) / 1e4
  kept <- list(x = rowSums(seen) > 0, y = colSums(seen) > 0)
  titles <- vapply(c("x", "y"), function(side) {
    paste0("State of ", side, if (!all(kept[[side]])) {
      paste0(" (", sum(kept[[side]]), " of ", length(kept[[side]]), ")")
    })
  }, "")
  draw_heatmap((coupling * seen)[kept$x, kept$y, drop = FALSE],
    "Coupling", titles[["y"]], titles[["x"]], "Time",
    log = TRUE
  )
}

# The estimates and bounds of `result` (ergodic_somcot) by round, beside the
# plug-in value.
draw_convergence <- function(result) {
  trace <- result$trace
  bounded <- trace[!is.na(trace$lower), ]
  limits <- range(trace[-1L], result$plug_in, na.rm = TRUE)
  colours <- plot_colours[c("main", "accent", "muted")]
  plot(trace$round, trace$estimate,
    type = "n", log = "x", ylim = limits + c(0, 0.25) * diff(limits),
    main = "Convergence", xlab = "Round", ylab = "", xaxt = "n"
  )
  ticks <- graphics::axTicks(1L)
  ticks <- ticks[ticks == round(ticks)]
  graphics::axis(1L, ticks, format_count(ticks))
  graphics::title(ylab = "Distance", line = 3)
  for (bound in bounded[c("lower", "upper")]) {
    graphics::lines(bounded$round, bound, "o", col = colours[3L], pch = 20L)
  }
  graphics::lines(trace$round, trace$estimate, col = colours[1L], lwd = 2)
  graphics::points(result$rounds, result$distance, col = colours[1L], pch = 20L)
  graphics::abline(h = result$plug_in, col = colours[2L], lty = 2L)
  shown <- seq_len(if (nrow(bounded) > 0L) 3L else 2L)
  graphics::legend("topright", c("SOMCOT", "Plug-in", "Bounds")[shown],
    col = colours, lty = c(1L, 2L, 1L), lwd = c(2, 1, 1), bty = "n", cex = 0.85
  )
}
