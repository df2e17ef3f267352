# The text and picture that the homogeneity and order tests share.

# Prints the findings of the test `x`. `verdicts` (character) are what it says
# if it rejects and if not, and `scope` (string or NULL) what that leaves open.
# `unit` (string) names what a table belongs to.
say_table_test <- function(x, verdicts, scope, unit, full) {
  say_verdict(x, verdicts[1L], verdicts[2L])
  if (full && !is.null(x[["replicates"]])) {
    say(
      names(x$statistic), " = ", format_number(x$statistic, 5L), " on ",
      format_count(x$parameter), " df, calibrated by ", x$calibration, "."
    )
  }
  if (!is.null(scope)) say(scope)
  if (full) say_states(worst_tables(x$states), full, unit)
  if (full || x$p.value <= x$alpha) say_cells(x$cells, full)
}

# The rows of `states` (data frame) that were tested, worst first.
worst_tables <- function(states) {
  states <- states[states$df > 0, ]
  states[order(states$p_adjusted, -states$statistic / states$df), ]
}

# Draws the worst tables of the test `x` under the title `main` (string), and
# its statistic against the null distribution. `draw_more` (function of `x`, or
# NULL) draws a third panel.
plot_table_test <- function(x, main, draw_more = NULL) {
  states <- utils::head(worst_tables(x$states), 20L)
  if (nrow(states) == 0L) {
    graphics::plot.new()
    graphics::text(0.5, 0.5, "Nothing to test: there is no degree of freedom.")
    return(invisible(x))
  }
  with_par(mfrow = c(1L, 2L), {
    if (!is.null(draw_more)) {
      # Three panels fit side by side only on a wide page.
      size <- graphics::par("din")
      graphics::layout(if (size[1L] > 2 * size[2L]) t(1:3) else cbind(1:2, 3L))
    }
    draw_by_state(-log10(pmax(states$p_adjusted, 1e-16)), states[[1L]],
      marked = states$p_adjusted <= x$alpha, meanings = level_meanings(x$alpha),
      lines = stats::setNames(-log10(x$alpha), paste("p =", x$alpha)),
      main = main, xlab = "-log10 of the adjusted p-value"
    )
    draw_null(x)
    if (!is.null(draw_more)) draw_more(x)
  })
  invisible(x)
}
