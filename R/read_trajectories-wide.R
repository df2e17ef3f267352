# Wide tables of histories: one row for each unit.

# The arguments for trajectories(), its `x` among them, that read `source`.
# `arguments` and `options` (lists) are those of read_trajectories().
read_wide <- function(source, arguments, options) {
  grid <- source_grid(source, options$sheet, check_separator(options$sep),
    spaces = !source$extension %in% c("csv", "tsv")
  )
  top <- find_header(source, grid, arguments, options)
  body <- rows_below(grid, top)
  if (!any(body != "")) abort_no_data("file")
  names <- if (top$headed) top$names else paste0("V", seq_len(ncol(body)))
  fields <- lapply(seq_len(ncol(body)), function(at) unname(body[, at]))
  check_row_widths(source, fields, length(names), as.double(rownames(body)[1L]))

  asked <- respell_columns(source, names, arguments, "id")
  header <- header_frame(names)
  id <- if (!is.null(asked[["id"]])) find_column(header, asked[["id"]], "id")
  kept <- find_kept(header, asked)
  others <- setdiff(which(names != ""), c(id, unlist(kept)))
  columns <- find_columns(header, asked[["columns"]] %||% others, "columns")
  spare <- setdiff(others, if (!is.null(asked[["columns"]])) columns)
  check_no_frequency(grid_columns(body, names)[spare], arguments,
    paths = fields[columns]
  )
  rows <- unit_rows(source, body, fields, columns)
  states <- field_states(source, c(body[rows, columns]), options$rename)
  # Waves are often numbered, as states are.
  if (top$headed && !is_numbering(names[columns])) {
    check_header_states(source, names[columns], levels(states), options)
  }
  frame <- split(states, rep(seq_along(columns), each = length(rows)))
  if (is.null(asked[["columns"]])) {
    check_all_states(source, frame, names[columns])
  }
  if (!is.null(id)) frame$id <- fields[[id]][rows]
  if (anyDuplicated(frame$id)) {
    note_repair(source, "The unit {quoted(frame$id[anyDuplicated(frame$id)])}
      has several rows. Each is a path of its own.")
  }
  keys <- key_roles(kept$covariates)
  single <- unlist(kept[names(kept) != "covariates"])
  frame <- c(frame, lapply(c(keys, single), function(column) {
    typed_fields(source, as_label(fields[[column]][rows]), options$na,
      names[column], as.double(rownames(body))[rows]
    )
  }))
  c(as.list(stats::setNames(nm = names(single))), list(
    x = list2DF(frame), columns = seq_along(columns),
    id = if (!is.null(id)) "id",
    covariates = if (length(keys) > 0L) {
      stats::setNames(names(keys), names(kept$covariates))
    }
  ))
}

# The rows of `body` (grid, whose columns are the list `fields`) that belong to
# units. `columns` (integer) hold their states.
unit_rows <- function(source, body, fields, columns) {
  filled <- rowSums(body != "")
  rows <- which(filled > 0)
  if (max(rows) > length(rows)) {
    note_repair(source, "Skipped {count_of(max(rows) - length(rows),
                         'empty row')}.")
  }
  lead <- fields[[1L]]
  foot <- rows[rows > max(which(filled > (lead != "")), 0L)]
  foot <- foot[!lead[foot] %in% body[-foot, columns]]
  note_skipped_rows(source, body, foot, "below the table")
  rows <- setdiff(rows, foot)
  if (length(rows) > 0L && is_total_row(fields, max(rows))) {
    note_repair(source, "Skipped a last row of totals.")
    rows <- rows[-length(rows)]
  }
  if (length(rows) == 0L) abort_no_data("file")
  rows
}

# Refuses a column of `frame` (list of factors, headed `names`) whose values are
# mostly its own, as those of names or covariates are.
check_all_states <- function(source, frame, names) {
  seen <- lapply(frame, function(column) which(tabulate(column) > 0L))
  shared <- tabulate(unlist(seen)) > 1L
  own <- vapply(seen, function(codes) sum(!shared[codes]), 0)
  odd <- which(own > 1 & own > lengths(seen) / 2)[1L]
  if (!is.na(odd)) {
    abort_file(source, c(
      x = "The column {quoted(names[odd])} may not hold states: most of its
           values are in no other.",
      i = "If it names the units, give it as {.arg id}. Or list the columns of
           states in {.arg columns}."
    ), "ambiguous")
  }
}
