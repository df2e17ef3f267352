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
  data.frame(
    from = rep(states[rows], each = length(states)), to = states, n = n,
    estimate = entries(object$matrix),
    lower = ifelse(n == 0, 0, centre - half),
    upper = ifelse(n == total, 1, centre + half)
  )
}

#' @rdname fit_chain
#' @importFrom stats logLik
#' @export
logLik.ergodic_fit <- function(object, ...) {
  cells <- check_fit(object, "object")$counts$cells
  structure(
    sum(cells$n * log(object$matrix[cbind(cells$from, cells$to)])),
    df = length(unique(cells$from)) * (length(object$states) - 1),
    nobs = sum(cells$n), class = "logLik"
  )
}

#' @importFrom stats nobs
#' @export
nobs.ergodic_fit <- function(object, ...) {
  sum(check_fit(object, "object")$counts$cells$n)
}

#' @export
print.ergodic_fit <- function(x, ...) {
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
  say_chain(x)
}
