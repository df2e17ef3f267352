#' Which state, or which class, was each unit in?
#'
#' The chance of each hidden state at each row, or of each class for each unit,
#' given all that unit's records. The model is taken as known.
#'
#' For a hidden chain, `most_likely` is the likeliest whole path, by Viterbi's
#' algorithm. It can differ from the likeliest state of each row on its own,
#' which need not form a possible path.
#'
#' @param model A [hidden_chain()] or a [chain_mixture()], or a fit of one.
#' @param x For `hidden_states()`, paths: anything that [trajectories()] takes.
#'   By default the data of a fit. For `plot()`, the result.
#' @param ... Arguments of [trajectories()]. For `plot()`, not used.
#' @return A data frame with the `id` of each path, a column of chances for each
#'   hidden state or class, and the factor `most_likely`. For a hidden chain it
#'   has a row for each row of the data, with its `time` and recorded `state`.
#'   `plot()` draws up to 100 paths, above their hidden states or grouped by
#'   class.
#' @examples
#' set.seed(1)
#' found <- hidden_states(fit_hidden(alofi_rain$rain, 2))
#' head(found)
#' plot(found)
#' @export
hidden_states <- function(model, x = NULL, ...) {
  model <- as_model(model)
  if (!traits(model)$latent) {
    abort("{.arg model} must be a hidden chain or a mixture.", "model")
  }
  own <- is.null(x)
  x <- x %||% model[["data"]] %||%
    abort("{.arg x} is needed, since {.arg model} holds no paths.")
  paths <- model_paths(x, model, "x", ..., across_gaps = TRUE)
  if (all(is.na(paths$codes))) abort_no_data("x", paths)
  if (!own) check_model_recording(paths, model)
  records <- read_records(paths, model, skip = own, whole = TRUE)
  if (nrow(records$units) == 0L) abort_no_data("x", paths)
  records$units$end <- records$units$last
  panel <- new_panel(records, exact = TRUE)
  ids <- (paths$ids %||% seq_along(paths$lengths))[records$units$path]
  impossible <- !is.finite(unit_log_likelihoods(panel))
  if (any(impossible)) {
    abort(
      "The model rules out the records of
       {list_labels(as_label(ids[impossible]))}.", "impossible"
    )
  }
  check_memory(
    length(panel$lag) * (200 + 24 * panel$process$moves$n_rows),
    "The chances of the hidden states"
  )
  execution <- new_execution(1L, "Finding the hidden states")
  chances <- core(cpp_posterior(panel$process, panel, execution))
  rows <- records$rows
  shown <- which(
    !is.na(rows$source) & !duplicated(rows$source, fromLast = TRUE)
  )
  recorded <- list2DF(list(
    id = ids[rows$unit[shown]], time = user_times(rows$time[shown], paths),
    state = factor(model$states, model$states)[rows$state[shown]]
  ))
  labels <- rownames(emission(model))
  if (is.null(labels)) {
    labels <- names(inner_chains(model))
    class <- rep(seq_along(labels), each = length(model$states))
    chances <- t(rowsum(t(chances[panel$units$end, , drop = FALSE]), class))
    likeliest <- max.col(chances, "first")
    table <- list(id = ids)
  } else {
    at <- cumsum(tabulate(panel$row))[shown]
    chances <- chances[at, , drop = FALSE]
    likeliest <- core(cpp_viterbi(panel$process, panel, at, execution))[at]
    table <- recorded
  }
  table <- c(
    table, stats::setNames(lapply(asplit(unname(chances), 2L), c), labels),
    list(most_likely = factor(labels, labels)[likeliest])
  )
  names(table) <- make.unique(names(table))
  structure(list2DF(table),
    class = c("ergodic_hidden_states", "data.frame"),
    paths = if (is.null(emission(model))) recorded
  )
}

#' @rdname hidden_states
#' @export
plot.ergodic_hidden_states <- function(x, ...) {
  check_no_dots(...)
  rows <- attr(x, "paths")
  ids <- if (is.null(rows)) unique(x$id) else x$id[order(x$most_likely)]
  ids <- ids[spread_positions(length(ids), 100L)]
  if (!is.null(rows)) {
    with_par(draw_paths(
      rows, rows$state, ids, "Paths by likeliest class",
      x$most_likely[match(ids, x$id)]
    ))
    return(invisible(x))
  }
  with_par(mfrow = c(2L, 1L), {
    draw_paths(x, x$state, ids, "Recorded states")
    draw_paths(x, x$most_likely, ids, "Likeliest hidden states")
  })
  invisible(x)
}

# Draws one panel: a strip for each of `ids` (vector) among `rows` (data frame
# of `id` and `time`), coloured by `states` (factor, by row). `groups` (factor
# or NULL) has one for each strip.
draw_paths <- function(rows, states, ids, main, groups = NULL) {
  at <- which(rows$id %in% ids)
  y <- match(rows$id[at], ids)
  time <- as.double(rows$time[at])
  last <- !duplicated(y, fromLast = TRUE)
  usual <- stats::median(c(diff(time), NA)[!last])
  ends <- ifelse(last, time + if (is.na(usual)) 1 else usual, c(time[-1L], NA))
  colours <- grDevices::hcl.colors(nlevels(states), "Dark 3")
  if (nlevels(states) <= most_lines) colours <- line_colours(nlevels(states))
  labels <- short_labels(levels(states), 16L)
  left <- if (is.null(groups)) 2 else 1.5 + 0.5 * max(nchar(levels(groups)))
  old <- graphics::par(mar = c(3.5, left, 2.5, 3 + 0.45 * max(nchar(labels))))
  on.exit(graphics::par(old))
  plot(NA,
    xlim = range(time, ends), ylim = c(length(ids) + 0.5, 0.5), axes = FALSE,
    xlab = "", ylab = "", main = main
  )
  graphics::title(xlab = "Time", line = 2.2)
  graphics::Axis(if (is_dated(rows$time)) rows$time[at] else time, side = 1L)
  graphics::rect(
    time, y - 0.5, ends, y + 0.5, col = colours[states[at]], border = NA
  )
  if (!is.null(groups)) {
    sizes <- table(droplevels(groups))
    graphics::abline(h = cumsum(sizes)[-length(sizes)] + 0.5, lwd = 2)
    graphics::axis(
      2L, cumsum(sizes) - sizes / 2 + 0.5, names(sizes), tick = FALSE
    )
  }
  graphics::legend("topleft", labels,
    fill = colours, border = NA, bty = "n", cex = 0.85, xpd = NA,
    inset = c(1, 0)
  )
}
