# The homogeneity test's text and picture.

#' @export
print.ergodic_homogeneity_test <- printer(say_homogeneity)

#' @export
summary.ergodic_homogeneity_test <- summariser("ergodic_homogeneity_summary")

#' @export
print.ergodic_homogeneity_summary <- printer(say_homogeneity, full = TRUE)

say_homogeneity <- function(x, full) {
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
  say_result(x, data, full, {
    say_table_test(x, verdicts, scope, "States", full)
    if (full) say_findings(paste("Moves in each", x$compared), x$groups, full)
  })
}

#' @export
plot.ergodic_homogeneity_test <- function(x, ...) {
  check_no_dots(...)
  plot_table_test(
    x, paste0("Where do the ", x$compared, "s differ?"), draw_group_moves
  )
}

# Draws one panel: the residuals of the test `x`, by move and group. A result
# saved by version 0.1.0 has only its worst cells.
draw_group_moves <- function(x) {
  cells <- x[["group_cells"]] %||% x$cells
  groups <- x$groups$group
  move <- data.table::frankv(
    lapply(cells[c("from", "to")], match, x$states$state),
    ties.method = "dense"
  )
  first <- match(seq_len(max(move)), move)
  labels <- paste(cells$from[first], ">", cells$to[first])
  # An axis would cut a long label short, and lose where the move leads.
  long <- nchar(labels) > 12L
  labels[long] <- paste0(
    substr(cells$from[first], 1L, 5L), ">", substr(cells$to[first], 1L, 6L)
  )[long]
  residuals <- matrix(0, length(first), length(groups))
  dimnames(residuals) <- list(labels, groups)
  residuals[cbind(move, match(cells$group, groups))] <- cells$residual
  draw_residuals(residuals,
    main = "Too many (red), too few (blue)", ylab = "Worst moves",
    xlab = sub("^(.)", "\\U\\1", x$compared, perl = TRUE)
  )
}
