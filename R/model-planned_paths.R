# Paths that are yet to be simulated: their lengths, times and covariates.

# Trajectories without states, for `n_paths` (number) paths of `model`. The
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
  keyed <- !is_plain(model) || !is.null(c(times[1L], covariates))
  check_memory(
    (if (keyed) 60 else 4) * sum(lengths), "Simulating paths this long"
  )
  paths <- new_trajectories(model$states, integer(), lengths,
    first = first_period(model)
  )
  if (!is.null(times)) {
    values <- unlist(times, use.names = FALSE)
    paths$first <- values[path_begins(paths)]
    if (!all_whole(paths$first, -2^53) || any(values != row_times(paths))) {
      paths[c("first", "times")] <- list(rep(1, n_paths), values)
    }
  }
  paths$covariates <- planned_covariates(covariates, lengths)
  paths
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

# Where paths begin by default: at the first time that `model` lists, else at 1.
first_period <- function(model) {
  times <- suppressWarnings(as.numeric(model[["keys"]][["time"]]))
  if (length(times) > 0L && all_whole(times, -2^53)) min(times) else 1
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

# The `table` of `model` for `paths` (from planned_paths()), and the `regimes`
# of the moves from each of their states. None if there is just one.
planned_regimes <- function(model, paths) {
  if (!is_varying(model) && !is_continuous(model)) {
    return(list(table = context_table(model), regimes = integer()))
  }
  keys <- path_keys(paths, model[["by"]])
  place <- sequence(paths$lengths)
  # The first states of a higher order are given, and need no chain.
  moves <- which(
    place >= model_order(model) & place < rep.int(paths$lengths, paths$lengths)
  )
  # Paths without a move still need the model's states.
  if (length(moves) == 0L) moves <- 1L
  check_keys_known(keys, moves, paths)
  if (is_varying(model)) model <- require_chains(model, take_rows(keys, moves))
  if (is_continuous(model)) {
    lags <- visit_lags(list(times = row_times(paths), lengths = paths$lengths))
    keys$lag <- replace(lags, is.na(lags), 1)
  }
  found <- find_regimes(model, take_rows(keys, moves))
  list(
    table = found$table, model = model,
    regimes = replace(rep(1L, nrow(keys)), moves, found$ranks)
  )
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
