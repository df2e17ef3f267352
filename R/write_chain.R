#' Write a chain to a file
#'
#' Writes a chain as UTF-8 text that [read_chain()] reads back to the same
#' doubles and the same labels, in the same order.
#'
#' Each entry has the fewest digits, from 15 to 17, that restore it. Every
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
#' @param chain A chain, anything that [markov_chain()] takes, or a
#'   [continuous_chain()], whose rates are written with their diagonal.
#' @param file String: the path to write. Fields are separated by tabs if it
#'   ends in `.tsv`, and else by commas. A further `.gz`, `.bz2` or `.xz`
#'   compresses it.
#' @param layout String: `"matrix"`, or `"edges"` for one line to each entry
#'   that is not zero. By default, a sparse chain is written as edges.
#' @return `chain`, invisibly.
#' @examples
#' chain <- markov_chain(rbind(c(1, 2) / 3, c(0.1, 0.9)), c("NA", "=1+1"))
#' file <- tempfile(fileext = ".csv")
#' write_chain(chain, file)
#' writeLines(readLines(file))
#' identical(as.matrix(read_chain(file)), as.matrix(chain))
#' @export
write_chain <- function(chain, file, layout = NULL) {
  check_given(chain)
  checked <- written_table(chain)
  check_path(file)
  # A matrix of zeros would not show that they are rates.
  listed <- is_sparse(checked$matrix) || max(checked$matrix) == 0
  layout <- check_choice(
    layout %||% if (listed) "edges" else "matrix", c(
      "matrix", "edges"
    ), "layout"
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
  if (!all(validUTF8(as_utf8(checked$states)))) {
    abort("{.arg chain} has a label that is not valid text.", "encoding")
  }
  sep <- if (extension == "tsv") "\t" else ","
  write_rows(checked, file, layout == "edges", sep)
  invisible(chain)
}

# The `states` and `matrix` of the user's `chain`, and what each `value` is.
written_table <- function(chain) {
  if (!is.list(chain) || !"rates" %in% names(chain)) {
    return(c(as_chain(chain)[c("states", "matrix")], value = "probability"))
  }
  model <- build_continuous_chain(chain, "chain")
  list(states = model$states, matrix = member_matrix(model), value = "rate")
}

# About this many entries are turned into text at a time.
written_block <- 2^15

# Writes `chain` (from written_table()) to `file` as `edges` (logical) or as a
# matrix, with fields separated by `sep` (strings).
write_rows <- function(chain, file, edges, sep) {
  states <- as_utf8(chain$states)
  n <- length(states)
  labels <- paste0("\"", gsub("\"", "\"\"", shield_labels(states)), "\"")
  header <- if (edges) c("from", "to", chain$value) else c("\"\"", labels)
  mark <- if (anyNA(iconv(states, "UTF-8", "ASCII"))) "\ufeff"
  # A sparse matrix is stored by columns, so its rows come from a transpose.
  flipped <- if (is_sparse(chain$matrix)) transpose(chain$matrix)
  sizes <- if (edges && !is.null(flipped)) diff(flipped@p) else rep(n, n)
  # Text that is done with piles up until R collects it, at about 100 MB.
  check_memory(min(80 * sum(as.double(sizes)), 1e8), "Writing the chain")
  blocks <- split(seq_len(n), cumsum(as.double(sizes)) %/% written_block)
  replace_file(file, blocks, function(rows) {
    cells <- matrix_cells(if (is.null(flipped)) {
      chain$matrix[rows, , drop = FALSE]
    } else {
      transpose(flipped[, rows, drop = FALSE])
    })
    # A state without rates needs a line too, to keep its place in the order.
    idle <- setdiff(seq_along(rows), cells$from)
    if (length(idle) > 0L) {
      cells <- rbind(cells, data.frame(from = idle, to = rows[idle], value = 0))
      cells <- take_rows(cells, order(cells$from))
    }
    text <- exact_decimals(cells$value)
    lines <- if (edges) {
      paste(labels[rows[cells$from]], labels[cells$to], text, sep = sep)
    } else {
      full <- matrix("0", n, length(rows))
      full[cbind(cells$to, cells$from)] <- text
      apply(rbind(labels[rows], full), 2L, paste, collapse = sep)
    }
    c(if (rows[1L] == 1L) paste0(mark, paste(header, collapse = sep)), lines)
  })
}

# Replaces `file` (string), in one step or not at all. `lines_of` (function)
# gives the new lines (UTF-8 character) for each of `blocks` (list).
replace_file <- function(file, blocks, lines_of) {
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
      write_draft(draft, tolower(tools::file_ext(file)), blocks, lines_of)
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

# Writes those lines to `draft` (string), compressed as `suffix` (string) says.
# A full disk may not show until they are read again.
write_draft <- function(draft, suffix, blocks, lines_of) {
  opener <- switch(suffix, gz = gzfile, bz2 = bzfile, xz = xzfile, file)
  out <- opener(draft, "wb")
  size <- 0
  tryCatch(finally = close(out), for (block in blocks) {
    lines <- lines_of(block)
    writeLines(lines, out, useBytes = TRUE)
    size <- size + sum(nchar(lines, "bytes") + 1)
  })
  back <- gzfile(draft, "rb")
  on.exit(close(back))
  repeat {
    read <- length(readBin(back, raw(), 2^20))
    size <- size - read
    if (read == 0L) break
  }
  if (size != 0) stop("Only a part was stored. The disk may be full.")
}
