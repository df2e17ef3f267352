# A matrix as a picture, legible from two states to many thousands.

# Draws one panel. `x` (dense or sparse matrix with dimnames) has its first row
# on top. `signed` (logical) centres a two-sided scale on zero, which saturates
# at `limit` (number). `main`, `xlab`, `ylab` and `key` (strings) are the title,
# the axis titles and the name of the colour scale. Small matrices show `text`
# (character matrix), by default their values. A label is cut to `width`
# (number) characters. With `log` (logical), positive values that differ widely
# get a logarithmic scale.
draw_heatmap <- function(x, main, xlab = "To", ylab = "From", key = "",
                         signed = FALSE, limit = NULL, text = NULL,
                         width = 12L, log = FALSE) {
  shown <- pool_cells(x)
  limit <- limit %||% max(abs(shown[is.finite(shown)]), 1e-300)
  scale <- if (log && any(shown > 0 & shown < limit / 20)) {
    log_scale(shown)
  } else {
    linear_scale(shown, limit, signed)
  }
  rows <- axis_labels(rownames(x), width)
  columns <- axis_labels(colnames(x), width)
  upright <- sum(nchar(columns$labels) + 1L) > 36L
  depth <- function(axis) 1.2 + 0.42 * max(nchar(axis$labels))
  lines <- c(if (upright) depth(columns) else 2, depth(rows))

  old <- graphics::par(mar = c(lines + 1.5, 3, 4.5))
  on.exit(graphics::par(old))
  graphics::image(
    seq(0.5, ncol(x) + 0.5, length.out = ncol(shown) + 1L),
    seq(0.5, nrow(x) + 0.5, length.out = nrow(shown) + 1L), t(scale$values),
    zlim = scale$range, ylim = c(nrow(x) + 0.5, 0.5), col = scale$colours,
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
    text <- text %||% ifelse(x == 0, "", axis_numbers(x, 2L))
    widest <- max(graphics::strwidth(text), 1e-9)
    graphics::text(col(x), row(x), text,
      cex = min(0.9, 0.9 / widest),
      col = ifelse(scale$dark & !is.na(scale$dark), "white", "black")
    )
  }
  draw_colour_key(scale, key)
}

# The colour scale for `x` (matrix), up to `limit` (number) and perhaps `signed`
# (logical): its `values` within a `range`, which of them are `dark`, its
# `colours`, and the `labels` at its `ticks`.
linear_scale <- function(x, limit, signed) {
  range <- c(if (signed) -limit else 0, limit)
  ticks <- pretty(range, 4L)
  ticks <- ticks[ticks >= range[1L] & ticks <= range[2L]]
  list(
    values = pmin(pmax(x, range[1L]), range[2L]), range = range,
    dark = abs(x) > 0.55 * limit, ticks = ticks, labels = format_number(ticks),
    colours = if (signed) {
      grDevices::hcl.colors(101L, "Blue-Red 3")
    } else {
      grDevices::hcl.colors(101L, "Blues 3", rev = TRUE)
    }
  )
}

# The same in powers of ten, for chances. The foot of the scale is white, for
# zero. Any positive chance has a clear tint, and those under 1e-6 share one.
log_scale <- function(x) {
  least <- floor(log10(min(x[x > 0])) + 1e-9)
  foot <- max(least, -6)
  zero <- foot * 112 / 100
  values <- ifelse(x > 0, pmin(pmax(log10(x), foot * 0.995), 0), zero)
  labels <- axis_numbers(10^(foot:0))
  if (least < foot) labels[1L] <- paste0("<", labels[1L])
  blues <- grDevices::hcl.colors(125L, "Blues 3", rev = TRUE)
  list(
    values = values, range = c(zero, 0), dark = values > 0.42 * foot,
    ticks = c((zero + foot) / 2 + foot / 40, foot:0), labels = c("0", labels),
    colours = c(rep("white", 12L), blues[26:125])
  )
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

# A strip of the colours of `scale` (list) in the right margin, headed by `key`
# (string).
draw_colour_key <- function(scale, key) {
  colours <- scale$colours
  range <- scale$range
  area <- graphics::par("usr")
  line <- graphics::xinch(graphics::par("csi"))
  left <- area[2L] + 0.6 * line
  edges <- seq(area[3L], area[4L], length.out = length(colours) + 1L)
  graphics::rect(left, edges[-length(edges)], left + 0.6 * line, edges[-1L],
    col = colours, border = colours, xpd = NA
  )
  graphics::rect(left, area[3L], left + 0.6 * line, area[4L],
    border = plot_colours[["muted"]], lwd = 0.5, xpd = NA
  )
  shares <- (scale$ticks - range[1L]) / diff(range)
  graphics::text(
    left + 0.8 * line, area[3L] + shares * diff(area[3:4]), scale$labels,
    adj = 0, cex = 0.75, xpd = NA
  )
  graphics::mtext(key, 3L, 0.3, at = left, adj = 0, cex = 0.7)
}
