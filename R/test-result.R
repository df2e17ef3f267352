# The one layout of a test's result: its fields, tables, text and picture.

# The result of any test or monitor, of `class` (character). `fields` (list) are
# its own, `method` (string) is its title, and `verdict` is from
# level_verdict(). `cautions` (character) are those that leave the level alone.
# Of the `notes` (character) on the data, those named "caution" are the test's
# own. The rest were shown when the data were read, and are kept for summary().
new_result <- function(class, fields, method, verdict, cautions = NULL,
                       notes = NULL) {
  own <- rlang::names2(notes) == "caution"
  verdict$cautions <- as.character(c(verdict$cautions, cautions, notes[own]))
  verdict$notes <- as.character(notes[!own])
  fields[c("method", names(verdict))] <- c(list(method), verdict)
  structure(fields, class = class)
}

# The same for a test with a p-value, which is an `htest`. `fields` has
# `statistic`, `p.value`, `alpha` and `states` (data frame), and either
# `parameter` or what rank_among() gives.
new_test <- function(class, fields, ...) {
  fields[c("p_parts", "p_families", "approximations")] <- NULL
  new_result(c(class, "ergodic_test", "htest"), fields, ...)
}

# Prints the result `x`: its title, its `data` (string), the `findings` (an
# expression that prints them), and then the reasons to distrust it. `full` is
# as in printer(), here and in all that prints a test.
say_result <- function(x, data, full, findings) {
  say(x$method)
  say("Data: ", data, ".", x[["rate_unit"]])
  force(findings)
  say_doubts(x, full)
}

# Prints the cautions of the result `x`, and what its level rests on.
say_doubts <- function(x, full = TRUE) {
  say_list("Cautions", x$cautions)
  if (full) {
    say_list("Assumptions, which the data cannot confirm", x$assumptions)
    say_list("Notes on the data", x[["notes"]])
  } else {
    cat("\nsummary() has more, and the assumptions that the level rests on.\n")
  }
}

# The rows of a table that are printed.
rows_shown <- function(full) {
  if (full) 30L else 3L
}

# `expression` (the code of an argument) as one short line.
argument_text <- function(expression) {
  if (!is.language(expression)) {
    return("the data")
  }
  short_labels(deparse(expression, nlines = 1L), 60L)
}

#' @export
as.data.frame.ergodic_test <- function(x, ...) {
  finish_frame(x$states, ...)
}

#' @export
tidy.ergodic_test <- function(x, ...) {
  check_no_dots(...)
  x$states
}

#' @export
as.data.frame.ergodic_minimax_test <- as.data.frame.ergodic_test

#' @export
as.data.frame.ergodic_equivalence_test <- as.data.frame.ergodic_test

#' @export
tidy.ergodic_minimax_test <- tidy.ergodic_test

#' @export
tidy.ergodic_equivalence_test <- tidy.ergodic_test

#' @export
glance.ergodic_test <- function(x, ...) {
  check_no_dots(...)
  data.frame(
    statistic = unname(x$statistic), p.value = x$p.value,
    parameter = unname(x[["parameter"]] %||% NA_real_),
    replicates = x[["replicates"]] %||% NA_real_,
    mc_error = x[["mc_error"]] %||% NA_real_, exact = x$exact, method = x$method
  )
}

# `p` (numeric) for reading.
format_p <- function(p) {
  plain <- vapply(p, format, "", digits = 2L, scientific = FALSE)
  ifelse(p >= 1e-5 & !is.na(p), plain, format_number(p, 2L))
}

