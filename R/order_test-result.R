# The order test's text and picture.

#' @export
print.ergodic_order_test <- printer(say_order)

#' @export
summary.ergodic_order_test <- summariser("ergodic_order_summary")

#' @export
print.ergodic_order_summary <- printer(say_order, full = TRUE)

say_order <- function(x, full) {
  if (x$order == 0) {
    x$cells$history <- NULL
    x$states <- x$states[0L, ]
    verdicts <- c(
      "The next state depends on the last",
      "The data are consistent with independent draws"
    )
  } else {
    verdicts <- paste(
      c("The data have more memory than", "The data are consistent with"),
      "a chain of order", x$order
    )
  }
  scope <- if (x$p.value <= x$alpha) {
    paste(
      "Change over time, such as seasons, looks like memory, and so can units",
      "that differ. homogeneity_test() looks for both."
    )
  } else {
    "Only one more state of memory was examined, and not change over time."
  }
  say_result(x, x$design, full, {
    say_table_test(x, verdicts, scope, "Histories", full)
  })
}

#' @export
plot.ergodic_order_test <- function(x, ...) {
  check_no_dots(...)
  plot_table_test(x, "Where does the state before matter?")
}
