#' Read transition counts from a file
#'
#' Reads a table of counts as [read_chain()] reads a chain, or counts the moves
#' in a file of histories.
#'
#' The file is taken to hold histories if `layout` or its extension says so, or
#' if an argument such as `state` or `columns` is given. The result is then that
#' of [transition_counts()] on [read_trajectories()].
#'
#' No row sum can vouch for a table of counts, so it is read more strictly than
#' a chain: an empty cell is an error, and totals must add up.
#'
#' @section One move to a row:
#' Each row of a table with the columns `from` and `to` is one move, or as many
#' as its column `n` says. Repeated moves add up. A move from or to a missing
#' state, which is empty or listed in `na`, is skipped with a note. Paths are
#' not rebuilt from the rows, so the design is unknown unless it is stated.
#'
#' If you name `from` and `to`, only a column that you name in `n` is a count.
#' If another is named as counts are, you are asked: `n = FALSE` passes over it.
#' If you name none, the header decides:
#' * A column such as `n`, `count` or `freq` holds the counts. So does `weight`
#'   or `value`, unless moves repeat and there are further columns.
#' * Otherwise each row is one move, and other columns are skipped with a note.
#' * But a single further column of numbers, not named as an id or a time, could
#'   be either. It is taken for counts, with a warning, only if it comes last,
#'   is not in rising order, and no move repeats. Else it is an error.
#'
#' @inheritParams read_chain
#' @param ... For a table, `design` and `states` as in [transition_counts()].
#'   For rows of moves, also `na`. For histories, further named arguments to
#'   [read_trajectories()].
#' @param lag Whole number, for histories, as in [transition_counts()].
#' @param layout String: one of the layouts below, or of [read_trajectories()].
#' @param drop Vector of labels of states to remove from a table, with the moves
#'   into and out of them.
#' @param absorbing Vector of labels of states that are never left, and so need
#'   no row in a table. Any other missing row is reported. For histories, it is
#'   as in [trajectories()], and so are `from`, `to` and `n`.
#' @param from,to,n Names or positions of the columns of a table that has one
#'   move to a row, or `n` of them. Positions need `header`.
#' @inheritSection read_chain Layouts of tables
#' @inheritSection read_chain Repairs to tables
#'
#' @return An `ergodic_counts`, as from [transition_counts()].
#' @seealso [read_chain()] for the rules on labels, and the limits.
#' @examples
#' file <- tempfile(fileext = ".csv")
#' writeLines(c(";good;bad;Total", "good;90;10;100", "bad;-;45;45"), file)
#' read_counts(file, design = "cohort")
#'
#' writeLines(c("Loan,Was,Is", "101,A,B", "102,A,B", "103,B,A"), file)
#' read_counts(file, from = "Was", to = "Is")
#' @export
read_counts <- function(file, ..., header = NULL, layout = NULL, sheet = NULL,
                        rename = NULL, encoding = "UTF-8", sep = NULL,
                        dec = NULL, blank_zero = FALSE, totals = NULL,
                        drop = NULL, absorbing = NULL, from = NULL, to = NULL,
                        n = NULL, lag = 1) {
  check_path(file)
  lag <- check_lag(lag)
  if (!is.null(layout)) check_choice(layout, c(table_layouts, history_layouts))
  dots <- list(...)
  given <- rlang::names2(dots)
  if (all(given != "")) check_given_once(dots)
  moves <- list(from = from, to = to, n = n)
  by_moves <- any(vapply(moves, is_given, NA)) &&
    !any(given %in% c("end", "state", "columns")) &&
    !any(layout %in% history_layouts)
  if (by_moves) {
    layout <- check_choice(layout %||% "edges", "edges", "layout")
    check_unused(list(lag = if (lag > 1) lag), "histories")
    moves$steps <- identical(dots[["step"]], "visit")
    given <- setdiff(given, if (moves$steps) "step")
    check_passed_on(given, c("design", "states", "na"))
  }
  histories <- any(
    layout %in% history_layouts,
    given %in% setdiff(path_arguments, c("na", "states")), lag > 1,
    is.null(layout) && !is.null(extension_layout(file_extension(file)))
  )
  if (histories) {
    check_unused(
      list(dec = dec, totals = totals, drop = drop), "a table of counts"
    )
    paths <- read_trajectories(file, ...,
      header = header, layout = layout, sheet = sheet, rename = rename,
      encoding = encoding, sep = sep, absorbing = absorbing, from = from,
      to = to, n = n
    )
    return(check_some_moves(count_paths(paths, lag), "file"))
  }
  check_passed_on(given, c("design", "states", "na"))
  source <- open_source(file, encoding)
  table <- source_table(source, header, layout, sheet, rename, sep, list(
    dec = dec, blank_zero = blank_zero, totals = totals, counts = TRUE,
    shares = FALSE, rates = FALSE, moves = c(moves, list(na = dots$na)),
    keep = c(given_labels(drop), given_labels(absorbing))
  ))
  table <- settle_count_sides(source, table, dots$states, drop, absorbing)
  report_twins(source, union(rownames(table), colnames(table)))
  counts <- table_counts(table, "file", dots$design, dots$states, FALSE)
  counts$notes <- c(source$notes, counts$notes)
  counts
}

