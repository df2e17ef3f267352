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
key_name <- paste0(
  "^(.*[._])?(id|unit|subject|person|patient|time|date|year|quarter|month|",
  "week|day|period|wave|step|t)$"
)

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
# those names, and `ends` (named integer) the default `from` and `to`. A user
# who names the two ends must name any counts too.
find_move_columns <- function(source, frame, asked = list(),
                              ends = end_columns(names(frame))) {
  at <- as.list(ends)
  for (role in c("from", "to", "n")) {
    if (!is.null(asked[[role]])) {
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
  if (length(c(asked[["from"]], asked[["to"]], asked[["n"]])) == 0L) {
    check_not_spells(source, frame, at)
    at$n <- count_column(source, frame, at, others)
  }
  note_move_columns(source, names(frame), at[["n"]], others)
  at
}

# Says what became of the `others` (integer) among the columns `names`, of which
# `value` (integer or NULL) holds the values.
note_move_columns <- function(source, names, value, others) {
  skipped <- names[setdiff(others, value)]
  if (is.null(value) && length(skipped) > 0L) {
    note_repair(source, "Counted each row as one move, and skipped
      {list_labels(skipped)}. If a column holds counts, name it in `n`.")
  } else if (length(skipped) > 0L) {
    note_repair(source, "Took the values from column {quoted(names[value])}, and
      skipped {list_labels(skipped)}.")
  }
}

# Which of the `others` (integer) columns of `frame` holds counts, or NULL if
# each row is one move. `at` (list) has the positions of the two ends.
count_column <- function(source, frame, at, others) {
  names <- fold_labels(names(frame))
  repeats <- anyDuplicated(data.table::as.data.table(frame[unlist(at)])) > 0L
  found <- others[grepl(count_name, names[others])]
  sure <- TRUE
  if (length(found) == 0L) {
    # Beside units, a weight or a value may be anything.
    found <- others[grepl(value_name, names[others])]
    sure <- length(others) == 1L || !repeats
  }
  if (length(found) == 0L && length(others) == 1L) {
    return(unnamed_count_column(source, frame, at, others, repeats))
  }
  if (length(found) > 1L || !sure && length(found) == 1L) {
    abort_unsure_counts(source, names(frame), at, found)
  }
  if (length(found) == 1L) found
}

# The same for the one `other` column, whose name does not say that it counts.
# A tally comes after the two ends, `repeats` (logical) no move, and is not in
# rising order as units and times are.
unnamed_count_column <- function(source, frame, at, other, repeats) {
  name <- names(frame)[other]
  if (!is.numeric(frame[[other]]) || grepl(key_name, fold_labels(name))) {
    return(NULL)
  }
  if (repeats || other < max(unlist(at)) ||
    !is.unsorted(frame[[other]], na.rm = TRUE)) {
    abort_unsure_counts(source, names(frame), at, other)
  }
  note_repair(source, "Took the column {quoted(name)} for counts. Confirm that
    with `n`, or give only `from` and `to` if each row is one move.",
    warning = "counts"
  )
  other
}

abort_unsure_counts <- function(source, names, at, doubtful) {
  abort_file(source, c(
    x = "It is not clear whether {list_labels(names[doubtful])} holds counts.",
    i = "If a column does, name it in {.arg n} of {.fn transition_counts} or
         {.fn read_counts}.",
    i = "If each row is one move, give only {.code from =
         {quoted(names[at$from])}, to = {quoted(names[at$to])}} there."
  ), "ambiguous")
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

# find_move_columns() for the edges of a chain, whose `n` are the probabilities
# or weights, and must be there.
edge_columns <- function(source, frame, ends = end_columns(names(frame))) {
  at <- as.list(ends)
  names <- fold_labels(names(frame))
  others <- setdiff(which(names != ""), unlist(at))
  value <- others[grepl(paste0(value_name, "|", count_name), names[others])]
  if (length(value) == 0L && length(others) == 1L) {
    # Whole numbers before the two ends are more likely to name units.
    keys <- grepl(key_name, names[others]) ||
      others < min(unlist(at)) && all_whole(frame[[others]])
    if (!keys) value <- others
  }
  if (length(value) != 1L) {
    abort_file(source, c(
      x = "No single column holds the values of the edges.",
      i = "Name just one of them {.val probability} or {.val weight}. The
           columns are {list_labels(names(frame), 12L)}.",
      i = "To estimate a chain from rows of moves, use {.fn fit_chain}, on a
           data frame or on {.fn read_counts}."
    ), "ambiguous")
  }
  note_move_columns(source, names(frame), value, others)
  c(at, n = value)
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
