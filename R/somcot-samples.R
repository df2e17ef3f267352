# The occupancy samples that SOMCOT runs on, whatever the user gave.

# For each of `inputs` (list, named by argument) and `starts` (list), a list of
# two results of as_chain_input(): its occupancy `samples` at `gamma` (number),
# with their input_shares() as `shares`, and the `data` that limit their
# accuracy. `n` is the user's number of samples.
somcot_sides <- function(inputs, starts, gamma, n) {
  given <- vapply(inputs, inherits, NA, "ergodic_occupancy")
  if (all(given) && !is.null(n)) {
    abort(c(
      "{.arg n} is the number of samples to draw, and all are drawn already.",
      i = "Leave it out."
    ))
  }
  # Each chain's samples are kept, and one set at a time is sorted to count it.
  n <- check_sample_count(
    n %||% if (any(given)) length(inputs[given][[1L]]$from) else 1e5,
    bytes = 70 + 8 * length(inputs)
  )
  sides <- Map(function(input, arg, start) {
    if (is.function(input)) {
      input <- simulate_occupancy(input, arg, n, gamma, start)
      start <- NULL
    }
    known <- as_chain_input(input, arg, start)
    samples <- if (known$source == "occupancy") {
      known
    } else {
      occupancy_input(draw_occupancy(known, n, gamma), arg)
    }
    samples$estimated <- known$estimated
    samples$shares <- input_shares(samples, gamma)
    list(
      samples = samples,
      data = if (known$source == "transitions") known else samples
    )
  }, inputs, names(inputs), starts)
  fitted <- vapply(sides, function(side) side$data$source == "transitions", NA)
  if (any(fitted)) {
    inform(c(
      "Drew {count_of(n, 'occupancy sample')} from the chain fitted to
       {.arg {names(sides)[fitted]}}.",
      i = "The pairs of a path follow its long-run distribution, not the
           discounted one."
    ))
  }
  sides
}
