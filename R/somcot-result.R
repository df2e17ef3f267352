# The result of somcot(), with the `stream` (list) from which update() goes on:
# - `x` and `y`, the two sides, and the `iterates` of the core;
# - `max_rounds`, for each call;
# - `noise`: the last `error` from the bootstrap, and the `sizes` of its data;
# - `unsound`, once the samples have not been independent draws from one chain.

# The result after a run on `opened` (from open_sides()) for `comparison` (list)
# under `rule` (from step_rule()). It goes on from `earlier` (ergodic_somcot),
# if that is given.
advance_somcot <- function(opened, comparison, rule, delta, threads,
                           earlier = NULL) {
  stream <- earlier[["stream"]] %||% list(iterates = list())
  feeds <- lapply(opened, `[[`, "feed")
  solved <- run_somcot(comparison, rule, feeds, threads, stream$iterates)
  stream[c("x", "y")] <- if (rule$steps == "theory") {
    taken <- pass_sizes(feeds, rule$steps)
    Map(keep_unused, comparison[c("x", "y")], feeds, taken, c("x", "y"))
  } else {
    comparison[c("x", "y")]
  }
  stream$iterates <- solved$iterates
  stream$max_rounds <- rule$max_rounds
  dependent <- vapply(opened, `[[`, NA, "dependent")
  stream$unsound <- isTRUE(stream$unsound) || any(dependent)
  stream$noise <- stream_noise(stream$noise, comparison, solved, threads)

  size <- dim(comparison$cost)
  bound <- if (rule$steps == "theory" && !stream$unsound) {
    core(cpp_somcot_error_bound(
      size[1L], size[2L], comparison$gamma, solved$effective_rounds, delta
    ))
  }
  result <- new_distance("ergodic_somcot", comparison, solved$distance,
    solved$coupling, solved$x_given_y, solved$y_given_x,
    plug_in = as_cost(solved$plug_in, comparison),
    error_bound = as_cost_gap(bound %||% NA_real_, comparison),
    trace = longer_trace(earlier$trace, solved, comparison),
    rounds = solved$rounds, converged = solved$converged, steps = rule$steps,
    delta = delta, samples = side_sizes(comparison), stream = stream
  )
  # Nothing pins down the conditional distribution given a state that is never
  # reached.
  result$decoder[comparison$x$shares < least_share, ] <- NA
  result$encoder[comparison$y$shares < least_share, ] <- NA
  result$notes <- c(
    result$notes, order_note(dependent), convergence_note(result, solved)
  )
  add_sampling_error(add_thin_data(result, comparison), comparison)
}

side_sizes <- function(comparison) {
  c(x = comparison$x$size, y = comparison$y$size)
}

# `trace` (data frame or NULL) with the rounds of `solved` (from run_somcot()).
# A long one is thinned to about 300 rows, evenly in the logarithm of the round.
longer_trace <- function(trace, solved, comparison) {
  round <- c(trace$round, solved$trace_rounds, solved$rounds)
  estimate <- c(
    trace$estimate,
    as_cost(c(solved$trace_estimates, solved$distance), comparison)
  )
  places <- if (length(round) > 600L) {
    floor(300 * log(round) / log(solved$rounds))
  } else {
    round
  }
  kept <- !duplicated(places, fromLast = TRUE)
  list2DF(list(round = round[kept], estimate = estimate[kept]))
}

# The warning, as a note, for the sides that are `dependent` (named logical).
order_note <- function(dependent) {
  if (any(dependent)) {
    caution(c(
      "The samples of {.arg {names(dependent)[dependent]}} are not in random
       order, which one pass needs.",
      i = "If they were sorted, shuffle them or use automatic steps. If they are
           the moves of a path, give the path itself."
    ), "order")
  }
}

# The warnings that `result` (ergodic_somcot) needs about the run `solved` (from
# run_somcot()), as notes.
convergence_note <- function(result, solved) {
  c(
    if (solved$disagree) {
      caution(c(
        "SOMCOT's estimate, {format_number(result$distance)}, disagrees with the
         plug-in value, {format_number(result$plug_in)}.",
        i = if (result$steps == "auto") {
          "Trust the plug-in value, or raise {.arg max_rounds}."
        } else {
          "Trust the plug-in value, or use automatic steps."
        }
      ), "disagreement")
    } else if (isFALSE(result$converged)) {
      caution(c(
        "SOMCOT had not settled after {count_of(result$rounds, 'round')}, though
         it is near the plug-in value.",
        i = "{.fn update} runs further rounds, unless {.arg gamma} is so near 1
             that rounding stopped them."
      ), "convergence")
    },
    if (solved$loose) {
      caution(c(
        "The solver for the plug-in value did not converge.",
        i = "{.fn bisimulation_distance} gives bounds on it."
      ), "convergence")
    }
  )
}

# The `noise` (list or NULL) of a stream whose data are now those of
# `comparison`. The bootstrap costs twenty exact solves, so it is repeated only
# when a side has grown by a quarter.
stream_noise <- function(noise, comparison, solved, threads) {
  sizes <- side_sizes(comparison)
  if (!is.null(noise) && all(sizes < 1.25 * noise$sizes)) {
    return(noise)
  }
  list(error = rough_error(comparison, solved$plug_in, threads), sizes = sizes)
}

# `result` (ergodic_somcot) with the error due to the data in `comparison`.
add_sampling_error <- function(result, comparison) {
  noise <- result$stream$noise
  error <- noise$error * sqrt(max(noise$sizes / result$samples))
  result$sampling_error <- as_cost_gap(error, comparison)
  result$notes <- c(result$notes, if (error > 0.02) {
    caution(c(
      "Sampling error may move the distance by about
       {format_number(result$sampling_error, 2L)}.",
      i = "Use more samples, or {.fn bisimulation_distance} for an interval."
    ), "sampling")
  })
  result
}
