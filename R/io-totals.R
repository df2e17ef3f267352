# Tells a table's totals from its states.

total_name <- "^(grand|row|col|column)?(totals?|sums?):?$"

# Each `row` and `column` (integer) of `table` (matrix) that is not a total.
# `style$totals` (NULL or logical) is the user's word on the last of each, and
# `style$keep` (character) has labels that the user gave as states.
without_totals <- function(source, table, style) {
  kept <- list(row = seq_len(nrow(table)), column = seq_len(ncol(table)))
  if (isFALSE(style$totals) || is_finished_chain(table, style)) {
    return(kept)
  }
  lines <- lapply(list(row = t(table), column = table), total_line, style)
  if (is.null(style$totals)) check_totals(source, lines, style)
  for (side in names(lines)) {
    total <- lines[[side]]
    if (!is.null(total) && (total$sure || isTRUE(style$totals))) {
      kept[[side]] <- kept[[side]][-total$at]
      note_repair(source, "Removed the {side} of totals{total$label}.")
    }
  }
  kept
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

# Refuses totals of counts that do not add up, and margins that may be a state.
# `lines` (list) has the `row` and the `column` from total_line().
check_totals <- function(source, lines, style) {
  for (line in lines) {
    if (style$counts && isFALSE(line$adds)) {
      abort_file(source, c(
        x = "The line of totals{line$label}, is not the sum of the others.",
        i = "Look for a mistyped or missing entry. Use {.code totals = TRUE} to
             remove it anyway, or {.code FALSE} if it is a state."
      ), "totals")
    }
  }
  if (isFALSE(lines$row$sure) && isFALSE(lines$column$sure)) {
    abort_unsure_totals(source)
  }
}

# `table` (matrix or dgCMatrix, from memory or from an edge list) without its
# margins, as addmargins() adds them. `totals` (NULL or logical) is the user's,
# `counts` (logical) says what the entries are, and `keep` is as in `style`.
# Nobody typed such a table, so a line goes only if it is named and adds up.
without_margins <- function(source, table, totals, counts, keep = NULL) {
  if (!is.null(totals)) check_flag(totals)
  if (isFALSE(totals) || !may_have_margins(table)) {
    return(table)
  }
  style <- list(counts = counts, keep = keep)
  if (is_finished_chain(table, style)) {
    return(table)
  }
  sides <- list(row = transpose(table), column = table)
  lines <- Filter(Negate(is.null), lapply(sides, total_line, style))
  removed <- isTRUE(totals) | vapply(lines, \(x) x$named && x$adds, NA)
  report_margins(source, table, lines[!removed])
  for (side in names(lines)[removed]) {
    total <- lines[[side]]
    table <- if (side == "row") {
      table[-total$at, , drop = FALSE]
    } else {
      table[, -total$at, drop = FALSE]
    }
    note_repair(source, "Removed the {side} of totals{total$label}.")
  }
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

# Refuses or reports `lines` (list, from total_line()) that stay in `table`
# though they look like totals.
report_margins <- function(source, table, lines) {
  both <- length(lines) == 2L && lines$row$adds && lines$column$adds
  labels <- colnames(table)
  if (both && !is.null(labels) && !all(looks_numeric(labels))) {
    abort_unsure_totals(source)
  }
  for (side in names(Filter(\(line) both || line$sure, lines))) {
    note_repair(source, "Kept a {side} that may hold
      totals{lines[[side]]$label}. Use `totals = TRUE` to remove it, or `FALSE`
      if it is a state.",
      warning = "totals"
    )
  }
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
