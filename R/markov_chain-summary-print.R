# The summary of a chain as text.

#' @export
print.ergodic_chain_summary <- function(x, ...) {
  check_print_dots(...)
  print(x$chain)
  cat("\n")
  say(structure_text(x$states, x$reversible, is_estimate(x$chain)))
  states <- x$states
  states$state <- short_labels(states$state, 30L)
  masses <- intersect(c("stationary", "lower", "upper"), names(states))
  states[masses] <- lapply(states[masses], format_number, 4L)
  if (all(states$class == 1L)) states <- states[c("state", masses)]
  heading <- paste0(
    if (is.null(x$start)) {
      "Stationary distribution"
    } else {
      paste("Long-run distribution, starting", start_text(x$start))
    },
    if (!is.null(x$level)) paste0(", with ", level_text(x$level), " intervals")
  )
  say_table(heading, states, 12L)
  cat("\n")
  lines <- speed_lines(x)
  cat(paste(format(names(lines)), lines), sep = "\n")
  say_list("Cautions", x$cautions)
  invisible(x)
}

# In words, the classes of `states` (data frame of a summary), and whether the
# chain is `reversible`, and `estimated` (logicals).
structure_text <- function(states, reversible, estimated) {
  subject <- if (estimated) "The estimate is " else "It is "
  classes <- states[!duplicated(states$class), ]
  periods <- unique(classes$period[classes$closed])
  if (nrow(classes) > 1L) {
    return(paste0(
      subject, "reducible, with ", format_count(sum(classes$closed)),
      " closed of ", format_count(nrow(classes)), " classes, and ",
      count_of(sum(!states$closed), "transient state"), "."
    ))
  }
  paste0(
    subject, "irreducible, ",
    if (periods == 1L) "aperiodic" else paste("of period", periods),
    if (reversible) {
      " and reversible."
    } else if (estimated) {
      paste(" and not exactly reversible.", seldom_reversible)
    } else {
      " and not reversible."
    }
  )
}

# The figures of `x` (ergodic_chain_summary) as text, named by their headings.
speed_lines <- function(x) {
  figure <- function(value, format = function(v) format_number(v, 4L)) {
    if (is.na(value)) {
      return("not available")
    }
    side <- attr(value, "bound") %||% "none"
    ends <- attr(value, "bracket")
    if (side == "none" && isTRUE(ends[2L] > 1.1 * ends[1L])) {
      return(paste("between", format(ends[1L]), "and", format(ends[2L])))
    }
    paste0(
      switch(side,
        lower = "at least ",
        upper = "at most "
      ),
      format(as.double(value))
    )
  }
  steps <- function(n) {
    if (is.finite(n)) format_length(n) else "infinite"
  }
  interval <- function(quantity, format) {
    ends <- x$intervals[x$intervals$quantity == quantity, ]
    if (!is.null(ends)) {
      paste0(
        " (", level_text(x$level), " interval: ", format(ends$lower), " to ",
        format(ends$upper), ")"
      )
    }
  }
  bounds <- x$bounds
  c(
    "Smallest mass" = figure(x$log_least_mass, function(log_mass) {
      paste0(format_from_log(log_mass), ", at ", quoted(x$least_state))
    }),
    "Absolute gap" = paste0(
      figure(x$spectral_gap), interval("absolute gap", format_number)
    ),
    "Pseudo-spectral gap" = figure(x$pseudo_spectral_gap),
    "Mixing time" = paste0(
      figure(x$mixing_time, steps), interval("mixing time", steps)
    ),
    stats::setNames(
      sprintf(
        "%s to %s", format_number(bounds$lower, 4L),
        format_number(bounds$upper, 4L)
      ),
      c("8.1" = "  by the absolute gap", "8.3" = "  by the pseudo-gap")[
        bounds$equation
      ]
    )
  )
}

# The number whose logarithm is `x` (number), even below the range of a double.
format_from_log <- function(x) {
  if (x > -700 || is.infinite(x)) {
    return(format_number(exp(x), 4L))
  }
  power <- floor(x / log(10))
  sprintf("%.4ge%.0f", exp(x - power * log(10)), power)
}
