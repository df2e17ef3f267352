# What a fitted chain adds to a chain: intervals, a likelihood, and its origin.

# `x` (ergodic_fit, the argument `arg`), unless it has been edited.
check_fit <- function(x, arg) {
  check_counts(check_chain(x, arg)$counts, arg)
  check_stored(x, arg, "fit_chain", identical(x$counts$states, x$states))
}

#' @rdname fit_chain
#' @importFrom stats confint
#' @export
confint.ergodic_fit <- function(object, parm = NULL, level = 0.95, ...) {
  check_no_dots(...)
  states <- check_fit(object, "object")$states
  z <- stats::qnorm((1 + check_probability(level)) / 2)
  rows <- match_states(parm %||% states, states, "parm")
  check_memory(120 * length(rows) * length(states), "A table of intervals",
    instead = "Choose some rows with `parm`."
  )
  entries <- function(table) {
    table <- table[rows, , drop = FALSE]
    c(t(if (is_sparse(table)) Matrix::as.matrix(table) else table))
  }
  n <- entries(as.matrix(object$counts, sparse = is_sparse(object$matrix)))
  total <- rep(state_totals(object$counts)[rows], each = length(states))
  centre <- (n + z^2 / 2) / (total + z^2)
  half <- z * sqrt(n * (total - n) / pmax(total, 1) + z^2 / 4) / (total + z^2)
  from <- rep(states[rows], each = length(states))
  estimate <- entries(object$matrix)
  lower <- pmin(ifelse(n == 0, 0, centre - half), estimate)
  upper <- pmax(ifelse(n == total, 1, centre + half), estimate)
  certain <- from %in% object[["absorbing"]]
  lower[certain] <- upper[certain] <- estimate[certain]
  data.frame(from, to = states, n, estimate, lower, upper)
}

#' @rdname fit_chain
#' @importFrom stats logLik
#' @export
logLik.ergodic_fit <- function(object, ...) {
  check_no_dots(...)
  cells <- check_fit(object, "object")$counts$cells
  free <- setdiff(object$states[cells$from], object[["absorbing"]])
  structure(
    sum(cells$n * log(object$matrix[cbind(cells$from, cells$to)])),
    df = length(free) * (length(object$states) - 1),
    nobs = sum(cells$n), class = "logLik"
  )
}

#' @importFrom stats nobs
#' @export
nobs.ergodic_fit <- function(object, ...) {
  # stats passes `use.fallback`, which an exact number makes idle.
  check_passed_on(rlang::names2(list(...)), "use.fallback")
  sum(check_fit(object, "object")$counts$cells$n)
}

#' @export
print.ergodic_fit <- function(x, ..., digits = 4) {
  check_no_dots(...)
  digits <- check_whole(digits %||% 4, 1, 22)
  check_fit(x, "x")
  say(
    "A Markov chain estimated ",
    if (is_number(x$prior) && x$prior == 0) {
      "by maximum likelihood"
    } else {
      "as a posterior mean"
    },
    ". The data are ", counts_text(x$counts), "."
  )
  say_chain(x, digits)
}
