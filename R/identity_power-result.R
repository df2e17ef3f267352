# A power study as text, a table and a picture.

#' @export
print.ergodic_power <- function(x, ...) {
  check_print_dots(...)
  say("Power of the identity test at level ", x$alpha)
  cat("\n")
  start <- if (length(x$start) == 1L) {
    quoted(names(x$start))
  } else {
    count_of(length(x$start), "state")
  }
  say(
    "With ", count_of(x$paths, "path"), " of ", format_count(x$length),
    " states, starting in ", start, ", the power is about ", round(x$power, 3L),
    " (Monte Carlo error ", format_p(x$mc_error), ")."
  )
  say(if (is.null(x[["state"]])) {
    paste0(
      "The alternative's worst row is at total variation ",
      format_number(x$eps), "."
    )
  } else {
    paste0(
      "The hardest alternative found at total variation ", x$eps,
      " changes the row of ", quoted(x$state), ". A harder one may exist."
    )
  })
  if (!is.na(x$guaranteed)) {
    say(
      "A guarantee against every chain that far away, by minimax_test(), ",
      "takes ", format_length(x$guaranteed), " states."
    )
  }
  invisible(x)
}

#' @export
summary.ergodic_power <- function(object, ...) {
  check_no_dots(...)
  structure(list(study = object), class = "ergodic_power_summary")
}

#' @export
print.ergodic_power_summary <- function(x, ...) {
  check_print_dots(...)
  print(x$study)
  say_table("Each length that was tried", x$study$curve)
  invisible(x)
}

#' @export
as.data.frame.ergodic_power <- function(x, ...) {
  finish_frame(x$curve, ...)
}

#' @export
plot.ergodic_power <- function(x, ...) {
  check_no_dots(...)
  curve <- x$curve[x$curve$length >= x$length / 64, ]
  marks <- c(planned = x$length, guaranteed = x$guaranteed)
  marks <- marks[is.finite(marks)]
  colours <- plot_colours[c("accent", "third")][seq_along(marks)]
  with_par(mar = c(5, 4, 3, 1), {
    plot(curve$length, curve$power,
      type = "o", log = "x", pch = 16L, col = plot_colours[["main"]],
      xlim = range(curve$length, marks * 1.3), ylim = c(0, 1),
      xlab = "States in each path", ylab = "Power",
      main = "Power of the identity test"
    )
    graphics::segments(curve$length, curve$power - 2 * curve$mc_error,
      y1 = curve$power + 2 * curve$mc_error, col = plot_colours[["main"]]
    )
    graphics::abline(h = c(x$alpha, x$power), lty = 3L, col = "grey60")
    graphics::abline(v = marks, lty = 2L, col = colours)
    graphics::legend("topleft",
      paste0(names(marks), ": ", format_length(marks)),
      col = colours, lty = 2L, bg = "white", box.lty = 0L, inset = 0.01
    )
    draw_foot_legend(
      c("power, with 2 standard errors", "level, planned power"),
      pch = c(16L, NA), lty = c(1L, 3L), col = plot_colours[c("main", "muted")]
    )
  })
  invisible(x)
}
