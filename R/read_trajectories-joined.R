# Tables with a whole path in each field of states, joined by the user's `sep`.

field_separators <- c(",", ";", "\t", "|", " ", ":")

# Does the `sep` in `options` join states, and not separate the columns of the
# long table in `source`? `arguments` (list) are the user's.
joins_states <- function(source, arguments, options) {
  sep <- options$sep
  if (is.null(sep) || !sep %in% field_separators || is_workbook(source)) {
    return(!is.null(sep) && !sep %in% field_separators)
  }
  name <- arguments[["state"]] %||% "state"
  lines <- utils::head(split_lines(source_text(source, 2^16)), 200L)
  heads <- function(separators) {
    fields <- strsplit(gsub_bytes("\"", "", lines), separators, perl = TRUE)
    any(fold_labels(unlist(fields[lengths(fields) > 1L])) == fold_labels(name))
  }
  rlang::is_string(name) && !heads(paste0("[", sep, "]")) && heads("[,;\t]")
}

# Refuses what cannot go with a `joiner` (string) in the table under `plan`.
check_joined_table <- function(source, plan, arguments, joiner) {
  check_unused(
    arguments[setdiff(names(arguments), c(
      "id", "state", "covariates", "weight", "n", loose_arguments
    ))],
    "a long table without joined paths"
  )
  if (!is.character(arguments[["state"]]) && nzchar(trimws(joiner))) {
    check_header_not_path(source, plan, paste0("\\Q", trimws(joiner), "\\E"))
  }
}

# Refuses a header of the states, under `plan`, that holds `joiner` (a pattern).
check_header_not_path <- function(source, plan, joiner) {
  name <- plan$names[plan$at$state]
  if (plan$headed && grepl(joiner, name, perl = TRUE, useBytes = TRUE)) {
    abort_file(source, c(
      x = "Its first line, {row_excerpt(plan$names)}, could be a header or a
           path.",
      i = "If each line is a path, use {.code layout = \"paths\"}, with its
           {.arg sep}. If not, name the column in {.arg state}."
    ), "ambiguous")
  }
}

# The piece of paths (see read_sequences()) in `rows`, from long_rows().
joined_piece <- function(source, plan, rows) {
  split <- split_joined(as.character(rows$state), plan$joiner)
  states <- field_states(source, split$fields, plan$rename)
  list(
    states = levels(states), codes = as.integer(states), lengths = split$widths,
    ids = rows$id
  )
}
