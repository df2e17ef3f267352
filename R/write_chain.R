#' Write a chain to a file
#'
#' Writes a chain as UTF-8 text that [read_chain()] reads back to the same
#' doubles and the same labels, in the same order.
#'
#' Each probability has the fewest digits, from 15 to 17, that restore it. Every
#' label is quoted. One that a spreadsheet would run as a formula, such as
#' `=1+1`, also gets a leading apostrophe, which [read_chain()] removes. If any
#' label is not ASCII the file begins with a byte-order mark, which tells a
#' spreadsheet its encoding.
#'
#' The text goes to a new file beside `file`, is checked, and only then takes
#' its place. So a failed write leaves an existing file as it was.
#'
#' The file holds the matrix and its labels. To keep a chain's start and notes,
#' or a fit's counts, use [saveRDS()].
#'
#' @param chain A chain, or anything that [markov_chain()] takes.
#' @param file String: the path to write. Fields are separated by tabs if it
#'   ends in `.tsv`, and else by commas. A further `.gz`, `.bz2` or `.xz`
#'   compresses it.
#' @param layout String: `"matrix"`, or `"edges"` for one line to each positive
#'   entry. By default, a sparse chain is written as edges.
#' @return `chain`, invisibly.
#' @examples
#' chain <- markov_chain(rbind(c(1, 2) / 3, c(0.1, 0.9)), c("NA", "=1+1"))
#' file <- tempfile(fileext = ".csv")
#' write_chain(chain, file)
#' writeLines(readLines(file))
#' identical(as.matrix(read_chain(file)), as.matrix(chain))
#' @export
write_chain <- function(chain, file, layout = NULL) {
  checked <- as_chain(chain)
  check_path(file)
  layout <- check_choice(
    layout %||% if (is_sparse(checked$matrix)) "edges" else "matrix",
    c("matrix", "edges"), "layout"
  )
  extension <- file_extension(file)
  if (extension %in% c(workbook_extensions, names(extension_layouts))) {
    abort(c(
      "A chain is written as delimited text, not as {quoted(extension)}.",
      i = "End {.arg file} in {.val .csv} or {.val .tsv}."
    ), "file")
  }
  lines <- chain_lines(checked, layout, if (extension == "tsv") "\t" else ",")
  replace_file(file, lines)
  invisible(chain)
}

# The lines of `chain` in `layout`, with fields separated by `sep` (strings).
chain_lines <- function(chain, layout, sep) {
  states <- enc2utf8(chain$states)
  if (!all(validUTF8(states))) {
    abort("{.arg chain} has a label that is not valid text.", "encoding")
  }
  labels <- paste0("\"", gsub("\"", "\"\"", shield_labels(states)), "\"")
  lines <- if (layout == "edges") {
    cells <- matrix_cells(chain$matrix)
    c(paste("from", "to", "probability", sep = sep), paste(
      labels[cells$from], labels[cells$to], exact_decimals(cells$value),
      sep = sep
    ))
  } else {
    check_dense_size(length(states), "Writing a matrix", 4,
      instead = "Use `layout = \"edges\"`."
    )
    matrix <- convert_matrix(chain$matrix, FALSE)
    rows <- apply(matrix, 1L, \(row) paste(exact_decimals(row), collapse = sep))
    c(paste(c("\"\"", labels), collapse = sep), paste(labels, rows, sep = sep))
  }
  if (anyNA(iconv(states, "UTF-8", "ASCII"))) {
    lines[1L] <- paste0("\ufeff", lines[1L])
  }
  lines
}

# Puts `lines` (UTF-8 character) in `file` (string), in one step or not at all.
replace_file <- function(file, lines) {
  refuse <- function(reason) {
    abort(c("Cannot write {quoted(file)}.", x = "{reason}"), "file")
  }
  # A link stays a link to the new contents.
  path <- normalizePath(file, mustWork = FALSE)
  if (!nzchar(file) || cpp_is_special_file(enc2native(path))) {
    refuse("It does not name an ordinary file.")
  }
  if (!dir.exists(dirname(path))) refuse("Its folder does not exist.")
  if (file.exists(path) && file.access(path, 2L) != 0L) {
    refuse("It is read-only.")
  }
  draft <- tempfile(".draft", dirname(path))
  on.exit(unlink(draft))
  problem <- tryCatch(
    {
      write_draft(lines, draft, tolower(tools::file_ext(file)))
      if (file.exists(path)) {
        Sys.chmod(draft, file.mode(path), use_umask = FALSE)
      }
      if (!file.rename(draft, path)) "It could not be replaced."
    },
    warning = conditionMessage,
    error = conditionMessage
  )
  if (!is.null(problem)) refuse(problem)
}

# Writes `lines` to `draft` (string), compressed as `suffix` (string) says. A
# full disk may not show until they are read again.
write_draft <- function(lines, draft, suffix) {
  opener <- switch(suffix, gz = gzfile, bz2 = bzfile, xz = xzfile, file)
  out <- opener(draft, "wb")
  tryCatch(writeLines(lines, out, useBytes = TRUE), finally = close(out))
  size <- sum(nchar(lines, "bytes") + 1)
  back <- gzfile(draft, "rb")
  on.exit(close(back))
  if (length(readBin(back, raw(), size + 1)) != size) {
    stop("Only a part was stored. The disk may be full.")
  }
}
