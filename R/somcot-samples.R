# What SOMCOT runs on, whatever the user gave.
#
# An `arrival` (list) is the new data of one chain: its `states`, their `cells`,
# a `feed` of them, and whether they are `dependent`, and so not in random
# order. A `side` (list) is all the data of one chain so far. It is the result
# of as_chain_input() for counts, and may also have:
# - `shares`, from input_shares(), and `estimated`, if its chain was a fit;
# - `origin`, the `start` that the user gave, if any;
# - `ends`, where its paths stopped;
# - `unused`, the cells of samples that theory steps have yet to take, and
#   `owed`, how many they have yet to draw from the chain fitted to paths.

# For each of `inputs` (list, named by argument) and `starts` (list), a list of
# its `side`, its `feed` and whether that is `dependent`, at `gamma` (number)
# for `steps` (string). `n` is the user's number of samples.
open_sides <- function(inputs, starts, gamma, n, steps) {
  given <- vapply(inputs, inherits, NA, "ergodic_occupancy")
  paths <- vapply(inputs, function(x) !is.function(x) && holds_data(x), NA)
  if (all(given) && !is.null(n)) abort_nothing_to_draw()
  if (!is.null(n)) n <- check_whole(n, 1, most_samples)
  drawn <- n %||% if (any(given)) length(inputs[given][[1L]]$from) else 1e5
  opened <- Map(open_side, inputs, names(inputs), starts,
    MoreArgs = list(n = drawn, gamma = gamma, steps = steps)
  )
  if (any(paths)) {
    inform(c(
      if (steps == "theory") {
        "Drew {count_of(drawn, 'occupancy sample')} from the chain fitted to
         {.arg {names(inputs)[paths]}}."
      } else {
        "Took the occupancy of the chain fitted to
         {.arg {names(inputs)[paths]}}."
      },
      i = "The pairs of a path follow its long-run distribution, not the
           discounted one.",
      i = if (steps != "theory" && !is.null(n) && all(given | paths)) {
        "Nothing is drawn, so {.arg n} is not used."
      }
    ))
  }
  opened
}

# Counts beyond this would not add up exactly.
most_samples <- 1e15

abort_nothing_to_draw <- function() {
  abort(c(
    "{.arg n} is the number of samples to draw, and all are drawn already.",
    i = "Leave it out."
  ))
}

# One element of open_sides(), for `input`, the argument `arg`.
open_side <- function(input, arg, start, n, gamma, steps) {
  if (is.function(input)) {
    arrival <- simulator_arrival(input, arg, n, gamma, start)
    side <- counted_input(
      "occupancy", arrival$states, arrival$cells,
      match(as_label(start), arrival$states), arg
    )
  } else {
    side <- first_side(input, arg, start)
    arrival <- switch(side$source,
      occupancy = samples_arrival(input, steps, side$table),
      chain = chain_arrival(side, n, gamma, steps),
      transitions = counts_arrival(side$states, side$table)
    )
    if (side$source == "chain") {
      side <- c(
        counted_input("occupancy", side$states, arrival$cells, side$start, arg),
        side["estimated"]
      )
    }
  }
  ready_side(stored_side(side, start), arrival, n, gamma, steps)
}

# as_chain_input(), with the `ends` of any paths.
first_side <- function(input, arg, start, ...) {
  if (is.function(input) || !is_uncounted(input)) {
    return(as_chain_input(input, arg, start, ...))
  }
  paths <- as_paths(input, arg)
  c(as_chain_input(paths, arg, start), list(ends = last_states(paths)))
}

# `side` (list) as a stream keeps it. `start` is as the user gave it.
stored_side <- function(side, start) {
  side$origin <- start
  side$format <- format_version
  side
}

# Is `x` (any value but a function) data that are not yet counted?
is_uncounted <- function(x) {
  holds_data(x) && !inherits(x, "ergodic_counts") && !is_lazy(x)
}

# An element of open_sides() for `side`, which has taken in `arrival` (or NULL).
# Theory steps draw `n` (number) samples from the chain fitted to any paths.
ready_side <- function(side, arrival, n, gamma, steps) {
  if (!is.null(arrival)) side$shares <- input_shares(side, gamma)
  feed <- if (steps != "theory") {
    arrival$feed
  } else if (side$source == "transitions") {
    sampler_feed(occupancy_sampler(side, gamma), n + sum(side[["owed"]]))
  } else if (!is.null(side[["unused"]])) {
    shuffled_feed(add_cells(side$unused, arrival$cells))
  } else {
    arrival$feed
  }
  list(
    side = side, feed = feed %||% empty_feed(),
    dependent = isTRUE(arrival$dependent)
  )
}

# The arrival of `samples` (ergodic_occupancy), whose `cells` may be known.
samples_arrival <- function(samples, steps, cells = occupancy_cells(samples)) {
  list(
    states = samples$states, cells = cells, feed = kept_feed(samples),
    dependent = steps == "theory" && follow_one_another(samples)
  )
}

# Do `samples` (ergodic_occupancy) begin where the one before began, or where it
# ended, far more often than independent draws would? The first betrays sorted
# rows, and the second the moves of a path.
follow_one_another <- function(samples) {
  rows <- seq_len(min(length(samples$from), block_size) - 1)
  later <- samples$from[rows + 1L]
  shares <- function(x) tabulate(x, length(samples$states)) / length(x)
  too_often <- function(earlier) {
    expected <- length(rows) * sum(shares(earlier) * shares(later))
    spread <- sqrt(min(expected, length(rows) - expected) + 4)
    sum(earlier == later) > expected + 8 * spread
  }
  length(rows) > 0L &&
    (too_often(samples$from[rows]) || too_often(samples$to[rows]))
}

# The arrival of `n` (number) draws from `chain` (from as_chain_input()). They
# are counted now, and drawn again if the feed is read. Automatic steps never
# read it, so a large number can be counted without drawing each.
chain_arrival <- function(chain, n, gamma, steps) {
  if (steps == "theory") check_somcot_work(n, round_work(0), "SOMCOT")
  sampler <- occupancy_sampler(chain, gamma)
  at_once <- steps == "auto" && n > 5e7
  execution <- new_execution(label = "Sampling")
  list(
    states = chain$states, feed = sampler_feed(sampler, n),
    cells = list2DF(core(cpp_count_occupancy(sampler, n, at_once, execution)))
  )
}

# The arrival of `cells` (data frame) on `states` (character).
counts_arrival <- function(states, cells) {
  list(states = states, cells = cells, feed = shuffled_feed(cells))
}

# The arrival of `n` (number) draws from `simulator` (function), the argument
# `arg`. Its states are known only at the end, so more than one block is kept as
# counts alone.
simulator_arrival <- function(simulator, arg, n, gamma, start) {
  check_simulator_calls(n, gamma)
  if (n <= block_size) {
    samples <- simulate_occupancy(simulator, arg, n, gamma, start)
    return(samples_arrival(samples, "auto"))
  }
  states <- cells <- NULL
  for_blocks(n, "Simulating", function(block, n_blocks, execution) {
    samples <- simulate_occupancy(
      simulator, arg, block_share(n, block, n_blocks), gamma, start,
      progress = execution$progress
    )
    states <<- union(states, samples$states)
    cells <<- add_cells(cells, recode_cells(
      occupancy_cells(samples), match(samples$states, states)
    ))
  })
  sorted <- sort_labels(states)
  counts_arrival(sorted, recode_cells(cells, match(states, sorted)))
}
