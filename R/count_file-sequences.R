# Counts lines of paths, and FASTA, in chunks.

# A line is cut only past this many bytes, which no title or comment reaches.
longest_whole_line <- 2^16

# The tally of `source`, whose `layout` (string) is "paths" or "fasta".
# `arguments` and `options` (lists) are count_file()'s.
tally_sequences <- function(source, layout, arguments, options) {
  check_clock_keys(options[["by"]])
  options <- sequence_options(layout, arguments, options)
  tally <- new_tally(arguments, options)
  fasta <- layout == "fasta"
  progress <- new.env()
  if (!fasta) {
    top <- collect_notes(source, path_lines(source, options$skip))$value
    if (isTRUE(options$header) && length(top) > 1L) top <- top[-1L]
    progress$sep <- path_separator(source, top, options)
  }
  marks <- sub("^ $", " \t", progress$sep %||% "")
  skip <- options$skip
  options$skip <- 0
  # Does the next chunk go on with the last path?
  continues <- FALSE
  take <- function(chunk) {
    piece <- if (fasta) {
      read_chunk(source, chunk, fasta_piece(source, options, continues))
    } else {
      lines_piece(source, chunk, options, progress, continues)
    }
    if (!is.null(piece)) {
      tally_piece(tally, piece, continues)
      continues <<- fasta || isTRUE(chunk$unfinished)
    }
    TRUE
  }
  cut_line <- function(bytes) {
    remarks <- if (fasta) ">; \t" else if (continues) "" else "#%`"
    whole <- !fasta && (!progress$sep %in% field_separators ||
      isTRUE(options$header) && is.null(progress$header))
    cut_long_line(bytes, marks, remarks, whole)
  }
  notes <- each_chunk(source, skip, options$chunk_size, marks, take, cut_line)
  show_notes(source, notes)
  report_lines(source, options, progress)
  tally
}

# The `piece` and the `rest` of `bytes` (raw), which hold no line end. They are
# cut after one of `marks`, or anywhere if that string is empty. A line stays
# `whole` if that is TRUE, if it is short, or if it begins with one of the
# characters of `remarks` (string).
cut_long_line <- function(bytes, marks, remarks, whole) {
  if (whole || length(bytes) < longest_whole_line ||
    bytes[1L] %in% charToRaw(remarks)) {
    return(list(piece = raw(), rest = bytes))
  }
  core(cpp_cut_chunk(raw(), bytes, marks, marks, marks == "", FALSE))
}

# fields_piece() for `chunk`, which `continues` (logical) a line or not.
lines_piece <- function(source, chunk, options, progress, continues) {
  # Where a line is cut, a stand-in field on each side keeps the empty ones.
  unfinished <- isTRUE(chunk$unfinished)
  read <- read_chunk(source, chunk, line_fields(source, options, progress),
    before = if (continues) paste0("x", progress$sep) else "",
    after = if (unfinished) "x" else ""
  )
  if (!is.null(read)) {
    read$widths[1L] <- read$widths[1L] - continues - unfinished
    read$fields <- read$fields[continues + seq_len(sum(read$widths))]
    fields_piece(source, read, options, progress, continues)
  }
}
