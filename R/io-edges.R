# Edge lists: one row for each move, with its two states and a value.

edge_ends <- list(
  from = c("from", "source", "origin"), to = c("to", "target", "destination")
)
edge_values <- c(
  "probability", "prob", "p", "n", "count", "freq", "weight", "value"
)

# Which of `names` (character) head the two ends of the edges, or NA.
end_columns <- function(names) {
  vapply(edge_ends, function(end) match(TRUE, fold_labels(names) %in% end), 0L)
}

# The row of `grid` that names the two ends of the edges, or NULL.
edge_header <- function(grid) {
  for (row in seq_len(min(nrow(grid), 30L))) {
    ends <- end_columns(grid[row, ])
    # A matrix may have "From" and "To" over its labels, or even as states.
    if (!anyNA(ends) && all(grid[row, -1L] != "")) {
      as_states <- min(ends) > 1L && all(grid[row, ends] %in% grid[, 1L])
      return(if (!as_states) row)
    }
  }
  NULL
}

# Is `grid` an edge list? Without a header that says so, it takes three columns,
# of which the middle one holds words that the first also holds.
is_edge_grid <- function(grid) {
  body <- if (ncol(grid) == 3L) grid[looks_numeric(grid[, 3L]), , drop = FALSE]
  !is.null(edge_header(grid)) ||
    any(body[, 2L] %in% body[, 1L]) && !any(looks_numeric(body[, 2L]))
}

# Refuses a `grid` of counts that is both a matrix on three states and a list of
# three edges between numbered states.
check_not_both <- function(source, grid) {
  body <- grid[looks_numeric(grid[, 1L]), , drop = FALSE]
  if (identical(dim(body), c(3L, 3L)) && all(body[, 1:2] %in% 0:3) &&
    !anyDuplicated(body[, 1:2]) && all(grepl("^[1-9]", body[, 3L]))) {
    abort_file(source, c(
      x = "It could be a matrix or a list of edges.",
      i = "Say which with {.code layout = \"matrix\"} or {.code \"edges\"}."
    ), "ambiguous")
  }
}

# The square table of the edges in `grid`, with `header` and `style` as in
# grid_matrix().
grid_edges <- function(source, grid, header, style) {
  top <- if (!isFALSE(header)) edge_header(grid)
  if (is.null(top) && ncol(grid) != 3L) {
    abort_file(source, c(
      x = "It has {ncol(grid)} column{?s}, and none named from and to.",
      i = "An edge list needs three: from, to and a value."
    ), "shape")
  }
  columns <- if (is.null(top)) 1:3 else edge_columns(source, grid, top, style)
  first <- top %||% match(TRUE, rowSums(grid != "") == 3L, nomatch = 1L)
  headed <- !is.null(top) || header %||% !looks_numeric(grid[first, 3L])
  note_skipped_rows(source, grid, seq_len(first - 1L), "above the table")
  rows <- which(seq_len(nrow(grid)) >= first + headed)
  filled <- rowSums(grid[rows, , drop = FALSE] != "")
  ends <- grid[rows, columns[1:2], drop = FALSE]
  last <- max(which(ends[, 1L] != "" & ends[, 2L] != ""), 0L)
  lead <- grid[rows, 1L]
  foot <- seq_along(rows) > last & !lead %in% ends[seq_len(last), ]
  foot[foot] <- filled[foot] == 1L | grepl(total_name, fold_labels(lead[foot]))
  note_skipped_rows(source, grid, rows[foot], "below the table")
  cells <- grid[rows[!foot], columns, drop = FALSE]
  if (nrow(cells) == 0L) abort_no_numbers(source)
  edge_cells_table(source, cells, style)
}

# The same for `cells` (grid): from, to, and a value unless each row is a move.
edge_cells_table <- function(source, cells, style) {
  short <- which(rowSums(cells == "") > 0)
  if (length(short) > 0L) {
    abort_file(source, c(
      x = "Line {rownames(cells)[short[1L]]} has an empty cell, or too few.",
      i = "Each edge needs two states and a number."
    ), "entries")
  }
  from <- unshield_labels(cells[, 1L])
  to <- unshield_labels(cells[, 2L])
  if (ncol(cells) == 2L) {
    note_repair(source, "Counted each line as one move.")
    sorted <- order(from, to, method = "radix")
    return(edge_table(from[sorted], to[sorted], 1, "file", add = TRUE))
  }
  values <- parse_cells(source, cells[, 3L, drop = FALSE], style)
  edge_table(from, to, apply_percent(
    source, as.vector(values), attr(values, "percent"), style
  ), "file")
}

# The columns of from, to and the value, under the header in row `top`.
edge_columns <- function(source, grid, top, style) {
  names <- fold_labels(grid[top, ])
  ends <- end_columns(names)
  others <- setdiff(which(names != ""), ends)
  value <- others
  if (length(others) > 1L) value <- others[names[others] %in% edge_values]
  if (length(value) != 1L && !(style$counts && length(others) == 0L)) {
    abort_file(source, c(
      x = "No single column holds the values of the edges.",
      i = "Name just one of them {.or {.val {edge_values}}}. The columns are
           {list_labels(grid[top, ], 12L)}."
    ), "ambiguous")
  }
  if (length(others) > 1L) {
    note_repair(source, "Took the values from column {quoted(grid[top, value])},
      and skipped {list_labels(grid[top, setdiff(others, value)])}.")
  }
  c(ends, value)
}
