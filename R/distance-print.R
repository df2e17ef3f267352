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
  if (!is.null(x$gradient)) {
    say("The gradient is in $gradient. It may not hold at a kink, such as 0.")
  }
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
  say(run_text(x))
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

# How the rounds of `result` (ergodic_somcot) went, and what that guarantees.
run_text <- function(result) {
  rounds <- count_of(result$rounds, "round")
  bound <- result$error_bound
  switch(result$steps,
    auto = paste0(
      "Automatic steps ",
      if (result$converged) "settled in " else "stopped after ", rounds, "."
    ),
    minibatch = paste0(
      "Minibatch steps, which carry no guarantee, made one pass in ", rounds,
      "."
    ),
    paste0(
      "After ", rounds, " of theory steps, the error ",
      if (is.na(bound)) {
        "has no bound: the samples were not independent draws from one chain"
      } else {
        paste(
          "is at most", format_number(bound), "with chance", 1 - result$delta
        )
      },
      if (isTRUE(bound > diff(range(result$cost)))) {
        ": more than the range of the cost, so no guarantee yet"
      }, "."
    )
  )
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
