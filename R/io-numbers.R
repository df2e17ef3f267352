# Numbers as tables print them.

number_spaces <- "[ \u00a0\u2009\u202f]"
zero_dash <- "^(-+|[\u2010-\u2015\u2212])%?$"

# Could each of `cells` (character vector or matrix) be an entry of a table?
looks_numeric <- function(cells) {
  distinct <- unique(as.vector(cells))
  text <- gsub(number_spaces, "", distinct, perl = TRUE)
  fits <- grepl(zero_dash, text, perl = TRUE) | grepl(
    "^[-+\u2212]?[.,]?[0-9][0-9.,']*([eE][-+]?[0-9]+|/[0-9]+)?%?$", text,
    perl = TRUE
  )
  structure(fits[match(cells, distinct)], dim = dim(cells))
}

# `cells` (part of a grid) as a vector of numbers, without regard to any percent
# signs. `style` (list) has the user's `dec` and `blank_zero`, and says whether
# the entries are `shares` of a row.
parse_cells <- function(source, cells, style) {
  distinct <- unique(as.vector(cells))
  at <- match(cells, distinct)
  text <- trimws(distinct, whitespace = number_spaces)
  dash <- grepl(zero_dash, text, perl = TRUE)
  blank <- text == ""
  # Refuses the first cell whose text is `bad` (logical).
  refuse <- function(bad, problem, remedy, class = "entries") {
    first <- which(bad[at])[1L]
    cell <- if (any(blank[bad])) "an empty cell," else row_excerpt(cells[first])
    problem <- paste(cell, problem)
    abort_file(source, c(
      x = "Line {rownames(cells)[row(cells)[first]]} has {problem}.",
      i = remedy, i = if (any(blank[bad])) error_cells(source)
    ), class)
  }
  places <- if (any(blank) && is_workbook(source)) cell_names(cells, blank[at])
  if (any(blank) && !style$blank_zero) {
    refuse(blank, places[1L] %||% "or too few", "Fill it in, or use
      {.code blank_zero = TRUE} if an empty cell means zero.")
  }
  percent <- endsWith(text, "%")
  text[percent] <- trimws(sub("%$", "", text[percent]), "right", number_spaces)
  text[dash | blank] <- "0"
  text <- sub("\u2212", "-", text, fixed = TRUE)
  values <- read_marks(source, text, style, refuse)
  if (any(dash)) note_repair(source, "Read a dash as zero.")
  if (any(blank)) {
    note_repair(source, count = sum(blank[at]), if (is.null(places)) {
      "Read {count_of(count, 'empty cell')} as zero."
    } else {
      "Read {count_of(count, 'empty cell')} as zero: {list_some(places, 12L)}.
       {error_cells(source)}"
    })
  }
  values[at]
}

# A spreadsheet's names, such as "B3", for the `chosen` (logical) `cells`.
cell_names <- function(cells, chosen) {
  letters_of <- function(n) {
    before <- (n - 1L) %/% 26L
    paste0(if (before > 0L) letters_of(before), LETTERS[n - 26L * before])
  }
  columns <- vapply(as.integer(colnames(cells)), letters_of, "")
  paste0(columns[col(cells)[chosen]], rownames(cells)[row(cells)[chosen]])
}

# `text` (distinct strings) as numbers, under the one decimal mark that fits.
# `refuse` (function) takes the bad values, a problem, a remedy and a class.
read_marks <- function(source, text, style, refuse) {
  marks <- style$dec %||% c(".", ",")
  readings <- lapply(marks, read_decimals, text = text)
  misses <- vapply(readings, function(values) sum(is.na(values)), 0)
  best <- which.min(misses)
  if (misses[best] > 0) {
    refuse(is.na(readings[[best]]), "where a number should be", "Write every
           entry as a number, with one kind of decimal mark.")
  }
  differ <- readings[[1L]] != readings[[length(marks)]]
  if (all(misses == 0) && any(differ)) {
    rates <- identical(source$heading, "rates") || any(readings[[1L]] < 0)
    if (style$shares && !rates) {
      best <- which.min(vapply(readings, sum, 0))
    } else if (source$sep != ",") {
      refuse(differ, "with a mark for either decimals or thousands",
        "Give the decimal mark as {.arg dec}.", "ambiguous"
      )
    }
  }
  if (any(grepl(",", text, fixed = TRUE)) && marks[best] == ",") {
    note_repair(source, "Read commas as decimal marks.")
  }
  if (any(grepl(thousands_pattern(marks[best]), text, perl = TRUE))) {
    note_repair(source, "Removed the marks between thousands.")
  }
  readings[[best]]
}

thousands_pattern <- function(dec) {
  sprintf(
    "^-?[1-9][0-9]{0,2}(?:(?:[%s']|%s)[0-9]{3})+(?:[%s][0-9]*)?$",
    chartr(".,", ",.", dec), number_spaces, dec
  )
}

# `text` (character) as numbers with the decimal mark `dec` (string), or NA.
read_decimals <- function(text, dec) {
  grouped <- grepl(thousands_pattern(dec), text, perl = TRUE)
  text[grouped] <- gsub(sprintf("[^-0-9%s]", dec), "", text[grouped])
  decimal <- sprintf(
    "^[-+]?([0-9]+[%s]?[0-9]*|[%s][0-9]+)([eE][-+]?[0-9]+)?$", dec, dec
  )
  plain <- grepl(decimal, text, perl = TRUE)
  values <- rep(NA_real_, length(text))
  values[plain] <- cpp_parse_decimals(sub(",", ".", text[plain], fixed = TRUE))
  ratio <- which(!plain)[grepl("^[0-9]+/[0-9]+$", text[!plain])]
  values[ratio] <- as.double(sub("/.*", "", text[ratio])) /
    as.double(sub(".*/", "", text[ratio]))
  values[!is.finite(values)] <- NA
  values
}

# `values` (numeric) as fractions where their `cells` (character) have a percent
# sign. Tables often print it on their first line only.
apply_percent <- function(source, values, cells, style) {
  percent <- grepl("%", cells, fixed = TRUE, useBytes = TRUE)
  percent[percent] <- grepl("[0-9]", cells[percent])
  if (!any(percent)) {
    return(values)
  }
  if (style$counts) {
    abort_file(source, c(
      x = "It holds percentages, not counts.",
      i = "Counts need the row totals. For a chain, use {.fn read_chain}."
    ), "counts")
  }
  if (any(values[!percent] > 1)) percent[] <- TRUE
  note_repair(source, "Read the entries as percentages.")
  values / ifelse(percent, 100, 1)
}

# `x` (numeric) as text that reads back exactly, with 15 digits where they do.
exact_decimals <- function(x) {
  text <- sprintf("%.15g", x)
  for (digits in 16:17) {
    rough <- which(cpp_parse_decimals(text) != x)
    text[rough] <- sprintf("%.*g", digits, x[rough])
  }
  text
}
