#' Intervals, covariance and printing of a fit
#'
#' All intervals are approximate: each has about the stated coverage on its own,
#' not jointly, and less where a row has few moves. `plot()`, `as.matrix()` and
#' `as.data.frame()` are those of the fit's model.
#' [summary()][summary.ergodic_fit] and [logLik()][logLik.ergodic_model] have
#' their own pages. For any function of a fit, see [chain_interval()].
#'
#' @section Units and periods that differ:
#' The errors below take the moves to be independent. The scores of whole paths,
#' and of the periods that many paths share, show whether they are. Where those
#' spread clearly further than chance allows, by a quarter or more in variance,
#' the excess is added to every interval, forecast and test, with Student's
#' quantiles for a few periods. That allows for common shocks, and for terms
#' such as growth that all units share. The counts of a fit at a `lag` overlap,
#' and are divided by it.
#'
#' @section Regressions, hidden chains and mixtures:
#' `vcov()` inverts the observed information. Intervals are symmetric for a
#' coefficient, on the log scale for a rate, and on the logit scale for a
#' chance. An estimate along which the likelihood is flat has `NA` in `vcov()`,
#' and an interval without ends. `confint()` has the columns of
#' [tidy()][fit_chain-tidy], and `parm` may name terms too.
#'
#' @section Chances:
#' `confint()` gives Wilson's score interval for each entry, from its count and
#' the total of its row. A row without data gets the interval from 0 to 1. A row
#' in `absorbing`, and a move that is not `allowed`, are certain. A prior
#' changes an interval only by widening it to hold the estimate, and does not
#' enter `vcov()`. In a reversible fit, the total is that of a binomial sample
#' with the estimate's variance.
#'
#' @section Rates:
#' `vcov()` inverts the observed information, and the intervals are symmetric on
#' the log scale, as those of the package msm are. The interval of a rate at
#' zero, or under half its standard error, runs from 0 to where a quadratic
#' approximation of the log-likelihood has fallen by `-log((1 - level) / 2)`.
#' With exact dates that is the exact Poisson limit. A rate that the data cannot
#' identify gets the interval from 0 to infinity. It has `NA` in `vcov()`, and
#' so has a rate at zero.
#'
#' @section Survey weights:
#' With weights, `vcov()` is a sandwich estimate over whole paths, which are
#' taken to be drawn independently. It holds where units differ from one
#' another, so equal weights give errors that are robust to that. Strata and
#' larger clusters of a survey are not allowed for. The intervals of chances use
#' effective sample sizes and Student's quantiles, after Korn and Graubard.
#'
#' @param object,x A fit from [fit_chain()].
#' @param parm Vector of labels: the states whose rows get intervals. By default
#'   all. At a higher order, every history that ends in one of them does.
#' @param level Number between 0 and 1: the confidence level.
#' @param digits Whole number: the significant digits to print.
#' @param ... Not used.
#'
#' @return `confint()` gives a data frame: any columns of `by`, then `from`,
#'   `to`, the moves seen `n`, `estimate`, `lower` and `upper`. `coef()` gives a
#'   vector and `vcov()` a matrix, with names such as `"dry > wet"`. It covers
#'   each free rate, or each chance that the data put above zero. `nobs()` gives
#'   the number of moves, or of intervals between visits.
#' @references Wilson, E. B. (1927). Probable inference, the law of succession,
#'   and statistical inference. *Journal of the American Statistical
#'   Association* 22, 209-212. \doi{10.1080/01621459.1927.10502953}
#'
#'   Korn, E. L. and Graubard, B. I. (1998). Confidence intervals for
#'   proportions with small expected number of positive counts estimated from
#'   survey data. *Survey Methodology* 24, 193-201.
#' @examples
#' fit <- fit_chain(alofi_rain$rain)
#' confint(fit, "0")
#' sqrt(diag(vcov(fit)))
#' @name fit_chain-methods
NULL

#' @rdname fit_chain-methods
#' @importFrom stats nobs
#' @export
nobs.ergodic_fit <- function(object, ...) {
  # stats passes `use.fallback`, which an exact number makes idle.
  check_passed_on(rlang::names2(list(...)), "use.fallback")
  fit <- check_model(object, "object")
  if (!is.null(fit[["n_moves"]])) {
    return(fit$n_moves)
  }
  if (fit$spec$continuous || isTRUE(fit$spec$filtered)) {
    return(sum(fit$counts$cells$n))
  }
  members <- model_members(fit)
  sum(vapply(members, \(fit) sum(fit_cells(fit)$n), 0))
}

#' @rdname fit_chain-methods
#' @export
print.ergodic_fit <- function(x, ..., digits = 4) {
  check_no_dots(...)
  digits <- check_whole(digits %||% 4, 1, 22)
  fit <- check_model(x, "x")
  say(fit_text(fit))
  members <- model_members(fit)
  shown <- if (length(members) > 4L) 1:2 else seq_along(members)
  for (i in shown) {
    if (!is.null(fit$spec$by)) {
      cat("\nAt ", key_text(take_rows(fit$keys, i)), ":", sep = "")
    }
    say_rows(members[[i]], digits)
  }
  if (length(shown) < length(members)) {
    say("`as.data.frame()` has all ", count_of(length(members), "chain"), ".")
  }
  say_list("Cautions", fit[["cautions"]])
  say_list("Notes", fit$notes)
  invisible(x)
}

# What `fit` is and how it was made, in a few sentences.
fit_text <- function(fit) {
  spec <- fit$spec
  weighted <- !is.null(spec$n_weighted)
  paste0(
    "A ", if (spec$reversible) "reversible ", "Markov chain",
    if (spec$order > 1L) paste(" of order", spec$order),
    if (spec$continuous) " in continuous time",
    if (!is.null(fit$spec$by)) {
      paste0(" for each ", paste(spec$by, collapse = " and "), ",")
    },
    " estimated ",
    if (has_prior(spec)) "as a posterior mean" else "by maximum likelihood",
    if (weighted) ", with survey weights",
    ". The data are ", counts_text(fit$counts), ".",
    paste0(" ", assumed_recording(fit), collapse = "", recycle0 = TRUE),
    if (spec$continuous) paste0(" The rates are per ", time_unit_text(fit), ".")
  )
}

# Sentences on how the data of `fit` were recorded, or were taken to be.
assumed_recording <- function(fit) {
  paths <- fit[["data"]]
  said <- recording_text(if (is.list(paths)) paths else fit$counts)
  if (!is.null(fit$counts$recording$timed)) {
    return(said)
  }
  c(said, if (fit$spec$continuous) {
    "Each row is taken as a visit, at a time that does not depend on the state."
  } else if (is.list(paths) && anyNA(paths$codes)) {
    "Whether a state is missing is taken not to depend on it."
  })
}

# The unit of time of `fit`, which is in continuous time.
time_unit_text <- function(fit) {
  paths <- fit[["data"]]
  periods <- !is.null(paths) && is.null(paths$times) &&
    period_length(paths) == 1
  traits(fit)$unit %||% if (periods) "period" else "unit of time"
}
