#' Read observed paths from a file
#'
#' Reads histories of states from a table, from lines of text or from FASTA.
#' Every repair is announced, and stays in the result's `notes`.
#'
#' @section Layouts of histories:
#' | `layout` | Holds | Chosen when |
#' |---|---|---|
#' | `"long"` | A row for each unit and time | No other is |
#' | `"wide"` | A row for each unit | `columns` is given |
#' | `"paths"` | A path of any length on each line | The file is `.seq` |
#' | `"fasta"` | Records of one letter for each state | It begins with `>` |
#'
#' A long or wide table may be delimited text or an Excel sheet, and has a
#' header unless `header = FALSE`. Its columns are found whatever their letter
#' case. Lines above the header, empty rows and a last row of totals are
#' skipped. In a table of one column, an empty line is a missing state. With
#' `layout = "wide"`, `columns` defaults to all but `id`, and one that
#' seems to hold something other than states is refused.
#'
#' Lines of paths have no header unless `header = TRUE`. Their states are
#' separated by `sep`: by default spaces, or the tabs, semicolons or commas that
#' most lines have. With `id = 1`, the first field of a line names its path. A
#' line that begins with `# ` or `% ` is a comment. In FASTA a comment begins
#' with `;`, and each record is a path of its own.
#'
#' In a long table, `sep` separates the columns if it can. But if it is none of
#' `, ; | :`, a tab and a space, or if commas, semicolons or tabs separate the
#' header instead, it joins the states of a whole path in each field of
#' `state`.
#'
#' An empty field is a missing state. Any other mark for one, even `NA`, must be
#' listed in `na`. Without `na`, the marks that programs write, such as `NA` and
#' `NULL`, are refused, and other usual ones are reported. `na = character()`
#' says that all are states.
#'
#' A column of `covariates` or `weight` holds numbers if every field is a plain
#' number, empty or `NA`; the decimal mark may be a comma. Codes such as `007`
#' stay text. A stray word among numbers, such as `n/a`, is an error unless it
#' is listed in `na`.
#'
#' @inheritSection read_chain Labels
#' @inheritSection read_chain Limits
#' @inheritParams read_chain
#' @param ... Further named arguments to [trajectories()]: `id`, `time` and
#'   `state` for a long table, with any `end`, `step`, `every` and `format`;
#'   `from`, `to` and `status` for start-stop rows; `columns` for a wide table;
#'   `covariates`, `weight` and `n` for any table; `id = 1` for named lines;
#'   `na`, `states`, `timed`, `until`, `censored` and `absorbing` for all.
#' @param sep String: what separates the fields, or the states of a path. By
#'   default it is found from the first lines.
#' @param header Logical: does a line name the columns?
#' @param skip Whole number of lines to pass over at the top of the file.
#' @param threads Whole number of threads for reading a long table.
#'
#' @return An `ergodic_trajectories`, as from [trajectories()].
#' @seealso [read_counts()] and `vignette("getting-data-in")`.
#' @examples
#' read_trajectories(
#'   system.file("extdata", "human_mito.fasta", package = "ergodic")
#' )
#'
#' file <- system.file("extdata", "rating_events.csv", package = "ergodic")
#' read_trajectories(file,
#'   id = "Issuer", time = "Date", state = "Rating", every = "year", na = "NR",
#'   absorbing = "D"
#' )
#' @export
read_trajectories <- function(file, ..., header = NULL, layout = NULL,
                              sheet = NULL, rename = NULL, encoding = "UTF-8",
                              sep = NULL, skip = 0,
                              threads = getOption("ergodic.threads", 2L)) {
  arguments <- Filter(Negate(is.null), list(...))
  options <- history_options(arguments, header, rename, sep, skip, threads)
  options$sheet <- sheet
  source <- open_source(file, encoding)
  check_sheet(source, sheet)
  layout <- history_layout(source, layout, arguments)
  read <- switch(layout,
    long = read_long(source, arguments, options),
    wide = read_wide(source, arguments, options),
    list(x = read_sequences(source, layout, arguments, options), id = NULL)
  )
  report_renamed(source, rename)
  arguments[names(read)] <- read
  # The data go by name, so that an error does not spell them out in its call.
  arguments$x <- quote(read$x)
  paths <- tryCatch(do.call("trajectories", arguments),
    ergodic_error_empty = function(error) abort_no_moves(source, layout)
  )
  if (layout == "long" && is.character(paths$ids) && !is_workbook(source)) {
    if (!all(validUTF8(paths$ids))) abort_encoding(source)
    paths$ids <- undouble_quotes(paths$ids)
  }
  if (!is.data.frame(read$x) && is.null(arguments[["states"]])) {
    check_not_joined(paths$states, "file")
  }
  report_labels(source, paths$states, paths$ids, arguments)
  paths$notes <- c(source$notes, paths$notes)
  paths
}

# The checked options that read_trajectories() and count_file() share, as a
# list. `arguments` (list) are their dots, which are meant for trajectories().
history_options <- function(arguments, header, rename, sep, skip, threads) {
  check_passed_on(rlang::names2(arguments), path_arguments)
  if (!is.null(sep)) check_short_text(sep, 99)
  check_given_once(arguments)
  if (!is.null(header)) check_flag(header)
  check_rename(rename)
  list(
    header = header, rename = rename, sep = sep, na = arguments[["na"]],
    skip = check_whole(skip, 0), threads = check_whole(threads, 1, 1024),
    quiet = !is.null(arguments[["states"]])
  )
}

# Reports the `states` and `ids` (vectors) of `source` that may be mistakes,
# unless the user's `arguments` (list) have settled them.
report_labels <- function(source, states, ids, arguments) {
  if (is.null(arguments[["states"]])) {
    report_twins(source, states)
    if (is.null(arguments[["na"]])) report_missing_marks(source, states)
  }
  report_twin_units(source, ids)
}

history_layouts <- c("long", "wide", "paths", "fasta")

# The layout of histories that `extension` (string) implies, or NULL.
extension_layout <- function(extension) {
  if (extension %in% c("fasta", "fa", "fna", "faa", "fas")) {
    "fasta"
  } else if (extension == "seq") {
    "paths"
  }
}

# The layout of `source`, given the user's `layout` and `arguments` (list).
history_layout <- function(source, layout, arguments) {
  if (!is.null(layout)) {
    return(check_choice(layout, history_layouts))
  }
  if (!is.null(arguments[["columns"]])) {
    return("wide")
  }
  if (!is.null(arguments[["state"]]) || is_workbook(source)) {
    return("long")
  }
  record <- !source$extension %in% c("csv", "tsv") &&
    grepl("^\\s*(;.*\n\\s*)*>", source_text(source, 2^16), perl = TRUE)
  if (record) "fasta" else extension_layout(source$extension) %||% "long"
}

abort_no_moves <- function(source, layout) {
  abort_file(source, c(
    x = "It holds no transition: no path has two states in a row.",
    i = if (layout == "paths") {
      "Give what separates the states of a line as {.arg sep}. For letters, that
       is {.code sep = \"\"}; FASTA has them under a {.code >} line."
    } else {
      "Read as {.code layout = \"{layout}\"}. Check that, and the columns. If
       a field holds a whole path, give what joins its states as {.arg sep}."
    }
  ), "empty")
}
