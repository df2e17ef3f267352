# Tells a table's totals from its states.

total_name <- "^(grand|row|col|column)?(totals?|sums?):?$"

# Each `row` and `column` (integer) of `table` (matrix) that is not a total.
# `style$totals` (NULL or logical) is the user's word on the last of each.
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
    abort_file(source, c(
      x = "Its last row and column are the sums of the others, so they could be
           totals or a state.",
      i = "Say which with {.code totals = TRUE} or {.code FALSE}."
    ), "ambiguous")
  }
}
