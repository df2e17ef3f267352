# Covariates and weights that come as text, from a file or a database.

# `labels` (character) as numbers or logicals, if all of them are. "NA" is then
# missing. Codes such as "007" stay text. Numbers may have the decimal mark
# `dec` (string), or else a point.
typed_labels <- function(labels, dec = ".") {
  known <- setdiff(labels, c(NA, "NA"))
  are_numbers <- function(mark) {
    all(grepl(sprintf(
      "^-?(?=[%1$s]?\\d)(0|[1-9]\\d{0,14})?([%1$s]\\d+)?(e[-+]?\\d+)?$", mark
    ), known, perl = TRUE, ignore.case = TRUE))
  }
  values <- if (length(known) == 0L) {
    return(labels)
  } else if (are_numbers(".") || are_numbers(dec)) {
    as.double(chartr(dec, ".", known))
  } else if (all(known %in% c("TRUE", "FALSE"))) {
    as.logical(known)
  } else {
    return(labels)
  }
  values[match(labels, known)]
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
