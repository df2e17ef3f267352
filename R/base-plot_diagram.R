# A small chain as circles and arrows. Points in the plane are complex numbers.

# Draws one panel for `chain` (ergodic_chain), whose `recurrent` (logical)
# states are filled.
draw_diagram <- function(chain, recurrent) {
  n <- length(chain$states)
  outward <- 1i * exp(-2i * pi * (seq_len(n) - 1) / n) * if (n == 2L) 1i else 1
  centres <- outward * (n > 1L)
  radius <- min(0.27, 0.44 * sin(pi / max(n, 2L)))
  moves <- matrix_cells(chain$matrix)
  tracks <- Map(function(from, to) {
    if (from == to) {
      loop_track(centres[from], outward[from], radius)
    } else {
      arc_track(centres[from], centres[to], radius)
    }
  }, moves$from, moves$to)

  old <- graphics::par(mar = c(3, 1, 3, 1))
  on.exit(graphics::par(old))
  extent <- c(-1, 1, centres + 2.4 * radius * outward, outer(
    centres, 1.3 * radius * 1i^(0:3), `+`
  ))
  plot(extent,
    type = "n", asp = 1, axes = FALSE, xlab = "", ylab = "",
    main = "Transition diagram"
  )
  Map(draw_arrow, tracks, moves$value, min(0.09, radius / 2))
  graphics::symbols(Re(centres), Im(centres),
    circles = rep(radius, n), inches = FALSE, add = TRUE,
    bg = ifelse(recurrent, plot_colours[["fill"]], "white"), fg = "grey30"
  )
  labels <- short_labels(chain$states, 10L)
  graphics::text(Re(centres), Im(centres), labels,
    cex = pmin(1, 1.8 * radius / graphics::strwidth(labels))
  )
  if (nrow(moves) <= 30L) {
    # Chords cross at their middles, so their labels sit nearer the tail.
    along <- ifelse(moves$from == moves$to, 0.5, 0.35)
    at <- mapply(function(z, s) z[ceiling(s * length(z))], tracks, along)
    draw_tags(at, format_number(moves$value, 2L))
  }
  draw_diagram_key(recurrent)
}

# The legend under a diagram whose states are `recurrent` (logical) or not.
draw_diagram_key <- function(recurrent) {
  shown <- c(any(recurrent), !all(recurrent), TRUE, TRUE)
  chances <- c(0.1, 0.9)
  graphics::legend("top",
    c("recurrent", "transient", paste("chance", chances))[shown],
    pch = c(21L, 21L, NA, NA)[shown], pt.cex = 1.5, pt.lwd = 1,
    pt.bg = c(plot_colours[["fill"]], "white", NA, NA)[shown],
    lwd = c(NA, NA, arrow_width(chances))[shown],
    col = c("grey30", "grey30", arrow_colour(chances))[shown],
    inset = c(0, 1), ncol = 2L, bty = "n", cex = 0.8, xpd = NA
  )
}

arrow_width <- function(chance) {
  0.7 + 2.5 * chance
}

arrow_colour <- function(chance) {
  shades <- grDevices::colorRamp(c("grey70", plot_colours[["main"]]))
  grDevices::rgb(shades(pmin(sqrt(chance), 1)), maxColorValue = 255)
}

# Points on a curve between the rims of the circles of `radius` (number) at
# `from` and `to` (complex). It bends to its left, clear of the move back.
arc_track <- function(from, to, radius) {
  s <- seq(0, 1, length.out = 200L)
  track <- from + (to - from) * (s + 0.3i * s * (1 - s))
  track[Mod(track - from) > radius & Mod(track - to) > radius]
}

# Points on a loop that leaves the circle at `centre` (complex) in the
# `outward` (complex) direction.
loop_track <- function(centre, outward, radius) {
  turn <- exp(2i * pi * seq(0, 1, length.out = 200L))
  track <- centre + outward * radius * (1.35 - 0.7 * turn)
  track[Mod(track - centre) > radius]
}

# An arrow along `track` (complex) for a move of this `chance` (number), with a
# head of length `head` (number).
draw_arrow <- function(track, chance, head) {
  colour <- arrow_colour(chance)
  tip <- track[length(track)]
  shaft <- track[seq_len(max(1L, which(Mod(track - tip) > 0.8 * head)))]
  back <- exp(1i * Arg(shaft[length(shaft)] - tip)) * head
  graphics::lines(shaft, lwd = arrow_width(chance), col = colour)
  graphics::polygon(tip + back * c(0, 1 + 0.4i, 1 - 0.4i),
    col = colour, border = NA
  )
}

# Writes `text` (character) on white patches at the points `at` (complex).
draw_tags <- function(at, text) {
  half <- 0.55 * graphics::strwidth(text, cex = 0.8) +
    0.7i * graphics::strheight(text, cex = 0.8)
  graphics::rect(Re(at - half), Im(at - half), Re(at + half), Im(at + half),
    col = "white", border = NA
  )
  graphics::text(Re(at), Im(at), text, cex = 0.8)
}
