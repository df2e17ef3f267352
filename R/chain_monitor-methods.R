# A monitor's tables, text and picture.

#' @export
as.data.frame.ergodic_monitor <- function(x, ...) {
  check_monitor(x, "x")
  memory <- x$memory
  n <- c(0, seq_along(memory$trace) * x$stride, x$alarm_time, memory$moves)
  evidence <- c(
    if (is.null(x$run_length)) 0 else -Inf, memory$trace, x$alarm_log_e_value,
    x$log_e_value
  )
  kept <- which(!is.na(n) & !duplicated(n))
  kept <- kept[order(n[kept])]
  finish_frame(data.frame(
    n = n[kept], e_value = exp(evidence[kept]), log_e_value = evidence[kept]
  ), ...)
}

#' @export
tidy.ergodic_monitor <- function(x, ...) {
  check_no_dots(...)
  check_monitor(x, "x")
  size <- length(x$states)
  cells <- monitor_cells(x)
  forbidden <- x$memory$forbidden[seq_len(size)]
  moves <- sum_by(cells$n, cells$from, size) + forbidden
  excess <- abs(cells$n - moves[cells$from] * cells$value)
  data.frame(
    state = x$states, n = moves,
    tv = ifelse(moves > 0,
      (sum_by(excess, cells$from, size) + forbidden) / (2 * moves), NA_real_
    ),
    log_e_value = x$leader$by_state[seq_len(size)]
  )
}

# The cells that the monitor `x` counts: `from`, `to`, the moves `n`, and as
# `value` the reference's chance. For a model, that is its mean over the moves
# out of the state so far.
monitor_cells <- function(x) {
  counts <- x$leader$counts
  if (traits(x$reference)$plain) {
    return(cbind(matrix_cells(x$reference$matrix), n = counts))
  }
  size <- length(x$states)
  from <- rep(seq_len(size), each = size)
  n <- counts[seq_along(from)]
  expected <- counts[length(from) + seq_along(from)]
  list2DF(list(
    from = from, to = rep(seq_len(size), size), n = n,
    value = expected / pmax(sum_by(n, from, size), 1)[from]
  ))
}

#' @export
glance.ergodic_monitor <- function(x, ...) {
  check_no_dots(...)
  check_monitor(x, "x")
  fields <- c(
    "n", "e_value", "log_e_value", "threshold", "alarm", "alarm_time",
    "change_time"
  )
  data.frame(unclass(x)[fields], exact = monitor_verdict(x)$exact)
}

#' @export
print.ergodic_monitor <- function(x, ...) {
  check_no_dots(...)
  check_monitor(x, "x")
  say_monitor(x, FALSE)
  invisible(x)
}

#' @export
summary.ergodic_monitor <- function(object, ...) {
  check_no_dots(...)
  structure(
    list(monitor = check_monitor(object, "object"), states = tidy(object)),
    class = "ergodic_monitor_summary"
  )
}

#' @export
print.ergodic_monitor_summary <- function(x, ...) {
  check_no_dots(...)
  say_monitor(x$monitor, TRUE)
  invisible(x)
}

# The evidence whose log is `log_evidence` (number), even where it overflows.
format_evidence <- function(log_evidence) {
  if (is.infinite(log_evidence) || abs(log_evidence) < 700) {
    format(signif(exp(log_evidence), 3L), big.mark = ",")
  } else {
    sprintf("1e%+.0f", log_evidence / log(10))
  }
}

# Prints the monitor `x`. `full` is as in printer().
say_monitor <- function(x, full) {
  detector <- !is.null(x$run_length)
  verdict <- monitor_verdict(x)
  say(
    if (detector) "Change detector" else "Monitor", " of ",
    model_phrase(x$reference),
    ", after ", count_of(x$n, "move"), ".", verdict$rate_unit
  )
  cat("\n")
  say(if (x$alarm) alarm_text(x) else "No alarm.")
  say(
    "The evidence ", if (detector && x$alarm) "stopped at " else "is ",
    format_evidence(x$log_e_value), ", against a threshold of ",
    format(x$threshold, digits = 6L, big.mark = ","), ". ",
    if (!verdict$exact) {
      "The rate of false alarms is not guaranteed: see the cautions."
    } else if (detector) {
      paste(
        "Under the reference, a false alarm takes at least",
        format_count(floor(x$run_length)), "moves on average."
      )
    } else {
      paste0(
        "Under the reference, the chance of ever raising an alarm is at most ",
        x$alpha, "."
      )
    }
  )
  if (!x$alarm && model_order(x$reference) == 1L) {
    say("Only one-step moves are examined, and not longer memory.")
  }
  states <- tidy(x)
  states <- states[states$n > 0, ]
  if (full || x$alarm) {
    say_states(states[order(-states$log_e_value), ], full, paste0(
      "States",
      if (detector) paste(" from move", format_count(x$leader$since + 1))
    ))
  }
  say_doubts(verdict, full)
}

