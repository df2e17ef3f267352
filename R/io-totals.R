# Tells a table's totals from its states.

total_name <- "^(grand|row|col|column)?(totals?|sums?):?$"

# Each `row` and `column` (integer) of `table` (matrix or dgCMatrix) that is not
# a total. `style$totals` (NULL or logical) is the user's word on the last of
# each, and `style$keep` (character) has labels that the user gave as states.
# Without that word, `choose` (typed_totals() or computed_totals()) decides.
lines_without_totals <- function(source, table, style, choose) {
  kept <- list(row = seq_len(nrow(table)), column = seq_len(ncol(table)))
  if (isFALSE(style$totals) || is_finished_chain(table, style)) {
    return(kept)
  }
  sides <- list(row = transpose(table), column = table)
  lines <- Filter(Negate(is.null), lapply(sides, total_line, style))
  if (is.null(style$totals)) lines <- choose(source, table, lines, style)
  for (side in names(lines)) {
    kept[[side]] <- kept[[side]][-lines[[side]]$at]
    note_repair(source, "Removed the {side} of totals{lines[[side]]$label}.")
  }
  kept
}

# `table` (from memory or from an edge list) without its margins, as
# addmargins() adds them. `totals`, `counts` and `keep` are as in `style`.
without_margins <- function(source, table, totals, counts, keep = NULL) {
  if (!is.null(totals)) check_flag(totals)
  style <- list(totals = totals, counts = counts, keep = keep)
  if (isFALSE(totals) || !may_have_margins(table) ||
    is_finished_chain(table, style)) {
    return(table)
  }
  kept <- lines_without_totals(source, table, style, computed_totals)
  table <- table[kept$row, kept$column, drop = FALSE]
  # addmargins() leaves the other lines of an unnamed matrix with empty labels.
  dimnames(table) <- lapply(dimnames(table), \(x) if (any(x != "")) x)
  table
}

# A quick look at `table`, which spares most tables the passes of total_line().
may_have_margins <- function(table) {
  labels <- as.character(unlist(dimnames(table)))
  labels <- grep("sum|total", labels, TRUE, value = TRUE, useBytes = TRUE)
  last <- table[nrow(table), ]
  nrow(table) != ncol(table) || any(grepl(total_name, fold_labels(labels))) ||
    abs(sum(last) - 2 * last[ncol(table)]) <= 0.02 * sum(last)
}

# A square table whose rows sum to 1 has no totals, whatever its labels say.
is_finished_chain <- function(table, style) {
  !style$counts && nrow(table) == ncol(table) &&
    setequal(rownames(table), colnames(table)) &&
    all(abs(row_sums(table) - 1) < 1e-9)
}

# The column of `table` that may hold totals, or NULL. Gives where it is `at`,
# its `label` for a message, and whether it `adds` up, is `named` as a total,
# and is `sure` to be one.
total_line <- function(table, style) {
  labels <- colnames(table)
  named <- grep(total_name, fold_labels(labels))
  at <- c(rev(named), ncol(table))[1L]
  named <- length(named) > 0L
  if (any(ncol(table) < 3L - named, !named & labels[at] %in% style$keep)) {
    return(NULL)
  }
  sums <- row_sums(table[, -at, drop = FALSE])
  slack <- if (style$counts) 0 else 0.02 * sums
  adds <- any(sums > 0) && all(abs(table[, at] - sums) <= slack)
  if (!adds && !named) {
    return(NULL)
  }
  # A state that has a column but no row can take half of every row.
  alone <- if (is.null(labels) || is.null(rownames(table))) {
    ncol(table) > nrow(table)
  } else {
    labels[at] == "" || !labels[at] %in% rownames(table)
  }
  halves <- !style$counts && all(abs(sums - 0.5) < 0.01 | abs(sums - 50) < 1)
  titled <- any(nzchar(labels[at]))
  list(
    at = at, adds = adds, named = named, sure = named || (alone && !halves),
    label = if (titled) paste0(", ", quoted(labels[at])) else ""
  )
}

# The totals among `lines` (list, any `row` and `column` from total_line()) of a
# table that someone typed. Refuses totals of counts that do not add up, and
# margins that may be a state.
typed_totals <- function(source, table, lines, style) {
  for (line in lines) {
    if (style$counts && !line$adds) {
      abort_file(source, c(
        x = "The line of totals{line$label}, is not the sum of the others.",
        i = "Look for a mistyped or missing entry. Use {.code totals = TRUE} to
             remove it anyway, or {.code FALSE} if it is a state."
      ), "totals")
    }
  }
  sure <- Filter(\(line) line$sure, lines)
  if (length(lines) == 2L && length(sure) == 0L) abort_unsure_totals(source)
  sure
}

# The same for a table that a program made, whose totals are named and add up.
# Other lines that look like totals are refused or reported.
computed_totals <- function(source, table, lines, style) {
  removed <- vapply(lines, \(line) line$named && line$adds, NA)
  left <- lines[!removed]
  both <- length(left) == 2L && left$row$adds && left$column$adds
  labels <- colnames(table)
  if (both && !is.null(labels) && !all(looks_numeric(labels))) {
    abort_unsure_totals(source)
  }
  for (side in names(Filter(\(line) both || line$sure, left))) {
    # Small counts of numbered states add up in this way by chance.
    note_doubt(source, "A {side} may hold totals{left[[side]]$label}. Use
      `totals = TRUE` to remove it, or `FALSE` if it is a state.", "totals",
      answered = !left[[side]]$sure
    )
  }
  lines[removed]
}

abort_unsure_totals <- function(source) {
  abort_file(source, c(
    x = "Its last row and column are the sums of the others, so they could be
         totals or a state.",
    i = "Say which with {.code totals = TRUE} or {.code FALSE}.",
    i = if (is.null(source$name)) {
      "It is an argument of {.fn transition_counts} and {.fn markov_chain}."
    }
  ), "ambiguous")
}
