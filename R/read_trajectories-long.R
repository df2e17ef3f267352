# Long tables of histories. plan_long() studies the top of a file, and
# read_long_rows() then reads all of it, or any run of its lines.

# The arguments for trajectories(), its `x` among them, that read `source`.
# `arguments` and `options` (lists) are those of read_trajectories().
read_long <- function(source, arguments, options) {
  if (is_workbook(source)) {
    grid <- workbook_grid(source, options$sheet)
    plan <- c(plan_long(source, arguments, options, grid), typed = TRUE)
    body <- unname(rows_below(grid, plan))
    fields <- lapply(seq_len(ncol(body)), function(column) body[, column])
    rows <- long_rows(source, plan, fields)
  } else {
    plan <- c(plan_long(source, arguments, options), whole = TRUE, typed = TRUE)
    check_memory(3 * file.size(source$path), "Reading this file",
      instead = "To count a file in pieces, use `count_file()`."
    )
    rows <- read_long_rows(source, plan)
  }
  if (plan$headed) {
    check_header_states(
      source, plan$names[plan$at$state], levels(rows$state), options
    )
  }
  roles <- c("end", "to", "status", "weight", "n", "until")
  read <- c(
    list(id = NULL, time = NULL, state = NULL, covariates = plan$covariates),
    as.list(stats::setNames(nm = intersect(roles, names(rows))))
  )
  if (!is.null(plan$joiner)) {
    paths <- do.call(new_trajectories, joined_piece(source, plan, rows))
    kept <- keep_columns(paths, rows, read)
    read[c("covariates", "weight", "n")] <- list(NULL, NULL, kept[["n"]])
    if (!is.null(read$until)) read["until"] <- list(NULL)
    rows <- kept$paths
  } else if (!is.null(plan$at$to)) {
    names(rows)[names(rows) == "state"] <- read$from <- "from"
  }
  c(list(x = rows), read)
}

# How to read the long table in `source`, whose first lines are `grid`. Adds to
# find_header(): the `line` of the first data, the positions `at` of the roles,
# those of them to read as `text`, and the `suspects`: columns that are named as
# units are. Any `joiner` joins the states of a path in each field of states.
# The roles that are `kept` beside the states are those of the `covariates`,
# which has their names, and any weight, `n` or `until`. In start-stop rows,
# `from` has the role of the state, and `to` and `status` are kept.
plan_long <- function(source, arguments, options, grid = NULL) {
  joiner <- if (joins_states(source, arguments, options)) options$sep
  grid <- grid %||% if (is.null(joiner)) {
    top_grid(source, options$sep)
  } else {
    top_grid(source, NULL, spaces = FALSE)
  }
  plan <- find_header(source, grid, arguments, options)
  roles <- c("id", "time", "state")
  stateless <- is.null(arguments[["state"]]) &&
    !"state" %in% fold_labels(plan$names)
  if (stateless && !is.null(arguments$end)) roles <- c(roles, interval_roles)
  asked <- respell_columns(source, plan$names, arguments, roles)
  plan$at <- long_positions(header_frame(plan$names), asked,
    hint = "If each line is a path, with no header, use `layout = \"paths\"`."
  )
  names(plan$at)[names(plan$at) == "from"] <- "state"
  plan <- plan_kept(plan, asked, options[["by"]])
  below <- rows_below(grid, plan)
  if (nrow(below) == 0L) abort_no_data("file")
  if (plan$headed) {
    check_first_row(source, below, plan, is.character(c(
      asked[["state"]], asked[["from"]]
    )))
  }
  if (is.null(joiner)) {
    if (is.null(asked[["state"]]) && !options$quiet) {
      check_header_not_path(source, plan, arrow)
    }
    plan$suspects <- check_top_roles(plan, below, asked)
  } else {
    check_joined_table(source, plan, arguments, joiner)
    plan$at$time <- NULL
    fields <- grid_columns(below, plan$names)
    check_no_frequency(fields[-unlist(plan$at)], asked,
      paths = fields[plan$at$state]
    )
  }
  # Plain whole numbers lose nothing as integers, and are read much faster so.
  # All other units and times are read as text, and never left to fread().
  plain <- vapply(plan$at, function(column) {
    all(grepl("^(0|[1-9][0-9]{0,8})?$", below[, column]))
  }, NA)
  formatted <- if (!is.null(asked$format)) c("time", "end")
  text <- c("state", names(which(!plain)), formatted, plan$kept)
  c(plan, list(
    line = as.double(rownames(grid)[plan$row]) + plan$headed,
    text = unique(unlist(plan$at[text], use.names = FALSE)),
    rename = options$rename, threads = options$threads, joiner = joiner,
    na = options$na
  ))
}

