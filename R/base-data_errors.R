# Refusals that every way of giving data shares.

# Refuses any of `arguments` (named list) that is set: it `needs` (string) more.
check_unused <- function(arguments, needs) {
  set <- names(Filter(Negate(is.null), arguments))
  if (length(set) > 0L) {
    abort("{.arg {set}} can only be used when {.arg x} is {needs}.")
  }
}

# `x` (any value) is what the user gave as `arg` (string), where that is known.
abort_no_data <- function(arg, x = NULL) {
  abort(c(
    "{.arg {arg}} holds no transition.",
    i = "The data need a path with at least two states in a row, neither of
         them missing.",
    i = if (rlang::is_string(x)) {
      "One string is one state. Read a file with {.fn read_trajectories}, or
       split a whole path with {.arg sep} in {.fn trajectories}:
       {.code sep = \"\"} gives its letters."
    }
  ), "empty")
}
