#' Forecasts and passage times as tables and pictures
#'
#' [predict()][predict.ergodic_chain] and [passage_times()] both give chances by
#' step, with a curve for each state or each start.
#'
#' @param x,object The result of `predict()` or of `passage_times()`.
#' @param states Vector of labels: the states or starts to draw, at most 8. By
#'   default the likeliest states, or the starts outside the target. If those
#'   are too many, some are drawn, from the slowest to the fastest.
#' @param log Logical: draw the chances on a logarithmic scale, so that the
#'   rarest can be read? Without it, more than three curves with intervals each
#'   get a panel, and a scale, of their own.
#' @param main,xlab String: the title, and that of the horizontal axis.
#' @param ... Not used.
#' @return The result is a list with these fields:
#' * `estimate`: a matrix with a row for each of the `times`. `as.matrix()`
#'   gives it.
#' * `lower` and `upper`: matrices of the same shape, with their `level` and
#'   `draws`. They are `NULL` without intervals.
#' * `start` for a forecast. For passage times, `target`, and whether each start
#'   has `arrived` in it already.
#' * `continuous`, `notes` and `cautions`.
#'
#' `as.data.frame()` has the `step`, the `state` or `start`, the `probability`
#' or `count`, and any `lower` and `upper`. `summary()` gives the last step,
#' with the highest chance of each state, or the steps by which half and nine
#' tenths of the paths have arrived.
#' @examples
#' set.seed(1)
#' spells <- passage_times(fit_chain(alofi_rain$rain), "6+", steps = 14)
#' summary(spells)
#' head(as.data.frame(spells))
#' plot(spells, main = "The wait for heavy rain", xlab = "Days")
#' @name ergodic_curves
NULL

#' @rdname ergodic_curves
#' @export
as.matrix.ergodic_curves <- function(x, ...) {
  check_no_dots(...)
  x$estimate
}

#' @rdname ergodic_curves
#' @export
as.data.frame.ergodic_curves <- function(x, ...) {
  check_memory(48 * length(x$estimate), "A row for each step and state",
    "`as.matrix()` needs none."
  )
  finish_frame(curve_rows(x, seq_along(x$times)), ...)
}

is_forecast <- function(x) {
  inherits(x, "ergodic_forecast")
}

forecast_label <- function(x) {
  if (is.null(x[["total"]])) {
    "Chance of each state"
  } else {
    "Expected count in each state"
  }
}

row_word <- function(x) {
  if (x$continuous) "time" else "step"
}

column_word <- function(x) {
  if (is_forecast(x)) "state" else "start"
}

# The `rows` (positions) of `x` (ergodic_curves) in long form, step by step.
curve_rows <- function(x, rows) {
  labels <- colnames(x$estimate)
  long <- function(values) as.vector(t(values[rows, , drop = FALSE]))
  frame <- list(
    step = rep(x$times[rows], each = length(labels)),
    state = rep(labels, length(rows)), probability = long(x$estimate)
  )
  names(frame)[2L] <- column_word(x)
  if (!is.null(x[["total"]])) names(frame)[3L] <- "count"
  list2DF(c(frame, if (!is.null(x$lower)) lapply(x[c("lower", "upper")], long)))
}

# What `x` (ergodic_curves) holds, in a few sentences.
curves_text <- function(x) {
  paste(collapse = " ", c(
    if (is_forecast(x)) {
      paste0(
        "The ", tolower(forecast_label(x)), ", starting ", forecast_start(x),
        "."
      )
    } else {
      paste0(
        "The chance of having reached ", list_labels(x$target), " by each ",
        row_word(x), ", from each start."
      )
    },
    x$notes, if (!is.null(x$lower)) limits_text(x$level, x$draws)
  ))
}

# The heading of the last row of `x` (ergodic_curves).
last_heading <- function(x) {
  paste0(
    if (is_forecast(x)) "At " else "By ", row_word(x), " ",
    rownames(x$estimate)[length(x$times)],
    if (!is.null(x$lower)) paste0(", with ", level_text(x$level), " intervals")
  )
}

# At most `most` (number) columns of `x` (ergodic_curves), as positions.
shown_columns <- function(x, most) {
  values <- x$estimate
  if (is_forecast(x)) {
    return(sort(utils::head(order(-colSums(values)), most)))
  }
  open <- which(!x$arrived | all(x$arrived))
  open <- open[order(values[nrow(values), open])]
  sort(open[spread_positions(length(open), most)])
}