# `plan` with roles for the user's columns in `arguments` (list) that
# find_kept() finds, or for the covariates among `by` (character or NULL).
plan_kept <- function(plan, arguments, by) {
  header <- header_frame(plan$names)
  at <- find_kept(header, arguments)
  covariates <- at$covariates %||%
    find_covariates(header, setdiff(by, clock_keys), "by")
  keys <- key_roles(covariates)
  kept <- c(keys, unlist(at[names(at) != "covariates"]))
  plan$at <- c(plan$at, kept)
  c(plan, list(
    kept = c(names(kept), intersect(c("to", "status"), names(plan$at))),
    covariates = if (length(keys) > 0L) {
      stats::setNames(names(keys), names(covariates))
    }
  ))
}

# The grid of the first lines of `source`, with `sep` and `spaces` as in
# text_grid().
top_grid <- function(source, sep,
                     spaces = !source$extension %in% c("csv", "tsv")) {
  text_grid(source, source_text(source, 2^16), sep, spaces, whole = FALSE)
}

# check_roles() for the first rows, the grid `below` the header of `plan`. Gives
# the columns to watch further down, where a second unit may only begin.
check_top_roles <- function(plan, below, asked) {
  if (all(seq_along(plan$names) %in% unlist(plan$at))) {
    return(NULL)
  }
  below <- below[below[, plan$at$state] != "", , drop = FALSE]
  fields <- grid_columns(below, plan$names)
  rows <- seq_len(max(nrow(below) - is_total_row(fields, nrow(below)), 0L))
  frame <- list2DF(lapply(fields, function(column) {
    utils::type.convert(column[rows], as.is = TRUE, na.strings = character())
  }))
  if (length(rows) > 0L) check_roles(frame, plan$at, asked)
  if (is.null(asked[["id"]]) && is.null(plan$at$id)) {
    setdiff(which(plan$names %in% grep_unit_names(plan$names)), plan$at)
  }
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

# A data frame of the columns that have roles in `plan`, with `state` as a
# factor, from the file at the `path` of `source`.
read_long_rows <- function(source, plan) {
  long_rows(source, plan, read_long_fields(source, plan), undouble = TRUE)
}

# All the columns of that file. Those with roles are integers or text.
read_long_fields <- function(source, plan) {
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
  fields
}

# read_long_rows() from `fields` (list of columns), which come from fread() if
# `undouble` (logical). The attribute `closed` says that a last line, such as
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
  rows$state <- field_states(
    source, rows$state, if (is.null(plan$joiner)) plan$rename, undouble
  )
  for (role in plan$kept) {
    rows[[role]] <- if (role == "to") {
      field_states(source, rows$to, plan$rename, undouble)
    } else {
      field_labels(source, rows[[role]], undouble)
    }
  }
  idle <- idle_rows(source, plan, fields, rows)
  for (column in plan$suspects) {
    known <- which(!is.na(rows$state))
    if (could_name_units(fields[[column]][known], rows$state[known])) {
      report_units(abort, plan$names[column], "Its name says so.")
    }
  }
  lines <- if (length(plan$kept) > 0L) plan$line + seq_along(rows$state) - 1
  if (length(idle) > 0L) rows <- lapply(rows, `[`, -idle)
  for (role in setdiff(plan$kept, c("to", "until"))) {
    typed <- typed_fields(source, rows[[role]], plan$na,
      plan$names[plan$at[[role]]], lines[!seq_along(lines) %in% idle]
    )
    # A chunk cannot settle the type of a column: a later one may have text.
    if (isTRUE(plan$typed)) rows[[role]] <- typed
  }
  # structure() would spell out the row names.
  rows <- list2DF(rows)
  attr(rows, "closed") <- closed
  rows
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
  for (role in setdiff(names(rows), c("state", plan$kept))) {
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
