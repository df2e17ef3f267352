# Whole paths in one string, such as "mail > web > shop".

#' @section Joined paths:
#' With `sep`, each string is a whole path, such as `"mail > web > shop"`.
#' Spaces around a state are dropped, and an empty one is missing. `sep = " "`
#' splits at any run of spaces, and `sep = ""` into letters. In a data frame
#' each row of `state` is a path of its own, which `id` may name.
#'
#' Without `sep`, labels that look like joined paths are refused. If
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

# Refuses `labels` (character) of the argument `arg` that look like whole paths,
# or like the arrows between states. `once` (logical) says that the data show
# each only once, which states seldom do.
check_not_joined <- function(labels, arg, once = FALSE) {
  labels <- utils::head(labels, 1000L)
  has <- function(pattern) grepl(pattern, labels, perl = TRUE, useBytes = TRUE)
  bare <- has(sprintf("^\\s*(%s)\\s*$", arrow))
  if (any(bare) && !any(has("<|\\xe2\\x86\\x90"))) {
    abort(c(
      "{.arg {arg}} has the state {quoted(labels[bare][1L])}, which looks like a
       separator.",
      i = "To split whole paths at it, give it as {.arg sep}. If it is a state,
           list the {.arg states}."
    ), "separator")
  }
  # Three pieces make a path. Two may be a range, or a pair of states.
  if (!once && !any(has(sprintf("(%1$s|[-,;|/ ]).+(%1$s|[-,;|/ ])", arrow)))) {
    return(invisible())
  }
  joiners <- c(arrow, "[|]", ";", ",", "-", "/", " ")
  joins <- function(joiner) has(sprintf("[^-= ] *(%s) *[^> ]", joiner))
  joiner <- Find(function(joiner) isTRUE(mean(joins(joiner)) >= 0.5), joiners)
  if (!is.null(joiner) && are_joined(labels[joins(joiner)], joiner, once)) {
    example <- labels[joins(joiner)][which.max(nchar(labels[joins(joiner)]))]
    abort_joined(example, joiner, arg)
  }
}

# Are `labels` (character) paths, joined by the pattern `joiner` that they all
# hold? `once` is as in check_not_joined().
are_joined <- function(labels, joiner, once) {
  pieces <- strsplit(labels, joiner, perl = TRUE, useBytes = TRUE)
  pieces <- lapply(pieces, trimws)
  sizes <- lengths(pieces)
  joined <- function(part) vapply(pieces, \(path) toString(part(path)), "")
  heads <- joined(\(path) utils::head(path, -1L))
  # The states of a chain of pairs or triples are of one size, and overlap.
  tuples <- all(sizes == sizes[1L]) &&
    (!once || all(joined(\(path) path[-1L]) %in% heads))
  # In a hierarchy, such as "Home > Shoes", no root ever comes later.
  later <- unlist(lapply(pieces, `[`, -1L))
  returns <- any(joined(\(path) path[1L]) %in% later)
  if (tuples && sizes[1L] <= 3L) {
    return(FALSE)
  }
  if (joiner %in% c(arrow, "[|]", ";")) {
    return(returns || all(once, !heads %in% joined(identity)))
  }
  # Other marks are common in names, which seldom repeat a word as a path
  # repeats a state.
  repeats <- mean(vapply(pieces, anyDuplicated, 0L) > 0L) > 1 / 4
  dated <- all(grepl("^[0-9]{4}[-/]|[-/][0-9]{4}$", labels))
  all(repeats || all(once, returns, joiner != " "), !dated, max(sizes) >= 3L)
}

# `label` (string) of the argument `arg` seems to be joined by `joiner`.
abort_joined <- function(label, joiner, arg) {
  first <- sprintf("(?s)^.*?(%s).*", joiner)
  sep <- gsub_bytes(first, "\\1", label) # nolint: object_usage_linter.
  abort(c(
    "The states of {.arg {arg}} look like whole paths, such as
     {row_excerpt(label)}.",
    i = "To split them, give {.code sep = {quoted(sep)}} to {.fn trajectories}
         or to the reader. If they are states, list them in {.arg states}."
  ), "separator")
}

# Refuses `paths` (trajectories, the argument `arg`) that each seem to begin
# with their name. `remedy` (string) says how to use it as one. Fewer than
# `least` (number) paths may well begin so by chance.
check_not_named <- function(paths, arg, remedy, least) {
  lengths <- paths$lengths[paths$lengths > 0]
  if (length(lengths) < least || length(paths$states) <= length(lengths)) {
    return(invisible())
  }
  first <- paths$codes[cumsum(lengths) - lengths + 1]
  visits <- tabulate(paths$codes, length(paths$states))
  # Where most states are seen only once, that says nothing of the first ones.
  if (isTRUE(all(visits[first] == 1L)) &&
    mean(visits[-first][visits[-first] > 0L] > 1L) >= 0.5) {
    abort(c(
      "Each path of {.arg {arg}} begins with a state of its own, such as
       {quoted(paths$states[first[1L]])}.",
      i = "If those are names, {remedy}. If not, list the {.arg states}."
    ), "names")
  }
}
