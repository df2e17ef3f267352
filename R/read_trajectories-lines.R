# What in lines of paths is not a state: a separator, a name or a title.

# The separator of `lines` (character): the user's in `options`, or else the
# first of the usual ones that many lines have.
path_separator <- function(source, lines, options) {
  records <- bare_records(paste(utils::head(lines, 200L), collapse = "\n"))
  records <- gsub_bytes("\\xc2\\xa0", " ", records)
  if (!is.null(options$sep)) {
    check_no_columns(source, records, options$sep)
    return(options$sep)
  }
  having <- vapply(c("\t", ";", "|", ",", " "), function(sep) {
    sum(field_counts(records, sep) > 1L)
  }, 0)
  sep <- names(which(having >= max(having) / 2))[1L]
  if (sep == " " && !options$quiet) check_no_joiner(source, records, options$na)
  sep
}

# Refuses `records` (character) that are the rows of a table, in one column of
# which `sep` (string) joins the states.
check_no_columns <- function(source, records, sep) {
  if (sep %in% c(",", ";", "\t")) {
    return(invisible())
  }
  n_states <- split_joined(records, sep)$widths
  for (mark in setdiff(c(",", ";", "\t"), trimws(sep))) {
    n <- field_counts(records, mark) - 1L
    if (length(n) > 1L && all(n == n[1L] & n > 0L) && any(n != n_states)) {
      abort_file(source, c(
        x = "Each line also has columns, separated by {quoted(mark)}.",
        i = "Use {.code layout = \"long\"}, with the column of the paths as
             {.arg state}, and any {.arg id} and {.code header = FALSE}. If the
             mark is part of a state, put that in quotes."
      ), "ambiguous")
    }
  }
}

# Refuses `records` that have a mark between their states, as in "a > b", which
# spaces would make a state. It may be listed in `na` (vector or NULL).
check_no_joiner <- function(source, records, na) {
  words <- split_joined(substr(records, 1L, 1000L), " ")
  first <- (cumsum(words$widths) - words$widths + 1)[words$widths > 0L]
  words <- words$fields
  is_like <- function(pattern) {
    grepl(sprintf("^(%s)$", pattern), words, perl = TRUE, useBytes = TRUE)
  }
  arrows <- is_like(arrow)
  marks <- arrows | is_like("[[:punct:]]+|\\xe2\\x80[\\x93\\x94]")
  for (mark in setdiff(words[marks], c(words[first], given_labels(na)))) {
    at <- which(words == mark)
    often <- arrows[at[1L]] || length(at) >= max(length(words) / 4, 2)
    if (often && all(diff(at) > 1L) && !all(marks)) {
      abort_file(source, c(
        x = "{quoted(mark)} stands between its states, and could be a separator
             or a state.",
        i = "For a separator, give {.code sep = {quoted(mark)}}. For a state,
             give {.code sep = \" \"} and the {.arg states}."
      ), "separator")
    }
  }
}

# Adds to `progress` (environment) what report_lines() needs to know of a piece
# with `states` (factor) in lines of `widths` (numeric): the states of the
# `opening` line and of the `later` ones, and those seen in the positions
# `first` (numeric or NULL) on a line and `inside` one.
watch_lines <- function(progress, states, widths, first) {
  tally <- function(states) tabulate(states, nlevels(states))
  watch <- function(name, n) {
    progress[[name]] <- union(progress[[name]], levels(states)[n > 0L])
  }
  n <- tally(states)
  watch("leading", tally(states[first]))
  watch("inside", n - tally(states[first]))
  if (is.null(progress$opening)) {
    opening <- states[seq_len(widths[1L])]
    progress$opening <- as.character(opening[!is.na(opening)])
    n <- n - tally(opening)
  }
  watch("later", n)
}

# Refuses a first line that shares no state with the many after it, as a title
# would, and first fields that are found nowhere else, as names would be.
report_lines <- function(source, options, progress) {
  first <- progress$opening
  if (is.null(options$header) && length(first) > 0L && progress$n_lines > 2 &&
    !anyDuplicated(c(first, progress$later))) {
    note_doubt(source, "The first line, {row_excerpt(first)}, shares no state
      with the others. If it is a title, use `header = TRUE` or `skip`. If it is
      a path, use `header = FALSE`.", "header")
  }
  own <- sort_labels(setdiff(as.character(progress$leading), progress$inside))
  if (!options$quiet && !options$unnamed &&
    look_like_names(length(own), length(progress$inside), progress$n_lines)) {
    note_doubt(source, "The labels {list_labels(own, 3L)} only ever begin a
      line. If the first field names each path, use `id = 1`. If it is a state,
      use `id = FALSE`.", "names")
  }
}

# Might the first label of each of `n_paths` (number) paths name it? `n_own` of
# those labels are never seen later in a path, where `n_later` others are.
look_like_names <- function(n_own, n_later, n_paths) {
  n_own >= 2 && n_later > 0 && (n_own > n_paths / 2 || n_own > max(n_later, 10))
}
