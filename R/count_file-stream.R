# A file read in chunks. A "stream" is a source (see io-source.R) whose `path`
# is its scratch file. That holds the `top` of the user's file, and then each
# chunk in turn, so that the readers of whole files can read it.

# The stream for `file` and `encoding` (strings), until the frame `env` ends.
open_stream <- function(file, encoding, env = parent.frame()) {
  source <- new_source(file, encoding, env)
  if (is_workbook(source)) {
    abort_file(source, c(
      x = "A workbook is not counted in chunks.",
      i = "Use {.fn read_counts}, or save the sheet as CSV."
    ), "layout")
  }
  read <- block_reader(source)
  top <- read(2^20)
  # A character of several bytes must not be cut in two.
  if (length(top) >= 2^20) top <- top[seq_len(max(which(top < 128L), 0L))]
  if (length(top) == 0L) abort_empty_file(source)
  source$returns <- !any(top == as.raw(10L)) && any(top == as.raw(13L))
  source$top <- line_feeds(source, top)
  source$path <- source$scratch
  writeBin(source$top, source$path)
  source
}

# `bytes` (raw) with line feeds, if `source` ends its lines with returns alone.
line_feeds <- function(source, bytes) {
  if (source$returns) bytes[bytes == as.raw(13L)] <- as.raw(10L)
  bytes
}

# The bytes of `source` before the line after `skip` (number) others.
bytes_above <- function(source, skip) {
  if (skip == 0) {
    return(3 * identical(source$top[1:3], as.raw(c(0xef, 0xbb, 0xbf))))
  }
  ends <- which(source$top == as.raw(10L))
  if (skip > length(ends)) {
    abort_file(source, c(
      x = "No data begin in its first megabyte.", i = "Check {.arg skip}."
    ), "empty")
  }
  ends[skip]
}

# Calls `take` (function) on each chunk of `source` below `skip` (number) lines,
# reading `size` (number) bytes at a time. A chunk is a list: its bytes `piece`,
# its first `line`, and whether it is the `last`. If `take` gives FALSE, it gets
# the chunk again with the next one attached. The notes of the chunks that it
# keeps are not shown, but merged and given back.
#
# A chunk ends with a line, outside the quotes of the fields that `separators`
# (string) divide. If a line is too long for that, `cut_line` (function of raw
# bytes, or NULL) may give a `piece` and the `rest`: an `unfinished` chunk.
each_chunk <- function(source, skip, size, separators, take, cut_line = NULL) {
  read <- block_reader(source)
  plain <- !is_packed(source$name) && source$encoding == "UTF-8"
  cli::cli_progress_bar("Counting",
    type = "download", total = if (plain) file.size(source$origin) else NA
  )
  above <- bytes_above(source, skip)
  rest <- line_feeds(source, read(above))
  rest <- rest[seq_along(rest) > above]
  line <- skip + 1
  notes <- list()
  last <- FALSE
  while (!last) {
    check_memory(20 * length(rest), "A line of this file",
      instead = "Check its `layout`, and look for a quote that is never closed."
    )
    # Reading as much as is left over keeps the cost of a long line linear.
    wanted <- max(size, length(rest))
    bytes <- line_feeds(source, read(wanted))
    cli::cli_progress_update(length(bytes))
    last <- length(bytes) < wanted
    chunk <- core(cpp_cut_chunk(
      rest, bytes, "\n", separators, last, is.null(cut_line)
    ))
    if (length(chunk$piece) == 0L && !last && !is.null(cut_line)) {
      chunk <- c(list(lines = 0, unfinished = TRUE), cut_line(chunk$rest))
    }
    rest <- chunk$rest
    if (length(chunk$piece) == 0L) next
    taken <- collect_notes(source, take(c(chunk, line = line, last = last)))
    if (isFALSE(taken$value)) {
      rest <- c(chunk$piece, rest)
    } else {
      line <- line + chunk$lines
      notes <- merge_notes(c(notes, taken$notes))
    }
  }
  notes
}

# Evaluates `call`, a reading of `source`, on `chunk` between the strings
# `before` and `after`. Gives NULL if the chunk holds no data.
read_chunk <- function(source, chunk, call, before = "", after = "") {
  connection <- guard_read(source, file(source$path, "wb"))
  parts <- list(charToRaw(before), chunk$piece, charToRaw(after))
  tryCatch(
    for (part in parts) guard_read(source, writeBin(part, connection)),
    finally = close(connection)
  )
  source$lines_above <- chunk$line - 1 - endsWith(before, "\n")
  tryCatch(call, ergodic_error_empty = function(error) NULL)
}

# each_chunk() for the table under `plan` (from plan_long()). `add` (function)
# gets the rows of each chunk that has any, as `read` (function) gives them.
each_table_chunk <- function(source, plan, options, add,
                             read = read_long_rows) {
  # Each chunk is given a header, to show how wide the table is.
  header <- paste(rep("x", length(plan$names)), collapse = source$sep)
  take <- function(chunk) {
    plan[c("line", "headed", "whole")] <- list(2, TRUE, chunk$last)
    rows <- read_chunk(source, chunk, read(source, plan), paste0(header, "\n"))
    # Only the end of the file can hold its totals.
    if (!chunk$last && isTRUE(attr(rows, "closed"))) {
      return(FALSE)
    }
    if (NROW(rows) > 0L) add(rows)
    TRUE
  }
  each_chunk(source, plan$line - 1, options$chunk_size, source$sep, take)
}
