# Tables with one move to a row, or `n` of them: which column is which, in a
# file or in a data frame.

# The names, in lower case, that say what a column holds.
move_ends <- list(
  from = c("from", "source", "origin"), to = c("to", "target", "destination")
)
count_name <- paste0(
  "^(n|nn|num|counts?|cnt|freq(uency)?|moves|transitions|",
  "(n|num|number)[._]?(of[._]?)?(obs|moves|transitions))$"
)
value_name <- "^(p|prob|probability|weight|value)$"
rate_name <- "^((transition)?[._]?(rates?|intensity|intensities)|q|hazard)$"
# As in "failure_rate" or "Rate (1/h)".
rate_word <- "(^|[^a-z])(rates?|intensity|intensities|hazard|lambda)($|[^a-z])"
key_name <- paste0(
  "^(.*[._])?(id|unit|subject|person|patient|time|date|year|quarter|month|",
  "week|day|period|wave|step|t)$"
)

# What the `names` (character) of an edge list's columns say that its values
# are: "rates", "probabilities" or "counts". NULL if they do not say.
value_meaning <- function(names) {
  patterns <- c(
    rates = rate_name, probabilities = "^(p|prob|probability)$",
    counts = count_name
  )
  said <- vapply(patterns, \(name) any(grepl(name, fold_labels(names))), NA)
  if (!any(said)) said[["rates"]] <- any(grepl(rate_word, fold_labels(names)))
  if (sum(said) == 1L) names(which(said))
}

# Is one of the columns `names` (character) plainly the id of a unit?
has_unit_column <- function(names) {
  any(grepl("^(.*[._])?id$", fold_labels(names)))
}

# Which of `names` (character) head the two `ends` (list) of the moves, or NA.
end_columns <- function(names, ends = move_ends) {
  vapply(ends, function(end) match(TRUE, fold_labels(names) %in% end), 0L)
}

