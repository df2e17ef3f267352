# Paths that are yet to be simulated: their lengths, times and covariates.

# Trajectories without codes, for `n_paths` (number) paths of `model`. The
# other arguments are the user's `length`, `times` and `covariates` of
# simulate(). They are periods if the times are consecutive whole numbers.
planned_paths <- function(model, n_paths, lengths, times, covariates) {
  check_memory(40 * n_paths, "Simulating so many paths")
  if (!is.null(times)) {
    times <- planned_times(times, n_paths)
    lengths <- lengths %||% lengths(times)
    if (any(path_lengths(lengths, n_paths) != lengths(times))) {
      abort("{.arg length} must be the number of {.arg times}, or be left out.")
    }
  }
  lengths <- path_lengths(lengths, n_paths)
  keyed <- !has_one_regime(model) || !is.null(c(times[1L], covariates))
  check_memory(
    (if (keyed) 60 else 4) * sum(lengths), "Simulating paths this long"
  )
  paths <- new_trajectories(model$states, integer(), lengths,
    first = first_period(model)
  )
  if (is.null(times) && !all_whole(paths$first, -2^53)) {
    times <- lapply(lengths, \(n) first_period(model) + seq_len(n) - 1)
  }
  if (!is.null(times)) {
    values <- unlist(times, use.names = FALSE)
    paths$first <- values[path_begins(paths)]
    if (!all_whole(paths$first, -2^53) || any(values != row_times(paths))) {
      paths[c("first", "times")] <- list(rep(1, n_paths), values)
    }
  }
  paths$covariates <- planned_covariates(covariates, lengths)
  advance_covariates(paths, model, covariates)
}

# Are all the moves of `model` made by one matrix of chances?
has_one_regime <- function(model) {
  about <- traits(model)
  is.null(about$by) && !about$continuous && !about$latent
}

# `paths`, whose keys of `model` rise from their first values if they run and
# the user's `covariates` (list or NULL) give only those.
advance_covariates <- function(paths, model, covariates) {
  about <- traits(model)
  first <- names(covariates)[lengths(covariates) != sum(paths$lengths)]
  first <- Filter(
    \(key) is.numeric(covariates[[key]]), intersect(first, about$by)
  )
  if (length(first) == 0L) {
    return(paths)
  }
  if (is.null(about$running) && (about$continuous || any(paths$lengths > 2) ||
    length(model$states) == 0L)) {
    ask_running(first)
  }
  times <- row_times(paths)
  elapsed <- times - rep.int(times[path_begins(paths)], paths$lengths)
  speeds <- about$running[names(about$running) %in% first] * about$step
  paths$covariates <- advance_keys(paths$covariates, speeds, elapsed)
  paths
}

# The records of `paths` (from planned_paths()) for `model`, as a plan: each
# begins with one of `starts` (positions of histories), and is followed to its
# end.
planned_records <- function(paths, model, starts) {
  order <- model_order(model)
  history <- history_states(starts, length(model$states), order)
  place <- pmin(sequence(paths$lengths), order)
  paths$states <- model$states
  paths$codes <- as.integer(history[cbind(path_numbers(paths), place)])
  read_records(paths, model, "times")
}

# `lengths` (the user's `length`), one for each of `n_paths` (number).
path_lengths <- function(lengths, n_paths) {
  if (!all_whole(lengths, 1) || !length(lengths) %in% c(1, n_paths)) {
    abort(c(
      "{.arg length} must be a whole number from 1, or one for each path.",
      x = "It is {describe(lengths)}."
    ))
  }
  rep_len(as.double(lengths), n_paths)
}

# `times` (the user's) as a list, with those of each of `n_paths` (number).
planned_times <- function(times, n_paths) {
  each <- if (is.list(times)) times else list(times)
  rises <- function(x) {
    is.numeric(x) && all(is.finite(x)) && !is.unsorted(x, strictly = TRUE)
  }
  if (!length(each) %in% c(1L, n_paths) || any(lengths(each) == 0L) ||
    !all(vapply(each, rises, NA))) {
    abort(c(
      "{.arg times} must be rising numbers, or a list of them for each path.",
      x = "It is {describe(times)}."
    ), "time")
  }
  rep_len(lapply(unname(each), as.double), n_paths)
}

# `covariates` (the user's, or NULL) with a row for each state of paths of these
# `lengths` (numeric).
planned_covariates <- function(covariates, lengths) {
  if (is.null(covariates)) {
    return(NULL)
  }
  sizes <- if (is.list(covariates)) unique(lengths(covariates))
  n_paths <- length(lengths)
  if (!is.list(covariates) || !rlang::is_named(covariates) ||
    !all(vapply(covariates, is.atomic, NA)) ||
    !all(sizes %in% c(1, n_paths, sum(lengths)))) {
    abort(c(
      "{.arg covariates} must be a data frame, or a named list of vectors.",
      i = "Each needs one value, one for each of the {n_paths} path{?s}, or one
           for each of their {format_count(sum(lengths))} states."
    ), "covariate")
  }
  list2DF(lapply(covariates, function(values) {
    if (length(values) == sum(lengths)) {
      return(values)
    }
    rep(rep(values, length.out = n_paths), lengths)
  }))
}

# The first histories that `start` (the user's) lists for `n_paths` (number)
# paths of `model`: one for each, or one for all. NULL for a distribution, or
# for one state of a model of order 1.
listed_starts <- function(model, start, n_paths) {
  states <- model$states
  order <- model_order(model)
  if (order == 1L) {
    each <- n_paths > 1 && length(start) == n_paths &&
      !is_distribution(start, states)
    return(if (each) match_states(start, states, "start"))
  }
  start <- start %||% model$start %||% states[1L]
  if (!is.list(start)) start <- list(start)
  if (!length(start) %in% c(1L, n_paths)) {
    abort("A list as {.arg start} needs an element for each path.", "states")
  }
  vapply(start, USE.NAMES = FALSE, FUN.VALUE = 0L, function(labels) {
    digits <- start_history(labels, states, order) - 1L
    as.integer(sum(digits * length(states)^((order - 1L):0)) + 1L)
  })
}
