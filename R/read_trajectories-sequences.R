# Histories that are not tables: one path to a line, and FASTA. Both are read a
# piece at a time: all of the file, or one chunk of count_file(). A piece of
# paths is a list of `states`, `codes`, `lengths` and any `ids`.

# The trajectories in `source`, whose `layout` (string) is "paths" or "fasta".
# `options` (list) are from history_options().
read_sequences <- function(source, layout, options) {
  if (layout == "fasta") {
    return(do.call(new_trajectories, fasta_piece(source, options)))
  }
  progress <- new.env()
  read <- if (is_workbook(source)) {
    sheet_fields(source, options)
  } else {
    line_fields(source, options, progress)
  }
  piece <- fields_piece(source, read, options, progress)
  check_first_path(source, options, progress)
  # A spreadsheet pads short lines with empty fields.
  known <- which(!is.na(piece$codes))
  path <- rep.int(seq_along(piece$lengths), piece$lengths)
  position <- sequence(piece$lengths)
  lengths <- numeric(length(piece$lengths))
  lengths[path[known]] <- position[known]
  new_trajectories(
    piece$states, piece$codes[position <= lengths[path]], lengths[lengths > 0]
  )
}

# The `fields` of the rows of a workbook's sheet, and the `widths` of the rows.
sheet_fields <- function(source, options) {
  grid <- workbook_grid(source, options$sheet)
  rows <- which(rowSums(grid != "") > 0 & seq_len(nrow(grid)) > options$skip)
  if (isTRUE(options$header)) rows <- rows[-1L]
  if (length(rows) == 0L) abort_no_data("file")
  list(
    fields = c(t(grid[rows, , drop = FALSE])),
    widths = rep(ncol(grid), length(rows))
  )
}

# The same for the lines of a text. `progress` (environment) carries what one
# piece of a file has shown to the next.
line_fields <- function(source, options, progress) {
  lines <- path_lines(source, options$skip)
  if (isTRUE(options$header) && is.null(progress$header)) {
    progress$header <- lines[1L]
    lines <- lines[-1L]
  }
  if (length(lines) == 0L) abort_no_data("file")
  split_paths(source, lines, options$sep %||% path_separator(lines))
}

# The lines of `source` below `skip` (number) that are not empty or comments.
path_lines <- function(source, skip) {
  lines <- split_lines(source_text(source))
  filled <- seq_along(lines) > skip & grepl("[^ \t]", lines, useBytes = TRUE)
  comment <- filled & grepl("^([#%]( |$)|```)", lines)
  if (any(comment)) {
    note_repair(source, "Skipped {count_of(count, 'comment line')}.",
      count = sum(comment)
    )
  }
  if (!any(filled & !comment)) abort_no_data("file")
  lines[filled & !comment]
}

# The first of the usual separators that many of `lines` (character) have.
path_separator <- function(lines) {
  records <- bare_records(paste(utils::head(lines, 200L), collapse = "\n"))
  records <- gsub_bytes("\\xc2\\xa0", " ", records)
  having <- vapply(c("\t", ";", "|", ",", " "), function(sep) {
    sum(field_counts(records, sep) > 1L)
  }, 0)
  names(which(having >= max(having) / 2))[1L]
}

# The `fields` of `lines` (character) between `sep` (string), and the `widths`
# of the lines.
split_paths <- function(source, lines, sep) {
  if (sep == " ") {
    sep <- ""
    # Text copied from a web page has no-break spaces.
    lines <- cpp_replace_unquoted(lines, "\u00a0", " ")
  }
  # Reading the bytes keeps UTF-8 intact in any locale.
  read <- function(reader, ...) {
    connection <- rawConnection(charToRaw(paste0(lines, "\n", collapse = "")))
    on.exit(close(connection))
    guard_read(source, reader(connection,
      sep = sep, quote = "\"", comment.char = "", blank.lines.skip = FALSE, ...
    ))
  }
  widths <- read(utils::count.fields)
  fields <- read(scan,
    what = "", na.strings = character(), strip.white = TRUE, quiet = TRUE,
    encoding = "UTF-8"
  )
  if (anyNA(widths) || sum(widths) != length(fields)) {
    abort_file(source, c(
      x = "A field runs on into the next line.",
      i = "Look for a quote that is never closed."
    ))
  }
  list(fields = fields, widths = widths)
}

# The piece of paths in `read` (list of `fields` and `widths`). For
# check_first_path(), `progress` gains the states of the `opening` line, those
# that come `later`, and the number of lines.
fields_piece <- function(source, read, options, progress) {
  states <- field_states(source, read$fields, options$rename)
  n <- tabulate(states, nlevels(states))
  if (is.null(progress$opening)) {
    opening <- states[seq_len(read$widths[1L])]
    progress$opening <- as.character(opening[!is.na(opening)])
    n <- n - tabulate(opening, nlevels(states))
  }
  progress$later <- union(progress$later, levels(states)[n > 0L])
  progress$n_lines <- sum(progress$n_lines, length(read$widths))
  list(
    states = levels(states), codes = as.integer(states), lengths = read$widths
  )
}

# Reports a first path that shares no state with the many after it, as a title
# would.
check_first_path <- function(source, options, progress) {
  first <- progress$opening
  if (is.null(options$header) && length(first) > 0L && progress$n_lines > 2 &&
    !anyDuplicated(c(first, progress$later))) {
    note_doubt(source, "The first line, {row_excerpt(first)}, shares no state
      with the others, and is kept as a path. If it is a title, use
      `header = TRUE` or `skip`.", "header")
  }
}

# The piece of paths in the FASTA text of `source`, which `continues` (logical)
# a record or else must begin with a heading.
fasta_piece <- function(source, options, continues = FALSE) {
  text <- source_text(source)
  read <- core(cpp_read_fasta(text, options$skip, continues))
  if (read$bad_line > 0 && length(read$lengths) == 0L) {
    abort_file(source, c(
      x = "A FASTA file must begin with a record's {.code >} line.",
      i = "Add one, or pass over a title with {.arg skip}."
    ))
  } else if (read$bad_line > 0) {
    abort_file(source, c(
      x = "Line {file_line(source, read$bad_line)} holds more than the letters
           of a sequence:
           {row_excerpt(trimws(split_lines(text)[read$bad_line]))}.",
      i = "A comment must begin with a semicolon."
    ))
  }
  if (length(read$lengths) == 0L) abort_no_data("file")
  states <- field_states(source, read$letters, options$rename)
  core(cpp_recode_in_place(read$codes, as.integer(states)))
  Encoding(read$names) <- "UTF-8"
  list(
    states = levels(states), codes = read$codes, lengths = read$lengths,
    ids = read$names
  )
}
