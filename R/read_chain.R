#' Read a chain from a file
#'
#' Reads a transition matrix as it was published or saved. Every repair is
#' announced, and stays in the chain's `notes`. What could be read in two ways
#' is refused, with the argument that settles it.
#'
#' @section Layouts of tables:
#' | `layout` | Holds | Chosen when |
#' |---|---|---|
#' | `"matrix"` | Rows "from" and columns "to" | No other is |
#' | `"edges"` | From, to and a value on each line | The header says so |
#' | `"tra"` | PRISM's transitions, states from 0 | The file is `.tra` |
#' | `"mtx"` | Matrix Market, states from 1 | The file is `.mtx` |
#'
#' A matrix may have labels on both sides, one or neither. An edge list is also
#' recognised without a header, if its states are words. Both may be delimited
#' text or an Excel sheet, which needs the readxl package. A file whose name
#' ends in `.gz`, `.bz2` or `.xz` is unpacked first, and refused if it was cut
#' short. A quote inside a quoted field must be doubled.
#'
#' In a `.tra` or `.mtx` file, entries for the same move add up, as those of
#' several actions do. A `.tra` file may begin with `dtmc` in place of its size.
#' PRISM's row form, with all the moves of a state on one line, is read too.
#'
#' @section Rates:
#' A file holds the rates of a chain in continuous time if it says so: it is
#' headed as a CTMC, its edges have a column such as `rate`, or its diagonal is
#' negative. Otherwise give `rates = TRUE`. The diagonal may be zero or left
#' out. Of the arguments of [markov_chain()], rates take `states`, `start`, `by`
#' and `absorbing`.
#'
#' @section Repairs to tables:
#' * Titles, captions, footnotes, and empty rows and columns are skipped.
#' * Entries may have decimal commas, marks between thousands or percent signs,
#'   and may be fractions such as `1/3`. A dash is zero.
#' * A row or column is removed as a total if it is named "Total" or "Sum", or
#'   if it comes last, adds up the others, and has no partner on the other side.
#' * In a workbook, a cell with an error such as `#REF!` cannot be told from an
#'   empty one. The note on empty cells names them, for you to check.
#' * Columns are matched to rows by label, in any order. Rows that are only
#'   numbered, as [write.csv()] leaves them, follow the order of the columns.
#'
#' @section Labels:
#' Labels stay text, so `01`, `1` and `1.0` are three states, and `NA` is a
#' state. But if a table has `1` only for "from" and `1.0` only for "to", they
#' are one state, with the shorter label.
#' Spaces around a field are dropped unless they are inside its quotes.
#' An apostrophe that shields a label from a spreadsheet, as in `'=1+1`, is
#' removed. Labels that differ only in letter case or spacing are kept apart and
#' reported; `rename` merges them. Other arguments refer to the new labels.
#'
#' @section Limits:
#' A file may declare at most 10,000,000 states, and past 100,000 at most two
#' for each of its entries. Only a long table of histories may exceed 2 GB. A
#' file is refused if reading it would take more than the option
#' `ergodic.max_memory` allows, by default 4e9 bytes.
#'
#' @param file String: the path of a file.
#' @param ... Further named arguments to [markov_chain()], such as `absorbing`
#'   for a row that the table leaves out, `drop` for withdrawn ratings, and `n`
#'   for the row totals of an estimate.
#' @param header Logical: does a line name the columns? By default the cells
#'   decide.
#' @param layout String, one of those below. By default the file decides.
#' @param sheet Name or number of a workbook's sheet, if several are in use.
#' @param rename Character vector of new labels, named by those in the file, as
#'   in `c(C = "CCC/C")`. Or a function of the labels, such as `toupper`.
#' @param encoding String: the file's encoding, one of [iconvlist()]. It is
#'   never guessed.
#' @param sep String: `","`, `";"`, `"\t"`, `"|"`, `":"` or `" "`. By default,
#'   the separator that splits the lines most evenly.
#' @param dec String: the decimal mark, `"."` or `","`. It is needed only where
#'   entries such as `1.250` could be read both ways.
#' @param blank_zero Logical: is an empty cell of a matrix zero? If not, it is
#'   an error.
#' @param totals Logical: `FALSE` keeps every line as a state. `TRUE` removes a
#'   last line that adds up the others, and a named total that does not.
#' @param rates Logical: are the entries rates? By default the file decides.
#'
#' @return An `ergodic_chain`, as from [markov_chain()]. For rates, the result
#'   of [continuous_chain()].
#' @seealso [write_chain()], [read_counts()], [read_trajectories()] and
#'   `vignette("getting-data-in")`.
#' @examples
#' file <- system.file("extdata", "rating_table.csv", package = "ergodic")
#' writeLines(readLines(file))
#' read_chain(file, absorbing = "D", drop = "NR")
#' @export
read_chain <- function(file, ..., header = NULL, layout = NULL, sheet = NULL,
                       rename = NULL, encoding = "UTF-8", sep = NULL,
                       dec = NULL, blank_zero = TRUE, totals = NULL,
                       rates = NULL) {
  check_passed_on(rlang::names2(list(...)), names(formals(markov_chain))[-1L])
  if (!is.null(rates)) check_flag(rates)
  source <- open_source(file, encoding)
  table <- source_table(source, header, layout, sheet, rename, sep, list(
    dec = dec, blank_zero = blank_zero, totals = totals, counts = FALSE,
    rates = rates, shares = !any(rates, isTRUE(list(...)[["normalize"]])),
    keep = unlist(lapply(list(...)[c("drop", "absorbing")], given_labels))
  ))
  report_twins(source, union(rownames(table), colnames(table)), loud = FALSE)
  chain <- if (source$rates) {
    file_rates(table, ...)
  } else {
    build_chain(table, "file", ..., totals = FALSE)
  }
  chain$notes <- c(source$notes, chain$notes)
  chain
}
