# The text that `code` draws, in order.
drawn_text <- function(code) {
  file <- withr::local_tempfile(fileext = ".pdf")
  withr::with_pdf(file, code, compress = FALSE, useKerning = FALSE)
  lines <- grep(") Tj$", readLines(file), value = TRUE, useBytes = TRUE)
  sub("^[^(]*[(](.*)[)] Tj$", "\\1", lines)
}

test_that("many curves with bands each get a panel", {
  withr::local_seed(1L)
  fit <- fit_chain(sample(letters[1:5], 2000L, TRUE))
  curves <- passage_times(fit, "e", steps = 5)
  panels <- function(...) {
    grep("^Start: ", drawn_text(plot(curves, ...)), value = TRUE)
  }
  expect_identical(panels(), paste("Start:", letters[1:4]))
  expect_length(panels(log = TRUE), 0L)
  expect_length(panels(states = c("a", "b")), 0L)
  withr::local_pdf(NULL)
  settings <- c("mfrow", "mar", "oma", "cex")
  before <- graphics::par(settings)
  plot(curves)
  expect_identical(graphics::par(settings), before)
})

test_that("a fit by group is led by the move that its data show to differ", {
  moves <- data.frame(
    g = rep(1:2, each = 6L), from = rep(c("a", "b", "c"), 3:1),
    to = c("a", "b", "c", "a", "b", "a"),
    n = c(800, 200, 1, 300, 700, 50, 800, 200, 0, 100, 900, 50)
  )
  fit <- quietly(fit_chain(moves, by = "g"))
  legend <- grep(" > ", drawn_text(plot(fit)), value = TRUE)
  expect_identical(legend[1L], "b > a")
  names(moves)[1L] <- "lower"
  intervals <- confint(quietly(fit_chain(moves, by = "lower")))
  expect_identical(anyDuplicated(names(intervals)), 0L)
  expect_identical(intervals$lower, confint(fit)$lower)
})

test_that("a continuous fit by group with no move says so in its plot", {
  rows <- data.frame(
    id = rep(1:4, each = 3L), time = c(0, 1.5, 2.2),
    state = rep(c("a", "b"), each = 3L), g = rep(1:2, each = 6L)
  )
  fit <- suppressWarnings(fit_chain(rows, by = "g", continuous = TRUE))
  expect_match(drawn_text(plot(fit)), "Nothing to draw", all = FALSE)
})
