# The result of somcot(), with the `stream` (list) from which update() goes on:
# - `x` and `y`, the two sides, and the `iterates` of the core;
# - `max_rounds` for each call, if the user gave it;
# - `noise`: the last `error` from the bootstrap, and the `sizes` of its data;
# - `unsound`, once the samples have not been independent draws from one chain.

# The result after a run on `opened` (from open_sides()) for `comparison` (list)
# under `rule` (from step_rule()). It goes on from `earlier` (ergodic_somcot),
# if that is given.
advance_somcot <- function(opened, comparison, rule, delta, threads,
                           earlier = NULL) {
  stream <- earlier[["stream"]]
  theory <- rule$steps == "theory"
  feeds <- lapply(opened, `[[`, "feed")
  solved <- run_somcot(comparison, rule, feeds, threads, stream)
  exact <- solve_exactly(comparison, threads)
  sides <- comparison[c("x", "y")]
  if (theory) {
    sides <- Map(keep_unused, sides, feeds, solved$pass_rounds, c("x", "y"))
  }
  dependent <- vapply(opened, `[[`, NA, "dependent")
  stream <- c(sides, list(
    iterates = solved$iterates, max_rounds = rule$max_rounds,
    unsound = isTRUE(stream$unsound) || any(dependent),
    noise = stream_noise(stream$noise, comparison, exact$distance, threads)
  ))

  size <- dim(comparison$cost)
  bound <- if (theory && !stream$unsound) {
    core(cpp_somcot_error_bound(
      size[1L], size[2L], comparison$gamma, solved$effective_rounds, delta
    ))
  }
  trace <- as.data.frame(solved$trace)
  trace[-1L] <- lapply(trace[-1L], function(unit) {
    ifelse(is.na(unit), NA_real_, as_cost(unit, comparison))
  })
  result <- new_distance("ergodic_somcot", comparison, solved$distance,
    solved$coupling, solved$x_given_y, solved$y_given_x,
    plug_in = as_cost(exact$distance, comparison),
    bounds = as_cost(solved$bounds, comparison),
    error_bound = as_cost_gap(bound %||% NA_real_, comparison),
    trace = longer_trace(earlier$trace, trace),
    rounds = solved$iterates$rounds,
    one_pass = if (rule$steps == "minibatch" && solved$pass_rounds > 0) {
      unlist(trace[which.min(is.na(trace$lower)), ])
    } else {
      earlier[["one_pass"]]
    },
    converged = if (theory) NA else solved$settled, steps = rule$steps,
    delta = delta, samples = side_sizes(comparison), stream = stream
  )
  # Nothing pins down the conditional distribution given a state that is never
  # reached.
  result$decoder[comparison$x$shares < least_share, ] <- NA
  result$encoder[comparison$y$shares < least_share, ] <- NA
  result$notes <- c(
    result$notes, order_note(dependent), convergence_note(result, solved, exact)
  )
  add_sampling_error(add_thin_data(result, comparison), comparison)
}

side_sizes <- function(comparison) {
  c(x = comparison$x$size, y = comparison$y$size)
}

# `trace` (data frame or NULL) followed by `later`. A long one is thinned to
# about 300 rows, evenly in the logarithm of the round.
longer_trace <- function(trace, later) {
  trace <- rbind(trace, later)
  places <- trace$round
  if (nrow(trace) > 600L) places <- floor(300 * log(places) / log(max(places)))
  list2DF(lapply(trace, `[`, !duplicated(places, fromLast = TRUE)))
}

# The warning, as a note, for the sides that are `dependent` (named logical).
order_note <- function(dependent) {
  if (any(dependent)) {
    caution(c(
      "The samples of {.arg {names(dependent)[dependent]}} are not in random
       order, which theory steps need.",
      i = "If they were sorted, shuffle them or use automatic steps. If they are
           the moves of a path, give the path itself."
    ), "order")
  }
}

# The warnings that `result` (ergodic_somcot) needs, as notes. `solved` is from
# run_somcot(), and `exact` from solve_exactly().
convergence_note <- function(result, solved, exact) {
  c(
    if (isFALSE(result$converged)) {
      caution(c(
        "{.arg max_rounds} stopped SOMCOT before it had settled, with the
         distance between {bounds_text(result$bounds)}.",
        i = "Trust the plug-in value, or go on with {.fn update}."
      ), "convergence")
    } else if (abs(solved$distance - exact$distance) > 0.01) {
      caution(c(
        "SOMCOT's estimate, {format_number(result$distance)}, disagrees with the
         plug-in value, {format_number(result$plug_in)}.",
        i = "Trust the plug-in value, or use automatic steps."
      ), "disagreement")
    },
    if (exact$loose) {
      caution(c(
        "The solver for the plug-in value did not converge.",
        i = "{.fn bisimulation_distance} gives bounds on it."
      ), "convergence")
    }
  )
}

# The `noise` (list or NULL) of a stream whose data are now those of
# `comparison`, with the unit distance `plug_in` (number). The bootstrap costs
# twenty exact solves, so it is repeated only when a side has grown by a
# quarter.
stream_noise <- function(noise, comparison, plug_in, threads) {
  sizes <- side_sizes(comparison)
  if (!is.null(noise) && all(sizes < 1.25 * noise$sizes)) {
    return(noise)
  }
  list(error = rough_error(comparison, plug_in, threads), sizes = sizes)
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
