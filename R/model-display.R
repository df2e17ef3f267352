# The text and tables that the models share.

# The positive chances or rates of `chain` (a model of one matrix), as from
# matrix_cells().
row_cells <- function(chain) {
  move_cells(member_matrix(chain))
}

# Prints the rows of `chain` (a model that does not vary), or the first few.
say_rows <- function(chain, digits = 4L) {
  show <- function(x) format_number(signif(x, digits), digits)
  if (model_order(chain) == 1L) {
    cells <- matrix_cells(member_matrix(chain))
    return(say_matrix(chain$states, cells, show))
  }
  rows <- seq_len(min(nrow(chain$matrix), 27L))
  columns <- seq_len(min(length(chain$states), 12L))
  values <- as.matrix(chain$matrix[rows, columns, drop = FALSE])
  cat("\n")
  print(quote = FALSE, right = TRUE, matrix(
    ifelse(values == 0, ".", show(values)), length(rows),
    dimnames = list(
      history = history_labels(rows, short_labels(chain$states), chain$order),
      to = short_labels(chain$states[columns])
    )
  ))
  if (length(rows) < nrow(chain$matrix)) {
    say(
      "The first of ", format_count(nrow(chain$matrix)), " histories are shown."
    )
  }
}

# The summary of a model: its `text` (string), and a `table` (data frame or
# NULL) under `heading` (string).
new_model_summary <- function(text, heading, table) {
  structure(list(text = text, heading = heading, table = table),
    class = "ergodic_model_summary"
  )
}

#' @export
print.ergodic_model_summary <- function(x, ...) {
  check_print_dots(...)
  say(x$text)
  if (!is.null(x$table)) say_table(x$heading, x$table, 30L)
  if (!is.null(x$intervals)) {
    say_table(interval_heading(x), x$intervals, 30L)
  }
  invisible(x)
}

#' @export
as.data.frame.ergodic_model_summary <- function(x, ...) {
  finish_frame(as.data.frame(x$table), ...)
}

# A confidence `level` (number) as a percentage.
level_text <- function(level) {
  paste0(format_number(100 * level, 6L), "%")
}

# The heading of the intervals of `x` (list with a `level`).
interval_heading <- function(x) {
  paste0("Estimates with ", level_text(x$level), " intervals")
}
