# The look that all plots share.

# Colours that stay distinct under the common kinds of colour blindness.
plot_colours <- c(
  main = "#0072B2", accent = "#D55E00", third = "#009E73", muted = "grey60",
  fill = "grey85"
)

# Draws `code` (an expression) with the graphical parameters in `...`, and
# restores the user's afterwards.
with_par <- function(code, ...) {
  settings <- utils::modifyList(list(
    las = 1L, bty = "l", font.main = 1L, cex.main = 1.05, tcl = -0.3,
    mgp = c(2.4, 0.6, 0), mar = c(4, 4, 3, 1)
  ), list(...))
  old <- graphics::par(no.readonly = TRUE)
  # A single panel leaves the user's layout running.
  on.exit(graphics::par(
    old[c(names(settings), if ("mfrow" %in% names(settings)) "cex")]
  ))
  graphics::par(settings)
  code
}

# `labels` (character) cut to `width` (number) characters, for an axis.
short_labels <- function(labels, width = 12L) {
  labels <- encodeString(labels)
  long <- nchar(labels) > width
  labels[long] <- paste0(substr(labels[long], 1L, width - 2L), "..")
  labels
}

# A legend of `labels` (character) in one row at the foot of the figure, whose
# lower margin must have five lines. The dots go to legend().
draw_foot_legend <- function(labels, ...) {
  graphics::legend(
    graphics::grconvertX(0.5, "nfc"), graphics::grconvertY(0, "nfc"),
    paste0(labels, "   "), ...,
    xjust = 0.5, yjust = 0, horiz = TRUE, bty = "n", cex = 0.8, xpd = NA,
    text.width = if (getRversion() >= "4.2") NA
  )
}

# `x` (numeric) to `digits` (number), in decimals unless those are much longer.
axis_numbers <- function(x, digits = 7L) {
  vapply(x, format, "", digits = digits, scientific = 1L, USE.NAMES = FALSE)
}
