# Histories that are not tables: one path to a line, and FASTA. Both are read a
# piece at a time: all of the file, or one chunk of count_file(). A piece of
# paths is a list of `states`, `codes`, `lengths` and any `ids`.

# The trajectories in `source`, whose `layout` (string) is "paths" or "fasta".
# `arguments` (list) are the user's, and `options` from history_options().
read_sequences <- function(source, layout, arguments, options) {
  options <- sequence_options(layout, arguments, options)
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
  report_lines(source, options, progress)
  # A spreadsheet pads short lines with empty fields.
  known <- which(!is.na(piece$codes))
  path <- rep.int(seq_along(piece$lengths), piece$lengths)
  position <- sequence(piece$lengths)
  lengths <- numeric(length(piece$lengths))
  lengths[path[known]] <- position[known]
  new_trajectories(
    piece$states, piece$codes[position <= lengths[path]], lengths[lengths > 0],
    piece$ids[lengths > 0]
  )
}

# `options`, with whether the user says that the lines are `named` or `unnamed`.
# Refuses any of the user's `arguments` that `layout` has no use for.
sequence_options <- function(layout, arguments, options) {
  taken <- c(loose_arguments, if (layout == "paths") "id")
  if (identical(arguments[["step"]], "visit")) taken <- c(taken, "step")
  check_unused(arguments[setdiff(names(arguments), taken)], "a long table")
  if (layout == "fasta") check_unused(options["sep"], "not in FASTA")
  id <- arguments[["id"]]
  if (is_given(id) && !(is_number(id) && id == 1)) {
    abort(c(
      "For lines of paths, {.arg id} can only be 1: the first field.",
      x = "It is {describe(id)}."
    ), "column")
  }
  c(options, named = is_given(id), unnamed = isFALSE(id))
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
  progress$sep <- progress$sep %||% path_separator(source, lines, options)
  split_paths(source, lines, progress$sep)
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

# The `fields` of `lines` (character) between `sep` (string), and the `widths`
# of the lines.
split_paths <- function(source, lines, sep) {
  if (!sep %in% field_separators) {
    # A table of one column may have each of its lines in quotes.
    lines <- gsub_bytes("^\"([^\"]*)\"$", "\\1", lines)
    if (!nzchar(trimws(sep)) || !any(grepl("\"", lines, fixed = TRUE))) {
      return(split_joined(lines, sep))
    }
    lines <- cpp_replace_unquoted(lines, as_utf8(trimws(sep)), "\t")
    sep <- "\t"
  }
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

# The piece of paths in `read` (list of `fields` and `widths`). Its first line
# `continues` (logical) one of the last piece, or not.
fields_piece <- function(source, read, options, progress, continues = FALSE) {
  begins <- read$widths > 0 & seq_along(read$widths) > continues
  first <- (cumsum(read$widths) - read$widths + 1)[begins]
  ids <- NULL
  if (options$named && any(begins)) {
    ids <- replace(character(length(begins)), begins, read$fields[first])
    read <- list(fields = read$fields[-first], widths = read$widths - begins)
  }
  states <- field_states(source, read$fields, options$rename)
  watch_lines(progress, states, read$widths, if (!options$named) first)
  progress$n_lines <- sum(progress$n_lines, begins)
  list(
    states = levels(states), codes = as.integer(states), lengths = read$widths,
    ids = ids
  )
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
