# PRISM's ".tra" files and Matrix Market's ".mtx". Both declare their size, and
# then list moves between numbered states.

most_declared_states <- 1e7

# The table of a PRISM `source`, whose states count from 0. `style` is as in
# source_table().
prism_table <- function(source, style) {
  source$heading <- model_heading(source)
  if (style$counts && !is.null(source$heading)) {
    abort_file(source, c(x = "It is a CTMC.", i = rates_advice), "rates")
  }
  lines <- content_lines(source, "#")
  # Storm names the kind of model in place of its size.
  named <- grepl("^\\s*[dc]tmc\\s*$", lines[1L], ignore.case = TRUE)
  if (named) lines <- lines[-1L]
  size <- declared_size(lines)
  if (length(size) == 2L) {
    check_declared(source, size[1L], size[2L])
    lines <- spread_rows(lines[-1L])
  } else if (named && length(lines) > 0L) {
    size <- c(NA, length(lines))
  } else {
    abort_file(source, c(
      x = "Its first line must give the numbers of states and of transitions.",
      i = if (length(size) == 3L) {
        "Three numbers mean a decision process, which is not a chain."
      }
    ))
  }
  # A fourth field names an action.
  entries <- number_lines(source, lines, size[2L], 3L, spare = 1L)
  if (is.na(size[1L])) {
    size[1L] <- floor(max(entries[, 1:2], 0)) + 1
    check_declared(source, size[1L], size[2L])
  }
  rates <- style$rates %||% !is.null(source$heading)
  loops <- entries[, 1L] == entries[, 2L] & entries[, 3L] > 0
  if (rates && any(loops)) {
    note_repair(source, "Left out {count_of(sum(loops), 'rate')} from a state to
      itself, which changes nothing.")
    entries[loops, 3L] <- 0
  }
  table <- numbered_table(source, entries, size[1L], 0L)
  if (!rates && style$shares) check_not_rates(source, table)
  table
}

# `lines` (from content_lines()) with one move on each. In PRISM's row form, a
# line has a state and then all its moves, each as "value:to" or with an action.
spread_rows <- function(lines) {
  if (!any(grepl("^\\s*[0-9]+\\s+[^ \t:]+:[0-9]", lines, perl = TRUE))) {
    return(lines)
  }
  fields <- strsplit(trimws(lines), "[ \t]+", perl = TRUE)
  n <- lengths(fields)
  first <- cumsum(n) - n + 1
  fields <- unlist(fields, use.names = FALSE)
  moves <- sub(
    "^([^:]+):([^:]+)(:.*)?$", "\\2 \\1", fields[-first], perl = TRUE
  )
  stats::setNames(
    paste(rep.int(fields[first], n - 1L), moves), rep.int(names(lines), n - 1L)
  )
}

# "CTMC" if the heading of `source` says so, and else NULL. A decision process
# is refused.
model_heading <- function(source) {
  lines <- toupper(split_lines(source_text(source, 2^16)))
  heading <- lines[cumsum(grepl("^\\s*[0-9]", lines)) == 0L]
  names_kind <- function(kinds) {
    pattern <- sprintf("^[#[:space:]]*(%1$s)\\s*$|\\((%1$s)\\)", kinds)
    any(grepl(pattern, heading))
  }
  if (names_kind("MDP|POMDP|MA|SMG|PTA")) {
    abort_file(source, c(x = "It is a decision process, which is not a chain."))
  }
  if (names_kind("CTMC")) "CTMC"
}

# A file without a heading shows that it holds rates only by its row sums.
check_not_rates <- function(source, table) {
  sums <- row_sums(table)
  off <- which(sums > 0 & abs(sums - 1) > widest_rounding &
    abs(sums / 100 - 1) > widest_rounding)[1L]
  if (!is.na(off)) {
    abort_file(source, c(
      x = "Row {quoted(names(sums)[off])} sums to {signif(sums[off], 7)}, so it
           may hold the rates of a chain in continuous time.",
      i = "If so, give {.code rates = TRUE}. {.code normalize = TRUE} gives only
           the chain of jumps, without the time spent in each state."
    ), "row_sum")
  }
}

# The table of a Matrix Market `source`, whose states count from 1.
market_table <- function(source) {
  banner <- tolower(split_lines(source_text(source, 2^16))[1L])
  kind <- regmatches(banner, regexec(paste0(
    "^%%matrixmarket\\s+matrix\\s+(coordinate|array)\\s+",
    "(real|integer|pattern)\\s+(general|symmetric)\\s*$"
  ), banner))[[1L]]
  lines <- content_lines(source, "%")
  size <- declared_size(lines)
  dense <- "array" %in% kind
  if (length(kind) == 0L || length(size) != 3L - dense ||
    size[1L] != size[2L]) {
    abort_file(source, c(
      x = "It must begin with a Matrix Market banner and the size of a square
           matrix.",
      i = "Real, integer and pattern matrices are read, general or symmetric."
    ))
  }
  n <- size[1L]
  symmetric <- "symmetric" %in% kind
  count <- if (!dense) size[3L] else if (symmetric) n * (n + 1) / 2 else n^2
  check_declared(source, n, count)
  width <- if (dense) 1L else 3L - "pattern" %in% kind
  entries <- number_lines(source, lines[-1L], count, width)
  if (dense) {
    at <- arrayInd(seq_len(n^2), c(n, n))
    stored <- !symmetric | at[, 1L] >= at[, 2L]
    entries <- cbind(at[stored, , drop = FALSE], entries)
  }
  if (ncol(entries) == 2L) entries <- cbind(entries, 1)
  if (symmetric) entries <- both_ways(entries)
  numbered_table(source, entries, n, 1L)
}

# The lines of `source` that are neither blank nor begun by `comment` (string),
# named by their numbers.
content_lines <- function(source, comment) {
  lines <- split_lines(source_text(source))
  kept <- !grepl(paste0("^\\s*(", comment, "|$)"), lines, perl = TRUE)
  stats::setNames(lines[kept], which(kept))
}

# The whole numbers on the first of `lines` (character), or NULL.
declared_size <- function(lines) {
  size <- cpp_parse_decimals(strsplit(trimws(lines[1L]), "[ \t]+")[[1L]])
  if (all_whole(size, 0, Inf)) size
}

# Refuses `n_states` and `n_entries` (numbers) before any memory is taken.
check_declared <- function(source, n_states, n_entries) {
  if (n_states > most_declared_states) {
    abort_file(source, c(
      x = "It declares {format(n_states, big.mark = ',')} states.",
      i = "The limit is {format_count(most_declared_states)}."
    ), "limit")
  }
  if (n_entries > file.size(source$path)) {
    abort_file(source, c(
      x = "It declares {format(n_entries, big.mark = ',')} entries, more than a
           file of its size can hold.",
      i = "It may have been cut short."
    ), "limit")
  }
  if (n_states > max(1e5, 2 * n_entries)) {
    abort_file(source, c(
      x = "It declares {format_count(n_states)} states, and only
           {format_count(n_entries)} entries.",
      i = "Past 100,000 states, the limit is two states for each entry."
    ), "limit")
  }
  if (n_states == 0 || n_entries == 0) abort_no_numbers(source)
}

# `lines` (from content_lines()), of which there must be `count`, as a matrix of
# `width` numbers each. A line may end in `spare` further fields.
number_lines <- function(source, lines, count, width, spare = 0L) {
  if (length(lines) != count) {
    abort_file(source, c(
      x = "It declares {format_count(count)} entries, and has
           {format_count(length(lines))}.",
      i = "It may have been cut short, or edited."
    ))
  }
  text <- gsub_bytes("\t", " ", paste(lines, collapse = "\n"))
  grid <- text_grid(source, text, " ")
  cells <- grid[, match(seq_len(width), seq_len(ncol(grid)))]
  entries <- matrix(cpp_parse_decimals(cells), nrow(grid))
  # PRISM's exact mode writes fractions.
  entries[is.na(entries)] <- read_decimals(cells[is.na(entries)], ".")
  bad <- !is.finite(rowSums(entries)) |
    rowSums(grid[, -seq_len(width + spare), drop = FALSE] != "") > 0
  if (any(bad)) {
    abort_file(source, c(
      x = "Line {names(lines)[bad][1L]} must hold {width} number{?s}.",
      x = "It is {row_excerpt(lines[bad][1L])}."
    ), "entries")
  }
  entries
}

# The table of `entries` (matrix of from, to and value), on `n` states that are
# numbered from `base` (integer). Entries for the same move add up.
numbered_table <- function(source, entries, n, base) {
  ends <- entries[, 1:2, drop = FALSE]
  bad <- ends != floor(ends) | ends < base | ends >= base + n
  if (any(bad)) {
    abort_file(source, c(
      x = "It has a move of state {format(ends[bad][1L])}.",
      i = "Its states are numbered from {base} to {format_count(base + n - 1)}."
    ), "states")
  }
  negative <- entries[, 3L] < -rounding_error & ends[, 1L] != ends[, 2L]
  if (any(negative)) {
    abort_file(source, class = "entries",
      c(x = "It has the negative entry {min(entries[negative, 3L])}.")
    )
  }
  states <- as.character(seq_len(n) + base - 1L)
  at <- ends - base + 1
  summed_matrix(at[, 1L], at[, 2L], entries[, 3L], states)
}
