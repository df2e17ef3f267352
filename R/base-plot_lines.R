# A few series against one axis, with a legend.

# Draws one panel of the columns of `values` (matrix, at most 8), which have
# `names` (character), against `at` (numeric, or character for categories).
# `main`, `xlab` and `ylab` are strings, and `log` (logical) is the scale.
draw_lines <- function(at, values, names, main, xlab, ylab, log = FALSE) {
  names <- short_labels(names, 24L)
  old <- graphics::par(mar = c(4, 5, 3, 4 + 0.42 * max(nchar(names))))
  on.exit(graphics::par(old))
  x <- if (is.character(at)) seq_along(at) else at
  colours <- grDevices::palette.colors(9L)[c(6L, 7L, 4L, 8L, 2L, 3L, 1L, 9L)]
  marks <- if (length(x) <= 30L) c(16L, 17L, 15L, 18L, 1L, 2L, 0L, 5L) else NA
  graphics::matplot(sort(x), values[order(x), , drop = FALSE],
    type = "o", lty = 1L, lwd = 1.5, pch = marks, col = colours, main = main,
    xlab = xlab, ylab = "", log = if (log) "y" else "",
    ylim = range(values, if (!log) 0), xaxt = if (is.character(at)) "n" else "s"
  )
  graphics::title(ylab = ylab, line = 3.6)
  if (is.character(at)) {
    axis <- axis_labels(at)
    graphics::axis(1L, axis$at, axis$labels)
  }
  graphics::legend("topleft", names,
    col = colours, lwd = 1.5, pch = marks, bty = "n", cex = 0.85, xpd = NA,
    inset = c(1.01, 0)
  )
}
