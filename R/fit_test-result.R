# The result of a test of fit: its fields, text and picture.

# `report` is from cpp_examine(), `null` from resample(), and `chosen` from
# choose_parts() for `trial`. `alpha` (number) is the level.
fit_test_result <- function(report, null, chosen, trial, alpha) {
  fit <- trial$fit
  parts <- chosen$parts
  weights <- vapply(parts, `[[`, 0, "weight")
  # The core's last statistic only marks a refit that failed.
  test <- rank_among(report$scores, null, c(weights, 0))
  p <- test$p_parts[seq_along(parts)]
  test$parts <- list2DF(list(
    part = vapply(parts, `[[`, "", "name"), value = report$values,
    weight = weights, p.value = p, p_adjusted = stats::p.adjust(p, "holm")
  ))
  names(test$statistic) <- "combined"
  if (length(parts) == 1L) names(test$statistic) <- test$parts$part
  levels <- stats::setNames(lapply(parts, `[[`, "levels"), test$parts$part)
  levels <- levels[lengths(levels) > 0L]
  test$strata_cells <- table_cells_by_key(report$cells, levels, fit)
  test$strata <- strata_table(test$strata_cells, levels, test$p_families[[2L]])
  test$skipped <- chosen$skipped
  test$failed <- sum(null$parts[length(parts) + 1L, ])
  test$alpha <- alpha
  if (traits(fit)$latent) {
    test$hidden <- if (is.null(emission(fit))) "class" else "hidden state"
  }
  test$design <- counts_text(fit$counts)
  new_test("ergodic_fit_test", test,
    method = "Test of a fitted Markov model on its own data",
    verdict = level_verdict(
      counts = if (!fit$spec$continuous) fit$counts,
      approximations = trial$records$approximations, asymptotic = TRUE,
      assumes = c(
        "The paths are independent of one another.", "selection",
        if (length(chosen$covariates) > 0L) "covariates"
      )
    ),
    cautions = c(fit$cautions, if (test$failed > 0) {
      paste0(
        "The refit did not converge in ", format_count(test$failed), " of ",
        count_of(test$replicates, "replicate"),
        ". Those were scored where their search stopped."
      )
    })
  )
}

#' @export
print.ergodic_fit_test <- printer(say_fit_test)

#' @export
summary.ergodic_fit_test <- summariser("ergodic_fit_test_summary")

#' @export
print.ergodic_fit_test_summary <- printer(say_fit_test, full = TRUE)

#' @export
as.data.frame.ergodic_fit_test <- function(x, ...) {
  finish_frame(x$strata, ...)
}

#' @export
tidy.ergodic_fit_test <- function(x, ...) {
  check_no_dots(...)
  x$parts
}

# Prints the test `x`.
say_fit_test <- function(x, full) {
  say_result(x, x$design, full, {
    say_verdict(x,
      rejected = "The model does not fit its data",
      kept = "The data are consistent with the fitted model"
    )
    if (x$p.value <= x$alpha) {
      say_faults(x, full)
    } else {
      say("Examined: ", toString(x$parts$part), ".")
      if (!is.null(x[["hidden"]])) {
        say("They show no need for another ", x$hidden, ".")
      }
    }
    if (full) {
      say_findings(
        "Parts (value: G for a table, z for a score)",
        x$parts[names(x$parts) != "weight"], full
      )
      say_worst_strata(x$strata)
      say_list("Not tested", sprintf("%s: %s", names(x$skipped), x$skipped))
    }
  })
}

# Prints where the model of the test `x` fails.
say_faults <- function(x, full) {
  parts <- x$parts[order(x$parts$p.value), ]
  failing <- parts[parts$p_adjusted <= x$alpha, ]
  faults <- paste0(
    failing$part, ": ", Map(fault_text, failing$part, failing$value),
    recycle0 = TRUE
  )
  if (!full && length(faults) > 4L) {
    faults <- c(
      faults[1:3], paste0("Also ", toString(failing$part[-1:-3]), ".")
    )
  }
  say_list("Where it fails (one fault can show in several parts)", faults)
  if (any(failing$part %in% c("history", "frailty", "duration"))) {
    say(if (is.null(x[["hidden"]])) {
      paste(
        "For units that differ, see fit_mixture(); for misrecording,",
        "fit_hidden()."
      )
    } else {
      paste0(
        "The past still tells of the next move, so another ", x$hidden,
        " is needed."
      )
    })
  }
  least <- parts$part[parts$p.value * (x$replicates + 1) < 1.5]
  if (nrow(failing) == 0L && length(least) > 0L) {
    say(
      "No replicate was as extreme as the data in ", list_labels(least),
      ". To name the failing parts among so many, use `replicates = ",
      ceiling(2 * nrow(parts) / x$alpha), "` or more."
    )
  }
}

# What it means that the `part` (string) fails with this `value` (number).
fault_text <- function(part, value) {
  switch(part,
    moves = "The form of the model cannot give the totals of the moves.",
    time = "Early and late moves differ more than the model allows.",
    trend = paste("Paths", if (value > 0) "speed up." else "slow down."),
    history = "The next state depends on one that the model forgets.",
    frailty = "Paths differ in speed more than the model allows.",
    duration = "The time in a state matters more than the model allows.",
    lag = "Short and long lags do not agree on one chain.",
    paste0("The moves differ by ", quoted(part), " more than the model allows.")
  )
}

#' @export
plot.ergodic_fit_test <- function(x, ...) {
  with_par(mfrow = c(1L, 1L), {
    has_strata <- nrow(x$strata) > 0L
    if (has_strata) graphics::layout(rbind(1:2), widths = c(2, 3))
    draw_parts(x)
    if (has_strata) draw_strata(x)
  })
  invisible(x)
}

# Draws one panel: the adjusted p-value of each part of the test `x`.
draw_parts <- function(x) {
  parts <- x$parts[rev(seq_len(nrow(x$parts))), ]
  labels <- short_labels(parts$part)
  least <- min(1 / (x$replicates + 1), x$alpha)
  old <- graphics::par(mar = c(5, 2 + 0.5 * max(nchar(labels)), 3, 1))
  on.exit(graphics::par(old))
  at <- seq_along(labels)
  plot(parts$p_adjusted, at,
    type = "n", log = "x", xlim = c(1, least), ylim = c(0.5, length(at) + 0.5),
    axes = FALSE, xlab = "Adjusted p-value", ylab = "",
    main = paste0("By part; overall p = ", format_p(x$p.value))
  )
  ticks <- 10^(0:floor(log10(least)))
  graphics::axis(1L, ticks, format_p(ticks))
  graphics::axis(2L, at, labels, tick = FALSE)
  graphics::abline(v = x$alpha, lty = 3L, col = plot_colours[["muted"]])
  colours <- plot_colours[ifelse(parts$p_adjusted <= x$alpha, "accent", "main")]
  graphics::segments(1, at, parts$p_adjusted, at, col = colours, lwd = 2)
  graphics::points(parts$p_adjusted, at, pch = 19L, col = colours)
  graphics::mtext(paste("p =", x$alpha), 3L, at = x$alpha, cex = 0.75)
  draw_foot_legend(level_meanings(x$alpha),
    pch = 19L, col = plot_colours[c("accent", "main")]
  )
}
