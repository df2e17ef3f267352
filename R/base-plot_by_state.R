# One value for each state, as a dot chart.

# Draws one panel of `values` (numeric) for `states` (character), with those
# `marked` (logical) in the accent colour. `meanings` (two strings) name the
# marked and the others in the legend. `lines` (named numeric) are upright
# guides. `main` and `xlab` are strings. Labels are cut to `width` (number).
draw_by_state <- function(values, states, marked, meanings, lines, main, xlab,
                          width = 12L) {
  axis <- axis_labels(states, width)
  old <- graphics::par(mar = c(5, 2.5 + 0.45 * max(nchar(axis$labels)), 3, 2))
  on.exit(graphics::par(old))
  at <- seq_along(values)
  plot(NA,
    xlim = range(0, values, lines, finite = TRUE), yaxt = "n",
    ylim = c(length(at) + 0.5, 0.5), main = main, xlab = xlab, ylab = ""
  )
  graphics::axis(2L, axis$at, axis$labels, cex.axis = 0.8)
  graphics::segments(0, at, values, at, col = plot_colours[["fill"]])
  graphics::abline(v = lines, lty = 2L, col = plot_colours[["muted"]])
  graphics::mtext(names(lines), 3L, at = lines, cex = 0.75)
  graphics::points(values, at,
    pch = 16L, cex = ifelse(marked | length(at) <= 40L, 1.1, 0.5),
    col = plot_colours[ifelse(marked, "accent", "main")]
  )
  draw_foot_legend(meanings, pch = 16L, col = plot_colours[c("accent", "main")])
}

# The `meanings` of items that are marked at the level `alpha` (number).
level_meanings <- function(alpha) {
  c(paste("significant at", alpha), "not significant")
}
