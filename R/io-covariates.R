# Covariates and weights that come as text, from a file or a database.

# `labels` (character) as numbers or logicals, if all of them are. "NA", and any
# other text in `na` (vector or NULL), is then missing. Codes such as "007" stay
# text. Numbers may have the decimal mark `dec` (string), or else a point. Text
# among numbers is refused: `what` (string) names the column, and `line`
# (function or NULL) gives the line of a position in words.
typed_labels <- function(labels, dec = ".", na = NULL, what = "A column",
                         line = NULL) {
  known <- setdiff(labels, c(NA, "NA"))
  numbers <- plain_numbers(known, dec)
  kept <- !is.na(numbers) | !known %in% given_labels(na)
  known <- known[kept]
  numbers <- numbers[kept]
  if (length(known) > 0L && all(known %in% c("TRUE", "FALSE"))) {
    return(as.logical(known)[match(labels, known)])
  }
  if (length(known) > 0L && !anyNA(numbers)) {
    return(numbers[match(labels, known)])
  }
  stray <- stray_label(known, numbers)
  if (!is.na(stray)) {
    abort(c(
      "{what} holds numbers, and also {quoted(stray)}{if (is.null(line)) '' else
       paste(' on line', line(match(stray, labels)))}.",
      i = "If that means a missing value, list it in {.arg na}. Write numbers
           with one decimal mark, and none between thousands.",
      i = "If they are all categories, give a data frame with a factor."
    ), "entries")
  }
  labels
}

# `labels` (character) as numbers, under the decimal mark that fits the most of
# them. NA for other text, and for "1,250" where the mark may part thousands:
# that is a comma, unless the usual decimal mark `dec` (string) is one.
plain_numbers <- function(labels, dec) {
  readings <- lapply(unique(c(dec, ".", ",")), function(mark) {
    plain <- grepl(sprintf(
      "^[-+]?(?=[%1$s]?\\d)(0|[1-9]\\d{0,14})?([%1$s]\\d*)?(e[-+]?\\d+)?$", mark
    ), labels, perl = TRUE, ignore.case = TRUE)
    marked <- labels[plain & grepl(mark, labels, fixed = TRUE)]
    if (mark != dec && all(
      grepl(thousands_pattern(dec), marked, perl = TRUE)
    )) {
      plain[labels %in% marked] <- FALSE
    }
    as.double(chartr(",", ".", replace(labels, !plain, NA)))
  })
  readings[[which.min(vapply(readings, function(x) sum(is.na(x)), 0))]]
}

# The first of the distinct `labels` (character) that is NA among their
# `numbers`, if they are meant as numbers. NA if they are categories or codes.
stray_label <- function(labels, numbers) {
  number <- !is.na(numbers)
  others <- labels[!number]
  codes <- any(grepl("^(0[0-9]+|[0-9]{16,})$", others))
  spelled <- !grepl("/", others, fixed = TRUE) & grepl("[0-9]", others) &
    !(is.na(read_decimals(others, ".")) & is.na(read_decimals(others, ",")))
  mistyped <- all(spelled | is_missing_mark(others)) && any(number, spelled)
  # Categories such as 1, 2 and "3+" are small whole numbers.
  outnumbered <- sum(number) > 2 * length(others) &&
    !all_whole(numbers[number], 0, 20)
  if (!codes && (mistyped || outnumbered)) others[1L] else NA_character_
}

# Returns `values` (vector), unless they are text that may be meant as numbers.
# Codes of one width, such as years or postcodes, sort as their numbers do.
check_not_numerals <- function(values, what) {
  known <- if (is.character(values)) setdiff(values, NA)
  if (length(known) == 0L) {
    return(values)
  }
  numbers <- plain_numbers(known, ".")
  stray <- stray_label(known, numbers)
  if (!is.na(stray) || !anyNA(numbers) && length(unique(nchar(known))) > 1L) {
    abort(c(
      "{what} is text, but seems to hold numbers.",
      x = if (!is.na(stray)) {
        "Row {format_count(match(stray, values))} has {quoted(stray)}."
      },
      i = "Give {.arg covariates} as numbers, with NA where one is missing. If
           they are categories, give a factor."
    ), "ambiguous")
  }
  values
}

# The decimal mark of `source`: a comma where semicolons separate the fields.
decimal_mark <- function(source) {
  if (identical(source$sep, ";")) "," else "."
}

# `text` (fields of `source`) as labels. It comes from fread() if `undouble`.
field_labels <- function(source, text, undouble) {
  distinct <- unique(text)
  if (!all(validUTF8(distinct))) abort_encoding(source)
  labels <- as_label(if (undouble) undouble_quotes(distinct) else distinct)
  labels[match(text, distinct)]
}

# typed_labels() for the column `name` (string) of `source`, whose `labels` are
# on the `lines` (numeric) of the text being read.
typed_fields <- function(source, labels, na, name, lines) {
  typed_labels(labels, decimal_mark(source), na,
    paste("The column", quoted(name)), function(at) file_line(source, lines[at])
  )
}