# The kind of `model`, in words.
model_phrase <- function(model) {
  order <- model_order(model)
  size <- length(model$states)
  paste0(
    "a Markov chain", if (order > 1L) paste(" of order", order),
    if (traits(model)$continuous) " in continuous time",
    if (!is.null(traits(model)$by)) paste(" by", toString(traits(model)$by)),
    if (size > 0L) paste(" on", count_of(size, "state"))
  )
}

# What a monitor of `model` rests on, for level_verdict().
monitor_assumptions <- function(model) {
  if (traits(model)$plain) {
    return(stepwise_assumptions)
  }
  c(
    paste(
      "Each move depends only on what the reference takes into account, and",
      "not on other paths."
    ),
    if (traits(model)$continuous) {
      paste(
        "The time of a visit does not depend on the state that it finds, and",
        "only the entries in `timed` are dated exactly."
      )
    },
    stepwise_assumptions[-1L]
  )
}

# The verdict of level_verdict() on the monitor `x`, from what it remembers. The
# moves that the reference forbids are not among that.
monitor_verdict <- function(x) {
  doubts <- c(
    if (is_estimate(x$reference)) "The reference is an estimate.",
    irregular_reason(list(irregular = "irregular" %in% x$signs)),
    duplicate_doubts[names(duplicate_doubts) %in% x$signs],
    if (x$n > 0 && sum(x$memory$forbidden) == 0 && !"dated" %in% x$signs) {
      monitor_stay_doubts(x)
    }
  )
  verdict <- level_verdict(x$reference,
    approximations = doubts, assumes = monitor_assumptions(x$reference)
  )
  if ("gaps" %in% x$signs) verdict$cautions <- c(verdict$cautions, missing_text)
  verdict
}

monitor_stay_doubts <- function(x) {
  cells <- monitor_cells(x)
  mean_chain <- if (traits(x$reference)$plain) {
    x$reference
  } else {
    list(matrix = matrix(cells$value, length(x$states), byrow = TRUE))
  }
  stay_doubts(new_counts(x$states, cells, new_design("unknown")), mean_chain)
}

alarm_text <- function(x) {
  paste0(
    "Alarm at move ", format_count(x$alarm_time), ": ",
    if (nrow(x$impossible) > 0L) {
      paste0(
        "the reference forbids ", quoted(x$impossible$from), " to ",
        quoted(x$impossible$to), if (!traits(x$reference)$plain) " there", "."
      )
    } else {
      paste0(
        "the data do not fit the reference",
        if (!is.na(x$change_time)) {
          paste(" since about move", format_count(x$change_time))
        },
        ". Behind it: ", list_labels(x$alarm_states), "."
      )
    }
  )
}

#' @export
plot.ergodic_monitor <- function(x, ...) {
  check_no_dots(...)
  states <- tidy(x)
  if (nrow(states) == 0L) {
    draw_evidence(x)
    return(invisible(x))
  }
  states <- utils::head(states[order(-states$log_e_value), ], 20L)
  evidence <- states$log_e_value / log(10)
  top <- 1.2 * max(1, evidence[is.finite(evidence)])
  with_par(mfrow = c(1L, 2L), {
    draw_evidence(x)
    draw_by_state(pmin(evidence, top), states$state,
      marked = states$state %in% x$alarm_states,
      meanings = c("behind an alarm", "other states"),
      lines = if (any(evidence > top)) c(impossible = top) else c(" " = 0),
      main = "Evidence by state", xlab = "log10 of the evidence"
    )
  })
  invisible(x)
}

# Draws one panel: the evidence of the monitor `x` over time.
draw_evidence <- function(x) {
  trace <- as.data.frame(x)
  evidence <- trace$log_e_value / log(10)
  threshold <- log10(x$threshold)
  span <- range(evidence, threshold, if (nrow(trace) < 3L) 0, finite = TRUE)
  top <- span[2L] + 0.08 * diff(span)
  old <- graphics::par(mar = c(5, 4, 3, 1))
  on.exit(graphics::par(old))
  plot(trace$n, pmin(evidence, top),
    type = "l", col = plot_colours[["main"]], ylim = c(span[1L], top),
    xlim = c(0, max(trace$n, 1)), xlab = "Moves",
    ylab = "log10 of the evidence",
    main = if (x$alarm) {
      paste("Alarm at move", format_count(x$alarm_time))
    } else {
      "No alarm"
    }
  )
  graphics::abline(h = threshold, lty = 2L, col = plot_colours[["muted"]])
  graphics::text(graphics::par("usr")[1L], threshold, "threshold",
    adj = c(-0.1, -0.4), cex = 0.75
  )
  graphics::points(x$alarm_time, min(x$alarm_log_e_value / log(10), top),
    pch = 16L, col = plot_colours[["accent"]]
  )
  if (x$alarm) {
    draw_foot_legend("alarm", pch = 16L, col = plot_colours[["accent"]])
  }
}
