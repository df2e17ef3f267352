# The matrix among the cells of a published table.

# The matrix in `grid` (without empty lines). `header` (NULL or logical) is the
# user's, and `style` is as in parse_cells(). It may lack labels on either side.
grid_matrix <- function(source, grid, header, style) {
  frame <- find_frame(source, grid, header)
  grid <- frame$grid
  note_skipped_rows(
    source, grid, seq_len((frame$header %||% frame$first) - 1L),
    "above the table"
  )
  rows <- entry_rows(source, frame)
  columns <- entry_columns(source, frame, rows)
  down <- frame$down[rows]
  check_one_table(source, length(rows), length(columns), down)

  values <- parse_cells(source, grid[rows, columns, drop = FALSE], style)
  percent <- matrix(attr(values, "percent"), length(rows))
  table <- matrix(values, length(rows), dimnames = lapply(
    list(down, frame$across[columns]),
    function(labels) if (!is.null(labels)) unname(unshield_labels(labels))
  ))
  kept <- without_totals(source, table, style)
  table <- table[kept$rows, kept$columns, drop = FALSE]
  check_one_table(source, nrow(table), ncol(table), rownames(table), spare = 0L)
  apply_percent(
    source, without_row_numbers(source, table),
    percent[kept$rows, kept$columns], style
  )
}

# `table` (matrix) without row labels that only count its rows, as write.csv()
# adds them. It also heads the columns of an unnamed matrix "V1", "V2", ...
without_row_numbers <- function(source, table) {
  down <- rownames(table)
  across <- colnames(table)
  if (!in_turn(down) || length(down) != length(across) ||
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

# The rows of `frame` (from find_frame()) that are not captions or footnotes.
entry_rows <- function(source, frame) {
  rows <- which(seq_len(nrow(frame$grid)) >= frame$first)
  columns <- which(seq_len(ncol(frame$grid)) >= frame$left)
  text <- rowSums(frame$numeric[rows, columns, drop = FALSE]) == 0
  if (!is.null(frame$down)) {
    down <- frame$down[rows]
    filled <- rowSums(frame$grid[rows, columns, drop = FALSE] != "")
    state <- down %in% frame$across[columns] & down != ""
    remark <- grepl("^[#*]|: ", down) & filled < length(columns)
    text <- filled == 0 | !state & (text | remark)
  }
  note_skipped_rows(source, frame$grid, rows[text], "of text")
  if (all(text)) abort_no_numbers(source)
  rows[!text]
}

# The columns of `frame` that hold the entries of its `rows` (integer).
entry_columns <- function(source, frame, rows) {
  all <- seq_len(ncol(frame$grid))
  used <- colSums(frame$grid[c(frame$header, rows), , drop = FALSE] != "") > 0
  entries <- all >= frame$left & used
  if (!is.null(frame$down)) {
    state <- (frame$across %||% NA) %in% frame$down[rows]
    entries <- entries &
      (state | colSums(frame$numeric[rows, , drop = FALSE]) > 0)
  }
  for (column in setdiff(all[used & !entries], frame$labels)) {
    note_repair(source, "Skipped a column that holds no entries:
      {row_excerpt(frame$grid[c(frame$header, rows), column])}.")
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
