# Notes on the repairs made to a source (see io-source.R).
#
# A note is a record: its `kind`, the `count` of rows or lines that it covers,
# the first such `line` in the user's file, and its `wording`. It becomes a
# sentence only when it is shown, and that sentence is kept in `source$notes`.

# Notes a repair to `source`. `wording` (string) is in cli's syntax, and may use
# the variables of `env`, and `count` and `line` (numbers). `line` counts within
# the text being read. Notes of one `kind` (string) can be merged. With
# `warning`, the class of one, the note is on a likely mistake.
note_repair <- function(source, wording, kind = wording, count = NULL,
                        line = NULL, warning = NULL, env = parent.frame()) {
  note <- list(kind = kind, wording = wording, warning = warning, env = env)
  note$count <- count
  note$line <- if (!is.null(line)) line + source$lines_above
  if (is.null(source$collected)) {
    show_notes(source, list(note))
  } else {
    source$collected <- c(source$collected, list(note))
  }
}

# Refuses `source` for a doubt, in `wording` that names what settles it. If it
# is `answered` (logical) in part, it is only a warning of that `class`.
note_doubt <- function(source, wording, class, answered = FALSE,
                       env = parent.frame()) {
  if (!answered) {
    abort_file(source, c(x = wording), c("ambiguous", class), env = env)
  }
  note_repair(source, wording, warning = class, env = env)
}

# Evaluates `call`, a reading of one chunk of `source`, without showing its
# notes. Gives its `value`, and the `notes` (list, named by kind).
collect_notes <- function(source, call) {
  source$collected <- list()
  on.exit(source$collected <- NULL)
  list(value = call, notes = merge_notes(source$collected))
}

# The first of each kind among `notes` (list), with the count of them all. A
# note holds on to its `env`, so merge those of many chunks as they come.
merge_notes <- function(notes) {
  kinds <- vapply(notes, `[[`, "", "kind")
  lapply(split(notes, factor(kinds, unique(kinds))), function(alike) {
    note <- alike[[1L]]
    if (!is.null(note$count)) note$count <- sum(vapply(alike, `[[`, 0, "count"))
    note
  })
}

# Shows `notes` (list) to the user, and keeps their sentences in `source$notes`.
show_notes <- function(source, notes) {
  for (note in merge_notes(notes)) {
    numbers <- note[intersect(names(note), c("count", "line"))]
    sentence <- cli::ansi_strip(cli::format_inline(
      gsub("\\s+", " ", note$wording),
      .envir = list2env(numbers, parent = note$env)
    ))
    if (is.null(note$warning)) {
      inform("{sentence}")
    } else {
      warn("{sentence}", note$warning)
    }
    source$notes <- c(source$notes, sentence)
  }
}

# `line` (number) of the text being read, as a line of the user's file, in words
# for an error.
file_line <- function(source, line) {
  format_count(as.double(line) + source$lines_above)
}

# Announces that `rows` (integer) of `grid` are passed over, as `what` (string).
note_skipped_rows <- function(source, grid, rows, what) {
  rows <- rows[rowSums(grid[rows, , drop = FALSE] != "") > 0]
  if (length(rows) > 0L) {
    note_repair(source, "Skipped {count_of(length(rows), 'line')} {what}, from
      line {rownames(grid)[rows[1L]]}: {row_excerpt(grid[rows[1L], ])}.")
  }
}

# The beginning of `cells` (character), in quotes.
row_excerpt <- function(cells) {
  text <- paste(utils::head(cells[cells != ""], 40L), collapse = " ")
  quoted(if (nchar(text) > 40L) paste0(substr(text, 1L, 37L), "...") else text)
}
