# The bytes of a source as text.

# The first `most` (number) bytes of `source`.
source_bytes <- function(source, most = Inf) {
  size <- min(file.size(source$path), most)
  if (most == Inf) {
    check_memory(12 * size, "Reading this file")
    if (size >= 2^31) abort("This layout is limited to 2 GB a file.", "limit")
  }
  readBin(source$path, raw(), size)
}

# `bytes` (raw) in `encoding` (string), as one UTF-8 string.
decode_bytes <- function(source, bytes, encoding = "UTF-8") {
  text <- tryCatch(iconv(list(bytes), encoding, "UTF-8"), error = \(e) NA)
  if (is.na(text) || !validUTF8(text)) abort_encoding(source)
  text
}

# The text of `source` as one string, with "\n" for each line end that is not in
# quotes. With `most` (number of bytes), only the whole lines that fit.
source_text <- function(source, most = Inf) {
  bytes <- source_bytes(source, most)
  if (length(bytes) == most) {
    bytes <- bytes[seq_len(max(which(bytes %in% as.raw(c(10L, 13L))), 0L))]
    if (length(bytes) == 0L) {
      return(source_text(source, 16 * most))
    }
  }
  text <- decode_bytes(source, bytes)
  if (startsWith(text, "\ufeff")) text <- substring(text, 2L, nchar(text))
  if (!grepl("[^[:space:]]", text, perl = TRUE, useBytes = TRUE)) {
    abort_empty_file(source)
  }
  cpp_unify_line_ends(text)
}

# gsub() for an ASCII `pattern` in UTF-8 `text`, in time linear in its length.
gsub_bytes <- function(pattern, replacement, text) {
  text <- gsub(pattern, replacement, text, perl = TRUE, useBytes = TRUE)
  Encoding(text) <- "UTF-8"
  text
}

# `text` (string) as lines.
split_lines <- function(text) {
  lines <- strsplit(text, "\n", fixed = TRUE, useBytes = TRUE)[[1L]]
  Encoding(lines) <- "UTF-8"
  lines
}

# The records of `text` (string), each quoted field reduced to one letter.
bare_records <- function(text) {
  split_lines(cpp_mask_quoted(text))
}
