# The two ways to get at the bytes of a source: whole, or a block at a time.

# new_source(), with all of the file as plain UTF-8 at its `path`.
open_source <- function(file, encoding = "UTF-8", env = parent.frame()) {
  source <- new_source(file, encoding, env)
  if (is_packed(file)) unpack_to_scratch(source)
  if (file.size(source$path) == 0) abort_empty_file(source)
  if (!is_workbook(source) && source$encoding != "UTF-8") {
    text <- decode_bytes(source, source_bytes(source), source$encoding)
    source$path <- source$scratch
    writeBin(charToRaw(text), source$path)
  }
  source
}

unpack_to_scratch <- function(source) {
  source$path <- source$scratch
  to <- file(source$path, "wb")
  on.exit(close(to))
  size <- 0
  unpack(source, function(bytes) {
    size <<- size + length(bytes)
    check_memory(size, "Unpacking this file")
    guard_read(source, writeBin(bytes, to))
  })
}

# A function that gives the next `size` (number) or so bytes of `source` (from
# new_source()), unpacked and in UTF-8. There are fewer only at the end, where a
# file that was cut short is refused. It works until the frame `env` ends.
block_reader <- function(source, env = parent.frame()) {
  packed <- is_packed(source$name)
  recoded <- source$encoding != "UTF-8"
  connection <- guard_read(source, (if (packed) gzfile else file)(
    source$origin, if (recoded) "rt" else "rb",
    encoding = source$encoding
  ))
  at_exit(call("close", connection), env)
  total <- 0
  function(size) {
    bytes <- if (recoded) {
      recoded_lines(source, connection, size)
    } else {
      guard_read(source, readBin(connection, raw(), size))
    }
    total <<- total + length(bytes)
    if (length(bytes) < size && packed && !isTRUE(source$intact)) {
      check_not_cut_short(source, if (!recoded) total)
      source$intact <- TRUE
    }
    bytes
  }
}

# The next whole lines of `connection`, of at least `size` (number) bytes in
# all. R converts an encoding only when it reads by lines.
recoded_lines <- function(source, connection, size) {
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
