# Intervals as a table, text and a picture.

#' @export
as.data.frame.ergodic_interval <- function(x, ...) {
  frame <- data.frame(
    quantity = quantity_labels(x$estimate), estimate = as.vector(x$estimate),
    lower = as.vector(x$lower), upper = as.vector(x$upper)
  )
  finish_frame(frame, ...)
}

# A label for each of `values` (vector or array): its names, or its position.
quantity_labels <- function(values) {
  sizes <- dim(values) %||% length(values)
  given <- dimnames(values) %||% list(names(values))
  sides <- lapply(seq_along(sizes), function(side) {
    labels <- if (side <= length(given)) given[[side]]
    at <- seq_len(sizes[side])
    if (is.null(labels)) at else ifelse(nzchar(labels), labels, at)
  })
  do.call(paste, c(unname(expand.grid(sides)), sep = ", "))
}

#' @export
print.ergodic_interval <- function(x, ...) {
  check_print_dots(...)
  say(limits_text(x$level, x$draws))
  say_table(interval_heading(x), as.data.frame(x), 20L)
  say_list("Cautions", x$cautions)
  invisible(x)
}

#' @rdname chain_interval
#' @export
summary.ergodic_interval <- function(object, ...) {
  check_no_dots(...)
  table <- as.data.frame(object)
  table$width <- table$upper - table$lower
  table$width[which(table$upper == table$lower)] <- 0
  text <- c(limits_text(object$level, object$draws), object$cautions)
  new_model_summary(
    paste(text, collapse = " "), interval_heading(object), table
  )
}

#' @rdname chain_interval
#' @export
plot.ergodic_interval <- function(x, ...) {
  check_no_dots(...)
  table <- as.data.frame(x)
  at <- seq_len(nrow(table))
  axis <- axis_labels(table$quantity, 24L)
  main <- plot_colours[["main"]]
  with_par(mar = c(5, 2 + 0.45 * max(nchar(axis$labels)), 3, 2), {
    span <- unlist(table[-1L])
    plot(NA,
      xlim = if (any(is.finite(span))) range(span, finite = TRUE) else 0:1,
      ylim = c(length(at) + 0.5, 0.5), yaxt = "n", xlab = "Value", ylab = "",
      main = "Estimates and their intervals"
    )
    graphics::axis(2L, axis$at, axis$labels, cex.axis = 0.8)
    edge <- graphics::par("usr")
    inside <- function(value) pmin(pmax(value, edge[1L]), edge[2L])
    graphics::segments(inside(table$lower), at, inside(table$upper), at,
      col = main, lwd = 2
    )
    graphics::points(table$estimate, at, pch = 16L, col = main)
    draw_foot_legend(
      c("estimate", paste0(
        level_text(x$level), " interval",
        if (any(is.infinite(span))) ", infinite if it meets the edge"
      )),
      pch = c(16L, NA), lwd = c(NA, 2), col = main
    )
  })
  invisible(x)
}