# Prints the verdict of `test`, which is `rejected` or `kept` (strings), with
# the p-value and how far to trust it.
say_verdict <- function(test, rejected, kept) {
  n <- test[["replicates"]]
  cat("\n")
  say(
    if (test$p.value <= test$alpha) rejected else kept,
    " (p = ", format_p(test$p.value), ", at level ", test$alpha, ")."
  )
  say(
    if (test$exact) {
      "The level is guaranteed for this design. "
    } else {
      "The level is approximate. "
    },
    if (is.null(n)) {
      paste0(
        names(test$statistic), " = ", format_number(test$statistic, 5L), " on ",
        format_count(test$parameter), " df, by the chi-square distribution."
      )
    } else if (test$p.value == 1 / (n + 1)) {
      paste("None of", count_of(n, "replicate"), "was as extreme as the data.")
    } else if (test$mc_error > 0) {
      paste0(
        "The Monte Carlo error of p is ", format_p(test$mc_error),
        ", from ", count_of(n, "replicate"), "."
      )
    }
  )
}

# `table` (data frame of a test's findings), with the numbers in its usual
# columns as text.
format_columns <- function(table) {
  table[] <- Map(function(column, name) {
    switch(name,
      n = , observed = , forward = , backward = , flow = format_count(column),
      p.value = , p_adjusted = format_p(column),
      statistic = , residual = , log_e_value = round(column, 1L),
      value = , ratio = , lower = , upper = format_number(column),
      tv = format_number(column, 2L),
      expected = ifelse(
        column < 100, format_number(column, 2L), format_count(column)
      ),
      column
    )
  }, table, names(table))
  table
}

# Prints the first rows of such a `table`, if it has any, under `heading`
# (string).
say_findings <- function(heading, table, full) {
  shown <- format_columns(utils::head(table, rows_shown(full)))
  if (nrow(table) > 0L) say_table(heading, shown, size = nrow(table))
}

# The same for a test's worst `cells`, and for its `states`, which are `called`
# (string) something.
say_cells <- function(cells, full) {
  say_findings("Moves, worst first", utils::head(cells, rows_shown(full)), full)
}

say_states <- function(states, full, called = "States") {
  say_findings(
    paste0(called, ", worst first (tv: total variation)"), states, full
  )
}

# Draws one panel: the matrix of `residuals`. The dots go to draw_heatmap().
draw_residuals <- function(residuals, ...) {
  text <- if (max(dim(residuals)) <= 10L) {
    shown <- as.matrix(residuals)
    ifelse(is.infinite(shown), "!", ifelse(shown == 0, "", round(shown, 1L)))
  }
  draw_heatmap(residuals, ...,
    key = "Residual", signed = TRUE, limit = 6, text = text
  )
}

# Draws one panel: the statistic of `test` against its null distribution. `log`
# (logical) suits a statistic with a heavy tail.
draw_null <- function(test, log = FALSE) {
  scale <- if (log) log10 else identity
  seen <- scale(unname(test$statistic))
  null <- if (is.null(test[["null"]])) {
    stats::qchisq(stats::ppoints(20000L), test$parameter)
  } else {
    scale(test$null)
  }
  bars <- graphics::hist(null, 40L, plot = FALSE)
  span <- range(bars$breaks)
  # A far statistic would squash the distribution into one bar.
  shown <- min(seen, span[2L] + diff(span))
  # The data's mark rises above the bars, so that its label is clear of them.
  height <- 1.02 * max(bars$density)
  plot(bars,
    ylim = c(0, 1.1 * height),
    freq = FALSE, xlim = range(span, shown), col = plot_colours[["fill"]],
    border = plot_colours[["muted"]], axes = FALSE, ylab = "",
    xlab = paste0("Statistic: ", names(test$statistic)),
    main = paste0("Against the replicates: p = ", format_p(test$p.value))
  )
  ticks <- if (log) {
    grDevices::axisTicks(graphics::par("usr")[1:2], log = TRUE)
  } else {
    graphics::axTicks(1L)
  }
  graphics::axis(1L, scale(ticks), format_number(ticks, 6L))
  colour <- plot_colours[["accent"]]
  graphics::segments(shown, 0, shown, height,
    col = colour, lwd = 2, lty = if (shown < seen) 3L else 1L
  )
  graphics::text(shown, 1.02 * height,
    paste0(
      "data: ", format_number(test$statistic), if (shown < seen) " (off scale)"
    ),
    adj = c(if (shown > mean(range(span, shown))) 1 else 0, 0), col = colour,
    cex = 0.9
  )
}
