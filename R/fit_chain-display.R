# Regressions, hidden chains and mixtures as text, tables and pictures.

# What the parametric `model` is, as the start of a sentence.
parametric_text <- function(model) {
  about <- traits(model)
  chains <- inner_chains(model)
  terms <- chains[[1L]][["predictor"]]$terms
  paste0(
    if (!is.null(model[["chains"]])) {
      paste("A mixture of", count_of(length(chains), "Markov chain"))
    } else if (about$latent) {
      paste(
        "A hidden Markov chain with",
        count_of(length(chains[[1L]]$states), "hidden state")
      )
    } else {
      "A Markov chain"
    },
    if (about$continuous) " in continuous time",
    if (!is.null(terms)) {
      paste0(
        ", with log ", if (about$continuous) "rates" else "odds", " linear in ",
        toString(labels(terms))
      )
    }
  )
}

# The same in full, with how it was fitted, if it was.
parametric_summary_text <- function(model) {
  about <- traits(model)
  search <- model[["search"]]
  paste(collapse = " ", c(
    paste0(parametric_text(model), "."),
    if (is_fit(model)) {
      c(
        paste0(
          "It is estimated by maximum likelihood",
          if (!is.null(model$spec$n_weighted)) ", with survey weights",
          ". The data are ", counts_text(model$counts), "."
        ),
        assumed_recording(model),
        if (about$continuous) {
          paste0("The rates are per ", time_unit_text(model), ".")
        }
      )
    },
    if (length(about$running) > 0L) {
      paste0("Rising with time: ", toString(names(about$running)), ".")
    },
    if (isTRUE(search[["tried"]] > 1L)) {
      paste(
        search[["reached"]], "of", search[["tried"]],
        "starts reached this maximum."
      )
    }
  ))
}

# The coefficients of `model` other than intercepts, as ratios. Those of a fit
# have their limits at `level` (number).
ratio_table <- function(model, level = 0.95) {
  table <- estimates(model)
  effects <- table$link == "identity" & table$term != "(Intercept)"
  if (!any(effects)) {
    return(NULL)
  }
  if (is_fit(model)) {
    table <- tidy(
      model, exponentiate = TRUE, conf.int = TRUE, conf.level = level
    )
  } else {
    table$estimate <- exp(table$estimate)
  }
  kept <- setdiff(names(table), c("link", "std.error", "statistic"))
  structure(take_rows(table[kept], effects), text = attr(table, "text"))
}

ratio_name <- function(model) {
  if (traits(model)$continuous) "Hazard ratio" else "Odds ratio"
}

# `table` (data frame of estimates), with its numbers as text for printing.
format_estimates <- function(table) {
  table[] <- Map(function(column, name) {
    if (name == "p.value") {
      format_p(column)
    } else if (is.numeric(column)) {
      format_number(ifelse(abs(column) < 1e-9, 0, column), 3L)
    } else {
      replace(column, is.na(column), "")
    }
  }, table, names(table))
  table
}

# The chain of one matrix that stands for the inner `chain` of a model in print
# and plots, without the chances that a fit keeps just above zero. NULL if it
# varies.
shown_matrix <- function(chain) {
  if (is.null(traits(chain)$by)) zapsmall(as.matrix(member_matrix(chain)), 8L)
}

#' @export
print.ergodic_parametric <- function(x, ..., digits = 4) {
  check_no_dots(...)
  digits <- check_whole(digits %||% 4, 1, 22)
  model <- check_model(x, "x")
  say(parametric_summary_text(model))
  tables <- Filter(length, parametric_panels(model))
  for (name in names(tables)[lengths(tables) <= 64L]) {
    cat("\n", name, ":\n", sep = "")
    text <- format_number(signif(tables[[name]], digits), digits)
    print(replace(tables[[name]], TRUE, ifelse(tables[[name]] == 0, ".", text)),
      quote = FALSE, right = TRUE
    )
  }
  shares <- model[["shares"]] %||% model[["initial"]]
  if (!is.null(shares)) {
    cat("\n")
    say(
      if (is.null(model[["shares"]])) "Start: " else "Shares: ",
      list_some(
        paste(names(shares), format_number(round(shares, 8L), 3L)), 12L
      ), "."
    )
  }
  ratios <- ratio_table(model)
  if (!is.null(ratios)) {
    say_table(paste0(ratio_name(model), "s"), format_estimates(ratios), 14L)
  }
  if (!is.null(model[["selection"]])) {
    say_table("By the number of chains", model$selection)
  }
  say_list("Cautions", model[["cautions"]])
  say_list("Notes", c(model$notes, attr(ratios, "text")))
  invisible(x)
}

#' @export
print.ergodic_parametric_fit <- print.ergodic_parametric

