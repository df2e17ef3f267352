# The methods that several kinds of result share.

# A print() method from `show` (function of the result and of `full`), which
# gives all that it has if `full` (logical), and else about 15 lines.
printer <- function(show, full = FALSE) {
  function(x, ...) {
    check_print_dots(...)
    show(x, full)
    invisible(x)
  }
}

# A summary() method that keeps the fields of a result, under `class` (string).
summariser <- function(class) {
  function(object, ...) {
    check_no_dots(...)
    structure(unclass(object), class = class)
  }
}
