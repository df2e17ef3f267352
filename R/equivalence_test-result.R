# The equivalence test's tables, text and picture.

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
print.ergodic_equivalence_test <- printer(say_equivalence)

#' @export
summary.ergodic_equivalence_test <- summariser("ergodic_equivalence_summary")

#' @export
print.ergodic_equivalence_summary <- printer(say_equivalence, full = TRUE)

# Does the test `x` judge ratios? Results saved by 0.1.0 have no scale.
is_ratio_test <- function(x) {
  identical(x[["scale"]], "ratio")
}

# The rows of the table of the test `x`, from the most to the least worrying.
worst_intervals <- function(x) {
  states <- x$states
  far <- states
  if (is_ratio_test(x)) far <- factor_limits(states$lower, states$upper)
  states[order(states$decision != "beyond", -far$upper, -far$lower), ]
}

# What the test `x` has decided, as a sentence.
decision_text <- function(x) {
  paste0(if (is_ratio_test(x)) {
    switch(x$decision,
      within = "Within: each move judged is off by less than a factor of ",
      beyond = "Beyond: some move is off by more than a factor of ",
      "Inconclusive: it is too soon to say if each move is within a factor of "
    )
  } else {
    switch(x$decision,
      within = "Within: every row is closer to the reference than ",
      beyond = "Beyond: some row is further from the reference than ",
      "Inconclusive: the data cannot yet say whether every row is within "
    )
  }, x$tolerance, ".")
}

say_equivalence <- function(x, full) {
  say_result(x, x$design, full, say_intervals(x, full))
}

say_intervals <- function(x, full) {
  states <- worst_intervals(x)
  by_ratio <- is_ratio_test(x)
  cat("\n")
  say(decision_text(x))
  say(
    "The worst ", if (by_ratio) "move's factor" else "row's total variation",
    " is between ",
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
  names <- if (by_ratio) {
    quoted_moves(named$state, named$to)
  } else {
    list_labels(named$state)
  }
  if (x$decision == "beyond") {
    say("Beyond the tolerance: ", names, ".")
  } else if (x$decision == "inconclusive") {
    say("Short of data: ", names, ". ", shortfall_text(named))
  } else {
    say(
      "Only one-step moves were examined, with all times and paths together. ",
      "order_test() looks for memory, and homogeneity_test() for change."
    )
  }
  states$more <- ifelse(states$more > 0, format_count(states$more), "")
  if (all(states$more == "")) states$more <- NULL
  if (by_ratio) {
    say_findings(
      "Moves, worst first (ratio: observed to expected)", states, full
    )
  } else {
    say_states(states, full)
  }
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
  states <- utils::head(worst_intervals(x), 25L)
  axis <- (if (is_ratio_test(x)) ratio_axis else distance_axis)(states, x)
  at <- seq_along(axis$labels)
  roles <- c(within = "third", beyond = "accent", inconclusive = "main")
  colours <- plot_colours[roles[states$decision]]
  clip <- function(values) pmin(pmax(values, axis$span[1L]), axis$span[2L])
  with_par(mar = c(5, 2.5 + 0.45 * max(nchar(axis$labels)), 3.5, 6), {
    plot(axis$span, c(1, 1),
      type = "n", log = axis$log, xaxt = "n", yaxt = "n", xlab = axis$title,
      ylab = "", ylim = c(length(at) + 0.5, 0.5),
      main = paste0(
        sprintf(
          if (nrow(states) < nrow(x$states)) "The worst %ss" else "Each %s",
          axis$unit
        ),
        ", with ", format_number(100 * (1 - x$alpha), 10L), "% intervals"
      )
    )
    ticks <- graphics::axTicks(1L)
    graphics::axis(1L, ticks, format_number(ticks))
    graphics::axis(2L, at, axis$labels, cex.axis = 0.8)
    graphics::mtext(states$decision, 4L, 0.3, at = at, col = colours, cex = 0.8)
    graphics::abline(v = axis$lines, lty = 2L, col = plot_colours[["muted"]])
    graphics::mtext("tolerance", 3L, at = axis$lines, cex = 0.75)
    graphics::segments(clip(states$lower), at, clip(states$upper),
      col = colours, lwd = 2
    )
    # A ratio of zero or infinity is off the scale, and drawn as a ring.
    off <- clip(axis$values) != axis$values
    graphics::points(clip(axis$values), at,
      pch = ifelse(off, 1L, 16L), col = colours
    )
    draw_foot_legend(
      c("estimate", "interval", if (any(off, na.rm = TRUE)) "off the scale"),
      pch = c(16L, NA, 1L), lwd = c(NA, 2, NA)
    )
  })
  invisible(x)
}

# How the plot of the test `x` shows `states` (rows of its table).
distance_axis <- function(states, x) {
  list(
    labels = short_labels(states$state), values = states$tv, unit = "state",
    span = c(0, max(states$upper, states$tv, 1.1 * x$tolerance, na.rm = TRUE)),
    log = "", lines = x$tolerance, title = "Total variation from the reference"
  )
}

ratio_axis <- function(states, x) {
  lines <- x$tolerance^c(-1, 1)
  shown <- c(lines, states$ratio, states$lower, states$upper)
  list(
    labels = move_labels(states$state, states$to), values = states$ratio,
    unit = "move", span = range(shown[shown > 0], finite = TRUE) * c(0.7, 1.4),
    log = "x", lines = lines, title = "Chance, as a multiple of the reference's"
  )
}
