# Trajectories as other objects, as text and as a picture.

#' @rdname trajectories
#' @export
as.list.ergodic_trajectories <- function(x, ...) {
  check_no_dots(...)
  check_trajectories(x, "x")
  before <- cumsum(x$lengths) - x$lengths
  recorded <- recorded_states(x)
  paths <- lapply(seq_along(before), function(path) {
    codes <- .subset(recorded, before[path] + seq_len(x$lengths[path]))
    attributes(codes) <- attributes(recorded)
    codes
  })
  stats::setNames(paths, path_names(x))
}

#' @export
as.data.frame.ergodic_trajectories <- function(x, ...) {
  x <- check_trajectories(x, "x")
  path <- path_numbers(x)
  ids <- x$ids
  named <- !is.null(ids) && !anyDuplicated(ids) && !anyNA(ids)
  columns <- c(
    list(
      id = if (named) ids[path] else path, time = user_times(row_times(x), x),
      state = recorded_states(x)
    ),
    if (!is.null(x$weights)) list(weight = x$weights[path]),
    if (!is.null(x$until)) list(until = user_times(x$until, x)[path]),
    x$covariates
  )
  names(columns) <- make.unique(names(columns))
  frame <- finish_frame(..., frame = list2DF(columns))
  written <- list(
    step = written_step(x), weight = if (!is.null(x$weights)) "weight",
    covariates = stats::setNames(
      utils::tail(names(columns), length(x$covariates)), names(x$covariates)
    ),
    until = if (!is.null(x$until)) "until", recording = x$recording,
    dated = if (is_visits(x) && isTRUE(x$recording$timed)) TRUE,
    filled = if (!is.null(x$filled)) lapply(columns[1:2], `[`, x$filled)
  )
  written <- written[lengths(written) > 0L]
  if (length(written) > 0L) attr(frame, "trajectories") <- written
  frame
}

# The `step` with which the times of `x` (trajectories) are read back, if they
# need one.
written_step <- function(x) {
  clock <- x[["clock"]]
  if (is_visits(x)) {
    clock$period %||%
      if (is.null(clock$unit) && all_whole(x$times, -Inf, Inf)) "irregular"
  } else if (!isTRUE(x$recording$visit)) {
    stated <- !is.null(c(clock$unit, x$filled[1L])) || isTRUE(x$recording$timed)
    clock$period %||% clock$step %||% if (stated) 1
  }
}

#' @export
print.ergodic_trajectories <- function(x, ...) {
  check_no_dots(...)
  check_trajectories(x, "x")
  say(
    count_of(length(x), "path"),
    if (length(x) > 0L) paste(" of length", range_text(x$lengths)),
    ", on ", count_of(length(x$states), "state"), "."
  )
  shown <- seq_len(min(length(x$lengths), 5L))
  before <- cumsum(c(0, x$lengths[shown]))
  names <- format(short_labels(as_label(x$ids[shown] %||% shown)))
  for (path in shown) {
    rows <- before[path] + seq_len(min(x$lengths[path], 100))
    labels <- as.character(recorded_states(take_codes(x, rows, length(rows))))
    words <- ifelse(is.na(labels), "<NA>", encodeString(labels))
    fits <- cumsum(nchar(words) + 1L) <= getOption("width") - 20L
    more <- if (sum(fits) < x$lengths[path]) "..."
    cat(paste0(names[path], ":"), words[fits], more, fill = getOption("width"))
  }
  if (length(x$lengths) > 5L) {
    say("... and ", format_count(length(x$lengths) - 5L), " more.")
  }
  if (length(x$covariates) > 0L) {
    say("Covariates: ", list_labels(names(x$covariates)), ".")
  }
  if (length(x$weights) > 0L) {
    weights <- unique(vapply(range(x$weights), format_number, ""))
    say("Weights: ", paste(weights, collapse = " to "), ".")
  }
  say_list("Recording", recording_text(x))
  say_list("Notes", x$notes)
  invisible(x)
}

#' @export
summary.ergodic_trajectories <- function(object, ...) {
  check_no_dots(...)
  counts <- count_paths(check_trajectories(object, "object"), weighted = TRUE)
  if (!is.null(object$weights)) {
    counts$notes <- c(
      counts$notes, "Each path counts once, whatever its weight."
    )
  }
  summary(check_some_moves(counts, "object"))
}

#' @export
plot.ergodic_trajectories <- function(x, ...) {
  check_no_dots(...)
  check_trajectories(x, "x")
  if (length(x$codes) == 0L) abort_no_data("x")
  shown <- utils::head(x$lengths, 60L)
  width <- min(max(shown), 400)
  before <- cumsum(c(0, shown))
  grid <- vapply(seq_along(shown), function(path) {
    x$codes[before[path] + seq_len(min(shown[path], width))][seq_len(width)]
  }, integer(width))
  cut <- length(shown) < length(x$lengths) || width < max(shown)
  main <- if (cut) "The beginning of the data" else "The data"
  if (length(shown) == 1L) {
    draw_one_path(drop(grid), x$states, main)
  } else {
    draw_many_paths(matrix(grid, width), x$states, main)
  }
  invisible(x)
}

# `codes` (integer) into `states` (character), under the title `main` (string).
draw_one_path <- function(codes, states, main) {
  axis <- axis_labels(states)
  with_par(mar = c(4, 2 + 0.5 * max(nchar(axis$labels)), 3, 1), {
    plot(codes,
      type = "s", col = plot_colours[["muted"]], yaxt = "n", main = main,
      xlab = "Step", ylab = "", ylim = c(length(states), 1)
    )
    graphics::points(codes, pch = 16L, cex = 0.6, col = plot_colours[["main"]])
    graphics::axis(2L, axis$at, axis$labels)
  })
}

# The same for `grid` (integer matrix), which has one path in each column.
draw_many_paths <- function(grid, states, main) {
  colours <- grDevices::hcl.colors(max(length(states), 2L))[seq_along(states)]
  key <- axis_labels(states)
  with_par(mar = c(4, 4, 3, 3 + 0.5 * max(nchar(key$labels))), {
    graphics::image(0:nrow(grid) + 0.5, 0:ncol(grid) + 0.5, grid,
      col = colours, breaks = 0:length(states) + 0.5, main = main,
      xlab = "Step", ylab = "Path", ylim = c(ncol(grid) + 0.5, 0.5)
    )
    graphics::legend("topleft",
      legend = key$labels, fill = colours[key$at], border = NA, bty = "n",
      inset = c(1.01, 0), xpd = NA, cex = 0.8
    )
  })
}
