#' Numbers that say how they were found
#'
#' An exact result of the chain analytics is a plain number, vector or matrix.
#' An approximate one has class `ergodic_estimate` and prints its method. It
#' works as a plain number too: arithmetic, subsetting and `as.numeric()` drop
#' the attributes.
#'
#' @section Attributes:
#' * `method`: a string.
#' * `residual`: a measure of the remaining error, defined on the page of the
#'   function that gave the result.
#' * `bracket`: two numbers between which the true value lies, up to rounding.
#' * `bound`: `"lower"` or `"upper"`, if the value is only a bound.
#' * `cautions`: sentences on the invented rows of an estimate that it rests on.
#'
#' Only `method` is always present.
#'
#' @section Limits on size:
#' Work that needs more bytes than `options(ergodic.max_memory)`, 4e9 by
#' default, is refused before it starts. An elimination that would pass that
#' limit is replaced by an iteration. An iteration on a sparse chain stops after
#' about `options(ergodic.max_work)` multiplications, 1e10 by default, with an
#' error.
#'
#' @section Other arguments of methods:
#' The results of the analytics, bounds and distances print in a fixed form.
#' Their `print()` methods ignore `digits`, `quote` and the other arguments of
#' [print.default()]. Any other argument that a method does not name is an
#' error.
#'
#' @param x An `ergodic_estimate`.
#' @param ... Passed to the method for plain numbers.
#' @return `print()` returns `x` invisibly.
#' @examples
#' cycle <- rbind(c(0.1, 0.9, 0), c(0, 0, 1), c(1, 0, 0))
#' gap <- pseudo_spectral_gap(cycle)
#' gap
#' attr(gap, "bracket")
#' 1 / gap
#' @name ergodic_estimate
NULL

# `value` (numeric) with its `method` (string), and the attributes in `...`.
new_approximation <- function(value, method, ...) {
  structure(value,
    method = method, ...,
    class = c("ergodic_estimate", class(value))
  )
}

# `x` (any value) as a plain number, without what new_approximation() added.
plain <- function(x) {
  if (inherits(x, "ergodic_estimate")) {
    kept <- intersect(names(attributes(x)), c("names", "dim", "dimnames"))
    attributes(x) <- attributes(x)[kept]
  }
  x
}

# The attributes of `x` (ergodic_estimate) as a sentence.
approximation_text <- function(x) {
  about <- attributes(x)
  ends <- unique(format_number(about$bracket, 7L))
  paste0(
    switch(about$bound %||% "none",
      lower = "A lower bound. ",
      upper = "An upper bound. "
    ),
    if (!is.null(about$unit)) paste0("In ", about$unit, "s. "),
    "Method: ", about$method,
    if (!is.null(about$k)) paste0("; k = ", format_number(about$k, 15L)),
    if (!is.null(about$residual)) {
      paste0("; residual ", format_number(about$residual, 2L))
    },
    if (length(ends) == 2L) {
      paste0("; the true value is in [", ends[1L], ", ", ends[2L], "]")
    },
    "."
  )
}

#' @rdname ergodic_estimate
#' @export
print.ergodic_estimate <- function(x, ...) {
  print(plain(x), ...)
  say(approximation_text(x))
  say_list("Cautions", attr(x, "cautions"))
  invisible(x)
}

#' @export
Ops.ergodic_estimate <- function(e1, e2) {
  e1 <- plain(e1)
  if (!missing(e2)) e2 <- plain(e2)
  NextMethod()
}

#' @export
Math.ergodic_estimate <- function(x, ...) {
  x <- plain(x)
  NextMethod()
}

#' @export
`[<-.ergodic_estimate` <- function(x, ..., value) {
  `[<-`(plain(x), ..., value = value)
}

#' @export
diff.ergodic_estimate <- function(x, ...) {
  diff(plain(x), ...)
}

#' @export
all.equal.ergodic_estimate <- function(target, current, ...) {
  all.equal(plain(target), plain(current), ...)
}

#' @export
as.data.frame.ergodic_estimate <- function(x, ...,
                                           nm = deparse1(substitute(x))) {
  as.data.frame(plain(x), ..., nm = nm)
}

# The two ends between which `x` (number or ergodic_estimate) lies, if it is a
# gap. A value that has converged is taken as it stands.
true_range <- function(x) {
  attr(x, "bracket") %||%
    c(if (identical(attr(x, "bound"), "upper")) 0 else plain(x), plain(x))
}
