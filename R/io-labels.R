# The rules for labels that come from files.

# What a spreadsheet would take for a formula, behind any apostrophes.
formula_start <- "'*([\t\r\n]|\\s*[-=+@])"

# `labels` (character) with an apostrophe before any that could be a formula.
shield_labels <- function(labels) {
  risky <- grepl(paste0("^", formula_start), labels, perl = TRUE) &
    !grepl("^-[0-9]+([.][0-9]+)?\\z", labels, perl = TRUE)
  paste0(ifelse(risky, "'", ""), labels)
}

unshield_labels <- function(labels) {
  sub(paste0("^'(?=", formula_start, ")"), "", labels, perl = TRUE)
}

# `labels` (character) without what a typist varies: letter case and spacing.
fold_labels <- function(labels) {
  labels[!validEnc(as.character(labels))] <- "?"
  tolower(gsub("[\\s\u00a0\u2009\u200b\u202f\ufeff]", "", labels, perl = TRUE))
}

# The same, with each number in one spelling, so that "1.0" and "01" are "1".
fold_numbers <- function(labels) {
  labels <- fold_labels(labels)
  number <- grepl("^-?[0-9]+([.,][0-9]+)?$", labels)
  labels[number] <- sub("^(-?)0+(?=[0-9])", "\\1",
    sub("[.,]0+$|([.,][0-9]*[1-9])0+$", "\\1", labels[number]),
    perl = TRUE
  )
  labels
}

# `sides` (list of two character vectors, or NULL) label where moves begin and
# end. Programs often write a number as "1" on one side and "1.0" on the other.
# If each side keeps to its own spelling, both get the shorter one.
unify_numbers <- function(source, sides) {
  lone <- list(
    setdiff(sides[[1L]], c(sides[[2L]], NA)),
    setdiff(sides[[2L]], c(sides[[1L]], NA))
  )
  if (any(lengths(lone) == 0L)) {
    return(sides)
  }
  keys <- lapply(sides, function(side) fold_numbers(unique(side)))
  twin <- match(fold_numbers(lone[[1L]]), fold_numbers(lone[[2L]]))
  paired <- !is.na(twin) & looks_numeric(lone[[1L]])
  if (!any(paired) || any(vapply(keys, anyDuplicated, 0L))) {
    return(sides)
  }
  one <- lone[[1L]][paired]
  other <- lone[[2L]][twin[paired]]
  short <- ifelse(nchar(one) <= nchar(other), one, other)
  long <- ifelse(short == one, other, one)
  note_repair(source, "Took {list_labels(long)} for {list_labels(short)}.")
  lapply(sides, function(side) {
    ifelse(side %in% long, short[match(side, long)], side)
  })
}

check_rename <- function(rename) {
  old <- names(rename)
  named <- is.atomic(rename) && rlang::is_named(rename) && !anyDuplicated(old)
  if (!is.null(rename) && !is.function(rename) && !named) {
    abort(c(
      "{.arg rename} must be a function, or new labels named by the old ones.",
      x = "It is {describe(rename)}.",
      i = "For example, {.code rename = c(C = \"CCC/C\")} or
           {.code rename = toupper}."
    ))
  }
}

# `labels` (character) of `source` after `rename` (NULL, function or named
# vector). The changes gather in `source$renamed`, for report_renamed().
rename_labels <- function(source, labels, rename) {
  new <- labels
  if (is.function(rename)) {
    new <- tryCatch(rename(labels), error = function(error) {
      abort(c("{.arg rename} failed on the labels.",
        x = "{conditionMessage(error)}"
      ))
    })
    if (!is.atomic(new) || length(new) != length(labels)) {
      abort("{.arg rename} must give one label for each that it is given.")
    }
    new <- as_label(new)
  } else if (!is.null(rename)) {
    at <- match(labels, as_utf8(names(rename)))
    new[!is.na(at)] <- as_label(rename)[at[!is.na(at)]]
  }
  changed <- is.na(new) | new != labels
  source$renamed <- union(source$renamed, sprintf(
    "%s to %s", quoted(labels[changed]), quoted(new[changed])
  ))
  new
}

report_renamed <- function(source, rename) {
  changes <- source$renamed
  if (length(changes) > 0L) {
    note_repair(source, "Renamed {list_some(changes)}.")
  } else if (is.atomic(rename) && length(rename) > 0L) {
    warn(c(
      "{.arg rename} changed nothing: no label is
       {list_labels(names(rename))}.",
      i = "Its names are the labels in the file, and its values the new ones."
    ), "rename")
  }
}

