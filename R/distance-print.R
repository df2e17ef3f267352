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
  bounds <- check_distance(x)$bounds
  say_comparison(x, "SOMCOT estimate of the bisimulation distance")
  say(run_text(x))
  if (!anyNA(bounds)) {
    say(
      "The distance of the fitted chains is certified to be between ",
      bounds_text(bounds), ".", outside_text(x$distance, bounds)
    )
  }
  say(
    "Plug-in value: ", format_number(x$plug_in, 4L),
    ". Sampling error: roughly ", format_number(x$sampling_error, 2L), "."
  )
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
  ending <- if (isTRUE(result$converged)) "settled in " else "ended after "
  pass <- result[["one_pass"]]
  further <- result$rounds - (pass[["round"]] %||% result$rounds)
  switch(result$steps,
    auto = paste0("Automatic steps ", ending, rounds, "."),
    minibatch = if (further > 0) {
      paste0(
        "One pass over the samples gave ",
        format_number(pass[["estimate"]], 4L), ", and had not settled. ",
        "Further steps on the counts ", ending, count_of(further, "round"), "."
      )
    } else {
      paste0("One pass over the samples ", ending, rounds, ".")
    },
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

# The power of ten to which `bounds` (two numbers) are printed.
bounds_unit <- function(bounds) {
  10^floor(log10(max(diff(bounds / 10), 1e-7 * abs(bounds), 1e-300)))
}

# `bounds` (two numbers) in words, rounded outward so that they still hold.
bounds_text <- function(bounds) {
  unit <- bounds_unit(bounds)
  ends <- unit * c(floor(bounds[[1L]] / unit), ceiling(bounds[[2L]] / unit))
  paste(format_number(ends, 10L), collapse = " and ")
}

# What to say if the `estimate` (number) is visibly outside `bounds` (two
# numbers), or NULL.
outside_text <- function(estimate, bounds) {
  gap <- max(bounds[[1L]] - estimate, estimate - bounds[[2L]])
  if (gap > bounds_unit(bounds)) {
    paste(
      " The estimate is a mean over rounds, and lies", format_number(gap, 2L),
      "outside."
    )
  }
}

# The head of the printed `result` (ergodic_distance), under `title` (string).
say_comparison <- function(result, title) {
  say(title, ": ", format_number(result$distance, 4L))
  cat("\n")
  for (side in c("x", "y")) {
    start <- result$start[[side]]
    say(
      side, ": ", result$inputs[[side]], ", starting ",
      if (is.na(start)) "at random" else start_text(start), "."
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