#' @export
print.ergodic_curves <- function(x, ...) {
  check_print_dots(...)
  say(curves_text(x))
  n <- length(x$times)
  rows <- if (n <= 13L) seq_len(n) else pretty(c(0, n - 1), 8L) + 1
  rows <- unique(pmin(rows, n))
  columns <- shown_columns(x, 10L)
  values <- x$estimate[rows, columns, drop = FALSE]
  text <- replace(values, TRUE, format_number(values, 3L))
  colnames(text) <- short_labels(colnames(text), 20L)
  names(dimnames(text)) <- c(row_word(x), column_word(x))
  cat("\n")
  print(text, quote = FALSE, right = TRUE)
  if (length(rows) < n || length(columns) < ncol(x$estimate) - sum(x$arrived)) {
    say(
      "`as.matrix()` has all ", count_of(n, "row"), " and ",
      count_of(ncol(x$estimate), "column"), "."
    )
  }
  if (!is.null(x$lower)) {
    last <- curve_rows(x, n)[columns, -1L]
    last[-1L] <- lapply(last[-1L], format_number)
    say_table(last_heading(x), last)
  }
  say_list("Cautions", x$cautions)
  invisible(x)
}

#' @rdname ergodic_curves
#' @export
summary.ergodic_curves <- function(object, ...) {
  check_no_dots(...)
  values <- unname(object$estimate)
  table <- curve_rows(object, nrow(values))[-1L]
  if (is_forecast(object)) {
    peak <- max.col(t(values), "first")
    table$highest <- values[cbind(peak, seq_along(peak))]
    table$highest_at <- object$times[peak]
  } else {
    table$half_by <- object$times[colSums(values < 0.5) + 1L]
    table$nine_tenths_by <- object$times[colSums(values < 0.9) + 1L]
  }
  new_model_summary(
    paste(c(curves_text(object), object$cautions), collapse = " "),
    last_heading(object), table
  )
}

#' @rdname ergodic_curves
#' @export
plot.ergodic_curves <- function(x, states = NULL, log = FALSE, ..., main = NULL,
                                xlab = NULL) {
  check_no_dots(...)
  labels <- colnames(x$estimate)
  shown <- shown_columns(x, most_lines)
  if (!is.null(states)) {
    shown <- unique(match_states(states, labels, "states", "the result"))
  }
  if (length(shown) > most_lines) {
    abort("At most {most_lines} {.arg states} can be drawn.", "limit")
  }
  part <- function(values) values[, shown, drop = FALSE]
  forecast <- is_forecast(x)
  left_out <- length(shown) < length(labels) - sum(x$arrived)
  drawn <- list(x$times, part(x$estimate), labels[shown],
    main = check_string(main %||% curves_title(x), "main"),
    xlab = check_string(xlab %||% if (x$continuous) "Time" else "Step", "xlab"),
    ylab = if (forecast) forecast_label(x) else "Chance of having arrived",
    title = paste0(
      if (forecast) "State" else "Start",
      if (left_out) paste0(", of ", format_count(length(labels)))
    ),
    band = if (!is.null(x$lower)) {
      list(
        lower = part(x$lower), upper = part(x$upper),
        name = paste(level_text(x$level), "interval")
      )
    }
  )
  if (check_flag(log) || is.null(x$lower) || length(shown) <= most_bands) {
    with_par(do.call(draw_lines, c(drawn, log = log)))
  } else {
    do.call(draw_panels, drawn)
  }
  invisible(x)
}

curves_title <- function(x) {
  if (is_forecast(x)) {
    start <- if (is.character(x$start)) short_labels(x$start, 30L) else x$start
    paste("Forecast, starting", forecast_start(x, start))
  } else {
    paste("First passage to", list_labels(short_labels(x$target, 20L), 3L))
  }
}

# The `start` of the forecast `x` in words.
forecast_start <- function(x, start = x$start) {
  if (is.null(x[["total"]]) || sum(start > 0) == 1L) {
    return(start_text(start))
  }
  paste("from the counts in", count_of(sum(start > 0), "state"))
}
