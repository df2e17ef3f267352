# Tells a table's totals from its states.

total_name <- "^(grand|row|col|column)?(totals?|sums?):?$"

# The `rows` and `columns` (integer) of `table` (matrix) that are not totals.
# `style$totals` (NULL or logical) is the user's word on the last of each.
without_totals <- function(source, table, style) {
  kept <- list(rows = seq_len(nrow(table)), columns = seq_len(ncol(table)))
  if (isFALSE(style$totals) || is_finished_chain(table, style)) {
    return(kept)
  }
  row <- total_line(t(table), style)
  column <- total_line(table, style)
  if (!isTRUE(style$totals)) check_totals(source, table, row, column, style)
  if (!is.null(row) && (row$sure || isTRUE(style$totals))) {
    kept$rows <- kept$rows[-row$at]
    note_repair(source, "Removed the row of totals{row$label}.")
  }
  if (!is.null(column) && (column$sure || isTRUE(style$totals))) {
    kept$columns <- kept$columns[-column$at]
    note_repair(source, "Removed the column of totals{column$label}.")
  }
  kept
}

# A square table whose rows are laws has no totals, whatever its labels say.
is_finished_chain <- function(table, style) {
  !style$counts && nrow(table) == ncol(table) &&
    setequal(rownames(table), colnames(table)) &&
    all(abs(rowSums(table) - 1) < 1e-9)
}

# The column of `table` that may hold totals, or NULL. Gives where it is `at`,
# its `label` for a message, and whether it `adds` up, is `named` as a total,
# and is `sure` to be one.
total_line <- function(table, style) {
  labels <- colnames(table)
  named <- grep(total_name, fold_labels(labels))
  at <- c(rev(named), ncol(table))[1L]
  named <- length(named) > 0L
  if (ncol(table) < 3L - named) {
    return(NULL)
  }
  sums <- rowSums(table[, -at, drop = FALSE])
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
# `row` and `column` come from total_line().
check_totals <- function(source, table, row, column, style) {
  for (line in list(row, column)) {
    if (style$counts && isFALSE(line$adds)) {
      abort_file(source, c(
        x = "The line of totals{line$label}, is not the sum of the others.",
        i = "Look for a mistyped or missing entry. Use {.code totals = TRUE} to
             remove it anyway, or {.code FALSE} if it is a state."
      ), "totals")
    }
  }
  if (isFALSE(row$sure) && isFALSE(column$sure)) {
    abort_file(source, c(
      x = "Its last row and column are the sums of the others, so they could be
           totals or a state.",
      i = "Say which with {.code totals = TRUE} or {.code FALSE}."
    ), "ambiguous")
  }
}
