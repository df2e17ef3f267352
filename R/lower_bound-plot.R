# A family's floor beside the measured risks, as a picture.

#' @export
plot.ergodic_family_summary <- function(x, ...) {
  check_no_dots(...)
  with_par(draw_risks(x))
  invisible(x)
}

# Draws one panel for `x` (ergodic_family_summary).
draw_risks <- function(x) {
  risks <- x$risks
  marks <- c("lower bound" = x$lower_bound, guaranteed = x$guaranteed)
  marks <- marks[marks <= 2^53]
  span <- range(risks$length, marks)
  lengths <- spread_lengths(span[1L], span[2L], 100L)
  colours <- plot_colours[c("fill", "main", "accent")]
  plot(NA,
    xlim = span * c(1, 1.3), ylim = range(0, 1, risks[-1L], na.rm = TRUE),
    log = "x", axes = FALSE,
    xlab = "States in the path", ylab = "Risk: the sum of the two errors"
  )
  graphics::title("What no test can beat", line = 1.6)
  ticks <- graphics::axTicks(1L)
  graphics::axis(1L, ticks, ifelse(ticks < 1e7, format_count(ticks), ticks))
  graphics::axis(2L, 0:5 / 5)
  graphics::box()
  graphics::polygon(c(lengths, rev(range(lengths))),
    c(risk_bound(x$family, lengths), 0, 0),
    col = colours[1L], border = plot_colours[["muted"]]
  )
  graphics::abline(h = 2 * x$delta, lty = 3L, col = plot_colours[["muted"]])
  graphics::text(span[2L], 2 * x$delta, "risk allowed",
    adj = c(1, -0.4), cex = 0.75
  )
  graphics::abline(v = marks, lty = 2L, col = plot_colours[["muted"]])
  if (length(marks) > 0L) {
    graphics::mtext(names(marks), 3L, at = marks, cex = 0.75)
  }
  for (k in 1:2) {
    graphics::lines(risks$length, risks[[k + 2L]],
      type = "o", pch = 15L + k, lwd = 2, col = colours[k + 1L]
    )
  }
  shown <- c(TRUE, x$runs > 0, x$runs > 0)
  graphics::legend("bottomleft",
    c("proven floor", "identity_test()", "minimax_test()")[shown],
    col = colours, pch = 15:17, pt.cex = c(2, 1, 1), cex = 0.85, bg = "white",
    box.lty = 0L, inset = c(0.05, 0.14)
  )
}
