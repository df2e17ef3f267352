# States are text labels. This file turns values into labels, and finds them.

# `x` (atomic vector or factor) as UTF-8 text. Whole numbers are written in
# full, so that 1e5 is "100000". NA, NaN and "" are missing.
as_label <- function(x) {
  if (is.double(x) || is.complex(x)) {
    # as.character() follows these options, and a label must not.
    old <- options(OutDec = ".", scipen = 0L)
    on.exit(options(old))
  }
  labels <- as_utf8(as.character(x))
  if (is.double(x) && !is.object(x)) {
    whole <- which(x == floor(x) & abs(x) <= 2^53)
    labels[whole] <- sprintf("%.0f", x[whole] + 0)
  }
  labels[is.na(x) | !nzchar(labels)] <- NA_character_
  labels
}

# `text` (character) in UTF-8. The C locale has no accents of its own, so there
# enc2utf8() would spell out the bytes of text that is UTF-8 already.
as_utf8 <- function(text) {
  if (!l10n_info()[["UTF-8"]]) {
    foreign <- Encoding(text) == "unknown" & is.na(iconv(text, "", "UTF-8"))
    if (any(foreign)) Encoding(text)[foreign] <- "UTF-8"
  }
  enc2utf8(text)
}

# The labels in `x`, an argument that is checked later, or NULL.
given_labels <- function(x) {
  if (is.atomic(x) && length(x) > 0L) as_label(x)
}

# `labels` (character) in an order that is the same in every locale: by value
# where all are numbers, and by code point otherwise.
sort_labels <- function(labels) {
  values <- suppressWarnings(as.numeric(labels))
  if (anyNA(values)) values <- numeric(length(labels))
  labels[order(values, labels, method = "radix")]
}

# `x` (atomic vector), the argument named `arg` (string), as distinct labels.
check_labels <- function(x, arg) {
  if (!is.atomic(x) || length(x) == 0L) {
    abort(c(
      "{.arg {arg}} must be a vector of state labels.",
      x = "It is {describe(x)}."
    ), "states")
  }
  labels <- as_label(x)
  if (anyNA(labels)) {
    abort(c(
      "Every state of {.arg {arg}} needs a label.",
      x = "Label {which(is.na(labels))[1L]} is missing or empty."
    ), "states")
  }
  if (anyDuplicated(labels)) {
    abort(c(
      "The state labels of {.arg {arg}} must be distinct.",
      x = "{quoted(labels[anyDuplicated(labels)])} is repeated.",
      i = "Rename one of them, or merge the two states."
    ), "states")
  }
  labels
}

# The positions of `x` (atomic vector, the argument `arg`) among `states`
# (character), which belong to `owner` (string, for the message).
match_states <- function(x, states, arg, owner = "the chain") {
  if (!is.atomic(x) || length(x) == 0L || anyNA(as_label(x))) {
    abort(c(
      "{.arg {arg}} must name states of {owner}.",
      x = "It is {describe(x)}."
    ), "states")
  }
  labels <- as_label(x)
  positions <- match(labels, states)
  if (anyNA(positions)) {
    abort_unknown_states(unique(labels[is.na(positions)]), states, arg, owner)
  }
  positions
}

abort_unknown_states <- function(unknown, states, arg, owner) {
  nearest <- nearest_label(unknown[1L], states)
  unnamed <- identical(states, as.character(seq_along(states)))
  abort(c(
    "{.arg {arg}} has {length(unknown)} state{?s} that {owner} lacks:
     {list_labels(unknown)}.",
    i = if (!is.na(nearest)) {
      "The nearest match to {quoted(unknown[1L])} is {quoted(nearest)}."
    },
    i = "States are matched by label, and {owner} has
         {list_labels(states, 10L)}.",
    i = if (unnamed && is.na(suppressWarnings(as.numeric(unknown[1L])))) {
      "A matrix without names has numbers for states. Name them with
       {.code markov_chain(x, states)}."
    }
  ), "states")
}

# The one of `states` (character) that is closest to `label` (string), or NA if
# none resembles it. A state that begins with or ends in the label, as "CCC/C"
# does "C", comes first, and so does one that begins it, as "A" does "A+".
nearest_label <- function(label, states) {
  plain <- function(x) substr(tolower(trimws(iconv(x, sub = "byte"))), 1L, 50L)
  label <- plain(label)
  known <- plain(states)
  edits <- drop(utils::adist(label, known))
  related <- startsWith(known, label) | endsWith(known, label) |
    startsWith(label, known)
  best <- order(!related, edits)[1L]
  alike <- related | edits < pmax(nchar(known), nchar(label))
  if (isTRUE(alike[best])) states[best] else NA_character_
}

# Where each of `states` (character) is among the `n` (number) values of the
# argument `arg` (string), which have `labels` (character), or else are in
# order.
state_order <- function(labels, n, states, arg) {
  if (is.null(labels) && n == length(states) || identical(labels, states)) {
    return(seq_len(n))
  }
  if (!is.null(labels)) match_states(check_labels(labels, arg), states, arg)
  if (n != length(states)) {
    abort(c(
      "{.arg {arg}} must have a value for each state.",
      x = if (is.null(labels)) {
        "It has {format_count(n)}, for {count_of(length(states), 'state')}."
      } else {
        "It lacks {list_labels(setdiff(states, labels))}."
      }
    ), "states")
  }
  match(states, as_label(labels))
}

# Could `x` (any value) be the states of one path? A table of frequencies, or a
# result that is a number, could not.
is_path <- function(x) {
  typeof(x) %in% c("character", "integer", "double", "logical") &&
    length(dim(x)) <= 1L &&
    !(is.object(x) && inherits(x, c("table", "dist", "ergodic_estimate")))
}

# Does each code of `x` (factor) have a level? One edited by hand may lack it.
is_sound_factor <- function(x) {
  sum(tabulate(x, nlevels(x))) + sum(is.na(x)) == length(x)
}
