# Long tables of histories. plan_long() studies the top of a file, and
# read_long_rows() then reads all of it, or any run of its lines.

# The arguments for trajectories(), its `x` among them, that read `source`.
# `arguments` and `options` (lists) are those of read_trajectories().
read_long <- function(source, arguments, options) {
  if (is_workbook(source)) {
    grid <- workbook_grid(source, options$sheet)
    plan <- plan_long(source, arguments, options, grid)
    body <- unname(rows_below(grid, plan))
    fields <- lapply(seq_len(ncol(body)), function(column) body[, column])
    rows <- long_rows(source, plan, fields)
  } else {
    plan <- c(plan_long(source, arguments, options), whole = TRUE)
    check_memory(file.size(source$path), "Reading this file",
      instead = "To count a file in pieces, use `count_file()`."
    )
    rows <- read_long_rows(source, plan)
  }
  if (plan$headed) {
    check_header_states(source, plan$names[plan$at$state], levels(rows$state))
  }
  list(x = rows, id = NULL, time = NULL, state = NULL)
}

# How to read the long table in `source`, whose first lines are `grid`. Adds to
# find_header(): the `line` of the first data, the positions `at` of `id`,
# `time` and `state`, those of them to read as `text`, `rename` and `threads`.
plan_long <- function(source, arguments, options, grid = NULL) {
  grid <- grid %||% text_grid(source, source_text(source, 2^16), options$sep,
    spaces = !source$extension %in% c("csv", "tsv"), whole = FALSE
  )
  plan <- find_header(source, grid, arguments, options)
  roles <- c("id", "time", "state")
  asked <- respell_columns(source, plan$names, arguments, roles)
  plan$at <- long_positions(
    header_frame(plan$names), asked[["id"]], asked[["time"]], asked[["state"]],
    hint = "If each line is a path, with no header, use `layout = \"paths\"`."
  )
  below <- rows_below(grid, plan)
  if (nrow(below) == 0L) abort_no_data("file")
  if (plan$headed) {
    check_first_row(source, below, plan, is.character(asked[["state"]]))
  }
  # Plain whole numbers lose nothing as integers, and are read much faster so.
  # All other units and times are read as text, and never left to fread().
  plain <- vapply(plan$at, function(column) {
    all(grepl("^(0|[1-9][0-9]{0,8})?$", below[, column]))
  }, NA)
  text <- c("state", names(which(!plain)), if (!is.null(asked$format)) "time")
  c(plan, list(
    line = as.double(rownames(grid)[plan$row]) + plan$headed,
    text = unique(unlist(plan$at[text], use.names = FALSE)),
    rename = options$rename, threads = options$threads
  ))
}

