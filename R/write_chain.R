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
  if (layout == "matrix" && is_sparse(checked$matrix)) {
    check_dense_size(length(checked$states), "The full matrix",
      instead = "Use `layout = \"edges\"`."
    )
  }
  sep <- if (extension == "tsv") "\t" else ","
  replace_file(file, function(put) put_chain(checked, layout, sep, put))
  invisible(chain)
}

# About this many entries are turned into text at a time, which takes some 10 MB
# whatever the size of the chain.
written_block <- 2^15

# Calls `put` (function) on each block of the lines of `chain` in `layout`, with
# fields separated by `sep` (strings).
put_chain <- function(chain, layout, sep, put) {
  states <- as_utf8(chain$states)
  if (!all(validUTF8(states))) {
    abort("{.arg chain} has a label that is not valid text.", "encoding")
  }
  labels <- paste0("\"", gsub("\"", "\"\"", shield_labels(states)), "\"")
  edges <- layout == "edges"
  header <- if (edges) c("from", "to", "probability") else c("\"\"", labels)
  mark <- if (anyNA(iconv(states, "UTF-8", "ASCII"))) "\ufeff"
  put(paste0(mark, paste(header, collapse = sep)))
  each_row_block(chain$matrix, edges, function(rows, cells) {
    text <- exact_decimals(cells$value)
    if (edges) {
      put(paste(labels[rows[cells$from]], labels[cells$to], text, sep = sep))
    } else {
      full <- matrix("0", length(states), length(rows))
      full[cbind(cells$to, cells$from)] <- text
      put(apply(rbind(labels[rows], full), 2L, paste, collapse = sep))
    }
  })
}

# Calls `take` (function) on runs of the rows of `matrix` (matrix or dgCMatrix),
# and their matrix_cells(). Zeros add to the size of a run unless only `edges`
# (logical) are written.
each_row_block <- function(matrix, edges, take) {
  n <- nrow(matrix)
  sparse <- is_sparse(matrix)
  # A sparse matrix is stored by columns, so its rows are taken from a
  # transpose.
  if (sparse) matrix <- transpose(matrix)
  sizes <- if (sparse && edges) diff(matrix@p) else rep(n, n)
  for (rows in split(seq_len(n), cumsum(as.double(sizes)) %/% written_block)) {
    take(rows, matrix_cells(if (sparse) {
      transpose(matrix[, rows, drop = FALSE])
    } else {
      matrix[rows, , drop = FALSE]
    }))
  }
}

# Replaces `file` (string), in one step or not at all. `write` (function) calls
# its argument on each block of the new lines (UTF-8 character).
replace_file <- function(file, write) {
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
      write_draft(write, draft, tolower(tools::file_ext(file)))
      if (file.exists(path)) {
        Sys.chmod(draft, file.mode(path), use_umask = FALSE)
      }
      if (!file.rename(draft, path)) "It could not be replaced."
    },
    ergodic_error = identity,
    warning = conditionMessage,
    error = conditionMessage
  )
  if (inherits(problem, "error")) stop(problem)
  if (!is.null(problem)) refuse(problem)
}

# Writes the lines of `write` to `draft` (string), compressed as `suffix`
# (string) says. A full disk may not show until they are read again.
write_draft <- function(write, draft, suffix) {
  opener <- switch(suffix, gz = gzfile, bz2 = bzfile, xz = xzfile, file)
  out <- opener(draft, "wb")
  size <- 0
  tryCatch(finally = close(out), write(function(lines) {
    writeLines(lines, out, useBytes = TRUE)
    size <<- size + sum(nchar(lines, "bytes") + 1)
  }))
  back <- gzfile(draft, "rb")
  on.exit(close(back))
  repeat {
    read <- length(readBin(back, raw(), 2^20))
    size <- size - read
    if (read == 0L) break
  }
  if (size != 0) stop("Only a part was stored. The disk may be full.")
}
