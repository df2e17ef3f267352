# Occupancy samples from a user's simulator.

# `simulator` (function) is the argument `arg` (string). `n` and `gamma` are
# checked numbers, and the rest is as the user gave it to sample_occupancy().
# `progress` (function or NULL) is that of a longer task.
simulate_occupancy <- function(simulator, arg, n, gamma, start, states = NULL,
                               observe = NULL, progress = NULL) {
  if (!is.null(observe) && !is.function(observe)) {
    abort(c(
      "{.arg observe} must be a function.",
      x = "It is {describe(observe)}."
    ))
  }
  known <- if (!is.null(states)) check_labels(states, "states")
  start <- start %||% if (is.null(observe)) states[1L]
  if (is.null(start)) {
    abort("{.arg start} is needed: it is where the simulator begins.", "states")
  }
  check_simulator_calls(n, gamma)
  observe <- observe %||% identity
  first <- observed_labels(
    guard_simulator(list(observe(start)), arg), known, "start"
  )
  progress <- progress %||% new_execution(label = "Simulating")$progress
  # Small batches show a fault, progress and an interrupt early.
  size <- ceiling(2e4 / (10 + 1 / (1 - gamma)))
  sizes <- diff(unique(c(seq(0, n, by = size), n)))
  labels <- unlist(lapply(seq_along(sizes), function(i) {
    waits <- stats::rgeom(sizes[i], 1 - gamma)
    seen <- guard_simulator(
      run_simulator(simulator, observe, start, waits), arg
    )
    progress(i / length(sizes))
    observed_labels(seen, known, arg)
  }))
  known <- known %||% sort_labels(unique(c(first, labels)))
  moves <- matrix(match(labels, known), 2L)
  new_occupancy(known, moves[1L, ], moves[2L, ], gamma, first)
}

check_simulator_calls <- function(n, gamma) {
  if (n / (1 - gamma) > 1e10) {
    abort(c(
      "These samples need about {format_count(n / (1 - gamma))} calls of the
       simulator, and the limit is 1e10.",
      i = "Lower {.arg n} or {.arg gamma}."
    ), "limit")
  }
}

# For each of `waits` (whole numbers), what `observe` (function) makes of the
# state after that many steps from `start`, and of the next: one flat list.
run_simulator <- function(simulator, observe, start, waits) {
  seen <- vector("list", 2L * length(waits))
  for (i in seq_along(waits)) {
    state <- start
    for (step in seq_len(waits[i])) state <- simulator(state)
    seen[2L * i - 1L] <- list(observe(state))
    seen[2L * i] <- list(observe(simulator(state)))
  }
  seen
}

# Evaluates `code`, which runs the user's functions for `arg` (string).
guard_simulator <- function(code, arg) {
  withCallingHandlers(code, error = function(error) {
    abort(c(
      "The simulator {.arg {arg}} failed, or {.arg observe} did.",
      x = "{conditionMessage(error)}",
      i = "Each takes one state: {.arg start}, or what the simulator returned."
    ), "simulator")
  })
}

# `seen` (list of observations that came from `arg`, a string) as labels, which
# must be among `known` (character) unless that is NULL.
observed_labels <- function(seen, known, arg) {
  single <- lengths(seen) == 1L & vapply(seen, is.atomic, NA)
  if (all(single)) {
    distinct <- unique(seen)
    # match() would compare factors in a list by their codes.
    labels <- if (any(vapply(distinct, is.object, NA))) {
      vapply(seen, as_label, "")
    } else {
      vapply(distinct, as_label, "")[match(seen, distinct)]
    }
    single <- !is.na(labels)
  }
  if (!all(single)) {
    abort(c(
      "Each state from {.arg {arg}} must give one label.",
      x = "One gave {describe(seen[[which.min(single)]])}.",
      i = "Map states to labels with {.arg observe} in {.fn sample_occupancy}."
    ), "simulator")
  }
  if (!is.null(known)) match_states(unique(labels), known, arg, "`states`")
  labels
}
