# Objects that users save: each carries the version of its format.

format_version <- 3L

# An object of `class` (character) whose fields are in `...`.
new_stored <- function(class, ...) {
  structure(list(..., format = format_version), class = class)
}

# Returns `x` (a stored object, the argument `arg`) if this version can read it
# and `sound` (an expression) is TRUE of it as it was saved. `maker` (string) is
# its constructor. An object of format 1 is returned in today's format, by way
# of `migrate` (function) if its fields differ.
check_stored <- function(x, arg, maker, sound, migrate = identity) {
  version <- if (is.list(x)) x[["format"]]
  if (is_number(version) && version > format_version) {
    abort(c(
      "{.arg {arg}} was saved by a newer version of ergodic.",
      x = "Its format is {version}, and this version reads {format_version}.",
      i = "Update the package."
    ), "format")
  }
  intact <- is_number(version) && has_sound_text(x) &&
    isTRUE(tryCatch(sound, error = function(error) FALSE))
  if (!intact) {
    abort(c(
      "{.arg {arg}} is damaged: its fields do not fit together.",
      i = "Build it again with {.fn {maker}} instead of editing it."
    ), "damaged")
  }
  if (version < format_version) {
    x <- migrate(x)
    x$format <- format_version
  }
  x
}

# Did `x` (trajectories or counts of format 1) come from irregular times? That
# format kept only this note of it, and did not tell evenly spaced times apart.
noted_as_irregular <- function(x) {
  any(startsWith(as.character(x$notes), "The times are taken as irregular"))
}

# Are the `states` and `notes` of `x` (list) what every stored object has?
has_sound_text <- function(x) {
  is.character(x$states) && !anyNA(x$states) && !anyDuplicated(x$states) &&
    (is.null(x[["notes"]]) || is.character(x$notes))
}

# Is `x` (any value) a data frame whose `columns` (character) are all in step?
is_table_of <- function(x, columns) {
  is.data.frame(x) && identical(names(x), columns) &&
    all(lengths(x) == nrow(x)) && all(vapply(x, is.atomic, NA))
}

# Is `x` (any value) made of whole numbers from `lower` to `upper` (numbers)?
all_whole <- function(x, lower = 0, upper = 2^53) {
  is.numeric(x) && !anyNA(x) && all(x >= lower & x <= upper & x == floor(x))
}
