# The order test's text and picture.

#' @export
print.ergodic_order_test <- function(x, ...) {
  say_order(x, 5L, x$p.value <= x$alpha)
  invisible(x)
}

#' @export
summary.ergodic_order_test <- function(object, ...) {
  structure(unclass(object), class = "ergodic_order_summary")
}

#' @export
print.ergodic_order_summary <- function(x, ...) {
  say_order(x, 20L, TRUE)
  invisible(x)
}

# `most` (number) and `cells` (logical) are as in say_table_test().
say_order <- function(x, most, cells) {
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
  say_result(x, x$design, {
    say_table_test(x, verdicts[1L], verdicts[2L], "Histories", most, cells)
  })
}

#' @export
plot.ergodic_order_test <- function(x, ...) {
  plot_table_test(x, "Where does the state before matter?")
}
