# What a recording does to paths: it sets censored rows apart, and cuts
# histories where they end.

# The states that `recording` names, in a list by argument.
recorded_labels <- function(recording) {
  list(
    timed = if (is.character(recording$timed)) recording$timed,
    absorbing = recording$absorbing,
    censored = unlist(recording$censored, use.names = FALSE)
  )
}

# `paths` (trajectories, the argument `arg`), whose states still include any
# censoring labels, as their `recording` says. `asked` (list) has the user's
# arguments.
apply_recording <- function(paths, recording, asked, arg) {
  paths <- set_apart_censored(paths, recording$censored, asked, arg)
  if (is.null(asked$censored) && is.null(paths$sets)) recording$censored <- NULL
  paths$recording <- new_recording(recording)
  labels <- recorded_labels(recording)
  for (name in names(labels)) {
    unknown <- setdiff(labels[[name]], paths$states)
    if (length(unknown) > 0L && !is.null(asked[[name]])) {
      abort_unshown(unknown, paths$states, name, arg)
    }
    paths$states <- c(paths$states, unknown)
  }
  if (isTRUE(recording$visit)) paths <- as_steps(paths, asked)
  if (is.character(recording$timed) && !is.null(recording$waves)) {
    paths <- restore_waves(paths, recording)
  }
  paths <- cut_at_exits(cut_at_until(paths), recording$absorbing)
  if (all(paths$lengths == recording$waves)) recording$waves <- NULL
  paths$recording <- new_recording(recording)
  paths
}

# The `unknown` (character) labels in the argument `name` are not among the
# `states` of the data, the argument `arg`.
abort_unshown <- function(unknown, states, name, arg) {
  nearest <- nearest_label(unknown[1L], states)
  abort(c(
    "{.arg {name}} names {list_labels(unknown)}, which {.arg {arg}} lacks.",
    i = if (!is.na(nearest)) "The nearest match is {quoted(nearest)}.",
    i = "The data have {list_labels(states, 10L)}. If nothing is misspelt, list
         all the {.arg states}."
  ), "states")
}

# `paths` with the labels of `censored` (list or NULL) moved from its states to
# its `sets`.
set_apart_censored <- function(paths, censored, asked, arg) {
  if (is.null(censored)) {
    return(paths)
  }
  unknown <- setdiff(names(asked$censored), paths$states)
  if (length(unknown) > 0L) {
    abort_unshown(unknown, paths$states, "censored", arg)
  }
  set <- match(paths$states, names(censored))
  sets <- set[paths$codes]
  if (!all(is.na(sets))) paths$sets <- sets
  paths$codes <- replace(cumsum(is.na(set)), !is.na(set), NA)[paths$codes]
  paths$states <- paths$states[is.na(set)]
  paths
}

# `paths` with one step from each row to the next, and no times.
as_steps <- function(paths, asked) {
  if (!is.null(asked$until) && !isFALSE(asked$until)) {
    abort(c(
      "Give {.arg until} or {.code step = \"visit\"}, not both.",
      i = "Steps that ignore the times have no time at which they end."
    ), "recording")
  }
  if (!is.null(paths$filled)) paths <- keep_codes(paths, !paths$filled)
  paths[c("times", "time_unit")] <- list(NULL)
  paths[c("clock", "until", "lost_times")] <- NULL
  paths$first[] <- 1
  paths
}

# `paths` of a wide table, with the missing states at their ends put back: they
# say that no `timed` state was entered. Blanks after a final one say nothing.
restore_waves <- function(paths, recording) {
  timed <- match(recording$timed, paths$states)
  final <- setdiff(timed, left_states(run_counter(paths)$cells))
  lengths <- paths$lengths
  lengths[lengths > 0][!paths$codes[path_ends(paths)] %in% final] <-
    recording$waves
  place <- sequence(lengths)
  recorded <- rep.int(paths$lengths, lengths)
  paths <- take_codes(paths, lengths = lengths,
    rep.int(cumsum(paths$lengths), lengths) - pmax(recorded - place, 0)
  )
  paths$codes[place > recorded] <- NA
  if (!is.null(paths$sets)) paths$sets[place > recorded] <- NA
  paths
}

# `paths` without the rows after their `until`, or those that begin after it.
cut_at_until <- function(paths) {
  if (is.null(paths$until)) {
    return(paths)
  }
  until <- rep.int(paths$until, paths$lengths)
  late <- row_times(paths) > until + 1e-14 * abs(until)
  if (!any(late)) {
    return(paths)
  }
  recorded <- paths$lengths > 0
  paths <- keep_codes(paths, !late)
  paths$notes <- c(paths$notes, announce(
    "Left out {count_of(sum(late), 'row')} after {.arg until}."
  ))
  take_paths(paths, which(paths$lengths > 0 | !recorded))
}

# `paths`, each ending at its first entry to one of `absorbing` (labels).
cut_at_exits <- function(paths, absorbing) {
  if (length(absorbing) == 0L) {
    return(paths)
  }
  exits <- after_exits(
    paths$codes %in% match(absorbing, paths$states), path_numbers(paths),
    as.integer(recorded_states(paths))
  )
  paths$notes <- c(paths$notes, report_exits(exits$left))
  keep_codes(paths, !exits$after)
}

# `paths`, each as often as `n` (numeric) says.
repeat_paths <- function(paths, n) {
  bytes <- 16 + 8 * (length(paths$covariates) + !is.null(paths$times))
  check_memory(sum(n * (bytes * paths$lengths + 32)),
    "Repeating each path `n` times",
    instead = "If they are survey weights, give them as `weight`."
  )
  take_paths(paths, rep.int(seq_along(n), n))
}
