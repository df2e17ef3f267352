# Adding data to the `stream` (list) of a distance, whose `x` and `y` are sides.

# The stream of `object` (ergodic_distance), checked. `maker` (string) made it.
# `sound` (function of the stream, a side and its name) is a further check.
check_stream <- function(object, maker, sound = function(...) TRUE) {
  stream <- object[["stream"]]
  if (is.null(stream)) {
    abort(c(
      "{.arg object} kept no counts, so it cannot be updated.",
      i = "It compares two known chains, or an early version of ergodic saved
           it. Run {.fn {maker}} again on all the data."
    ), "format")
  }
  for (arg in c("x", "y")) {
    side <- if (is.list(stream)) stream[[arg]]
    stream[[arg]] <- check_stored(side, "object", maker, all(
      is_sound_side(side), identical(side$states, dimnames(object$cost)[[arg]]),
      is.finite(object$cost), sound(stream, side, arg)
    ))
  }
  stream
}

is_sound_side <- function(side) {
  n_states <- length(side$states)
  if (identical(side$source, "chain")) {
    return(identical(dim(side$table), c(n_states, n_states)))
  }
  sound_cells <- function(cells) {
    is_table_of(cells, c("from", "to", "n")) && all_whole(cells$n, 1) &&
      all_whole(c(cells$from, cells$to), 1, n_states)
  }
  ends <- side[["ends"]]
  all(
    rlang::is_string(side$source, c("occupancy", "transitions")),
    sound_cells(side$table), sum(side$table$n) == side$size,
    is.null(side[["unused"]]) || sound_cells(side$unused),
    is_number(side$start), all_whole(side$start, 1, n_states),
    length(side$shares) %in% c(0L, n_states), is.finite(side$shares),
    is.null(ends) || identical(names(ends), c("id", "state", "time")) &&
      all(lengths(ends) == length(ends$id), is.finite(ends$time)) &&
      all(ends$state %in% c(NA, seq_len(n_states)))
  )
}

# open_sides() for `sides` (list of two) with the new `inputs` and `starts`
# (lists). `settings` (list) has `gamma`, `steps` and `new_path`.
extend_sides <- function(sides, inputs, starts, n, settings) {
  args <- c(x = "x", y = "y")
  kinds <- Map(update_kind, sides, inputs, args)
  starts <- Map(same_start, sides, starts, args)
  if (settings$new_path && !any(kinds == "paths")) {
    abort("{.arg new_path} is for paths, and this update has none.")
  }
  drawn <- kinds %in% c("chain", "simulator")
  resampled <- settings$steps == "theory" &
    c(sides$x$source, sides$y$source) == "transitions"
  if (!is.null(n)) {
    if (!any(drawn | resampled)) abort_nothing_to_draw()
    n <- check_whole(n, 1, most_samples)
  }
  arrive <- function(arg) {
    side <- sides[[arg]]
    side$origin <- starts[[arg]]
    new_arrival(kinds[[arg]], side, inputs[[arg]], arg, n, settings)
  }
  arrivals <- lapply(args[!drawn], arrive)
  given <- max(0, unlist(lapply(arrivals, \(arrival) sum(arrival$cells$n))))
  n <- n %||% if (given > 0 || !any(drawn)) given else 1e5
  arrivals <- c(arrivals, lapply(args[drawn], arrive))
  Map(function(side, arrival) {
    if (!is.null(arrival)) {
      side$table <- add_cells(side$table, arrival$cells)
      side$size <- sum(side$table$n)
      side$ends <- arrival$ends
      side$estimated <- isTRUE(side$estimated) || isTRUE(arrival$estimated)
    }
    ready_side(side, arrival, n, settings$gamma, settings$steps)
  }, sides, arrivals[args])
}

# What `input`, the argument `arg`, is, if `side` can take it.
update_kind <- function(side, input, arg) {
  kind <- if (is.function(input)) {
    "simulator"
  } else if (inherits(input, "ergodic_occupancy")) {
    "samples"
  } else if (!is.object(input) && length(input) == 0L) {
    return("nothing")
  } else if (holds_data(input)) {
    if (is_uncounted(input)) "paths" else "counts"
  } else if (is_move_frame(input) && ncol(input) == 2L) {
    "moves"
  } else {
    "chain"
  }
  if (side$source == "chain") {
    takes <- NULL
    remedy <- "That side is a known chain, and takes no data. Leave it out."
  } else if (side$source == "transitions") {
    takes <- c("paths", "counts")
    remedy <- "It began with paths or counts, and takes more of those. Wrap a
      table of moves in {.fn transition_counts}."
  } else {
    takes <- c("samples", "chain", "simulator")
    remedy <- "It holds occupancy samples, and takes more of those, a chain or a
      simulator. Import your own draws with {.fn sample_occupancy}."
  }
  if (!kind %in% takes) {
    abort(c(
      "This stream cannot take {describe(input)} as {.arg {arg}}.",
      i = remedy
    ), "conflict")
  }
  kind
}

# The arrival of `input` (of this `kind`, the argument `arg`) on the states of
# `side`, or NULL. `n` (number) is how many samples to draw.
new_arrival <- function(kind, side, input, arg, n, settings) {
  gamma <- settings$gamma
  if (kind == "nothing") {
    return(NULL)
  }
  if (kind == "paths") {
    more <- continue_paths(side, as_paths(input, arg), arg, settings$new_path)
    return(c(counts_arrival(side$states, more$cells), more["ends"]))
  }
  if (kind == "counts") {
    counts <- as_counts(input, arg)
    counts <- restate_counts(counts, side$states, arg, "the stream")
    return(counts_arrival(side$states, counts$cells))
  }
  arrival <- switch(kind,
    simulator = simulator_arrival(input, arg, n, gamma, side[["origin"]]),
    samples = samples_arrival(same_samples(input, side, arg, gamma),
      steps = settings$steps
    ),
    chain = {
      chain <- same_chain(input, side, arg)
      c(chain_arrival(chain, n, gamma, settings$steps), chain["estimated"])
    }
  )
  map <- match_states(arrival$states, side$states, arg, "the stream")
  if (!identical(map, seq_along(map))) {
    arrival$cells <- recode_cells(arrival$cells, map)
    arrival$feed <- recoded_feed(arrival$feed, map)
  }
  arrival
}
