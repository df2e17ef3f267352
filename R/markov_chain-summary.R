#' What a chain does in the long run
#'
#' Gathers the classes of a chain, its stationary distribution, its gaps and its
#' mixing time, and sets beside that time the bounds that the gaps give.
#'
#' @section Bounds:
#' These are equations 8.1 and 8.3 of Wolfer and Kontorovich. They need an
#' irreducible, aperiodic chain on two states or more, with least stationary
#' mass \eqn{\pi_*}. If it is reversible, with absolute gap \eqn{\gamma},
#' \deqn{(1 / \gamma - 1) \log 2 \le t_{mix} \le \log(4 / \pi_*) / \gamma.}
#' Reversible or not, with pseudo-spectral gap \eqn{\gamma_{ps}},
#' \deqn{1 / (2 \gamma_{ps}) \le t_{mix} \le
#'   (\log(4 / \pi_*) + 1) / \gamma_{ps}.}
#' Where a gap is known only to lie in a bracket, each bound uses the end that
#' keeps it true.
#'
#' @section Estimated chains:
#' For a chain from [fit_chain()], a result is exact for the estimated matrix,
#' and leaves out its sampling error. [chain_interval()] gives an interval for
#' it, and so does [summary()][summary.ergodic_fit]. Four things need more care:
#'
#' * A state that the data never leave, and seldom show, is estimated as
#'   absorbing. It could take all the stationary mass, or make a gap 0. So a
#'   result that would use its row asks you to fit with `absorbing` or
#'   `connected`.
#' * A row that rests on few moves brings a message.
#' * A path can be too short to show how slowly its chain mixes. The mixing time
#'   and the intervals of such a fit bring a warning.
#' * An estimate is seldom exactly reversible, even if the true chain is.
#'
#' `summary()` prints all of these.
#'
#' @param object A chain from [markov_chain()] or [fit_chain()].
#' @param start One label, or a numeric distribution over the states. It matters
#'   only if several classes are closed. By default the chain's own start, else
#'   its first state.
#' @param ... Not used.
#' @inheritParams mixing_time
#' @return An `ergodic_chain_summary`, with fields:
#' \describe{
#'   \item{`chain`, `notes`}{The chain, and the repairs made in building it.}
#'   \item{`states`}{The data frame of [communicating_classes()], with each
#'     state's `stationary` mass. `as.data.frame()` gives it.}
#'   \item{`start`}{The start that the masses depend on, or `NULL` if the
#'     stationary distribution is unique.}
#'   \item{`least_mass`, `log_least_mass`, `least_state`}{The smallest mass, its
#'     logarithm, which does not underflow, and the state that has it.}
#'   \item{`reversible`, `spectral_gap`, `pseudo_spectral_gap`, `mixing_time`}{
#'     The results of [is_reversible()] and of the functions with those names.
#'     One that is undefined, or too large to compute, is `NA`.}
#'   \item{`bounds`}{A data frame: `equation`, and its `lower` and `upper` bound
#'     on the mixing time. It has a row for each equation that applies.}
#'   \item{`cautions`}{What is approximate, estimated or left out, and why.}
#' }
#' @inherit rare_state_family references
#' @seealso [plot.ergodic_chain()]
#' @family chain analytics
#' @examples
#' weather <- markov_chain(rbind(c(0.9, 0.1), c(0.2, 0.8)), c("dry", "wet"))
#' summary(weather)
#' @export
summary.ergodic_chain <- function(object, start = NULL, ...,
                                  threads = getOption("ergodic.threads", 2L)) {
  check_no_dots(...)
  chain <- as_known(as_chain(object, "object"))
  chain$timing <- NULL
  check_whole(threads, 1, 1024)
  start <- check_start(
    start %||% chain$start %||% chain$states[1L], chain$states
  )
  states <- communicating_classes(chain)
  several <- length(unique(states$class[states$closed])) > 1L
  stationary <- summary_part("Stationary distribution", {
    stationary_distribution(chain, start, log = TRUE)
  })
  logs <- rep_len(as.double(stationary$value), nrow(states))
  states$stationary <- exp(logs)
  reversible <- is_reversible(chain)
  speeds <- mixing_speeds(chain, reversible, threads)
  result <- c(
    list(
      chain = object, notes = chain$notes, states = states,
      start = if (several) start, least_mass = exp(min(logs)),
      log_least_mass = min(logs), least_state = chain$states[order(logs)[1L]],
      reversible = reversible
    ),
    lapply(speeds, `[[`, "value")
  )
  result$bounds <- mixing_bounds(result)
  result$cautions <- as.character(c(
    estimate_cautions(object),
    unlist(lapply(c(list(stationary), speeds), `[[`, "cautions"))
  ))
  structure(result, class = "ergodic_chain_summary")
}

