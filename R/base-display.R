# Text for messages, and for print() methods. Theirs goes to standard output, so
# reports capture it.

# Prints its pasted arguments (character) as one wrapped paragraph.
say <- function(...) {
  cat(strwrap(paste0(...), getOption("width")), sep = "\n")
}

# Prints `items` (character) as a list under `heading` (string), if any exist.
say_list <- function(heading, items) {
  if (length(items) == 0L) {
    return(invisible())
  }
  cat("\n", heading, "\n", sep = "")
  for (item in items) {
    cat(strwrap(item, getOption("width"), initial = "* ", prefix = "  "),
      sep = "\n"
    )
  }
}

# Prints the first `most` (number) rows of `table` (data frame) under `heading`
# (string), and how many are left of its full `size` (number).
say_table <- function(heading, table, most = nrow(table), size = nrow(table)) {
  cat("\n", heading, "\n", sep = "")
  print(utils::head(table, most), digits = 3L, row.names = FALSE)
  if (size > most) cat(" ... and", format_count(size - most), "more\n")
}

# `n` (numeric) in full, with thousands marked.
format_count <- function(n) {
  text <- sprintf("%.0f", as.double(n) + 0)
  gsub("(\\d)(?=(\\d{3})+$)", "\\1,", text, perl = TRUE)
}

# `x` (numeric) to `digits` (number) significant digits, each on its own.
format_number <- function(x, digits = 3L) {
  vapply(x, format, "", digits = digits, USE.NAMES = FALSE)
}

# "1 state" or "3 states", from `n` (number) and `noun` (string).
count_of <- function(n, noun) {
  paste0(format_count(n), " ", noun, if (n != 1) "s")
}

# Prints the matrix on `states` (character) that has `cells` (data frame: from,
# to, and a value), or a corner of it. `format` (function) writes the values.
say_matrix <- function(states, cells, format) {
  size <- if (length(states) <= 12L) length(states) else 8L
  shown <- short_labels(states[seq_len(size)], 20L)
  text <- matrix(".", size, size, dimnames = list(from = shown, to = shown))
  corner <- cells[cells$from <= size & cells$to <= size, ]
  text[cbind(corner$from, corner$to)] <- format(corner[[3L]])
  cat("\n")
  print(text, quote = FALSE, right = TRUE)
  if (size < length(states)) {
    say(
      "The first ", size, " states are shown. In all, ",
      format_count(nrow(cells)), " entries are positive."
    )
  }
}

# "3" or "3 to 10", from `n` (numeric).
range_text <- function(n) {
  paste(format_count(unique(range(n))), collapse = " to ")
}

# `n` (numeric) in full while a double holds every digit.
format_length <- function(n) {
  ifelse(n < 1e15, format_count(n), format_number(n))
}

# `labels` (character) in quotes, with control characters made visible.
quoted <- function(labels) {
  encodeString(labels, quote = "\"")
}

# The first `most` (number) of `labels` (character), in quotes, as one phrase.
list_labels <- function(labels, most = 6L) {
  list_some(labels, most, quoted)
}

# The same for any `items`, each written by `show` (function).
list_some <- function(items, most = 6L, show = identity) {
  shown <- toString(show(utils::head(items, most)))
  rest <- length(items) - most
  if (rest > 0L) paste(shown, "and", format_count(rest), "more") else shown
}
