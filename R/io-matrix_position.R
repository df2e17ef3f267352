# Finds where a matrix, and its labels, lie in a grid.
#
# Its "position" has the row of the `header` and the column of the `labels`
# (each may be NULL), and the `first` row and `left` column of the entries.

# The position in `grid`, given the user's `header` (NULL or logical). It also
# has the `grid`, perhaps rearranged, its `numeric` cells (logical matrix), and
# the labels `across` and `down` (character or NULL).
locate_matrix <- function(source, grid, header) {
  if (!isFALSE(header)) grid <- align_header(grid)
  numeric <- looks_numeric(grid)
  order <- labels_first(grid, numeric)
  if (is.unsorted(order)) {
    note_repair(source, "Took the row labels from a later column.")
    grid <- grid[, order]
    numeric <- numeric[, order]
  }
  position <- if (!isFALSE(header)) matched_position(grid, numeric, header)
  position <- position %||% unmatched_position(source, grid, numeric, header)
  c(position, list(
    grid = grid, numeric = numeric,
    across = if (!is.null(position$header)) grid[position$header, ],
    down = if (!is.null(position$labels)) grid[, position$labels]
  ))
}

# `grid` with a header that lacks its corner, as write.table() and text aligned
# by spaces leave it, moved over its columns.
align_header <- function(grid) {
  width <- ncol(grid)
  full <- which(rowSums(grid != "") == width)[1L]
  if (is.na(full) || full == 1L || width == 1L) {
    return(grid)
  }
  header <- grid[full - 1L, ]
  below <- grid[full:nrow(grid), 1L]
  if (identical(unname(which(header == "")), width) && !anyDuplicated(header) &&
    !anyDuplicated(below) && sum(below %in% header) > (width - 1L) / 2) {
    grid[full - 1L, ] <- c("", header[-width])
  }
  grid
}

# An order of the columns of `grid` that puts the row labels first, if they
# stand to the right of the entries.
labels_first <- function(grid, numeric) {
  all <- seq_len(ncol(grid))
  rows <- which(rowSums(numeric) > max(rowSums(numeric)) / 2)
  if (length(rows) == 0L || !all(numeric[rows, 1L])) {
    return(all)
  }
  above <- grid[seq_len(rows[1L] - 1L), ]
  labels <- Find(function(column) {
    !any(numeric[rows, column]) &&
      any(grid[rows, column] %in% above[above != ""])
  }, all)
  union(labels, all)
}

# The position whose header repeats most of the labels down its side, or NULL.
matched_position <- function(grid, numeric, header) {
  for (column in seq_len(min(ncol(grid) - 1L, 3L))) {
    rows <- seq_len(min(nrow(grid) - 1L, 30L))
    if (!isTRUE(header)) {
      # A number in the corner is an entry, and no header comes after entries.
      entries <- rowSums(numeric[, seq_len(column), drop = FALSE]) > 0 &
        rowSums(numeric) > ncol(grid) / 2
      rows <- rows[cumsum(entries)[rows] == 0]
    }
    down <- fold_numbers(grid[, column])
    scores <- vapply(rows, function(row) {
      across <- fold_numbers(grid[row, -seq_len(column)])
      shared <- across[across %in% down[-seq_len(row)] & across != ""]
      by_chance <- all(looks_numeric(shared)) &&
        length(shared) < length(across) / 2
      if (by_chance) 0 else length(shared)
    }, 0)
    if (any(scores > 0)) {
      row <- rows[which.max(scores)]
      return(list(
        header = row, labels = column, first = row + 1L, left = column + 1L
      ))
    }
  }
  NULL
}

# The position of a table whose sides do not share their labels.
unmatched_position <- function(source, grid, numeric, header) {
  entries <- rowSums(numeric)
  if (max(entries) == 0) abort_no_numbers(source)
  first <- which(entries > max(entries) / 2 | numeric[, 1L])[1L]
  body <- which(entries > 0 & seq_along(entries) >= first)
  left <- which(colSums(grid[body, , drop = FALSE] != "") > 0)[1L]
  top <- if (!isFALSE(header)) plain_header(source, grid, body, header)
  body <- body[body > (top %||% 0L)]
  words <- sum(!numeric[body, left] & grid[body, left] != "")
  labelled <- words >= length(body) / 2 || any(grid[top, left] == "")
  list(
    header = top, labels = if (labelled) left,
    first = if (is.null(top)) first else top + 1L, left = left + labelled
  )
}

# The row of `grid` that heads its rows of numbers, `body` (integer), or NULL.
plain_header <- function(source, grid, body, header) {
  filled <- rowSums(grid != "")
  wide <- filled >= max(filled[body]) - 1 & filled > (grid[, 1L] != "")
  above <- which(wide[seq_len(body[1L] - 1L)])
  numbers <- grid[body, , drop = FALSE]
  if (length(above) > 0L) {
    max(above)
  } else if (header %||% is_numbered_header(source, numbers)) {
    body[1L]
  }
}

# Is the first row of `cells` (a grid of numbers) a header that numbers the
# states? If the first column does so too, the table could be read either way.
is_numbered_header <- function(source, cells) {
  if (is_numbering(cells[1L, -1L]) && is_numbering(cells[-1L, 1L]) &&
    cells[1L, 1L] %in% c("0", "")) {
    abort_file(source, c(
      x = "Its first row and column could be labels or entries.",
      i = "Say which with {.code header = TRUE} or {.code FALSE}."
    ), "ambiguous")
  }
  nrow(cells) == ncol(cells) + 1L && is_numbering(cells[1L, ])
}

# Do `cells` (character or NULL) count from 0 or from 1?
is_numbering <- function(cells) {
  length(cells) > 1L &&
    (all(cells == seq_along(cells)) || all(cells == seq_along(cells) - 1L))
}
