# A file read in chunks. A "stream" is a source, as in open_source(), whose
# `path` is a scratch file. That holds the top of the user's file, and then each
# chunk in turn, so that the readers of whole files can read it. The user's own
# file is its `origin`.

# The stream for `file` and `encoding` (strings). Its scratch file is removed
# when the frame `env` (environment) ends.
open_stream <- function(file, encoding, env = parent.frame()) {
  check_path(file)
  encoding <- check_encoding(encoding)
  # This says why a file cannot be read.
  if (!utils::file_test("-f", file) || file.access(file, 4L) != 0L) {
    open_source(file)
  }
  source <- rlang::env(rlang::empty_env(),
    name = file, extension = file_extension(file), origin = normalizePath(file),
    path = tempfile(), encoding = encoding, notes = character(),
    recoded = encoding != "UTF-8", returns = FALSE, lines_above = 0
  )
  do.call(on.exit, list(call("unlink", source$path), add = TRUE), envir = env)
  if (is_workbook(source)) {
    abort_file(source, c(
      x = "A workbook is not counted in chunks.",
      i = "Use {.fn read_counts}, or save the sheet as CSV."
    ), "layout")
  }
  connection <- connect_stream(source)
  on.exit(close(connection))
  top <- read_block(source, connection, 2^20)
  if (length(top) < 2^20) {
    check_unpacked(source, if (!source$recoded) length(top))
  } else {
    # A character of several bytes must not be cut in two.
    top <- top[seq_len(max(which(top < as.raw(128L)), 0L))]
  }
  if (length(top) == 0L) abort_empty_file(source)
  source$returns <- !any(top == as.raw(10L)) && any(top == as.raw(13L))
  source$top <- line_feeds(source, top)
  writeBin(source$top, source$path)
  source
}

connect_stream <- function(source) {
  connect <- if (is_packed(source$name)) gzfile else file
  if (!source$recoded) {
    return(guard_read(source, connect(source$origin, "rb")))
  }
  guard_read(source, connect(source$origin, "rt", encoding = source$encoding))
}

# The next `size` (number) or so bytes of `connection`, in UTF-8. There are
# fewer only at the end.
read_block <- function(source, connection, size) {
  if (!source$recoded) {
    return(guard_read(source, readBin(connection, raw(), size)))
  }
  blocks <- list(raw())
  while (size > 0) {
    lines <- tryCatch(
      readLines(connection, min(size, 1000), warn = FALSE, skipNul = TRUE),
      warning = function(warning) abort_encoding(source)
    )
    if (length(lines) == 0L) break
    block <- charToRaw(paste0(enc2utf8(lines), "\n", collapse = ""))
    blocks[[length(blocks) + 1L]] <- block
    size <- size - length(block)
  }
  unlist(blocks)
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
# its first `line`, its number of `lines`, and whether it is the `last`. If
# `take` gives "again", it gets the chunk again with the next one attached.
#
# Chunks end with a line, outside the quotes of fields that `separators`
# (string) divide. A long line is cut by `cut_line` (function of raw bytes, or
# NULL), which gives a `piece` and the `rest`; that chunk is `unfinished`.
each_chunk <- function(source, skip, size, separators, take, cut_line = NULL) {
  connection <- connect_stream(source)
  on.exit(close(connection))
  known <- !is_packed(source$name) && !source$recoded
  cli::cli_progress_bar("Counting",
    type = "download", total = if (known) file.size(source$origin) else NA
  )
  above <- bytes_above(source, skip)
  rest <- line_feeds(source, read_block(source, connection, above))
  n_bytes <- as.double(length(rest))
  rest <- rest[seq_along(rest) > above]
  line <- skip + 1
  repeat {
    # Reading as much as is left over keeps the cost of a long line linear.
    wanted <- max(size, length(rest))
    bytes <- line_feeds(source, read_block(source, connection, wanted))
    n_bytes <- n_bytes + length(bytes)
    last <- length(bytes) < wanted
    if (last) check_unpacked(source, if (!source$recoded) n_bytes)
    chunk <- core(cpp_cut_chunk(
      rest, bytes, "\n", separators, last, is.null(cut_line)
    ))
    if (length(chunk$piece) == 0L && !last && !is.null(cut_line)) {
      chunk <- cut_line(chunk$rest)
      chunk[c("lines", "unfinished")] <- list(0, TRUE)
    }
    rest <- chunk$rest
    if (length(chunk$piece) > 0L) {
      if (identical(take(c(chunk, line = line, last = last)), "again")) {
        rest <- c(chunk$piece, rest)
      } else {
        line <- line + chunk$lines
      }
    }
    if (last) break
    check_memory(20 * length(rest), "A line of this file",
      instead = "Check its `layout`, and look for a quote that is never closed."
    )
    cli::cli_progress_update(set = n_bytes)
  }
}

# Writes `piece` (raw) to the scratch file, between `before` and `after`
# (strings).
write_chunk <- function(source, piece, before = "", after = "") {
  connection <- guard_read(source, file(source$path, "wb"))
  on.exit(close(connection))
  parts <- list(charToRaw(before), piece, charToRaw(after))
  for (part in parts) guard_read(source, writeBin(part, connection))
}

# Evaluates `call`, a reading of one chunk of `source`. Gives its `value`, and
# its `notes`, which are held back so that each is announced once.
hold_notes <- function(source, call) {
  before <- source$notes
  on.exit(source$notes <- before)
  source$notes <- character()
  value <- suppressMessages(call, "ergodic_message")
  list(value = value, notes = source$notes)
}

# Announces the `notes` (character) of all the chunks. Those that count rows or
# lines are added up.
release_notes <- function(source, notes) {
  pattern <- "^(\\w+) ([0-9,]+) ([a-z ]*?(?:row|line))s?\\b(.*)$"
  counting <- grepl(pattern, notes, perl = TRUE)
  part <- function(k) sub(pattern, k, notes, perl = TRUE)
  kinds <- part("\\1 \\3")
  for (first in which(!duplicated(kinds))) {
    if (counting[first]) {
      n <- sum(as.double(gsub(",", "", part("\\2")[kinds == kinds[first]])))
      notes[first] <- paste0(
        part("\\1")[first], " ", count_of(n, part("\\3")[first]),
        part("\\4")[first]
      )
    }
  }
  for (note in notes[!duplicated(kinds)]) note_repair(source, "{note}")
}

# Evaluates `call`, whose errors number the lines of a chunk after the words
# `lead` (a pattern), and adds to those numbers the lines `above` (number) it.
renumber_lines <- function(call, above, lead) {
  tryCatch(call, ergodic_error_file = function(error) {
    at <- regexpr(paste0(lead, "\\K[0-9]+"), error$body, perl = TRUE)
    line <- as.double(regmatches(error$body, at))
    regmatches(error$body, at) <- format_count(line + above)
    stop(error)
  })
}
