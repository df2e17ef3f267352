# Timescales as a table, text and a picture.

#' @export
as.matrix.ergodic_timescales <- function(x, ...) {
  check_no_dots(...)
  x$timescales
}

#' @export
as.data.frame.ergodic_timescales <- function(x, ...) {
  k <- ncol(x$timescales)
  finish_frame(data.frame(
    lag = rep(x$lags, each = k), process = rep(seq_len(k), length(x$lags)),
    timescale = as.vector(t(x$timescales))
  ), ...)
}

timescales_text <- function(x) {
  if (x$from_data) {
    paste(
      "The slowest timescales of the chain fitted at each lag. They are",
      "estimates, and level off from the lag at which the data are Markov.",
      if (any(x$timescales < x$lags, na.rm = TRUE)) {
        "One that is under its lag is not resolved, and may be only noise."
      }
    )
  } else {
    "The slowest timescales of the chain, which are the same at every lag."
  }
}

#' @export
print.ergodic_timescales <- function(x, ...) {
  check_print_dots(...)
  say(timescales_text(x))
  text <- replace(x$timescales, TRUE, format_number(x$timescales, 4L))
  names(dimnames(text)) <- c("lag", "process")
  cat("\n")
  print(text, quote = FALSE, right = TRUE)
  say_list("Cautions", x$cautions)
  invisible(x)
}

#' @rdname implied_timescales
#' @export
summary.ergodic_timescales <- function(object, ...) {
  check_no_dots(...)
  values <- unname(object$timescales)
  resolved <- colSums(values > object$lags, na.rm = TRUE)
  new_model_summary(
    paste(c(timescales_text(object), object$cautions), collapse = " "),
    "Each process over the lags", data.frame(
      process = seq_len(ncol(values)), first = values[1L, ],
      last = values[nrow(values), ], lags_resolved = resolved
    )
  )
}

#' @rdname implied_timescales
#' @export
plot.ergodic_timescales <- function(x, ...) {
  check_no_dots(...)
  shown <- seq_len(min(ncol(x$timescales), most_lines))
  values <- x$timescales[, shown, drop = FALSE]
  endless <- colSums(is.infinite(values)) > 0
  names <- paste0(shown, ifelse(endless, ": infinite", ""))
  with_par(draw_lines(x$lags, values, names,
    main = "Implied timescales", xlab = "Lag", ylab = "Timescale", log = TRUE,
    title = "Process",
    band = if (x$from_data) {
      list(
        lower = cbind(0 * x$lags), upper = cbind(x$lags), plain = TRUE,
        name = "under the lag"
      )
    }
  ))
  invisible(x)
}
