# A matrix as a picture, legible from two states to many thousands.

# Draws one panel. `x` (dense or sparse matrix with dimnames) has its first row
# on top. `signed` (logical) centres a two-sided scale on zero, which saturates
# at `limit` (number). `main`, `xlab`, `ylab` and `key` (strings) are the title,
# the axis titles and the name of the colour scale. Small matrices show `text`
# (character matrix), by default their values. A label is cut to `width`
# (number) characters.
draw_heatmap <- function(x, main, xlab = "To", ylab = "From", key = "",
                         signed = FALSE, limit = NULL, text = NULL,
                         width = 12L) {
  shown <- pool_cells(x)
  limit <- limit %||% max(abs(shown[is.finite(shown)]), 1e-300)
  range <- c(if (signed) -limit else 0, limit)
  colours <- if (signed) {
    grDevices::hcl.colors(101L, "Blue-Red 3")
  } else {
    grDevices::hcl.colors(101L, "Blues 3", rev = TRUE)
  }
  shown <- pmin(pmax(shown, range[1L]), range[2L])
  rows <- axis_labels(rownames(x), width)
  columns <- axis_labels(colnames(x), width)
  upright <- sum(nchar(columns$labels) + 1L) > 36L
  depth <- function(axis) 1.2 + 0.42 * max(nchar(axis$labels))
  lines <- c(if (upright) depth(columns) else 2, depth(rows))

  old <- graphics::par(mar = c(lines + 1.5, 3, 4.5))
  on.exit(graphics::par(old))
  graphics::image(
    seq(0.5, ncol(x) + 0.5, length.out = ncol(shown) + 1L),
    seq(0.5, nrow(x) + 0.5, length.out = nrow(shown) + 1L), t(shown),
    zlim = range, ylim = c(nrow(x) + 0.5, 0.5), col = colours,
    axes = FALSE, xlab = "", ylab = "", main = main
  )
  graphics::axis(1L, columns$at, columns$labels,
    tick = FALSE, las = if (upright) 2L else 1L, cex.axis = 0.8, gap.axis = 0.1
  )
  graphics::axis(2L, rows$at, rows$labels,
    tick = FALSE, las = 1L, cex.axis = 0.8
  )
  graphics::title(xlab = xlab, line = lines[1L])
  graphics::title(ylab = ylab, line = lines[2L])
  graphics::box(bty = "o", col = plot_colours[["muted"]])
  if (max(dim(x)) <= 10L) {
    x <- as.matrix(x)
    text <- text %||% ifelse(x == 0, "", format_number(x, 2L))
    widest <- max(graphics::strwidth(text), 1e-9)
    graphics::text(col(x), row(x), text,
      cex = min(0.9, 0.9 / widest),
      col = ifelse(abs(shown) > 0.55 * limit & !is.na(shown), "white", "black")
    )
  }
  draw_colour_key(colours, range, key)
}

# `x` as a dense matrix of at most `most` (number) rows and columns. A block of
# cells shows its most extreme one, so that a lone outlier stays visible.
pool_cells <- function(x, most = 100L) {
  if (max(dim(x)) <= most) {
    return(as.matrix(x))
  }
  size <- pmin(dim(x), most)
  cells <- matrix_cells(x)
  cells <- cells[order(abs(cells$value)), ]
  pooled <- matrix(0, size[1L], size[2L])
  pooled[cbind(
    ceiling(cells$from / nrow(x) * size[1L]),
    ceiling(cells$to / ncol(x) * size[2L])
  )] <- cells$value
  pooled
}

# At most 20 of `labels` (character), evenly spread, with their positions. Each
# is cut to `width` (number) characters.
axis_labels <- function(labels, width = 12L) {
  at <- seq(1L, length(labels), by = ceiling(length(labels) / 20))
  list(at = at, labels = short_labels(labels[at], width))
}

# A strip of `colours` (character) over `range` (two numbers) in the right
# margin, headed by `key` (string).
draw_colour_key <- function(colours, range, key) {
  area <- graphics::par("usr")
  line <- graphics::xinch(graphics::par("csi"))
  left <- area[2L] + 0.6 * line
  edges <- seq(area[3L], area[4L], length.out = length(colours) + 1L)
  graphics::rect(left, edges[-length(edges)], left + 0.6 * line, edges[-1L],
    col = colours, border = colours, xpd = NA
  )
  ticks <- pretty(range, 4L)
  ticks <- ticks[ticks >= range[1L] & ticks <= range[2L]]
  heights <- area[3L] + (ticks - range[1L]) / diff(range) * diff(area[3:4])
  graphics::text(left + 0.8 * line, heights, format_number(ticks),
    adj = 0, cex = 0.75, xpd = NA
  )
  graphics::mtext(key, 3L, 0.3, at = left, adj = 0, cex = 0.7)
}
