# The matrix among the cells of a published table.

# The matrix in `grid` (without empty lines). `header` (NULL or logical) is the
# user's, and `style` is as in parse_cells(). It may lack labels on either side.
grid_matrix <- function(source, grid, header, style) {
  found <- locate_matrix(source, grid, header)
  grid <- found$grid
  note_skipped_rows(
    source, grid, seq_len((found$header %||% found$first) - 1L),
    "above the table"
  )
  rows <- entry_rows(source, found)
  columns <- entry_columns(source, found, rows)
  down <- found$down[rows]
  check_one_table(source, length(rows), length(columns), down)

  cells <- grid[rows, columns, drop = FALSE]
  values <- parse_cells(source, cells, style)
  table <- matrix(values, length(rows), dimnames = lapply(
    list(down, found$across[columns]),
    function(labels) if (!is.null(labels)) unname(unshield_labels(labels))
  ))
  kept <- lines_without_totals(source, table, style, typed_totals)
  table <- table[kept$row, kept$column, drop = FALSE]
  check_one_table(source, nrow(table), ncol(table), rownames(table), spare = 0L)
  apply_percent(
    source, without_row_numbers(source, table),
    cells[kept$row, kept$column], style
  )
}

# `table` (matrix) without row labels that only count its rows, as write.csv()
# adds them. It also heads the columns of an unnamed matrix "V1", "V2", ...
without_row_numbers <- function(source, table) {
  down <- rownames(table)
  across <- colnames(table)
  if (!is_numbering(down) || length(down) != length(across) ||
    any(down %in% across) || any(looks_numeric(across))) {
    return(table)
  }
  if (identical(sub("^[VX]", "", across), down)) {
    note_repair(source, "Labelled the columns by the numbers of the rows.")
    colnames(table) <- down
  } else {
    note_repair(source, "Labelled the numbered rows as the columns, in order.")
    rownames(table) <- across
  }
  table
}

# The rows at the position `found` that are not captions or footnotes.
entry_rows <- function(source, found) {
  rows <- which(seq_len(nrow(found$grid)) >= found$first)
  columns <- which(seq_len(ncol(found$grid)) >= found$left)
  text <- rowSums(found$numeric[rows, columns, drop = FALSE]) == 0
  if (!is.null(found$down)) {
    down <- found$down[rows]
    filled <- rowSums(found$grid[rows, columns, drop = FALSE] != "")
    state <- down %in% found$across[columns] & down != ""
    remark <- grepl("^[#*]|: ", down) & filled < length(columns)
    text <- filled == 0 | !state & (text | remark)
  }
  note_skipped_rows(source, found$grid, rows[text], "of text")
  if (all(text)) abort_no_numbers(source)
  rows[!text]
}

# The columns at `found` that hold the entries of its `rows` (integer).
entry_columns <- function(source, found, rows) {
  all <- seq_len(ncol(found$grid))
  used <- colSums(found$grid[c(found$header, rows), , drop = FALSE] != "") > 0
  entries <- all >= found$left & used
  if (!is.null(found$down)) {
    state <- (found$across %||% NA) %in% found$down[rows]
    entries <- entries &
      (state | colSums(found$numeric[rows, , drop = FALSE]) > 0)
  }
  for (column in setdiff(all[used & !entries], found$labels)) {
    note_repair(source, "Skipped a column that holds no entries:
      {row_excerpt(found$grid[c(found$header, rows), column])}.")
  }
  if (!any(entries)) abort_no_numbers(source)
  all[entries]
}

# Refuses `n_rows` by `n_columns` numbers, with the row labels `down` (character
# or NULL), that cannot be one matrix and `spare` (number) rows of totals.
check_one_table <- function(source, n_rows, n_columns, down, spare = 1L) {
  repeated <- down[duplicated(down) & down != ""]
  if (length(repeated) > 0L || is.null(down) && n_rows > n_columns + spare) {
    abort_file(source, c(
      x = if (is.null(down)) {
        "It has {n_rows} rows of numbers in {n_columns} column{?s}, and no row
         labels, so it is not one square table."
      } else {
        "The row label {quoted(repeated[1L])} is repeated, so it is not one
         square table."
      },
      i = "If several tables are stacked in it, save one block on its own, with
           the labels of its states above and beside it.",
      i = if (n_columns <= 3L) {
        "For rows of from, to and a value, use {.code layout = \"edges\"}. For
         histories, name the column of states in {.fn read_trajectories}."
      }
    ), "shape")
  }
}
