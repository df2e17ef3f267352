# Counts gathered chunk by chunk. A "tally" is an environment with the core's
# `counter`, the `labels` that its codes stand for, in the order in which the
# chunks showed them, and the user's `states`, `na` and `absorbing`.

# `arguments` (list) are the dots of count_file(), and `options` (list) has its
# `lag` and `by`.
new_tally <- function(arguments, options) {
  tally <- rlang::env(rlang::empty_env(),
    states = arguments[["states"]], na = arguments[["na"]],
    absorbing = stated_recording(arguments)$absorbing,
    labels = character(), lag = options$lag, by = options[["by"]],
    counter = cpp_new_counter(options$lag)
  )
  state_coding(character(), NULL, "file", tally$states, tally$na)
  tally
}

# The code in `tally` of each of `labels` (character), or NA for a missing one.
tally_codes <- function(tally, labels) {
  coding <- state_coding(labels, NULL, "file", tally$states, tally$na)
  tally$labels <- union(tally$labels, labels)
  check_memory(200 * length(tally$labels), "Listing the states of this file",
    instead = "Check that `state` names the right column."
  )
  replace(match(labels, tally$labels), is.na(coding$map), NA)
}

# add_paths(), for `paths` that have the codes of `tally`.
tally_paths <- function(tally, paths, continues) {
  if (!is.null(tally$by) && length(paths$lengths) > 0L) {
    paths <- tally_strata(tally, paths, continues)
  }
  stored <- add_paths(tally$counter, paths, length(tally$labels), continues)
  check_memory(200 * stored, "Keeping the distinct moves and paths")
}

# The same for a `piece` of paths (see read_sequences()), with its own codes.
tally_piece <- function(tally, piece, continues) {
  piece$codes <- tally_codes(tally, piece$states)[piece$codes]
  tally_paths(tally, piece, continues)
}

# The counts in `tally`, once `source` has ended.
tally_counts <- function(source, tally) {
  counted <- core(cpp_close_counter(tally$counter))
  irregular <- is_uneven(tally$intervals, tally$clock$unit)
  clock <- spaced_clock(tally$clock, tally)
  if (!is.null(tally$strata)) {
    counted$paths <- untag_shapes(counted$paths, tally$tags, tag_span)
    counted$strata <- tally$strata
    counted <- type_strata(counted, clock, decimal_mark(source), tally$na)
  }
  counts <- path_counts(
    tally$labels, counted, tally$lag, irregular, clock = clock
  )
  counts$recording <- new_recording(snapshot_fields(
    list(
      absorbing = tally$absorbing
    ), tally$labels, counts$cells, tally$replaced
  ))
  if (is.null(tally$states)) {
    once <- sum(counts$cells$n) < length(tally$labels)
    check_not_joined(tally$labels, "file", once)
  }
  check_some_moves(counts, "file")
  coding <- state_coding(
    tally$labels, sort_labels(tally$labels), "file", tally$states, tally$na
  )
  restate_counts(counts, coding$states, "file")
}