# The fields `text` (character) of a history as a factor of states. Each rule is
# applied once to each distinct field. An empty field is missing. `undouble`
# (logical) says that they come straight from fread().
field_states <- function(source, text, rename, undouble = FALSE) {
  numbered <- core(cpp_number_values(list(text)))
  fields <- text[numbered$position]
  if (!all(validUTF8(fields))) abort_encoding(source)
  if (undouble) fields <- undouble_quotes(fields)
  broken <- grep("[\r\n]", fields)
  if (length(broken) > 0L) {
    abort_file(source, c(
      x = "The state {row_excerpt(fields[broken[1L]])} spans several lines.",
      i = "Look for a quote that is never closed."
    ))
  }
  labels <- as_label(unshield_labels(fields))
  known <- !is.na(labels)
  if (is_workbook(source) && !all(known)) {
    note_repair(source, "Read empty cells as missing. {error_cells(source)}")
  }
  labels[known] <- rename_labels(source, labels[known], rename)
  states <- sort_labels(unique(labels[!is.na(labels)]))
  core(cpp_recode_in_place(numbered$codes, match(labels, states)))
  data.table::setattr(numbered$codes, "levels", states)
  data.table::setattr(numbered$codes, "class", "factor")
  numbered$codes
}

# The first set of `labels` (distinct strings) that share a `key` (vector).
twin_labels <- function(labels, key = lookalike_key(labels)) {
  labels[key %in% key[anyDuplicated(key, incomparables = NA)]]
}

# A key that `labels` (character) share if they differ only in letter case,
# spacing, a final full stop, or the way in which a letter is stored.
lookalike_key <- function(labels) {
  key <- fold_labels(labels)
  if (any(nchar(key, "bytes") > nchar(key))) {
    key <- tolower(chartr("\uff01-\uff5e", "!-~", key))
    # Some systems store an accent apart from its letter, and others do not.
    if (any(grepl("[\u0300-\u036f]", key, perl = TRUE))) {
      accented <- "[a-z][\u0300-\u036f]+|[\u00c0-\u024f]"
      key <- gsub(accented, "\u00e9", key, perl = TRUE)
    }
  }
  sub("(?<=[^.])[.]$", "", key, perl = TRUE)
}

# Reports the `states` (character) of `source` that may be one state spelled in
# two ways. That is a warning if `loud` (logical), and else a message.
report_twins <- function(source, states, loud = TRUE) {
  report <- function(twins, why, ...) {
    if (length(twins) > 0L) {
      note_repair(source, "The labels {list_labels(twins)} {why}, and are kept
        apart. To merge such labels, use `rename`.", ...)
    }
  }
  report(twin_labels(states), lookalike_text, warning = if (loud) "labels")
  values <- suppressWarnings(as.double(states))
  report(twin_labels(states, values), "spell one number")
}

lookalike_text <- "differ only in letter case, spacing or spelling"

# The same for the `ids` (vector or NULL) of up to 100,000 units.
report_twin_units <- function(source, ids) {
  twins <- if (is.character(ids) && length(ids) <= 1e5) twin_labels(unique(ids))
  if (length(twins) > 0L) {
    note_repair(source, "The units {list_labels(twins)} {lookalike_text}, and
      are kept apart.")
  }
}

# Reports the `states` (character) that often stand for a missing value, and
# refuses those that programs write for one.
report_missing_marks <- function(source, states) {
  bases <- all(c("A", "C", "G") %in% states) && length(states) <= 16L
  found <- states[is_missing_mark(states) | bases & toupper(states) == "N"]
  # Sodium is "Na", and a journey that buys nothing often ends in "null".
  written <- setdiff(found[nchar(found) > 1L], c("Na", "null", "Null"))
  if (length(written) > 0L) {
    note_doubt(source, "It has {list_labels(written)} among its states. List any
      label that means a missing value in `na`. If there is none, give
      `na = character()`.", "missing")
  }
  if (length(found) > 0L) {
    note_repair(source, "Kept {list_labels(found)} among the states. List any
      label that means a missing value in `na`.")
  }
}

# The usual marks for a missing value, in capitals.
missing_marks <- c("NA", "N/A", "#N/A", "NAN", "NULL", ".", "-", "?", "\\N")

# Is each of `labels` (character) such a mark, or a spreadsheet's error?
is_missing_mark <- function(labels) {
  toupper(labels) %in% missing_marks | grepl("^#[A-Z/0]+[!?]$", labels)
}
