# Refusals that every way of giving data shares.

# Refuses any of `arguments` (named list) that is set: it `needs` (string) more.
check_unused <- function(arguments, needs) {
  set <- given_names(arguments)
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

# Refuses the user's `arguments` (named list) of trajectories() that counting
# cannot obey in `place` (string), since it keeps no paths. `remedy` (string)
# says how to get those.
check_countable <- function(arguments, place, remedy) {
  refused <- intersect(given_names(arguments), c(
    "covariates", "weight", "censored", "status",
    if (!isFALSE(arguments[["timed"]])) "timed",
    if (is.null(arguments[["every"]]) || isFALSE(arguments[["until"]])) "until",
    if (!is.null(arguments[["end"]])) c("from", "to"),
    if (!is.null(arguments[["state"]]) && is_given(arguments[["n"]])) "n"
  ))
  if (identical(
    arguments[["step"]], "visit"
  ) && "time" %in% arguments[["by"]]) {
    abort(c(
      "With {.code step = \"visit\"} the times are dropped.",
      i = "Give {.code by = \"step\"}."
    ))
  }
  if (length(refused) > 0L) {
    abort(c(
      "{.arg {refused}} cannot be used in {place}, which keeps no paths.",
      i = if ("covariates" %in% refused) {
        "To split the counts by columns, name them in {.arg by}."
      },
      i = "{remedy}"
    ))
  }
}

# Refuses `absorbing` among the user's `arguments` (list), where the data are
# counted in pieces that are not rows.
check_no_exits <- function(arguments) {
  if (length(arguments[["absorbing"]]) > 0L) {
    abort(c(
      "{.arg absorbing} can only be counted from a row for each unit and time.",
      i = "Read the paths, with {.fn read_trajectories} or {.fn trajectories}."
    ))
  }
}
