# The equivalence test's tables, text and picture.

#' @export
as.data.frame.ergodic_equivalence_test <- function(x, ...) {
  check_frame_dots(...)
  x$states
}

#' @export
tidy.ergodic_equivalence_test <- function(x, ...) {
  check_no_dots(...)
  x$states
}

#' @export
glance.ergodic_equivalence_test <- function(x, ...) {
  check_no_dots(...)
  data.frame(
    decision = x$decision, estimate = x$estimate, conf.low = x$conf.int[1L],
    conf.high = x$conf.int[2L], tolerance = x$tolerance, alpha = x$alpha,
    method = x$method, exact = !isFALSE(x$exact)
  )
}

#' @export
print.ergodic_equivalence_test <- function(x, ...) {
  check_no_dots(...)
  say_result(x, x$design, say_equivalence(x, 5L))
  invisible(x)
}

#' @export
summary.ergodic_equivalence_test <- function(object, ...) {
  check_no_dots(...)
  structure(unclass(object), class = "ergodic_equivalence_summary")
}

#' @export
print.ergodic_equivalence_summary <- function(x, ...) {
  check_no_dots(...)
  say_result(x, x$design, say_equivalence(x, 30L))
  invisible(x)
}

# The rows of `states` (data frame), from the most to the least worrying.
worst_intervals <- function(states) {
  states[order(states$decision != "beyond", -states$upper, -states$lower), ]
}

# Prints the findings of the test `x`, with `most` (number) of its states.
say_equivalence <- function(x, most) {
  states <- worst_intervals(x$states)
  cat("\n")
  say(switch(x$decision,
    within = "Within: every row is closer to the reference than ",
    beyond = "Beyond: some row is further from the reference than ",
    "Inconclusive: the data cannot yet say whether every row is within "
  ), x$tolerance, ".")
  say(
    "The worst row's total variation is between ",
    format_number(x$conf.int[1L]), " and ", format_number(x$conf.int[2L]),
    if (!is.na(x$estimate)) {
      paste0(" (observed ", format_number(x$estimate), ")")
    },
    ". The ", format_number(100 * (1 - x$alpha), 10L), "% level is ",
    if (isFALSE(x$exact)) {
      "not guaranteed: see the cautions."
    } else if (x$anytime) {
      "guaranteed, however often you look."
    } else {
      "guaranteed for one look at a cohort."
    }
  )
  named <- states[states$decision == x$decision, ]
  if (x$decision == "beyond") {
    say("Beyond the tolerance: ", list_labels(named$state), ".")
  } else if (x$decision == "inconclusive") {
    say(
      "Short of data: ", list_labels(named$state), ". ", shortfall_text(named)
    )
  } else {
    say(
      "Only one-step moves were examined, with all times and paths together. ",
      "order_test() looks for memory, and homogeneity_test() for change."
    )
  }
  for (column in c("tv", "lower", "upper")) {
    states[[column]] <- format_number(states[[column]])
  }
  states$n <- format_count(states$n)
  states$more <- ifelse(states$more > 0, format_count(states$more), "")
  if (all(states$more == "")) states$more <- NULL
  say_table("States, worst first (tv: total variation)", states, most)
}

# How much more data the inconclusive `states` (data frame) need, in words.
shortfall_text <- function(states) {
  growth <- max(1 + states$more / states$n)
  if (any(states$n == 0)) {
    paste(
      "A state that the data never leave cannot be judged: collect moves out",
      "of it, or choose the `states` to judge."
    )
  } else if (is.infinite(growth)) {
    "No practical amount of data would settle them all."
  } else {
    paste(
      "About", format(signif(growth, 2L), big.mark = ","),
      "times the present data would settle it."
    )
  }
}

#' @export
plot.ergodic_equivalence_test <- function(x, ...) {
  check_no_dots(...)
  states <- utils::head(worst_intervals(x$states), 25L)
  labels <- short_labels(states$state)
  at <- seq_along(labels)
  roles <- c(within = "third", beyond = "accent", inconclusive = "main")
  colours <- plot_colours[roles[states$decision]]
  with_par(mar = c(4, 2.5 + 0.45 * max(nchar(labels)), 3.5, 6), {
    plot(NA,
      xlim = c(0, max(states$upper, 1.1 * x$tolerance)), yaxt = "n", ylab = "",
      ylim = c(length(at) + 0.5, 0.5),
      xlab = "Total variation from the reference",
      main = paste0(
        if (nrow(states) < nrow(x$states)) "The worst states" else "Each state",
        ", with ", format_number(100 * (1 - x$alpha), 10L), "% intervals"
      )
    )
    graphics::axis(2L, at, labels, cex.axis = 0.8)
    graphics::mtext(states$decision, 4L, 0.3, at = at, col = colours, cex = 0.8)
    graphics::abline(v = x$tolerance, lty = 2L, col = plot_colours[["muted"]])
    graphics::mtext("tolerance", 3L, at = x$tolerance, cex = 0.75)
    graphics::segments(states$lower, at, states$upper, col = colours, lwd = 2)
    graphics::points(states$tv, at, pch = 16L, col = colours)
  })
  invisible(x)
}
