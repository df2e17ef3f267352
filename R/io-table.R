# From a file to the labelled table of a chain or of counts.

table_layouts <- c("matrix", "edges", "tra", "mtx")
extension_layouts <- list(tra = "tra", mtx = "mtx", mm = "mtx")

# The table in `source`, with the user's `header`, `layout`, `sheet`, `rename`
# and `sep`. `style` (list) has their `dec`, `blank_zero` and `totals`, and says
# whether the entries are `counts`, or `shares` that sum to 1 or 100. Its
# `rates` is TRUE, FALSE, or NULL to let the file say; `source$rates` is then
# the answer.
source_table <- function(source, header, layout, sheet, rename, sep, style) {
  if (!is.null(header)) check_flag(header)
  if (!is.null(layout)) layout <- check_choice(layout, table_layouts)
  if (!is.null(style$dec)) {
    style$dec <- check_choice(style$dec, c(".", ","), "dec")
  }
  if (!is.null(style$totals)) check_flag(style$totals, "totals")
  check_flag(style$blank_zero, "blank_zero")
  check_sheet(source, sheet)
  check_rename(rename)
  sep <- check_separator(sep)
  layout <- layout %||% extension_layouts[[source$extension]]
  table <- if (identical(layout, "tra")) {
    prism_table(source, style)
  } else if (identical(layout, "mtx")) {
    market_table(source)
  } else {
    grid_table(source, source_grid(source, sheet, sep), header, layout, style)
  }
  if (!is.null(style$moves[["na"]]) && !isTRUE(source$has_moves)) {
    abort(c(
      "{.arg na} can only be used with histories, or with rows of moves.",
      i = "To leave a state out of a table, use {.arg drop}."
    ))
  }
  dimnames(table) <- unify_numbers(source, dimnames(table))
  source$rates <- style$rates %||% says_rates(source, table)
  if (!source$rates) table <- check_entries(table, "file")
  table <- rename_table(source, table, rename)
  check_sides(source, rownames(table), colnames(table))
  table
}

# source_table() for the `grid` of a matrix or of an edge list.
grid_table <- function(source, grid, header, layout, style) {
  grid <- drop_empty_lines(source, grid)
  edges <- if (is.null(layout)) is_edge_grid(grid) else layout == "edges"
  if (edges) {
    return(grid_edges(source, grid, header, style))
  }
  unsure <- is.null(layout) && style$counts
  if (unsure) check_not_both(source, grid)
  table <- grid_matrix(source, grid, header, style)
  if (unsure && is.null(rownames(table)) && has_unit_column(colnames(table))) {
    abort_file(source, c(
      x = "Its columns {list_labels(colnames(table))} could be states, or hold
           the moves of units.",
      i = "Use {.code layout = \"matrix\"}, or name the columns in {.arg from}
           and {.arg to}."
    ), "ambiguous")
  }
  table
}

# `table` (matrix or dgCMatrix) under `rename`. Lines that come to share a label
# are added together.
rename_table <- function(source, table, rename) {
  if (is.null(rename)) {
    return(table)
  }
  if (is.null(unlist(dimnames(table)))) {
    dimnames(table) <- lapply(dim(table), seq_len)
  }
  old <- dimnames(table)
  new <- lapply(old, function(labels) {
    if (!is.null(labels)) {
      rename_labels(source, check_labels(labels, "file"), rename)
    }
  })
  report_renamed(source, rename)
  if (!any(vapply(new, anyDuplicated, 0L))) {
    dimnames(table) <- new
    return(table)
  }
  rows <- new[[1L]] %||% new[[2L]]
  columns <- new[[2L]] %||% rows
  if (!identical(c(length(rows), length(columns)), dim(table))) {
    square_table(table, "file")
  }
  members <- function(labels) Matrix::fac2sparse(factor(labels, unique(labels)))
  merged <- members(rows) %*% table %*% Matrix::t(members(columns))
  if (is_sparse(table)) merged else Matrix::as.matrix(merged)
}

# Refuses `rows` and `columns` (character or NULL) that spell a state in two
# ways, or leave it without a label.
check_sides <- function(source, rows, columns) {
  if (any(c(rows, columns) %in% c("", NA))) {
    abort_file(source, c(
      x = "A {if (any(rows %in% c('', NA))) 'row' else 'column'} of numbers has
           no label.",
      i = "Label it or remove it. A line with too many fields can cause this."
    ), "states")
  }
  rows_only <- setdiff(rows, columns)
  columns_only <- setdiff(columns, rows)
  lone <- c(rows_only, columns_only)
  value <- suppressWarnings(as.double(lone))
  key <- ifelse(is.na(value), lookalike_key(lone), value)
  is_row <- seq_along(lone) <= length(rows_only)
  twin <- match(key[is_row], key[!is_row])
  at <- which(!is.na(twin))[1L]
  if (!is.na(at)) {
    abort_file(source, c(
      x = "The row {quoted(rows_only[at])} and the column
           {quoted(columns_only[twin[at]])} {lookalike_text}.",
      i = "Give each state one label with {.arg rename}."
    ), "states")
  }
}