# The positions `from`, `to` and any `n` (list) of the columns of `frame` (data
# frame, which may have no rows). `asked` (list) has the user's arguments of
# those names, and says whether the rows are surely `steps`. `ends` (named
# integer) has the default `from` and `to`. A user who names the two ends must
# name any counts too. Unless the moves have `counts` (logical), they are the
# edges of a chain and `n` their probabilities.
find_move_columns <- function(source, frame, asked = list(),
                              ends = end_columns(names(frame)), counts = TRUE) {
  at <- as.list(ends)
  for (role in c("from", "to", "n")) {
    if (is_given(asked[[role]])) {
      at[[role]] <- find_column(frame, asked[[role]], role)
    }
  }
  if (anyNA(at) || anyDuplicated(unlist(at))) {
    abort(c(
      "{.arg from}, {.arg to} and any {.arg n} must give different columns.",
      i = "The columns are {list_labels(names(frame), 12L)}."
    ), "column")
  }
  others <- setdiff(which(names(frame) != ""), unlist(at))
  span <- span_names(names(frame)[others])
  if (counts && !is.null(span) && !isTRUE(asked[["steps"]])) {
    abort_file(source, c(
      x = "Its rows have the times {list_labels(span)}, so they may not be
           single steps.",
      i = "For start-stop rows, give those as {.arg time} and {.arg end}, with
           {.arg id} and any {.arg status}. If each row is one step, give
           {.code step = \"visit\"}."
    ), "ambiguous")
  }
  if (length(c(asked[["from"]], asked[["to"]], asked[["n"]])) == 0L) {
    at$n <- if (counts) {
      count_column(source, frame, at, others)
    } else {
      value_column(source, frame, at, others)
    }
  }
  skipped <- names(frame)[setdiff(others, at[["n"]])]
  if (is.null(c(at[["n"]], asked[["n"]]))) check_no_counts(source, skipped)
  if (length(skipped) > 0L) {
    note_repair(source, if (is.null(at[["n"]])) {
      "Counted each row as one move, and skipped {list_labels(skipped)}. If a
       column holds counts, name it in `n`."
    } else {
      "Took the values from column {quoted(names(frame)[at$n])}, and skipped
       {list_labels(skipped)}."
    })
  }
  at
}

# Refuses to skip any of the columns `names` (character) that is named as counts
# are.
check_no_counts <- function(source, names) {
  for (name in names[grepl(count_name, fold_labels(names))]) {
    abort_file(source, c(
      x = "The column {quoted(name)} may say how often each move was seen.",
      i = "If it does, give {.code n = {quoted(name)}}. If each row is one move,
           give {.code n = FALSE}."
    ), "ambiguous")
  }
}

# Which of the `others` (integer) columns of `frame` holds counts, or NULL if
# each row is one move. `at` (list) has the positions of the two ends.
count_column <- function(source, frame, at, others) {
  check_not_spells(source, frame, at)
  names <- fold_labels(names(frame)[others])
  repeats <- anyDuplicated(data.table::as.data.table(frame[unlist(at)])) > 0L
  if (any(grepl(count_name, names))) {
    found <- others[grepl(count_name, names)]
    sure <- length(found) == 1L
  } else if (any(grepl(value_name, names))) {
    # Beside units, a weight or a value may be anything.
    found <- others[grepl(value_name, names)]
    sure <- length(found) == 1L && (length(others) == 1L || !repeats)
  } else if (length(others) == 1L && is.numeric(frame[[others]]) &&
    !grepl(key_name, names)) {
    # A tally comes after the two ends, repeats no move, and is not in rising
    # order as units and times are.
    found <- others
    sure <- !repeats && found > max(unlist(at)) &&
      is.unsorted(frame[[found]], na.rm = TRUE) && !are_times(frame[[found]])
    if (sure) {
      note_doubt(source, "Took the column {quoted(names(frame)[found])} for
        counts. Confirm that with `n`, or give only `from` and `to` if each row
        is one move.", "counts", answered = TRUE)
    }
  } else {
    return(NULL)
  }
  if (!sure) {
    abort_file(source, c(
      x = "It is not clear whether {list_labels(names(frame)[found])} holds
           counts.",
      i = "If a column does, name it in {.arg n} of {.fn transition_counts} or
           {.fn read_counts}.",
      i = "If each row is one move, give only {.code from =
           {quoted(names(frame)[at$from])}, to = {quoted(names(frame)[at$to])}}
           there."
    ), "ambiguous")
  }
  found
}

# Could all of `numbers` be years, months or days written in digits, or the
# seconds since 1970?
are_times <- function(numbers) {
  all_whole(numbers, 1e9, 3e9) ||
    all_whole(numbers) && any(vapply(c(1, 100, 1e4), function(scale) {
      all(numbers %/% scale >= 1900 & numbers %/% scale <= 2100)
    }, NA))
}

# Refuses `counts` (numeric) in the last column of a file without a header, if
# they could be times or units. `ends` (grid) has the states of each row.
check_bare_counts <- function(source, ends, counts) {
  numbered <- length(counts) > 3L && is_numbering(counts)
  if (are_times(counts) || numbered || anyDuplicated(ends) > 0L) {
    abort_file(source, c(
      x = "It has no header, and its third column could hold counts, or the
           time or unit of single moves.",
      i = "Give {.code from = 1, to = 2, header = FALSE}, and for counts also
           {.code n = 3}."
    ), "ambiguous")
  }
}

# The two of `names` (character) that head the start and the stop of something,
# or NULL.
span_names <- function(names) {
  found <- vapply(c(
    "^(t_?)?(start|begin|entry)|(start|begin|entry)$",
    "^(t_?)?(stop|end|exit)($|[._]|time|date)|[._](stop|end|exit)$"
  ), function(name) grep(name, fold_labels(names))[1L], 0L)
  if (!anyNA(found)) names[found]
}

# "From" and "to" also head the two dates of a spell in one state.
check_not_spells <- function(source, frame, at) {
  first <- utils::head(frame[[at$from]], 100L)
  dated <- inherits(first, c("Date", "POSIXt")) || length(first) > 0L &&
    all(grepl("^(19|20)[0-9]{2}($|[-/.QW])|[-/.](19|20)[0-9]{2}$", first))
  others <- frame[-unlist(at)]
  tally <- length(others) <= 1L && all(vapply(others, is.numeric, NA))
  stated <- any(fold_labels(names(others)) %in% c("state", "status"))
  if (stated || dated && !tally) {
    abort_file(source, c(
      x = "Its columns {list_labels(names(frame)[unlist(at)])} could hold
           states, or the times of spells.",
      i = "If they hold states, name them in {.arg from} and {.arg to}.",
      i = "For spells, give {.arg state}, {.arg time} and {.arg end}, as in
           {.fn trajectories}."
    ), "ambiguous")
  }
}

# As count_column(), for the probabilities or weights that a chain must have.
value_column <- function(source, frame, at, others) {
  names <- fold_labels(names(frame))
  others <- others[names[others] != ""]
  named <- paste(value_name, count_name, rate_name, sep = "|")
  value <- others[grepl(named, names[others])]
  if (length(value) == 0L && length(others) == 1L) {
    # Whole numbers before the two ends are more likely to name units.
    keys <- grepl(key_name, names[others]) ||
      others < min(unlist(at)) && all_whole(frame[[others]])
    if (!keys) value <- others
  }
  if (length(value) != 1L) {
    abort_file(source, c(
      x = "No single column holds the values of the edges.",
      i = "Name just one of them {.val probability} or {.val rate}. The
           columns are {list_labels(names(frame), 12L)}.",
      i = "To estimate a chain from rows of moves, use {.fn fit_chain}, on a
           data frame or on {.fn read_counts}."
    ), "ambiguous")
  }
  value
}

# `from` and `to` (vectors of labels) and `n` (numeric, or NULL for ones) as a
# list, without the rows that lack a state.
complete_moves <- function(source, from, to, n) {
  n <- n %||% rep(1, length(from))
  bad <- if (!is.numeric(n)) 1L else which(!is.finite(n) | n < 0)[1L]
  if (!is.na(bad)) {
    abort_file(source, c(
      x = "Move {format_count(bad)} has the count {describe(n[bad])}.",
      i = "Counts must be finite numbers, and not negative."
    ), "entries")
  }
  kept <- !is.na(from) & !is.na(to)
  if (!all(kept)) {
    note_repair(source, "Skipped {count_of(count, 'move')} from or to a missing
      state.", count = sum(n[!kept]))
  }
  if (!any(kept)) abort_no_data(if (is.null(source$name)) "x" else "file")
  list(from = from[kept], to = to[kept], n = n[kept])
}
