# Counts gathered chunk by chunk. A "tally" is an environment with the core's
# `counter`, the `labels` that its codes stand for, in the order in which the
# chunks showed them, and the user's `states` and `na`.

# `arguments` (list) are the dots of count_file().
new_tally <- function(arguments) {
  tally <- rlang::env(rlang::empty_env(),
    states = arguments[["states"]], na = arguments[["na"]],
    labels = character(), counter = cpp_new_counter()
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
  stored <- add_paths(tally$counter, paths, length(tally$labels), continues)
  check_memory(200 * stored, "Keeping the distinct moves and paths")
}

# The counts in `tally`, once the file has ended.
tally_counts <- function(tally) {
  counts <- close_counter(tally$counter, tally$labels)
  if (nrow(counts$cells) == 0L) abort_no_data("file")
  coding <- state_coding(
    tally$labels, sort_labels(tally$labels), "file", tally$states, tally$na
  )
  restate_counts(counts, coding$states, "file")
}
