# Excel workbooks as grids.

# Refuses a `sheet` (any value) for a `source` that has none.
check_sheet <- function(source, sheet) {
  if (!is.null(sheet) && !is_workbook(source)) {
    abort("{.arg sheet} can only be used with an Excel workbook.")
  }
}

# The grid of `sheet` (name, number, or NULL for the only one in use).
workbook_grid <- function(source, sheet) {
  check_installed("readxl", "read a workbook")
  sheets <- guard_read(source, readxl::excel_sheets(source$path))
  known <- if (is.numeric(sheet)) seq_along(sheets) else sheets
  if (!is.null(sheet) && !(is.atomic(sheet) && isTRUE(sheet %in% known))) {
    abort_file(source, c(
      x = "It has no {.arg sheet} {describe(sheet)}.",
      i = "Its sheets are {list_labels(sheets, 12L)}."
    ))
  }
  tables <- Filter(length, lapply(sheet %||% sheets, function(sheet) {
    check_sheet_size(source, sheet)
    sheet_cells(source, sheet, "list")
  }))
  if (length(tables) == 0L) abort_empty_file(source)
  if (length(tables) > 1L) {
    abort_file(source, c(
      x = "It has several sheets: {list_labels(sheets, 12L)}.",
      i = "Choose one with {.arg sheet}."
    ), "ambiguous")
  }
  source$sep <- ","
  rows <- seq_len(nrow(tables[[1L]]))
  cells <- unlist(unname(as.list(tables[[1L]])), recursive = FALSE)
  matrix(cell_text(cells), length(rows), dimnames = list(rows, NULL))
}

# The cells of `sheet` (name or number) from its first row down, as readxl's
# `types`. They lie between two `columns` (numbers, the last perhaps NA).
sheet_cells <- function(source, sheet, types, columns = c(1L, NA)) {
  guard_read(source, readxl::read_excel(source$path, sheet,
    range = readxl::cell_limits(c(1L, columns[1L]), c(NA, columns[2L])),
    col_names = FALSE, col_types = types, .name_repair = "minimal",
    progress = FALSE
  ))
}

# The most columns that Excel allows, and the bytes that readxl takes per cell.
widest_sheet <- 2^14
sheet_cell_bytes <- 150

# One stray cell far from the table makes readxl fill the rectangle up to it. It
# does not tell the size beforehand, but skipped columns take no memory.
check_sheet_size <- function(source, sheet) {
  height_beyond <- function(width) {
    types <- c("text", rep("skip", widest_sheet - width - 1))
    nrow(sheet_cells(source, sheet, types, c(width + 1, widest_sheet)))
  }
  height <- height_beyond(0)
  fitting <- floor(memory_limit() / (sheet_cell_bytes * max(height, 1)))
  if (fitting >= widest_sheet || height_beyond(fitting) == 0) {
    return(invisible())
  }
  width <- widest_sheet
  for (step in widest_sheet / 2^seq_len(log2(widest_sheet))) {
    if (height_beyond(width - step) == 0) width <- width - step
  }
  check_memory(sheet_cell_bytes * width * height,
    paste("A sheet of", format_count(height), "by", count_of(width, "cell")),
    instead = "Look for a stray cell far from the table."
  )
}

# `cells` (list of single values) as text that loses nothing.
cell_text <- function(cells) {
  kind <- vapply(cells, function(cell) class(cell)[1L], "")
  text <- character(length(cells))
  for (this in unique(kind)) {
    values <- unlist(cells[kind == this])
    text[kind == this] <- switch(this,
      numeric = exact_decimals(values),
      POSIXct = format(.POSIXct(round(values), "UTC")),
      as.character(values)
    )
  }
  text[is.na(text)] <- ""
  text
}
