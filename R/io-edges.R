# Edge lists in files: a line for each move, with its two states and any value.

# The row of `grid` that names the two ends of the edges, or NULL. `asked`
# (list) has any names that the user gave as `from` and `to`.
edge_header <- function(grid, asked = list()) {
  named <- lapply(Filter(is.character, asked[c("from", "to")]), fold_labels)
  wanted <- utils::modifyList(move_ends, named)
  for (row in seq_len(min(nrow(grid), 30L))) {
    ends <- end_columns(grid[row, ], wanted)
    # A matrix may have "From" and "To" over its labels, or even as states.
    if (!anyNA(ends) && (length(named) > 0L || all(grid[row, -1L] != ""))) {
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
# grid_matrix(). `style$moves` (list) has the user's `from`, `to`, `n` and `na`.
grid_edges <- function(source, grid, header, style) {
  top <- edge_top(source, grid, header, style$moves)
  note_skipped_rows(source, grid, seq_len(top$row - 1L), "above the table")
  body <- rows_below(grid, top)
  at <- 1:3
  if (!is.null(top$names)) {
    frame <- edge_frame(body, top$names)
    at <- find_move_columns(source, frame, respell_moves(style$moves, frame),
      ends = top$ends %||% end_columns(names(frame)), counts = style$counts
    )
    source$heading <- value_meaning(names(frame)[at$n])
    at <- match(unlist(at), colnames(body))
  }
  ends <- body[, at[1:2], drop = FALSE]
  last <- max(which(ends[, 1L] != "" & ends[, 2L] != ""), 0L)
  foot <- seq_len(nrow(body)) > last & !body[, 1L] %in% ends[seq_len(last), ]
  foot[foot] <- rowSums(body[foot, , drop = FALSE] != "") == 1L |
    grepl(total_name, fold_labels(body[foot, 1L]))
  note_skipped_rows(source, body, which(foot), "below the table")
  if (all(foot)) abort_no_numbers(source)
  if (length(at) == 2L && top$headed) {
    check_header_states(source, top$names[at], ends, list(header = header))
  }
  if (style$counts && is.null(top$names) && !top$headed) {
    rows <- body[!foot, , drop = FALSE]
    check_bare_counts(
      source, rows[, 1:2, drop = FALSE], read_decimals(rows[, 3L], ".")
    )
  }
  bare <- length(at) == 2L && sum(top$names != "") == 2L
  if (bare) note_repair(source, "Counted each line as one move.")
  edge_cells_table(source, body[!foot, at, drop = FALSE], style, bare)
}

# Where the edges begin in `grid`: their first `row`, whether that is `headed`,
# any `names` of the columns, and the `ends` where those do not show them.
edge_top <- function(source, grid, header, asked) {
  row <- if (!isFALSE(header)) edge_header(grid, as.list(asked))
  if (!is.null(row)) {
    return(list(row = row, headed = TRUE, names = grid[row, ]))
  }
  filled <- rowSums(grid != "")
  row <- which.max(filled)
  columns <- list(asked[["from"]], asked[["to"]], asked[["n"]])
  if (length(unlist(columns)) > 0L) {
    if (is.null(header) && !any(vapply(columns, is.character, NA))) {
      abort("Columns that are given by position need {.arg header}.", "column")
    }
    names <- if (isFALSE(header)) paste0("V", colnames(grid)) else grid[row, ]
    if (isFALSE(header)) row <- which.max(filled > 1L)
    return(list(row = row, headed = !isFALSE(header), names = names))
  }
  if (ncol(grid) != 3L) {
    abort_file(source, c(
      x = "It has {ncol(grid)} column{?s}, and none named from and to.",
      i = "An edge list needs three: from, to and a value. For counts, name the
           columns in {.arg from}, {.arg to} and any {.arg n}."
    ), "shape")
  }
  headed <- header %||% !looks_numeric(grid[row, 3L])
  list(
    row = row, headed = headed,
    names = if (headed && all(grid[row, ] != "")) grid[row, ],
    ends = stats::setNames(as.integer(colnames(grid)[1:2]), c("from", "to"))
  )
}

# `body` (grid) as a data frame headed `names` (character), with each column in
# its place in the file. One that is mostly numbers becomes numeric.
edge_frame <- function(body, names) {
  places <- as.integer(colnames(body))
  columns <- rep(list(character(nrow(body))), max(places))
  columns[places] <- lapply(seq_along(places), function(column) {
    text <- unname(body[, column])
    distinct <- unique(text)
    if (!isTRUE(mean(looks_numeric(distinct)) >= 0.5)) {
      return(text)
    }
    read_decimals(gsub("[^-0-9.]", "", distinct), ".")[match(text, distinct)]
  })
  names(columns) <- replace(character(max(places)), places, names)
  list2DF(columns)
}

# `asked` (list), with the names of columns spelled as in `frame` (data frame).
respell_moves <- function(asked, frame) {
  lapply(asked, function(name) {
    if (!rlang::is_string(name) || name %in% names(frame)) {
      return(name)
    }
    c(names(frame)[fold_labels(names(frame)) == fold_labels(name)], name)[1L]
  })
}

# The square table of `cells` (grid): from, to, and a value unless each row is a
# move. A `bare` (logical) file has no other column, and its states that are
# never left come last.
edge_cells_table <- function(source, cells, style, bare) {
  # Among single moves, an empty field is a missing state.
  short <- if (ncol(cells) == 3L) which(rowSums(cells == "") > 0)
  if (length(short) > 0L) {
    abort_file(source, c(
      x = "Line {rownames(cells)[short[1L]]} has an empty cell, or too few.",
      i = "Each edge needs two states and a number.", i = error_cells(source)
    ), "entries")
  }
  ends <- lapply(1:2, function(end) as_label(unshield_labels(cells[, end])))
  ends <- unify_numbers(source, ends)
  text <- cells[, -(1:2), drop = FALSE]
  values <- if (ncol(text) == 1L) parse_cells(source, text, style)
  values <- apply_percent(source, values, text, style)
  if (!style$counts) {
    table <- edge_table(ends[[1L]], ends[[2L]], values, "file")
    if (style$rates %||% says_rates(source, table)) {
      return(table)
    }
    table <- check_entries(table, "file")
    return(without_margins(source, table, style$totals, FALSE))
  }
  source$has_moves <- TRUE
  na <- given_labels(style$moves[["na"]])
  ends <- lapply(ends, function(end) replace(end, end %in% na, NA))
  if (is.null(style$moves[["na"]])) {
    report_missing_marks(source, unique(unlist(ends)))
  }
  moves <- complete_moves(source, ends[[1L]], ends[[2L]], values)
  if (is.null(values)) {
    states <- if (bare) {
      sorted <- order(moves$from, moves$to, method = "radix")
      unique(c(moves$from[sorted], moves$to[sorted]))
    } else {
      sort_labels(unique(c(moves$from, moves$to)))
    }
    moves$from <- factor(moves$from, states)
  }
  table <- edge_table(moves$from, moves$to, moves$n, "file", add = TRUE)
  totals <- if (is.null(values)) FALSE else style$totals
  without_margins(source, table, totals, TRUE)
}
