# The header of a table of histories, and the columns that the user asks for.

# The arguments whose names show which line is the header.
named_roles <- c(
  "id", "time", "end", "state", "columns", "from", "to", "status"
)

# Where the table begins in `grid`, its first lines. `arguments` (list) are for
# trajectories(), and `options` (list) holds `header` and `skip`. Gives the
# `names` of the columns, whether it is `headed`, and the `row` of the grid that
# holds the header or else the first data.
find_header <- function(source, grid, arguments, options) {
  rows <- which(as.double(rownames(grid)) > options$skip)
  rows <- utils::head(rows[rowSums(grid[rows, , drop = FALSE] != "") > 0], 200L)
  if (length(rows) == 0L) abort_empty_file(source)
  filled <- grid[rows, , drop = FALSE] != ""
  reach <- max.col(filled, "last")
  if (isFALSE(options$header)) {
    return(list(
      names = paste0("V", seq_len(max(reach))), headed = FALSE, row = rows[1L]
    ))
  }
  lead <- grid[rows, 1L]
  at <- named_row(grid, rows, arguments) %||%
    first_full_row(filled, reach, lead)
  note_skipped_rows(source, grid, rows[seq_len(at - 1L)], "above the table")
  names <- unname(grid[rows[at], seq_len(reach[at])])
  # write.table() leaves the column of row numbers out of its header.
  below <- -seq_len(at)
  if (all(lead[below] == seq_along(lead[below])) &&
    isTRUE(stats::median(reach[below]) == length(names) + 1L)) {
    names <- c("", names)
  }
  list(names = names, headed = TRUE, row = rows[at])
}

# The first row of `filled` (logical matrix) that is as wide as most. The rows
# `reach` (integer) so far, and begin with the cells `lead` (character).
first_full_row <- function(filled, reach, lead) {
  usual <- stats::median(reach)
  full <- rowSums(filled) >= max(min(usual, 2), usual / 2) &
    !grepl("^(# |```|sep=)", lead)
  at <- c(which(full & reach >= usual), 1L)[1L]
  numbered <- at > 1L && lead[at] == "1" && reach[at - 1L] == usual - 1
  at - numbered
}

# Which of `rows` (integer) of `grid` first holds the most names asked for.
named_row <- function(grid, rows, arguments) {
  asked <- arguments[named_roles]
  wanted <- fold_labels(c(unlist(Filter(is.character, asked)), character()))
  if (length(wanted) == 0L) wanted <- "state"
  found <- vapply(utils::head(rows, 50L), function(row) {
    sum(wanted %in% fold_labels(grid[row, ]))
  }, 0)
  if (max(found) > 0) which.max(found)
}

# `arguments` (list), with the columns that they name spelled as in `names`
# (character), the header of `source`. `roles` (character) are the arguments
# that default to a column of their own name.
respell_columns <- function(source, names, arguments, roles) {
  folded <- fold_labels(names)
  folded[folded %in% folded[duplicated(folded)]] <- NA
  for (role in c(named_roles, "covariates", "weight", "n", "until")) {
    asked <- arguments[[role]] %||%
      if (role %in% roles && role %in% c(names, folded)) role
    if (!is.character(asked)) next
    found <- names[match(fold_labels(asked), folded, incomparables = NA)]
    other <- !asked %in% names & !is.na(found)
    if (any(other)) {
      note_repair(source, "Took the column {list_labels(found[other])} for
                           {list_labels(asked[other])}.")
    }
    if (role == "covariates") {
      names(asked) <- ifelse(rlang::have_name(asked), names(asked), asked)
    }
    arguments[[role]] <- replace(asked, other, found[other])
  }
  arguments
}

# The rows of data in `grid`, given its `top` from find_header().
rows_below <- function(grid, top) {
  grid[seq_len(nrow(grid)) >= top$row + top$headed, , drop = FALSE]
}

# The first columns of `grid` as a list, with the `names` (character).
grid_columns <- function(grid, names) {
  stats::setNames(lapply(seq_along(names), \(at) unname(grid[, at])), names)
}

# A data frame with the columns `names` (character) and no rows.
header_frame <- function(names) {
  list2DF(stats::setNames(rep(list(logical()), length(names)), names))
}

# Refuses `fields` (list of columns) that hold anything past the first `width`.
# `line` (number) is the line of their first row.
check_row_widths <- function(source, fields, width, line) {
  for (column in fields[-seq_len(width)]) {
    row <- which(!is_blank_field(column))[1L]
    if (!is.na(row)) abort_wide_line(source, line + row - 1, width, "shape")
  }
}

is_blank_field <- function(column) {
  if (is.character(column)) is.na(column) | column == "" else is.na(column)
}

# Refuses a header that shows among the `states` (character) under it. `names`
# (character) head the columns of states. `options` (list) has the user's
# `header`, and is `quiet` if they listed the states.
check_header_states <- function(source, names, states, options) {
  if (all(names %in% states) && !isTRUE(options$quiet)) {
    note_doubt(source, "The header {list_labels(names)} also occurs as a state.
      Say with `header` whether the file has one. If it repeats one, remove the
      copy.", "header", answered = !is.null(options$header))
  }
}
