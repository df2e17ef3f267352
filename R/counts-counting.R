# Counts the moves of paths that are in memory.

# The counts of `paths` (trajectories), at `lag` (number). Weights are refused,
# unless the caller uses them itself and says that its result is `weighted`.
count_paths <- function(paths, lag = 1, weighted = FALSE) {
  if (!weighted) ignore_weights(paths)
  counts_of(paths, run_counter(paths, lag), lag)
}

# path_counts() of what was `counted` in `paths`, with their recording.
counts_of <- function(paths, counted, lag = 1) {
  counts <- path_counts(
    paths$states, counted, lag, is_irregular(paths), paths$notes,
    counts_clock(paths)
  )
  counts$recording <- paths$recording
  if (is_incomplete(paths)) counts$incomplete <- TRUE
  counts
}

# The `cells` of `paths` at `lag`, and the shapes of the `paths`.
run_counter <- function(paths, lag = 1) {
  counter <- cpp_new_counter(lag)
  add_paths(counter, paths, length(paths$states))
  core(cpp_close_counter(counter))
}

# The clock of the counts of `paths` (trajectories).
counts_clock <- function(paths) {
  if (is.null(paths$times)) {
    return(paths[["clock"]])
  }
  visit_clock(paths[["clock"]], interval_range(paths$times, paths$lengths))
}

# The counts on `states` (character) that any route has `counted` (list of
# `cells`, the shapes of `paths` and any `strata`) at `lag` (number).
# `irregular` (logical) says that the times were, and `clock` is the one to
# keep. Overlapping pairs have no design to simulate.
path_counts <- function(states, counted, lag, irregular, notes = NULL,
                        clock = NULL) {
  kind <- if (lag == 1) "paths" else "unknown"
  design <- new_design(kind, counted$paths, irregular,
    keys = setdiff(names(counted$strata), c("time", cell_columns))
  )
  new_counts(states, counted$cells, design, notes, counted$strata, lag, clock)
}

# The user's `lag`.
check_lag <- function(lag) {
  check_whole(lag, 1, arg = "lag")
}

# Returns `counts` (the argument `arg`) if they hold a move. `x` is the user's.
check_some_moves <- function(counts, arg, x = NULL) {
  if (nrow(counts$cells) == 0L && !is.null(counts$lag)) {
    abort(c(
      "{.arg {arg}} has no two known states {counts$lag} steps apart.",
      i = "Use a smaller {.arg lag}."
    ), "empty")
  }
  if (nrow(counts$cells) == 0L) abort_no_data(arg, x)
  counts
}

# Adds `paths` (list of `codes`, `lengths` and `first` periods) on `n_states`
# (number) states to `counter`, from cpp_new_counter(). If it `continues`
# (logical), the first is the rest of the last path that was added. Gives the
# number of distinct moves and shapes of paths that the counter stores.
add_paths <- function(counter, paths, n_states, continues = FALSE) {
  first <- rep_len(paths$first %||% 1, length(paths$lengths))
  core(cpp_add_paths(
    counter, paths$codes, paths$lengths, first, n_states, continues
  ))
}

# The counts of one `path` (vector or factor), without coding its steps. NULL if
# it has a missing state, a class of its own or very many states: count_paths()
# is needed then.
count_vector <- function(path, arg) {
  counted <- if (length(path) > 1L && (is.factor(path) || !is.object(path))) {
    core(cpp_count_values(path))
  }
  labels <- if (!is.null(counted)) as_label(path[counted$position])
  if (is.null(counted) || anyNA(labels)) {
    return(NULL)
  }
  coding <- state_coding(labels, levels(path), arg)
  check_not_joined(coding$states, arg, length(labels) == length(path))
  cells <- matrix_cells(counted$counts)
  moves <- list(
    from = coding$map[cells$from], to = coding$map[cells$to], n = cells$value
  )
  end <- match(as_label(path[length(path)]), coding$states)
  # Stays are kept only if the last state is never left, and then all are last.
  new_counts(coding$states, moves, new_design("paths", list(
    start = coding$map[1L], end = end, length = length(path), n = 1,
    stays = sum(moves$n[moves$from == end & moves$to == end])
  )))
}

# Do `paths` (trajectories) say more than their moves between known states, so
# that counts of those moves would mislead?
is_incomplete <- function(paths) {
  timed <- paths$recording$timed
  if (!is.null(paths$sets) || !is.character(timed)) {
    return(!is.null(paths$sets))
  }
  ends <- path_ends(paths)
  ended <- paths$states[paths$codes[ends]] %in%
    c(timed, paths$recording$absorbing)
  anyNA(paths$codes) || !is.null(paths$until) &&
    any(!ended & paths$until[paths$lengths > 0] > row_times(paths)[ends])
}

# Refuses `counts` (the argument `arg`) of paths that were incomplete.
check_complete <- function(counts, arg) {
  if (isTRUE(counts$incomplete)) {
    abort(c(
      "The moves between known states do not tell all that {.arg {arg}} says.",
      x = if (is.null(counts$recording$censored)) {
        "Entry to the {.arg timed} states is known where other states are not,
         so those moves would overstate it."
      } else {
        "It has {.arg censored} rows, and leaving them out would bias the rest."
      },
      i = "Give the paths to {.fn fit_chain} or {.fn identity_test}."
    ), "recording")
  }
}
