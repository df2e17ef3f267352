# The plot of a lumping: its groups, and the chain between them.

#' @rdname lumping_methods
#' @export
plot.ergodic_lumping <- function(x, positions = NULL,
                                 which = c("groups", "chain"), ...) {
  check_no_dots(...)
  groups <- check_lumping(x)$groups
  panels <- c("groups", "chain")
  if (length(which) == 0L) which <- panels
  panels <- unique(vapply(which, check_choice, "", panels, "which"))
  if (!is.null(positions)) {
    positions <- check_positions(positions, names(groups))
  }
  error <- paste("error", format_number(round_up(x$error)))
  main <- paste0(
    count_of(nlevels(groups), "group"), ", ", if (x$exact) "exact" else error
  )
  draw <- function() {
    for (panel in panels) {
      if (panel == "chain") {
        draw_heatmap(x$chain$matrix, "Moves between groups",
          key = "Chance", log = TRUE
        )
      } else if (is.null(positions)) {
        draw_members(groups, main)
      } else {
        draw_group_map(groups, positions, main)
      }
    }
  }
  if (length(panels) == 1L) with_par(draw()) else with_par(draw(), mfrow = 1:2)
  invisible(x)
}

# The user's `positions` as a matrix with a row for each of `states`.
check_positions <- function(positions, states) {
  if (is.data.frame(positions)) positions <- as.matrix(positions)
  if (!is.matrix(positions) || !is.numeric(positions) ||
    !identical(dim(positions), c(length(states), 2L)) ||
    !all(is.finite(positions))) {
    abort(c(
      "{.arg positions} must hold two finite numbers for each of the
       {count_of(length(states), 'state')}, as columns.",
      x = "It is {describe(positions)}."
    ))
  }
  rows <- stats::setNames(seq_along(states), rownames(positions))
  positions[one_per_state(rows, states, "positions"), , drop = FALSE]
}

# Colours for `n` (number) groups. Steps of the golden angle keep groups with
# near numbers apart, and the lightness varies too, for the colour blind.
group_colours <- function(n) {
  at <- (seq_len(n) - 1L) %% 360L
  grDevices::hcl(240 + 137.5 * at, 50, c(62, 86, 74)[at %% 3L + 1L])
}

# The positions of at most 20,000 of `n` (number) states, evenly spread.
states_to_draw <- function(n) {
  unique(round(seq(1, n, length.out = min(n, 2e4))))
}

# Marks each state, a row, under its group among `groups` (named factor).
draw_members <- function(groups, main) {
  rows <- axis_labels(names(groups))
  columns <- axis_labels(levels(groups))
  old <- graphics::par(mar = c(4, 2.7 + 0.42 * max(nchar(rows$labels)), 3, 1))
  on.exit(graphics::par(old))
  at <- states_to_draw(length(groups))
  codes <- as.integer(groups)[at]
  plot(NA,
    xlim = c(0.5, nlevels(groups) + 0.5), ylim = c(length(groups) + 0.5, 0.5),
    xaxt = "n", yaxt = "n", main = main, xlab = "Group", ylab = ""
  )
  graphics::title(ylab = "State", line = graphics::par("mar")[2L] - 1.3)
  graphics::abline(v = columns$at, col = plot_colours[["fill"]])
  graphics::axis(1L, columns$at, columns$labels, cex.axis = 0.8)
  graphics::axis(2L, rows$at, rows$labels, cex.axis = 0.8)
  colours <- group_colours(nlevels(groups))[codes]
  few <- length(at) <= 60L
  graphics::points(codes, at,
    pch = 21L, bg = colours, col = if (few) "black" else colours,
    cex = if (few) 1.3 else 0.6
  )
}

# Draws the states at their `positions` (matrix), coloured by `groups` (factor).
# States on a lattice become tiles.
draw_group_map <- function(groups, positions, main) {
  colours <- group_colours(nlevels(groups))
  codes <- as.integer(groups)
  lines <- lapply(1:2, function(axis) sort(unique(positions[, axis])))
  titles <- colnames(positions) %||% c("", "")
  even <- vapply(lines, function(at) {
    length(at) > 1L && diff(range(diff(at))) < 1e-9 * diff(range(at))
  }, NA)
  if (all(even) && prod(lengths(lines)) <= 4 * length(groups)) {
    tiles <- matrix(NA, length(lines[[1L]]), length(lines[[2L]]))
    tiles[cbind(
      match(positions[, 1L], lines[[1L]]), match(positions[, 2L], lines[[2L]])
    )] <- codes
    graphics::image(lines[[1L]], lines[[2L]], tiles,
      col = colours, breaks = seq(0.5, length(colours) + 0.5), main = main,
      xlab = titles[1L], ylab = titles[2L], useRaster = length(tiles) > 1e4
    )
    room <- diff(lines[[1L]][1:2])
  } else {
    at <- states_to_draw(length(groups))
    plot(positions[at, , drop = FALSE],
      pch = 16L, col = colours[codes[at]], main = main, xlab = titles[1L],
      ylab = titles[2L], cex = if (length(at) <= 100L) 3 else 0.8
    )
    room <- if (length(at) <= 100L) graphics::strwidth("000") else 0
  }
  labels <- short_labels(utils::head(levels(groups), 1000L), 8L)
  size <- min(0.85, 0.8 * room / max(graphics::strwidth(c("00", labels))))
  if (size >= 0.4 && length(groups) <= 1000L) {
    graphics::text(positions, labels = labels[codes], cex = size)
  }
}
