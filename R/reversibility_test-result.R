# The reversibility test's text and picture.

#' @export
print.ergodic_reversibility_test <- printer(say_reversibility)

#' @export
summary.ergodic_reversibility_test <- summariser(
  "ergodic_reversibility_summary"
)

#' @export
print.ergodic_reversibility_summary <- printer(say_reversibility, full = TRUE)

say_reversibility <- function(x, full) {
  say_result(x, x$design, full, say_flows(x, full))
}

say_flows <- function(x, full) {
  if (!x$testable) {
    cat("\n")
    return(say(
      "Too little to test: the data have ", count_of(x$loops, "loop"),
      " with a net flow, and level ", x$alpha, " needs ",
      ceiling(1 - log2(x$alpha)), ". Such a loop passes through three states ",
      "or more, and returns by another way than it went."
    ))
  }
  say_verdict(x,
    "The chain is not reversible",
    "The loops are consistent with a reversible chain"
  )
  pairs <- x$states
  named <- pairs[pairs$p_adjusted <= x$alpha, ]
  say(
    "The data have ", count_of(x$loops, "loop"), " with a net flow.",
    if (x$p.value <= x$alpha && nrow(named) > 0L) {
      paste0(" Clear flows: ", quoted_moves(named$from, named$to), ".")
    }
  )
  say_findings("Moves within loops, strongest flow first", pairs, full)
}

#' @export
plot.ergodic_reversibility_test <- function(x, ...) {
  check_no_dots(...)
  if (!x$testable) {
    graphics::plot.new()
    graphics::text(0.5, 0.5, paste(
      "Too little to test:", count_of(x$loops, "loop"), "with a net flow."
    ))
    return(invisible(x))
  }
  pairs <- utils::head(x$states, 20L)
  with_par(mfrow = c(1L, 2L), {
    draw_by_state(pairs$residual, move_labels(pairs$from, pairs$to),
      marked = pairs$p_adjusted <= x$alpha, lines = c(" " = 0),
      meanings = level_meanings(x$alpha),
      main = "Which moves carry a flow?",
      xlab = "Net flow, in standard deviations", width = 27L
    )
    draw_null(x)
  })
  invisible(x)
}
