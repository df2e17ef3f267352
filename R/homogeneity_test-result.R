# The homogeneity test's text and picture.

#' @export
print.ergodic_homogeneity_test <- function(x, ...) {
  check_no_dots(...)
  say_homogeneity(x, 5L, x$p.value <= x$alpha)
  invisible(x)
}

#' @export
summary.ergodic_homogeneity_test <- function(object, ...) {
  check_no_dots(...)
  structure(unclass(object), class = "ergodic_homogeneity_summary")
}

#' @export
print.ergodic_homogeneity_summary <- function(x, ...) {
  check_no_dots(...)
  say_homogeneity(x, 20L, TRUE)
  groups <- x$groups
  groups$n <- format_count(groups$n)
  say_table(paste("Moves in each", x$compared), groups, 20L)
  invisible(x)
}

# `most` (number) and `cells` (logical) are as in say_table_test().
say_homogeneity <- function(x, most, cells) {
  data <- paste0(
    count_of(nrow(x$groups), x$compared), " of ", range_text(x$groups$n),
    " transitions, on ", count_of(nrow(x$states), "state")
  )
  verdicts <- paste0(
    "The ", x$compared, "s ", c("do not share", "are consistent with"),
    " one chain"
  )
  scope <- if (x$p.value > x$alpha) {
    paste0(
      "Only one-step moves were compared, and only between these ", x$compared,
      "s. order_test() looks for memory."
    )
  }
  say_result(x, data, say_table_test(x, verdicts, scope, "States", most, cells))
}

#' @export
plot.ergodic_homogeneity_test <- function(x, ...) {
  check_no_dots(...)
  plot_table_test(x, paste0("Where do the ", x$compared, "s differ?"))
}
