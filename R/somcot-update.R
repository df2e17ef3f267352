#' Add samples to a SOMCOT estimate
#'
#' Goes on from a result of [somcot()] with more samples, or more of each path,
#' under the same step rule, cost, discount and starts. The result keeps counts
#' of moves and the method's variables, and no sample. So its size does not grow
#' with the samples, and it resumes after [saveRDS()] and [readRDS()] as if it
#' had not been saved. An error or an interrupt leaves `object` as it was.
#'
#' Automatic steps add the new moves to the counts, and settle again from where
#' they stood. They stop once within 0.0005 of the cost's range of the plug-in
#' value, usually after one round. With no new data they go on with a run that
#' `max_rounds` cut short. Minibatch steps and theory steps read only the new
#' samples. Theory steps need a sample of each chain for a round, so any surplus
#' waits, as counts, for the next update.
#'
#' `sampling_error` is bootstrapped again when either chain's data have grown by
#' a quarter. In between, it is scaled by the root of the numbers of samples.
#'
#' @section Paths:
#' A vector continues the one path so far, and the move from that path's last
#' state is counted. Several paths continue those with the same names or ids,
#' and a new name begins a path. Without names they continue the paths in order,
#' and must be as many. Paths with times are joined only if no period is
#' skipped. The last state of each path is kept until `new_path = TRUE`.
#'
#' The states are fixed by the first call. If some may turn up only later, make
#' the first path a factor with all the levels, or give `states` to
#' [trajectories()] or [sample_occupancy()].
#'
#' @param object A result of [somcot()] or of this method.
#' @param x,y More data of each chain, or `NULL` for none. After samples, a
#'   chain or a simulator, give any of those three. After paths or counts, give
#'   paths or counts. Another discount, start or set of states is an error.
#' @param ... Not used. Any further argument is an error.
#' @param n Whole number: the samples to draw from a chain or a simulator, and
#'   under theory steps from the chain fitted to paths. By default as many as
#'   the new data of the other chain, else 1e5.
#' @param new_path Logical: do the paths in `x` and `y` begin afresh?
#' @param gamma,start As in [somcot()]. They must agree with `object`. A
#'   simulator needs `start`, unless the first call had it.
#' @param max_rounds Whole number: the most further rounds for automatic steps.
#'   By default, as in the last call.
#' @inheritParams somcot
#' @return An `ergodic_somcot` for all the data so far. Its `rounds` and `trace`
#'   include the earlier ones.
#' @examples
#' coast <- markov_chain(rbind(c(0.8, 0.2), c(0.4, 0.6)), c("dry", "wet"))
#' inland <- markov_chain(rbind(c(0.9, 0.1), c(0.6, 0.4)), c("dry", "wet"))
#' set.seed(1)
#' fit <- somcot(coast, inland, steps = "minibatch", n = 2e4)
#' update(fit, sample_occupancy(coast, 5e4), sample_occupancy(inland, 5e4))
#'
#' # A record that grows, against a known chain.
#' record <- simulate(coast, length = 30000)[[1]]
#' fit <- somcot(record[1:20000], inland)
#' update(fit, record[20001:30000])
#' @export
update.ergodic_somcot <- function(object, x = NULL, y = NULL, ..., n = NULL,
                                  new_path = FALSE, gamma = NULL, start = NULL,
                                  max_rounds = NULL,
                                  threads = getOption("ergodic.threads", 2L)) {
  check_no_dots(...)
  stream <- check_stream(object)
  rule <- step_rule(object$steps, max_rounds)
  if (is.null(max_rounds)) rule$max_rounds <- stream$max_rounds
  threads <- check_whole(threads, 1, 1024)
  check_same_gamma(gamma, object$gamma, "{.arg gamma}")
  settings <- list(
    gamma = object$gamma, steps = rule$steps, new_path = check_flag(new_path)
  )
  opened <- extend_sides(
    stream[c("x", "y")], list(x = x, y = y), split_starts(start), n, settings
  )
  grown <- c(opened$x$side$size, opened$y$side$size) > object$samples
  if (!any(grown) && is.null(n) && !isFALSE(object$converged)) {
    object$stream[c("x", "y")] <- lapply(opened, `[[`, "side")
    return(object)
  }
  # Draws from a chain that is refitted as its path grows have no one source.
  refitted <- grown & c(stream$x$source, stream$y$source) == "transitions"
  object$stream$unsound <- stream$unsound || any(refitted)
  check_solver_memory(opened$x$side, opened$y$side, rule$steps)
  comparison <- new_comparison(
    opened$x$side, opened$y$side, object$cost, object$gamma
  )
  advance_somcot(opened, comparison, rule, object$delta, threads, object)
}

# The stream of `object` (ergodic_somcot), checked.
check_stream <- function(object) {
  stream <- check_distance(object)[["stream"]]
  if (is.null(stream)) {
    abort(c(
      "{.arg object} kept no counts, so it cannot be updated.",
      i = "Results of ergodic 0.1.0 are like this. Run {.fn somcot} again on all
           the samples."
    ), "format")
  }
  for (arg in c("x", "y")) {
    side <- if (is.list(stream)) stream[[arg]]
    check_stored(side, "object", "somcot", all(
      is_sound_side(side), identical(side$states, dimnames(object$cost)[[arg]]),
      identical(side$size, object$samples[[arg]]), is.finite(object$cost),
      is.list(stream$iterates), length(stream$iterates) > 0L,
      vapply(stream$iterates, is.numeric, NA), is_number(stream$max_rounds),
      rlang::is_bool(stream$unsound), is_number(stream$noise$error),
      length(stream$noise$sizes) == 2L, all_whole(stream$noise$sizes, 1)
    ))
  }
  stream
}

is_sound_side <- function(side) {
  n_states <- length(side$states)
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
    length(side$shares) == n_states, is.finite(side$shares),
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
  if (side$source == "transitions") {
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
