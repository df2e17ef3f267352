# Checks of single arguments. Each takes the value `x` and its name `arg`
# (string), and returns the value or raises an error.

# `lower` and `upper` (numbers) bound `x`. `open` (one or two logicals) says
# which ends are left out.
check_number <- function(x, lower = -Inf, upper = Inf, open = FALSE,
                         arg = deparse(substitute(x))) {
  check_given(x, arg)
  open <- rep_len(open, 2L)
  value <- if (is_number(x)) as.double(x)
  if (is.null(value) || value < lower || value > upper ||
    any(open & value == c(lower, upper))) {
    abort(c(
      "{.arg {arg}} must be one number in {interval_text(lower, upper, open)}.",
      x = "It is {describe(x)}."
    ))
  }
  value
}

# A number strictly between 0 and 1.
check_probability <- function(x, arg = deparse(substitute(x))) {
  check_number(x, 0, 1, open = TRUE, arg = arg)
}

# A whole number from `lower` to `upper` (numbers), returned as a double.
check_whole <- function(x, lower = 1, upper = .Machine$integer.max,
                        arg = deparse(substitute(x))) {
  check_given(x, arg)
  if (!is_number(x) || x != floor(x) || x < lower || x > upper) {
    abort(c(
      "{.arg {arg}} must be one whole number from {format_count(lower)} to
       {format_count(upper)}.",
      x = "It is {describe(x)}."
    ))
  }
  as.double(x)
}

check_flag <- function(x, arg = deparse(substitute(x))) {
  if (!rlang::is_bool(x)) {
    abort(c("{.arg {arg}} must be TRUE or FALSE.", x = "It is {describe(x)}."))
  }
  x
}

check_string <- function(x, arg = deparse(substitute(x))) {
  check_given(x, arg)
  if (!rlang::is_string(x)) {
    abort(c("{.arg {arg}} must be one string.", x = "It is {describe(x)}."))
  }
  x
}

# One of `choices` (character). The whole of `choices` means the first.
check_choice <- function(x, choices, arg = deparse(substitute(x))) {
  if (identical(x, choices)) {
    return(choices[1L])
  }
  if (!rlang::is_string(x) || !x %in% choices) {
    abort(c(
      "{.arg {arg}} must be {.or {.val {choices}}}.",
      x = "It is {describe(x)}."
    ))
  }
  x
}

check_given <- function(x, arg = deparse(substitute(x))) {
  if (missing(x)) abort("{.arg {arg}} is needed, and has no default.")
}

# Refuses whatever a method's dots caught, so that a typo is not ignored.
check_no_dots <- function(...) {
  check_passed_on(rlang::names2(list(...)), known = NULL)
}

# Refuses any of `given` (character, the names in a function's dots) that is not
# among `known` (character).
check_passed_on <- function(given, known) {
  unknown <- setdiff(given, known)
  if (length(unknown) > 0L) {
    abort(c(
      "Some arguments are not used here.",
      x = "Found {.arg {sub('^$', '(unnamed)', unknown)}}.",
      i = "Name each argument, and check its spelling against the help page."
    ))
  }
}

# `frame` (data frame), as the as.data.frame() method with these dots returns
# it. They may hold only the arguments of the generic, and of data.frame().
finish_frame <- function(frame, ...) {
  given <- list(...)
  check_passed_on(
    rlang::names2(given), c("row.names", "optional", "stringsAsFactors")
  )
  if (!is.null(given$row.names)) rownames(frame) <- given$row.names
  if (isTRUE(given$stringsAsFactors)) {
    frame[] <- lapply(frame, \(x) if (is.character(x)) factor(x) else x)
  }
  frame
}

# Refuses the dots of a print() method, except those that R itself passes when
# it prints a list or a data frame. They are ignored.
check_print_dots <- function(...) {
  check_passed_on(rlang::names2(list(...)), c(
    "digits", "quote", "right", "max", "na.print", "print.gap", "width",
    "useSource"
  ))
}

# Refuses a name that is repeated in `arguments` (list, from a function's dots).
check_given_once <- function(arguments) {
  twice <- anyDuplicated(names(arguments))
  if (twice > 0L) abort("{.arg {names(arguments)[twice]}} is given twice.")
}

# `package` (string) is a suggested package, needed to do `task` (string).
check_installed <- function(package, task) {
  if (!requireNamespace(package, quietly = TRUE)) {
    abort(c(
      "The package {.pkg {package}} is needed to {task}.",
      i = "Run {.code install.packages(\"{package}\")}."
    ), "package")
  }
}

is_number <- function(x) {
  is.numeric(x) && length(x) == 1L && is.null(dim(x)) && is.finite(x)
}

interval_text <- function(lower, upper, open) {
  open <- open | is.infinite(c(lower, upper))
  paste0(if (open[1L]) "(" else "[", lower, ", ", upper,
    if (open[2L]) ")" else "]"
  )
}

# The names of the entries of `arguments` (list) that are not NULL.
given_names <- function(arguments) {
  rlang::names2(arguments)[!vapply(arguments, is.null, NA)]
}
