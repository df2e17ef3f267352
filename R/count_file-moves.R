# Counts a table with one move to a row, or `n` of them, in chunks.

# The counts of `source`. `asked` (list) has the user's `from`, `to` and `n`,
# and `arguments` and `options` (lists) are the rest of count_file()'s.
count_move_rows <- function(source, asked, design, arguments, options) {
  asked$steps <- identical(arguments[["step"]], "visit")
  if (asked$steps) arguments$step <- NULL
  check_unused(
    c(arguments[setdiff(names(arguments), c("na", "states", "absorbing"))],
      lag = if (options$lag > 1) options$lag
    ),
    "histories, without `from` and `to`"
  )
  plan <- plan_moves(source, asked, options)
  # The distinct moves so far, in the order of their first appearance.
  moves <- NULL
  add <- function(rows) {
    rows <- data.table::rbindlist(list(moves, rows))
    move <- data.table::frankv(rows, setdiff(names(rows), "n"),
      ties.method = "dense"
    )
    check_memory(200 * max(move), "Keeping the distinct moves")
    moves <<- lapply(rows, `[`, !duplicated(move))
    moves$n <<- as.vector(rowsum(rows$n, move, reorder = FALSE))
  }
  notes <- each_table_chunk(source, plan, options, add, read_move_rows)
  show_notes(source, notes)
  report_renamed(source, options$rename)
  ends <- unify_numbers(source, moves[c("from", "to")])
  counts <- count_moves(ends[[1L]], ends[[2L]], moves$n, "file", design,
    arguments[["states"]], arguments[["na"]],
    totals = if (is.null(plan$at$n)) FALSE, sorted = is.null(plan$at$n),
    keys = stats::setNames(
      lapply(moves[plan$keys], typed_labels, decimal_mark(source), options$na),
      options$by
    )
  )
  report_labels(source, counts$states, NULL, arguments)
  counts$notes <- c(source$notes, counts$notes)
  counts
}

# As plan_long(), with the roles `from`, `to`, any `n`, and those of the `keys`.
plan_moves <- function(source, asked, options) {
  grid <- top_grid(source, check_separator(options$sep))
  names <- unlist(Filter(is.character, asked))
  plan <- find_header(source, grid, list(columns = names), options)
  header <- header_frame(plan$names)
  keys <- key_positions(header, options[["by"]])
  asked <- respell_moves(asked, header)
  plan$at <- c(find_move_columns(source, hide_keys(header, keys), asked), keys)
  plan$keys <- names(keys)
  c(plan, list(
    line = as.double(rownames(grid)[plan$row]) + plan$headed,
    text = unlist(plan$at, use.names = FALSE), rename = options$rename,
    threads = options$threads
  ))
}

# A data frame of `from` and `to` (labels), any keys and `n`, from the file at
# the `path` of `source`. As in long_rows(), it is `closed` if a row of totals
# ended it.
read_move_rows <- function(source, plan) {
  fields <- read_long_fields(source, plan)
  check_row_widths(source, fields, length(plan$names), plan$line)
  kept <- !Reduce(`&`, lapply(fields, is_blank_field))
  last <- max(which(kept), 0L)
  ends <- lapply(plan$at[c("from", "to")], function(column) {
    as.character(field_states(source, fields[[column]], plan$rename, TRUE))
  })
  closed <- last > 0L && is_total_row(fields, last) &&
    anyNA(c(ends$from[last], ends$to[last]))
  if (closed) {
    note_repair(source, "Skipped a last row of totals.")
    kept[last] <- FALSE
  }
  n <- rep(1, length(kept))
  if (!is.null(plan$at$n)) {
    text <- fields[[plan$at$n]]
    # "1.000" could be a thousand, which only the whole file could settle.
    plain <- grepl("^[0-9]+([.]00?|([.][0-9]+)?[eE][+]?[0-9]+)?$", text)
    bad <- which(kept & !plain)[1L]
    if (!is.na(bad)) {
      abort_file(source, c(
        x = "Line {file_line(source, plan$line + bad - 1)} has the count
             {quoted(text[bad])}.",
        i = "To be read in chunks, counts must be plain whole numbers.
             {.fn read_counts} reads other spellings."
      ), "entries")
    }
    n[kept] <- as.double(text[kept])
  }
  keys <- lapply(plan$at[plan$keys], function(column) {
    field_labels(source, fields[[column]], TRUE)
  })
  columns <- c(ends, keys, list(n = n))
  structure(list2DF(lapply(columns, `[`, kept)), closed = closed)
}
