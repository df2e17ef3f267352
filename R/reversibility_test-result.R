# The reversibility test's text and picture.

#' @export
print.ergodic_reversibility_test <- function(x, ...) {
  check_no_dots(...)
  say_result(x, x$design, say_reversibility(x, 5L))
  invisible(x)
}

#' @export
summary.ergodic_reversibility_test <- function(object, ...) {
  check_no_dots(...)
  structure(unclass(object), class = "ergodic_reversibility_summary")
}

#' @export
print.ergodic_reversibility_summary <- function(x, ...) {
  check_no_dots(...)
  say_result(x, x$design, say_reversibility(x, 30L))
  invisible(x)
}

# Prints the findings of the test `x`, with `most` (number) of its pairs.
say_reversibility <- function(x, most) {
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
  counted <- c("forward", "backward", "flow")
  pairs[counted] <- lapply(pairs[counted], format_count)
  pairs$residual <- round(pairs$residual, 1L)
  shown <- seq_len(min(nrow(pairs), most))
  pairs$p_adjusted[shown] <- format_p(pairs$p_adjusted[shown])
  say_table("Moves within loops, strongest flow first", pairs, most)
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
