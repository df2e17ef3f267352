# A user's file, and the errors in reading it. A "source" is an environment:
# - `name`, `origin`: the path that the user gave, and the same in full;
# - `title`, `extension`, `encoding`: strings, the first for errors;
# - `path`: the file that the readers read, which holds plain UTF-8;
# - `scratch`: a temporary file, for an unpacked copy or for one chunk;
# - `lines_above`: what to add to a line of `path` to get that of `origin`;
# - `notes`: the sentences shown so far (see io-notes.R).

# The source for `file` and `encoding` (strings), with nothing read yet. Its
# scratch file is removed when the frame `env` (environment) ends.
new_source <- function(file, encoding, env = parent.frame()) {
  check_path(file)
  encoding <- check_encoding(encoding)
  if (!utils::file_test("-f", file) || file.access(file, 4L) != 0L) {
    abort(c("Cannot read {quoted(file)}.", x = if (dir.exists(file)) {
      "It is a folder, not a file."
    } else if (file.exists(file)) {
      "There is no permission to read it."
    } else {
      "The file does not exist. The working directory is {quoted(getwd())}."
    }), "file")
  }
  check_not_foreign(file)
  scratch <- tempfile()
  at_exit(call("unlink", scratch), env)
  rlang::env(rlang::empty_env(),
    name = file, title = quoted(file), origin = normalizePath(file),
    path = normalizePath(file), extension = file_extension(file),
    encoding = encoding, scratch = scratch, lines_above = 0, notes = character()
  )
}

# A source for the notes and errors on the argument `arg` (string), whose data
# are in memory.
memory_source <- function(arg) {
  rlang::env(rlang::empty_env(),
    title = paste0("`", arg, "`"), lines_above = 0, notes = character()
  )
}

# The functions that read the files of other programs, by extension.
foreign_readers <- c(
  dta = "haven::read_dta", sav = "haven::read_sav", zsav = "haven::read_sav",
  por = "haven::read_por", sas7bdat = "haven::read_sas",
  xpt = "haven::read_xpt", rds = "readRDS", rda = "load", rdata = "load",
  parquet = "arrow::read_parquet", feather = "arrow::read_feather",
  arrow = "arrow::read_feather", fst = "fst::read_fst",
  ods = "readODS::read_ods", dbf = "foreign::read.dbf",
  mat = "R.matlab::readMat", sqlite = "DBI::dbConnect", db = "DBI::dbConnect",
  duckdb = "DBI::dbConnect", zip = "unzip"
)

# Refuses a `file` (string) that is named as one of those, unless it is plain
# text. Of these formats, only SPSS's portable one has no zero byte at its top.
check_not_foreign <- function(file) {
  extension <- file_extension(file)
  reader <- foreign_readers[extension]
  if (!is.na(reader) &&
    (extension == "por" || any(readBin(file, raw(), 4096L) == 0))) {
    abort(c(
      "Cannot read {quoted(file)}.",
      x = "A {quoted(paste0('.', extension))} file is not a table of text.",
      i = "Open it with {.fn {reader}}, and give the data to {.fn trajectories},
           {.fn transition_counts} or {.fn markov_chain}."
    ), "file")
  }
}

# Evaluates `call` when the frame `env` ends, before what was set earlier.
at_exit <- function(call, env) {
  do.call(on.exit, list(call, add = TRUE, after = FALSE), envir = env)
}

packed_suffix <- "[.](gz|bz2|xz)$"

is_packed <- function(file) {
  grepl(packed_suffix, tolower(file))
}

# The extension of `file` (string) in lower case, under any compression.
file_extension <- function(file) {
  tools::file_ext(sub(packed_suffix, "", tolower(file)))
}

workbook_extensions <- c("xlsx", "xlsm", "xls")

is_workbook <- function(source) {
  isTRUE(source$extension %in% workbook_extensions)
}

# `x` (the argument `arg`), if it is valid text of up to `most` (number) bytes.
check_short_text <- function(x, most, arg = deparse(substitute(x))) {
  if (nchar(check_string(x, arg), "bytes") > most || !validEnc(x)) {
    abort("{.arg {arg}} must be valid text, of at most {most} bytes.")
  }
  x
}

# The user's `file`. Some systems allow a longer path, but R does not on all.
check_path <- function(file) {
  check_short_text(file, 1000)
}

# The user's `encoding`, with one spelling for UTF-8.
check_encoding <- function(encoding) {
  check_short_text(encoding, 99)
  if (grepl("^UTF-?8(-BOM)?$", encoding, ignore.case = TRUE)) {
    return("UTF-8")
  }
  if (is.null(tryCatch(iconv("", encoding, "UTF-8"), error = \(e) NULL))) {
    abort(c(
      "{.arg encoding} must be one that this system knows.",
      x = "It is {quoted(encoding)}.", i = "See {.fn iconvlist}."
    ), "encoding")
  }
  encoding
}

# Evaluates `call`, a library's reading of `source`. Its errors become ours, and
# so do its warnings, which mean that data were left out. After a warning,
# `explain` (function of the value) may raise a more exact error.
guard_read <- function(source, call, explain = identity) {
  problem <- NULL
  keep <- function(condition) {
    problem <<- c(problem, conditionMessage(condition))
    NULL
  }
  value <- tryCatch(
    withCallingHandlers(call, warning = function(warning) {
      keep(warning)
      invokeRestart("muffleWarning")
    }),
    error = keep
  )
  if (!is.null(problem)) {
    if (!is.null(value)) explain(value)
    problem <- iconv(problem[1L], "UTF-8", "UTF-8", sub = "byte")
    abort_file(source, c(
      x = "{encodeString(substr(trimws(problem), 1L, 300L))}",
      i = "It may be damaged or cut short, or {if (is_workbook(source))
           'not be a workbook' else 'have a stray separator'}."
    ))
  }
  value
}

# Refuses `source` for the reasons in `bullets` (character, in cli's syntax).
abort_file <- function(source, bullets, class = "file", env = parent.frame()) {
  abort(c("Cannot read {source_title}.", bullets), class,
    env = rlang::env(env, source_title = source$title)
  )
}

# A caution to add wherever an empty cell of `source` is mentioned, or NULL.
error_cells <- function(source) {
  if (is_workbook(source)) {
    "A cell that holds an error, such as #REF! or #N/A, also reads as empty."
  }
}

abort_empty_file <- function(source) {
  abort_file(source, c(x = "The file is empty."), "empty")
}

abort_encoding <- function(source) {
  abort_file(source, c(
    x = "It is not text in the encoding {quoted(source$encoding)}.",
    i = "Give its {.arg encoding}, such as {.val windows-1252} or {.val UTF-16},
         or save it as UTF-8.",
    i = "A workbook or a compressed file needs its usual extension."
  ), "encoding")
}

abort_no_numbers <- function(source) {
  abort_file(source, c(
    x = "It holds no table of numbers.",
    i = "Check {.arg sep} and {.arg layout}. For histories of states, use
         {.fn read_trajectories}."
  ), "empty")
}
