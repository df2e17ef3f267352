# Whole paths in one string, such as "mail > web > shop".

#' @section Joined paths:
#' With `sep`, each string is a whole path, such as `"mail > web > shop"`.
#' Spaces around a state are dropped, and an empty one is missing. `sep = " "`
#' splits at any run of spaces, and `sep = ""` into letters. In a data frame
#' each row of `state` is a path of its own, which `id` may name.
#'
#' Without `sep`, labels that look like joined paths are refused or reported. If
#' they really are states, list them in `states`.
#' @name trajectories
NULL

# The trajectories in `text` (vector of paths, joined by the user's `sep`), with
# `ids` (vector or NULL). `states` and `na` are as in trajectories().
joined_paths <- function(text, sep, ids, states, na) {
  if (!is_path(text)) {
    abort(c(
      "With {.arg sep}, the paths must be a vector of text.",
      x = "They are {describe(text)}."
    ))
  }
  split <- split_joined(as_label(text), check_short_text(sep, 99))
  coded <- encode_states(list(split$fields), "x", states, na)
  new_trajectories(coded$states, coded$codes, split$widths, ids)
}

# The `fields` between `sep` (string) in `text` (character), and the `widths`:
# how many each string has.
split_joined <- function(text, sep) {
  if (!all(validUTF8(text))) abort_bad_label(text, "x")
  trim <- function(text) gsub_bytes(sprintf("^%1$s|%1$s$", spaces), "", text)
  sep <- as_utf8(sep)
  text[is.na(text)] <- ""
  if (sep %in% c("", " ")) {
    text <- gsub_bytes(spaces, sep, trim(text))
  } else if (nzchar(trim(sep))) {
    sep <- trim(sep)
  }
  pieces <- strsplit(text, sep, fixed = TRUE)
  fields <- as.character(unlist(pieces))
  distinct <- unique(fields)
  list(
    fields = trim(distinct)[match(fields, distinct)], widths = lengths(pieces)
  )
}

# Patterns, in bytes of UTF-8, for a run of spaces that may be no-break ones,
# and for an arrow.
spaces <- "(?:[ \t\r\n]|\\xc2\\xa0)+"
arrow <- "[-=]*>+|\\xe2\\x86\\x92|\\xe2\\x87\\x92|\\xc2\\xbb"

# Refuses or reports `labels` (character) of the argument `arg` that look like
# whole paths, or like the arrows between states.
check_not_joined <- function(labels, arg) {
  labels <- utils::head(labels, 1000L)
  has <- function(pattern) grepl(pattern, labels, perl = TRUE, useBytes = TRUE)
  bare <- has(sprintf("^\\s*(%s)\\s*$", arrow))
  if (any(bare) && !any(has("<|\\xe2\\x86\\x90"))) {
    warn(c(
      "{.arg {arg}} has the state {quoted(labels[bare][1L])}, which looks like a
       separator.",
      i = "To split whole paths at it, give it as {.arg sep}. If it is a state,
           list the {.arg states}."
    ), "separator")
  }
  # Three pieces make a path. Two may be a range, or a pair of states.
  if (!any(has(sprintf("(%1$s|[-,;|/ ]).+(%1$s|[-,;|/ ])", arrow)))) {
    return(invisible())
  }
  joiners <- c(arrow, "[|]", ";", ",", "-", "/", " ")
  joiner <- Find(function(joiner) mean(has(joiner)) >= 0.5, joiners)
  if (!is.null(joiner)) check_joiner(labels[has(joiner)], joiner, arg)
}

# The same for `labels` that all hold `joiner` (a pattern).
check_joiner <- function(labels, joiner, arg) {
  pieces <- strsplit(labels, joiner, perl = TRUE, useBytes = TRUE)
  pieces <- lapply(pieces, trimws)
  sizes <- lengths(pieces)
  # In a hierarchy, such as "Home > Shoes", no root ever comes later. Other
  # marks are common in names, which seldom repeat a word as a path repeats a
  # state.
  is_sequence <- if (joiner == arrow) {
    any(vapply(pieces, `[`, "", 1L) %in% unlist(lapply(pieces, `[`, -1L)))
  } else {
    mean(vapply(pieces, anyDuplicated, 0L) > 0L) > 1 / 4
  }
  # The states of a chain of triples have three pieces each.
  if (!is_sequence || max(sizes) < 3L || all(sizes == 3L)) {
    return(invisible())
  }
  report <- if (joiner == arrow && min(sizes) < max(sizes)) abort else warn
  example <- labels[which.max(sizes)]
  sep <- gsub_bytes(sprintf("(?s)^.*?(%s).*", joiner), "\\1", example)
  report_joined(report, arg, example, sep)
}

# Says by `report` (abort or warn) that `label` seems to be joined by `sep`.
report_joined <- function(report, arg, label, sep) {
  report(c(
    "The states of {.arg {arg}} look like whole paths, such as
     {row_excerpt(label)}.",
    i = "To split them, give {.code sep = {quoted(sep)}} to {.fn trajectories}
         or to the reader. If they are states, list them in {.arg states}."
  ), "separator")
}

# Warns of `paths` (trajectories, the argument `arg`) that each seem to begin
# with their name. `remedy` (string) says how to use it as one.
check_not_named <- function(paths, arg, remedy) {
  lengths <- paths$lengths[paths$lengths > 0]
  if (length(lengths) < 3L || length(paths$states) <= length(lengths)) {
    return(invisible())
  }
  first <- paths$codes[cumsum(lengths) - lengths + 1]
  visits <- tabulate(paths$codes, length(paths$states))
  # Where most states are seen only once, that says nothing of the first ones.
  if (isTRUE(all(visits[first] == 1L)) &&
    mean(visits[-first][visits[-first] > 0L] > 1L) >= 0.5) {
    warn(c(
      "Each path of {.arg {arg}} begins with a state of its own, such as
       {quoted(paths$states[first[1L]])}.",
      i = "If those are names, {remedy}. If not, list the {.arg states}."
    ), "names")
  }
}