# The `value` of `code` (an expression), which computes `what` (string), and the
# `cautions` that go with it. A question that is refused has the value NA.
summary_part <- function(what, code) {
  cautions <- NULL
  note <- function(condition) {
    cautions <<- c(cautions, first_line(condition))
    NA_real_
  }
  value <- tryCatch(withCallingHandlers(code, ergodic_warning = note),
    ergodic_error_limit = note, ergodic_error_reducible = note,
    ergodic_error_convergence = note
  )
  if (is_approximate(value)) cautions <- c(cautions, approximation_text(value))
  list(value = value, cautions = if (length(cautions) > 0L) {
    paste0(what, ": ", paste(cautions, collapse = " "))
  })
}

# Whether `value` (numeric) may be wrong in the digits that a summary prints.
is_approximate <- function(value) {
  ends <- attr(value, "bracket")
  identical(attr(value, "method"), "iteration") ||
    !is.null(attr(value, "bound")) || isTRUE(ends[2L] > 1.002 * ends[1L])
}

# summary_part() for the two gaps and the mixing time of `chain`
# (ergodic_chain), which may be `reversible` (logical), on `threads` (number).
mixing_speeds <- function(chain, reversible, threads) {
  gap <- summary_part("Absolute gap", spectral_gap(chain, threads))
  list(
    spectral_gap = gap,
    pseudo_spectral_gap = summary_part("Pseudo-spectral gap", {
      normal <- reversible ||
        identical(attr(gap$value, "method"), "singular values")
      if (normal && !is.na(gap$value)) {
        pseudo_gap_from(gap$value)
      } else if (is_large_sparse(chain) && !identical(gap$value, 0)) {
        abort("Left out, as it needs dense powers of a large chain.", "limit")
      } else {
        pseudo_spectral_gap(chain, threads = threads)
      }
    }),
    mixing_time = summary_part("Mixing time", {
      mixing_time(chain, threads = threads)
    })
  )
}

# The `bounds` of a summary, from its `fields` (list) so far.
mixing_bounds <- function(fields) {
  least <- fields$log_least_mass
  pseudo <- attr(fields$pseudo_spectral_gap, "bracket") %||% c(NA, NA)
  ends <- rbind(
    reversible_bounds(fields$spectral_gap, least),
    c(1 / (2 * pseudo[2L]), (log(4) - least + 1) / pseudo[1L])
  )
  ergodic <- nrow(fields$states) > 1L &&
    all(fields$states$class == 1L & fields$states$period == 1L)
  kept <- ergodic & c(fields$reversible, TRUE) & !is.na(rowSums(ends))
  data.frame(
    equation = c("8.1", "8.3")[kept], lower = ends[kept, 1L],
    upper = ends[kept, 2L]
  )
}

#' @export
as.data.frame.ergodic_chain_summary <- function(x, ...) {
  finish_frame(x$states, ...)
}

#' @export
plot.ergodic_chain_summary <- function(x, ...) {
  plot(x$chain, ...)
  invisible(x)
}
