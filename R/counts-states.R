# Turns vectors of values into codes of states, at one integer for each value.

# `paths` (list of vectors or factors, from the argument `arg`) as `codes` into
# `states`, one path after another. `states` (vector or NULL) fixes the states,
# and the labels in `na` (vector or NULL) are missing.
encode_states <- function(paths, arg, states = NULL, na = NULL) {
  check_path_types(paths, arg)
  paths <- state_columns(paths, na, states)
  known <- levels(paths[[1L]])
  if (length(paths) > 1L) {
    known <- unique(unlist(unique(lapply(paths, levels)), use.names = FALSE))
    kind <- function(path) c(typeof(path), class(path), levels(path))
    if (length(unique(lapply(paths, kind))) > 1L) {
      paths <- lapply(paths, as_label)
    }
  }
  numbered <- core(cpp_number_values(paths))
  labels <- character(length(numbered$path))
  for (new in split(seq_along(labels), numbered$path)) {
    path <- paths[[numbered$path[new[1L]]]]
    labels[new] <- as_label(path[numbered$position[new]])
  }
  coding <- state_coding(labels, known, arg, states, na)
  core(cpp_recode_in_place(numbered$codes, coding$map))
  list(states = coding$states, codes = numbered$codes)
}

# The same for one `path` (any value) that is a factor of sound labels, which
# serves as its own `codes` and so is not copied. NULL for any other.
factor_coding <- function(path) {
  states <- levels(path)
  if (is.factor(path) && is.character(states) && all(validUTF8(states)) &&
    identical(states, setdiff(as_label(states), NA))) {
    list(states = as_label(states), codes = path)
  }
}

# The `states` of data that show `labels` (character), and the `map` from the
# labels to them. `known` (character or NULL) are the levels of any factors.
state_coding <- function(labels, known, arg, states = NULL, na = NULL) {
  if (!is.null(na) && !is.atomic(na)) {
    abort(c("{.arg na} must be a vector.", x = "It is {describe(na)}."))
  }
  missing <- c(NA, if (length(na) > 0L) as_label(na))
  seen <- setdiff(labels, missing)
  if (!all(validUTF8(seen))) abort_bad_label(seen, arg)
  if (is.null(states)) {
    known <- if (!is.null(known)) setdiff(as_label(known), missing)
    states <- union(known, sort_labels(seen))
  } else {
    states <- check_labels(states, "states")
    if (length(seen) > 0L) match_states(seen, states, arg, "`states`")
  }
  list(states = states, map = match(labels, states, incomparables = missing))
}

# Some of `labels` (character), in the argument `arg`, are not valid UTF-8.
abort_bad_label <- function(labels, arg) {
  abort(c(
    "{.arg {arg}} has a label that is not valid text:
     {quoted(labels[!validUTF8(labels)][1L])}.",
    i = "Read the data again with their own {.arg encoding}."
  ), "encoding")
}

check_path_types <- function(paths, arg) {
  if (length(paths) == 0L) abort_no_data(arg)
  bad <- which(!vapply(paths, is_path, NA))
  if (length(bad) > 0L) {
    abort(c(
      "{.arg {arg}} must hold paths: vectors or factors of states.",
      x = "Found {describe(paths[[bad[1L]]])}.",
      i = if (inherits(paths[[bad[1L]]], "ergodic_trajectories")) {
        "To join a list of trajectories, use {.code do.call(c, x)}."
      },
      i = "See {.fn trajectories} for the forms that data can take."
    ))
  }
}