# Refuses or reports a first row of the grid `below` the header that looks like
# more of the header. `named` (logical) says that the user named the column.
check_first_row <- function(source, below, plan, named) {
  states <- below[, plan$at$state]
  first <- match(TRUE, states != "")
  if (is.na(first) || states[first] %in% states[-first]) {
    return(invisible())
  }
  unsure <- length(plan$names) == 1L && !named
  bracketed <- grepl("^[[(].*[])]$", states)
  if (unsure && first > 1L || bracketed[1L] && sum(bracketed) == 1L) {
    abort_file(source, c(
      x = "Line {rownames(below)[first]}, {row_excerpt(below[first, ])}, could
           be data or part of the header.",
      i = "Name the column in {.arg state}, or pass over the lines above the
           data with {.arg skip} and {.code header = FALSE}."
    ), "ambiguous")
  }
  if (unsure && anyDuplicated(states)) {
    note_repair(source, "Took {quoted(plan$names)} for the header, and
      {quoted(states[first])} for the first state. If that is wrong, name the
      column in `state`.")
  }
}

# A data frame of those of `id`, `time` and `state` (a factor) that `plan` has,
# from the file at the `path` of `source`.
read_long_rows <- function(source, plan) {
  read <- function(text) {
    fields <- read_fields(source, source$sep,
      file = source$path, skip = plan$line - 1 - plan$headed,
      header = plan$headed, colClasses = list(character = text),
      threads = plan$threads
    )
    if (length(fields) < max(unlist(plan$at))) abort_no_data("file")
    fields
  }
  fields <- read(plan$text)
  typed <- Filter(function(column) {
    !class(fields[[column]])[1L] %in% c("integer", "character")
  }, unlist(plan$at))
  if (length(typed) > 0L) fields <- read(union(plan$text, typed))
  long_rows(source, plan, fields, undouble = TRUE)
}

# The same from `fields` (list of columns). `undouble` (logical) says whether
# they come from fread(). The attribute `closed` says that a last line, such as
# one of totals, was left out.
long_rows <- function(source, plan, fields, undouble = FALSE) {
  check_row_widths(source, fields, length(plan$names), plan$line)
  rows <- lapply(plan$at, function(column) fields[[column]])
  if (length(rows$state) == 0L) abort_no_data("file")
  last <- length(rows$state)
  fence <- identical(fields[[1L]][last], "```")
  closed <- fence || is_total_row(fields, last)
  if (closed) {
    note_repair(source, "Skipped a last {if (fence) 'line of backticks' else
                         'row of totals'}.")
    rows <- lapply(rows, function(column) column[-length(column)])
  }
  rows$state <- field_states(source, rows$state, plan$rename, undouble)
  idle <- idle_rows(source, plan, fields, rows)
  if (length(idle) > 0L) rows <- lapply(rows, `[`, -idle)
  structure(list2DF(rows), closed = closed)
}

# Which of `rows` (list of id, time and state) record nothing: those whose
# `fields` are all empty, and footnotes, which lack a state and a unit or time.
idle_rows <- function(source, plan, fields, rows) {
  unknown <- if (anyNA(unclass(rows$state))) which(is.na(rows$state))
  if (length(plan$names) == 1L) {
    return(closing_lines(source, unknown, length(rows$state), plan$whole))
  }
  idle <- unknown
  for (column in fields) idle <- idle[is_blank_field(column[idle])]
  for (role in setdiff(names(rows), "state")) {
    blank <- blank_fields(rows[[role]])
    lost <- setdiff(blank, unknown)
    if (length(lost) > 0L) {
      abort_file(source, c(
        x = "Line {file_line(source, plan$line + lost[1L] - 1)} has a state and
             no {.arg {role}}.",
        i = "Fill it in, or remove the line."
      ), "missing")
    }
    idle <- union(idle, blank)
  }
  if (length(idle) > 0L) {
    note_repair(source, "Skipped {count_of(count, 'row')} with no observation,
      from line {format_count(line)}.",
      count = length(idle), line = plan$line + min(idle) - 1
    )
  }
  idle
}

# Which of the `empty` (integer) among `n` (number) lines of one column end the
# file, if they are the `whole` (TRUE or NULL) of it. The others are reported.
closing_lines <- function(source, empty, n, whole) {
  closing <- isTRUE(whole) & empty - seq_along(empty) == n - length(empty)
  if (!all(closing)) {
    note_repair(source, "Read {count_of(count, 'empty line')} as missing.",
      count = sum(!closing)
    )
  }
  empty[closing]
}

# The positions of the empty fields of `column` (vector). Most have none.
blank_fields <- function(column) {
  # chmatch() takes no memory, which here would cost a garbage collection.
  if (anyNA(unclass(column)) ||
    is.character(column) && data.table::chmatch("", column, 0L) > 0L) {
    which(is_blank_field(column))
  }
}

# Does `row` (number) of `fields` begin with a word for a total, found nowhere
# else in that column?
is_total_row <- function(fields, row) {
  lead <- fields[[1L]][row]
  length(fields) > 1L && is.character(lead) && validUTF8(lead) &&
    grepl(total_name, fold_labels(lead)) && sum(fields[[1L]] == lead) == 1L
}
