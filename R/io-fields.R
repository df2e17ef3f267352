# Delimited text as fields: its separator, and the splitting.

# The package's one call of fread(): a data frame of the fields of `source`,
# split at `sep` (string). They are in `file` or in `text` (strings), below
# `skip` (number) lines, and `...` gives `colClasses`. No text is missing, and
# no line is passed over. The input may stop inside a quoted field unless it is
# `whole` (logical). `above` (number) is added to its lines in messages.
read_fields <- function(source, sep, ..., file = NULL, text = NULL, skip = 0,
                        header = TRUE, threads = 1L, whole = TRUE, above = 0) {
  input <- if (is.null(file)) text else enc2native(file)
  # A stray quote would make fread() swallow the lines after it or, before
  # data.table 1.15, crash R.
  line <- cpp_stray_quote_line(input, !is.null(file), sep, whole)
  if (line > 0) {
    abort_file(source, c(
      x = "A quote on line {file_line(source, line + above)} is never closed, or
           has more text after it.",
      i = "Put quotes around the whole field, and double any that are inside."
    ), "quote")
  }
  # fread() stops at a line with more fields than those that it sampled.
  explain <- function(fields) {
    line <- cpp_wide_line(input, !is.null(file), sep, skip, length(fields))
    if (line > 0) abort_wide_line(source, line + above, length(fields), "file")
  }
  guard_read(source, explain = explain, data.table::fread(...,
    file = file, text = text, skip = skip, sep = sep, dec = ".",
    header = header, na.strings = NULL, fill = TRUE, blank.lines.skip = FALSE,
    keepLeadingZeros = TRUE, logical01 = FALSE, integer64 = "character",
    encoding = "UTF-8", tz = "UTC", data.table = FALSE, nThread = threads,
    verbose = FALSE, showProgress = interactive()
  ))
}

# Refuses a `line` that has more than `width` fields (numbers).
abort_wide_line <- function(source, line, width, class) {
  abort_file(source, c(
    x = "Line {file_line(source, line)} has more fields than the {width} of the
         header.",
    i = "Put quotes around a field that holds the separator, or check {.arg sep}
         and {.arg skip}. For one path to a line, use
         {.code layout = \"paths\"}."
  ), class)
}

# `fields` (character) without the doubling of quotes, which fread() leaves in.
undouble_quotes <- function(fields) {
  fields[is.na(fields)] <- ""
  some <- grep("\"\"", fields, fixed = TRUE, useBytes = TRUE)
  fields[some] <- gsub_bytes("\"\"", "\"", fields[some])
  fields
}

# The number of fields that `sep` (string) makes of each of `records`.
field_counts <- function(records, sep) {
  if (sep == " ") records <- gsub_bytes(" +", " ", trimws(records))
  kept <- gsub(sep, "", records, fixed = TRUE, useBytes = TRUE)
  nchar(records, "bytes") - nchar(kept, "bytes") + 1L
}

# The separator that gives most of `records` (character) the same number of
# fields. A semicolon wins a tie with commas, which are then decimal. Runs of
# spaces are tried last, and only if `spaces` (logical).
find_separator <- function(records, spaces) {
  records <- utils::head(records, 200L)
  records <- records[grepl("[^ ]", records)]
  stated <- grep("^sep=[,;\t|]$", records[1L], value = TRUE)
  if (length(stated) > 0L) {
    return(substring(stated, 5L))
  }
  agreement <- vapply(c("\t", ";", "|", ",", " "), function(sep) {
    max(tabulate(field_counts(records, sep))[-1L], 0)
  }, 0)
  best <- which.max(agreement[1:4])
  if (spaces && agreement[[5L]] > 2 * agreement[[best]]) best <- 5L
  found <- agreement[[best]] >= min(2L, length(records))
  if (found) names(agreement)[best] else ","
}

# The user's `sep` (NULL or one character).
check_separator <- function(sep) {
  if (!is.null(sep)) check_choice(sep, c(",", ";", "\t", "|", " ", ":"))
}
