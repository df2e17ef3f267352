# Printing distances.

#' @export
print.ergodic_bisimulation <- function(x, ...) {
  check_print_dots(...)
  sampled <- !is.null(check_distance(x)$unvisited)
  say_comparison(x, if (sampled) {
    "Estimated bisimulation distance"
  } else {
    "Bisimulation distance"
  })
  if (!is.null(x$conf.int)) {
    say(
      "Approximate ", 100 * attr(x$conf.int, "conf.level"), "% interval: ",
      paste(format_number(x$conf.int), collapse = " to "), "."
    )
    say(
      "Noise floor: ", format_number(x$noise_floor),
      ", the mean that so much data would show if the chains were the same."
    )
  }
  say(
    "The solver's error is certified to be at most ",
    format_number(max(x$upper - x$distance, x$distance - x$lower), 2L),
    if (sampled) ", which leaves out sampling error", "."
  )
  say_cautions(x)
}

#' @export
print.ergodic_somcot <- function(x, ...) {
  check_print_dots(...)
  check_distance(x)
  say_comparison(x, "SOMCOT estimate of the bisimulation distance")
  say(
    "Plug-in value: ", format_number(x$plug_in, 4L),
    ". Sampling error: roughly ", format_number(x$sampling_error, 2L), "."
  )
  if (x$steps == "auto") {
    say(
      "Automatic steps, which carry no guarantee, ",
      if (x$converged) "settled in " else "stopped after ",
      count_of(x$rounds, "round"), "."
    )
  } else {
    say(
      "After ", count_of(x$rounds, "round"), " of theory steps, the error is ",
      "at most ", format_number(x$error_bound), " with chance ", 1 - x$delta,
      if (x$error_bound > diff(range(x$cost))) {
        ": more than the range of the cost, so no guarantee yet"
      }, "."
    )
  }
  say_cautions(x)
}

#' @export
print.ergodic_distance_summary <- function(x, ...) {
  check_print_dots(...)
  print(x$result)
  say_table("Pairs that add most to the distance",
    x$pairs[x$pairs$coupling >= least_share, ], 10L
  )
  invisible(x)
}

# The head of the printed `result` (ergodic_distance), under `title` (string).
say_comparison <- function(result, title) {
  say(title, ": ", format_number(result$distance, 4L))
  cat("\n")
  for (side in c("x", "y")) {
    say(
      side, ": ", result$inputs[[side]], ", starting in ",
      quoted(result$start[[side]]), "."
    )
  }
  say(
    "Costs run from ",
    paste(format_number(range(result$cost)), collapse = " to "),
    ", and gamma is ", result$gamma, "."
  )
}

# The foot of the printed `result`, which is returned invisibly.
say_cautions <- function(result) {
  if (isTRUE(result$unvisited > 0 && result$unvisited <= 0.01)) {
    say(
      "States that the data never leave have weight ",
      format_number(result$unvisited, 2L), "."
    )
  }
  say_list("Cautions", result$notes)
  invisible(result)
}