# The matrices of a hidden chain or a mixture `model`, named by their titles.
parametric_panels <- function(model) {
  what <- if (traits(model)$continuous) "Rates" else "Chances"
  chains <- inner_chains(model)
  chains <- chains[rlang::names2(chains) != "stayers"]
  shows <- emission(model)
  titles <- paste(what, "of", names(chains) %||% "the hidden chain")
  c(
    stats::setNames(lapply(chains, shown_matrix), titles),
    if (!is.null(shows)) list("Recorded as" = zapsmall(shows, 8L))
  )
}

#' @export
summary.ergodic_parametric <- function(object, ..., level = 0.95) {
  check_no_dots(...)
  model <- check_model(object, "object")
  table <- if (is_fit(model)) {
    tidy(model, conf.int = TRUE, conf.level = level)
  } else {
    as.data.frame(model)
  }
  text <- c(
    parametric_summary_text(model), model[["cautions"]], attr(table, "text")
  )
  heading <- if (is_fit(model)) {
    interval_heading(list(level = level))
  } else {
    "Parameters"
  }
  new_model_summary(
    paste(text, collapse = " "), heading, Filter(\(x) !all(is.na(x)), table)
  )
}

#' @export
summary.ergodic_parametric_fit <- summary.ergodic_parametric

#' @export
as.data.frame.ergodic_parametric <- function(x, ...) {
  model <- check_model(x, "x")
  if (!all(vapply(inner_chains(model), has_estimates, NA))) {
    abort(
      "The chains of {.arg x} vary, so ask for each one's own table.", "model"
    )
  }
  table <- estimates(model)
  finish_frame(table[names(table) != "link"], ...)
}

has_estimates <- function(chain) {
  is.null(traits(chain)$by) || traits(chain)$regression
}

#' @export
as.matrix.ergodic_parametric <- function(x, at = NULL, ...) {
  check_no_dots(...)
  as.matrix(chosen_member(check_model(x, "x"), at))
}

#' @export
plot.ergodic_parametric <- function(x, ...) {
  check_no_dots(...)
  model <- check_model(x, "x")
  panels <- utils::head(Filter(length, parametric_panels(model)), 6L)
  ratios <- if (has_estimates(inner_chains(model)[[1L]])) ratio_table(model)
  if (!is.null(ratios)) {
    with_par(draw_forest(ratios, ratio_name(model)))
    return(invisible(x))
  }
  if (length(panels) == 0L) {
    abort("{.arg x} has no one matrix or effect to draw.", "model")
  }
  shares <- model[["shares"]][names(model[["shares"]]) != "stayers"]
  titles <- paste0(names(panels), sprintf(" (%.0f%%)", 100 * shares))
  with_par(mfrow = rev(grDevices::n2mfrow(length(panels))), {
    for (i in seq_along(panels)) {
      shows <- names(panels)[i] == "Recorded as"
      draw_heatmap(pmax(panels[[i]], 0), titles[i],
        xlab = if (shows) "Recorded" else "To",
        ylab = if (shows) "Hidden" else "From"
      )
    }
  })
  invisible(x)
}

# Draws the `ratios` (from ratio_table()) with their intervals, term by term.
# `xlab` (string) names them.
draw_forest <- function(ratios, xlab) {
  ratios <- take_rows(ratios, order(match(ratios$term, ratios$term)))
  title <- if (nrow(ratios) > 40L) {
    paste("The first 40 of", nrow(ratios), "effects")
  } else {
    "Effects, in orange if the 95% interval leaves out 1"
  }
  ratios <- utils::head(ratios, 40L)
  labels <- short_labels(estimate_names(ratios), 40L)
  at <- -seq_along(labels) - 0.6 * match(ratios$term, unique(ratios$term))
  known <- !is.na(ratios$estimate)
  lower <- ratios[["conf.low"]] %||% ratios$estimate
  upper <- ratios[["conf.high"]] %||% ratios$estimate
  limits <- range(
    1, pmax(lower, ratios$estimate / 30), pmin(upper, 30 * ratios$estimate),
    na.rm = TRUE
  )
  old <- graphics::par(mar = c(4, 1.5 + 0.42 * max(nchar(labels)), 3, 1))
  on.exit(graphics::par(old))
  plot(ratios$estimate, at,
    type = "n", log = "x", xlim = limits, axes = FALSE, xlab = xlab, ylab = "",
    main = title
  )
  graphics::axis(1L, graphics::axTicks(1L), axis_numbers(graphics::axTicks(1L)))
  graphics::axis(2L, at, labels, tick = FALSE, cex.axis = 0.85, gap.axis = -1)
  graphics::abline(v = 1, lty = 3L, col = plot_colours[["muted"]])
  colours <- plot_colours[
    ifelse(known & (lower > 1 | upper < 1), "accent", "main")
  ]
  graphics::segments(
    lower[known], at[known], upper[known], col = colours[known], lwd = 2
  )
  graphics::points(ratios$estimate, at, pch = 19L, col = colours)
  if (!all(known)) {
    graphics::text(1, at[!known], "not identified", cex = 0.8, font = 3L)
  }
}
