# A "grid" is a character matrix of a file's cells, with "" where empty, whose
# row names are the line numbers.

# The grid of `text` (string), which is all of `source` if `whole` (logical).
# `sep` (string or NULL) is the user's; the one used is kept in `source$sep`.
text_grid <- function(source, text, sep = NULL, spaces = TRUE, whole = TRUE) {
  records <- bare_records(text)
  sep <- source$sep <- sep %||% find_separator(records, spaces)
  width <- max(field_counts(records, sep), 2L)
  check_memory(40 * width * length(records), "Reading this table")
  # fread() takes the shape of a table from its first lines, which here may be a
  # title, so two full lines go before them.
  ruler <- strrep(paste0(paste(rep("x", width), collapse = sep), "\n"), 2L)
  fields <- read_fields(source, sep,
    text = paste0(ruler, text, "\n"), colClasses = "character",
    whole = whole, above = -2
  )
  cells <- undouble_quotes(unlist(fields, use.names = FALSE))
  grid <- matrix(cells, nrow(fields))[-1L, , drop = FALSE]
  if (nrow(grid) == 0L) abort_empty_file(source)
  # A quoted field may hold line ends.
  breaks <- array(0L, dim(grid))
  some <- grep("\n", grid, fixed = TRUE, useBytes = TRUE)
  breaks[some] <- field_counts(grid[some], "\n") - 1L
  lines <- cumsum(c(1, rowSums(breaks) + 1))
  rownames(grid) <- as.integer(lines[-length(lines)])
  grid
}

# The grid of the whole of `source`, be it text or a workbook with `sheet`.
source_grid <- function(source, sheet = NULL, sep = NULL, spaces = TRUE) {
  if (is_workbook(source)) {
    return(workbook_grid(source, sheet))
  }
  text_grid(source, source_text(source), sep, spaces)
}

# `grid` without its empty rows and columns. The columns that are left are named
# by their positions in the file.
drop_empty_lines <- function(source, grid) {
  filled <- grid != ""
  if (source$sep == "|") {
    # Markdown draws a rule under its header.
    rule <- array(grepl("^(:?-{3,}:?)?$", grid), dim(grid))
    filled[rowSums(!rule) == 0, ] <- FALSE
  }
  rows <- rowSums(filled) > 0
  columns <- colSums(filled) > 0
  if (!any(rows)) abort_empty_file(source)
  inner <- function(used) sum(!used[seq_len(max(which(used)))])
  skipped <- c(row = inner(rows), column = inner(columns))
  for (kind in names(which(skipped > 0))) {
    note_repair(source, "Skipped {count_of(skipped[[kind]],
                         paste('empty', kind))}.")
  }
  colnames(grid) <- seq_len(ncol(grid))
  grid[rows, columns, drop = FALSE]
}
