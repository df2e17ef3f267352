# The homogeneity test's text and picture.

#' @export
print.ergodic_homogeneity_test <- function(x, ...) {
  say_homogeneity(x, 5L, x$p.value <= x$alpha)
  invisible(x)
}

#' @export
summary.ergodic_homogeneity_test <- function(object, ...) {
  structure(unclass(object), class = "ergodic_homogeneity_summary")
}

#' @export
print.ergodic_homogeneity_summary <- function(x, ...) {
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
  say_result(x, data, say_table_test(x,
    rejected = paste0("The ", x$compared, "s do not share one chain"),
    kept = paste0("The ", x$compared, "s are consistent with one chain"),
    unit = "States", most = most, cells = cells
  ))
}

#' @export
plot.ergodic_homogeneity_test <- function(x, ...) {
  plot_table_test(x, paste0("Where do the ", x$compared, "s differ?"))
}
