#' Count the transitions in a file that is larger than memory
#'
#' Reads a file of histories one chunk at a time, and keeps only the counts and
#' the design. They are those of [read_trajectories()] followed by
#' [transition_counts()], wherever the chunks happen to end.
#'
#' The file may be a long table, lines of paths, FASTA or rows of moves, and may
#' be compressed as `.gz`, `.bz2` or `.xz`. A path of any length continues
#' across chunks. A file that is cut short is an error, if it is compressed. A
#' plain file gives no sign of that.
#'
#' @section Order of the rows:
#' In a long table, the rows of each unit must be together and in order of time.
#' The units may come in any order. Both rules are checked. If your file breaks
#' them, sort it, or load it into a database and use
#' [transition_counts.DBIConnection()], which takes rows in any order.
#'
#' @section Cost:
#' Memory holds one chunk, the distinct moves and shapes of paths in each
#' stratum, and the name of each unit: 4 bytes for a whole number, and about 80
#' for text. It does not otherwise grow with the rows.
#'
#' The file is read once, with these exceptions. It is read again with `every`,
#' which needs the last date first, and if a later chunk changes what the times
#' mean, as a first fraction or a first day past the 12th does. A `.bz2` file,
#' and a `.gz` file that has several parts or is not in UTF-8, is copied to
#' [tempdir()] and unpacked again, to show that it is whole.
#'
#' @inheritParams read_trajectories
#' @inheritParams transition_counts
#' @param file String: the path of a text file.
#' @param ... Further named arguments, as in [read_trajectories()]: `id`, `time`
#'   and `state` for a long table, with any `end`, `step`, `every`, `format` and
#'   `absorbing`, and with `every` one time as `until`; `id = 1` for named
#'   lines; `na` and `states` for all. What needs the paths themselves, such as
#'   `timed`, `censored` or `weight`, is refused.
#' @param from,to,n Names or positions of the columns of a table that has one
#'   move to a row, or `n` of them, in any order. Only `n` holds counts, which
#'   must be plain whole numbers.
#' @param by Character: the keys by which to split the counts, as in
#'   [transition_counts()]: `"time"`, `"step"` or the names of columns. A column
#'   is read as the covariates of [read_trajectories()] are.
#' @param layout String: `"long"`, `"paths"` or `"fasta"`. By default it is
#'   chosen as in [read_trajectories()].
#' @param chunk_size Whole number of bytes to read at a time.
#'
#' @return An `ergodic_counts`, as from [transition_counts()]. With `every`, its
#'   `notes` state the rules for events, but not how often each one applied.
#' @seealso `vignette("large-data")`.
#' @examples
#' file <- tempfile(fileext = ".csv.gz")
#' loans <- data.frame(
#'   loan = c(1, 1, 1, 2, 2), year = c(2020, 2021, 2023, 2020, 2021),
#'   grade = c("A", "B", "B", "A", "A")
#' )
#' write.csv(loans, gzfile(file), row.names = FALSE)
#' count_file(file, id = "loan", time = "year", state = "grade")
#' unlink(file)
#' @export
count_file <- function(file, ..., header = NULL, layout = NULL, rename = NULL,
                       encoding = "UTF-8", sep = NULL, skip = 0,
                       chunk_size = 2^23,
                       threads = getOption("ergodic.threads", 2L), lag = 1,
                       from = NULL, to = NULL, n = NULL, design = NULL,
                       by = NULL) {
  arguments <- list(...)
  options <- history_options(arguments, header, rename, sep, skip, threads)
  options$chunk_size <- check_whole(chunk_size, 1, 2^30)
  options$lag <- check_lag(lag)
  options$by <- check_strata_by(by, options$lag)
  moves <- list(from = from, to = to, n = n)
  check_countable(c(arguments, moves, list(by = by)), "counting a file",
    "Use `read_trajectories()`."
  )
  check_memory(14 * chunk_size, "A chunk of this size", "Lower `chunk_size`.")
  source <- open_stream(file, encoding)
  if (any(vapply(moves, is_given, NA))) {
    check_choice(layout %||% "edges", "edges", "layout")
    counts <- count_move_rows(source, moves, design, arguments, options)
    return(with_recording(counts, stated_recording(arguments), "file"))
  }
  if (isFALSE(n)) arguments$n <- FALSE
  check_unused(list(design = design), "rows of moves, with `from` and `to`")
  layout <- history_layout(source, layout, arguments)
  if (layout == "wide") {
    abort_file(source, c(
      x = "A wide table is not counted in chunks.",
      i = "Use {.fn read_counts}, or {.code layout = \"paths\"} if each line
           holds only states."
    ), "layout")
  }
  tally <- if (layout == "long") {
    tally_long(source, arguments, options)
  } else {
    check_no_exits(arguments)
    tally_sequences(source, layout, arguments, options)
  }
  report_renamed(source, rename)
  counts <- tally_counts(source, tally)
  report_labels(source, counts$states, tally$ids, arguments)
  counts$notes <- c(source$notes, tally$notes)
  with_recording(counts, stated_recording(arguments), "file")
}