# `table` (matrix or dgCMatrix) without the states in `drop`. Reports those that
# lack a row and are not `absorbing`, or lack a column. `states` is the user's.
settle_count_sides <- function(source, table, states, drop, absorbing) {
  drop <- if (!is.null(drop)) check_labels(drop, "drop")
  absorbing <- if (!is.null(absorbing)) check_labels(absorbing, "absorbing")
  if (is.null(rownames(table)) || is.null(colnames(table))) {
    table <- square_table(table, "file", states, c(drop, absorbing))
  }
  rows <- rownames(table)
  columns <- colnames(table)
  all <- union(rows, columns)
  if (!is.null(drop)) match_states(drop, all, "drop", "the table")
  if (!is.null(absorbing)) {
    match_states(absorbing, all, "absorbing", "the table")
  }
  cells <- matrix_cells(table)
  left <- rows[cells$from][rows[cells$from] != columns[cells$to]]
  if (any(absorbing %in% left)) {
    abort_file(source, c(
      x = "It has moves out of {list_labels(intersect(absorbing, left))}.",
      i = "A state in {.arg absorbing} is never left."
    ), "states")
  }
  report_lone_sides(
    source, setdiff(columns, c(rows, drop, absorbing)),
    setdiff(rows, c(columns, drop)), is.null(states)
  )
  if (is.null(drop)) {
    return(table)
  }
  kept <- table[!rows %in% drop, !columns %in% drop, drop = FALSE]
  note_repair(source, "Dropped {list_labels(drop)}, and with that
    {count_of(sum(table) - sum(kept), 'move')}.")
  kept
}

# Reports the labels that are `rowless` or `columnless` (character). One of each
# may be one state misspelt, so if `strict` (logical) that is refused.
report_lone_sides <- function(source, rowless, columnless, strict) {
  if (strict && length(rowless) > 0L && length(columnless) > 0L) {
    abort_file(source, c(
      x = "It has no row for {list_labels(rowless)}, and no column for
           {list_labels(columnless)}.",
      i = "If a state has two spellings, use {.arg rename}. If not, name the
           states without a row in {.arg absorbing} or {.arg drop}."
    ), "ambiguous")
  }
  if (length(rowless) > 0L) {
    note_repair(source, "Found no row for {list_labels(rowless)}, so no move out
      is counted. If a column is not a state, name it in `drop`.")
  }
  if (length(columnless) > 0L) {
    note_repair(source, "Found no column for {list_labels(columnless)}, so no
      move in is counted. If a row is not a state, name it in `drop`.")
  }
}
