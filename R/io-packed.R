# Compressed files, unpacked by R's own connections.
#
# R reads a compressed stream that was cut short as if it were whole. So a
# second stream, holding a mark, is put after a copy of the first. It is reached
# only if the first one ends as it should.

end_mark <- charToRaw("The end of the stream.")

# Calls `take` (function) on each block of the unpacked bytes of `source`, and
# refuses a file that is cut short.
unpack <- function(source, take) {
  marked <- tempfile()
  on.exit(unlink(marked))
  guard_read(source, copy_with_mark(source$origin, marked))
  from <- gzfile(marked, "rb")
  on.exit(close(from), add = TRUE, after = FALSE)
  held <- raw()
  repeat {
    bytes <- guard_read(source, readBin(from, raw(), 2^20))
    if (length(bytes) < 2^20) break
    take(held)
    held <- bytes
  }
  held <- c(held, bytes)
  if (!identical(utils::tail(held, length(end_mark)), end_mark)) {
    abort_file(source, c(
      x = "Its compressed data are cut short or damaged.",
      i = "Download or copy it again."
    ))
  }
  take(utils::head(held, -length(end_mark)))
}

# Refuses a compressed `source` that is cut short, once it has been read to its
# end and gave `size` bytes (number, or NULL if unknown).
check_not_cut_short <- function(source, size) {
  connection <- file(source$origin, "rb")
  on.exit(close(connection))
  magic <- readBin(connection, raw(), 3L)
  # R itself complains of a short xz stream, and a gzip file ends with the size
  # of its last part, modulo 2^32. Both spare a second unpacking.
  seek(connection, max(file.size(source$origin) - 4, 0))
  stated <- sum(as.double(readBin(connection, raw(), 4L)) * 256^(0:3))
  doubtful <- identical(magic, charToRaw("BZh")) ||
    identical(magic, as.raw(c(0x1f, 0x8b, 8))) &&
      !isTRUE(size > 0 && stated == size %% 2^32)
  if (doubtful) unpack(source, identity)
}

# Copies the file `path` to `marked` (strings), with the mark packed in its way.
copy_with_mark <- function(path, marked) {
  file.copy(path, marked, copy.mode = FALSE)
  probe <- file(marked)
  opener <- match.fun(summary(probe)$class)
  close(probe)
  out <- opener(marked, "ab")
  on.exit(close(out))
  writeBin(end_mark, out)
}
