# A few series against one axis, with a legend.

# The series that can be told apart by colour.
most_lines <- 8L

# Draws one panel of the columns of `values` (matrix, at most 8), which have
# `names` (character) under `title` (string or NULL), against `at` (numeric, or
# character for categories). `main`, `xlab` and `ylab` are strings, and `log`
# (logical) is the scale. `band` (list or NULL) shades from `lower` to `upper`
# (matrices), and has a `name`. It is grey if it has one column and is `plain`.
draw_lines <- function(at, values, names, main, xlab, ylab, log = FALSE,
                       title = NULL, band = NULL) {
  names <- short_labels(names, 24L)
  widest <- max(nchar(c(names, band$name)), nchar(title) - 4L)
  old <- graphics::par(mar = c(4, 5, 3, 4 + 0.42 * widest))
  on.exit(graphics::par(old))
  x <- if (is.character(at)) seq_along(at) else at
  colours <- line_colours(length(names))
  marks <- if (length(x) <= 30L) c(16L, 17L, 15L, 18L, 1L, 2L, 0L, 5L) else NA
  marks <- rep_len(marks, length(names))
  values[!is.finite(values) | log & values <= 0] <- NA
  draw_axes(at, c(values, band$upper), log, main, xlab)
  graphics::title(ylab = ylab, line = 3.6)
  shades <- if (isTRUE(band$plain)) plot_colours[["muted"]] else colours
  if (!is.null(band)) draw_bands(x, band, shades)
  graphics::matlines(sort(x), values[order(x), , drop = FALSE],
    type = "o", lty = 1L, lwd = 1.5, pch = marks, col = colours
  )
  swatch <- if (length(shades) == 1L) shades else plot_colours[["muted"]]
  with_band <- function(each, last) c(each, if (!is.null(band)) last)
  graphics::legend("topleft", c(names, band$name),
    col = with_band(colours, band_colour(swatch)), pch = with_band(marks, 15L),
    lty = with_band(rep(1L, length(names)), 0L), lwd = 1.5,
    pt.cex = with_band(rep(0.85, length(names)), 2.2), bty = "n", cex = 0.85,
    xpd = NA, inset = c(1.01, 0), title = title, title.adj = 0.1
  )
}

# The bands that one panel can hold before they hide one another.
most_bands <- 3L

# draw_lines() with a panel for each series and its `band`, on a scale of its
# own.
draw_panels <- function(at, values, names, main, xlab, ylab, title, band) {
  colour <- line_colours(1L)
  draw_panel <- function(j) {
    own <- lapply(band[c("lower", "upper")], \(ends) ends[, j, drop = FALSE])
    draw_axes(at, c(values[, j], own$upper), FALSE,
      main = paste0(title, ": ", short_labels(names[j], 16L)), xlab = ""
    )
    draw_bands(at, own, colour)
    graphics::lines(sort(at), values[order(at), j],
      type = if (length(at) == 1L) "p" else "l", lwd = 1.5, col = colour
    )
  }
  columns <- ceiling(sqrt(length(names)))
  with_par(
    {
      lapply(seq_along(names), draw_panel)
      graphics::mtext(xlab, 1L, 0.3, outer = TRUE)
      graphics::mtext(paste0(ylab, ", with its ", band$name), 2L, 0.3,
        outer = TRUE, las = 0L
      )
      graphics::mtext(main, 3L, 0.6, outer = TRUE, cex = 1.05)
    },
    mfrow = c(ceiling(length(names) / columns), columns), cex = 0.8,
    mar = c(2, 4, 2, 1), oma = c(2, 2, 2.5, 0)
  )
}

# Opens a panel for `values` (numeric) against `at`, as in draw_lines().
draw_axes <- function(at, values, log, main, xlab) {
  x <- if (is.character(at)) seq_along(at) else at
  plot(NA,
    xlim = range(x), ylim = line_range(values, log), log = if (log) "y" else "",
    main = main, xlab = xlab, ylab = "", xaxt = "n", yaxt = "n"
  )
  graphics::axis(2L, graphics::axTicks(2L), axis_numbers(graphics::axTicks(2L)))
  if (is.character(at)) {
    axis <- axis_labels(at)
    graphics::axis(1L, axis$at, axis$labels)
  } else {
    ticks <- graphics::axTicks(1L)
    graphics::axis(1L, ticks[any(x != round(x)) | ticks == round(ticks)])
  }
}

line_colours <- function(n) {
  grDevices::palette.colors(9L)[c(6L, 7L, 4L, 8L, 2L, 3L, 1L, 9L)][seq_len(n)]
}

# The limits of an axis for `values` (numeric). On a `log` (logical) scale they
# span at most eight powers of ten.
line_range <- function(values, log) {
  values <- values[is.finite(values) & (!log | values > 0)]
  if (length(values) == 0L) {
    return(c(0.1 * log, 1))
  }
  if (log) range(pmax(values, 1e-8 * max(values))) else range(values, 0)
}

band_colour <- function(colour) {
  grDevices::adjustcolor(colour, 0.22)
}

# Shades each column of `band` (list) over `x` (numeric) in one of `colours`.
draw_bands <- function(x, band, colours) {
  ends <- graphics::grconvertY(0:1, "npc")
  for (j in seq_len(ncol(band$lower))) {
    rows <- order(x)
    rows <- rows[cumsum(band$upper[rows, j] > ends[1L]) > 0]
    at <- x[rows]
    if (length(rows) == 1L) {
      # A single step has no width of its own.
      at <- at + c(-0.02, 0.02) * diff(graphics::par("usr")[1:2])
      rows <- c(rows, rows)
    }
    y <- c(band$lower[rows, j], rev(band$upper[rows, j]))
    graphics::polygon(c(at, rev(at)), pmin(pmax(y, ends[1L]), ends[2L]),
      col = band_colour(colours[j]), border = NA
    )
  }
}

# At most `most` of the positions 1 to `n` (numbers), evenly spread.
spread_positions <- function(n, most) {
  unique(round(seq(1, n, length.out = min(n, most))))
}
