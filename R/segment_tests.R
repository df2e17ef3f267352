#' Test many segments against one reference
#'
#' Runs [identity_test()] on each segment of the data, such as each region or
#' product, and adjusts the p-values for the number of tests.
#'
#' Where every segment is `exact`, Holm's adjustment keeps the chance of
#' rejecting any segment that follows the reference at or under `alpha`, however
#' the segments depend on each other. `"BH"` bounds the expected share of false
#' rejections instead, for independent segments. A segment with no transition is
#' listed, but is not counted as a test.
#'
#' The segments are spread over the workers of a `future::plan()`: see
#' [ergodic-clusters].
#'
#' @section Replicates:
#' A simulated p-value is at least `1 / (replicates + 1)`, which among hundreds
#' of segments could never survive the adjustment. So unless you give
#' `replicates`, each of \eqn{m} segments gets 1,999, and one whose p-value is
#' 0.01 or less is tested again with \eqn{5 m / \alpha}, if that is more, up to
#' a million. The second p-value replaces the first.
#'
#' This keeps the level. For \eqn{t \le 0.01}, a result of \eqn{t} or less needs
#' the second p-value to be so. For larger \eqn{t}, it needs the first to be.
#' Either has chance at most \eqn{t}.
#'
#' @param x Named list with the data of each segment, in any form that
#'   [identity_test()] takes. [transition_counts.DBIConnection()] returns one
#'   when given a `group`, and so does [split()].
#' @param reference A chain or any model, as in [identity_test()].
#' @param ... Further named arguments of [identity_test()], such as `alpha`,
#'   `method` or `threads`.
#' @param adjust String: a method of [stats::p.adjust()].
#'
#' @return A data frame with one row for each segment, in the order of `x`:
#' \describe{
#'   \item{`segment`, `n`}{Its name, and its number of transitions.}
#'   \item{`statistic`, `p.value`}{Its own test.}
#'   \item{`p_adjusted`, `rejected`}{The adjusted p-value, and whether it is at
#'     most `alpha`.}
#'   \item{`exact`}{Is the level guaranteed for its design?}
#'   \item{`worst_state`, `tv`}{The state with the most evidence against the
#'     reference, and the total variation between its two rows.}
#'   \item{`impossible`}{The number of moves that the reference forbids.}
#'   \item{`replicates`}{The size of the simulation behind `p.value`.}
#' }
#' Its attribute `cautions` is a data frame of each `segment` and `caution` that
#' [identity_test()] would print.
#' @examples
#' reference <- markov_chain(rbind(c(0.9, 0.1), c(0.3, 0.7)))
#' drifted <- markov_chain(rbind(c(0.8, 0.2), c(0.3, 0.7)))
#' set.seed(1)
#' regions <- list(
#'   north = simulate(reference, nsim = 100, length = 10),
#'   south = simulate(drifted, nsim = 100, length = 10),
#'   west = simulate(reference, nsim = 30, length = 10)
#' )
#' segment_tests(regions, reference)
#' @export
segment_tests <- function(x, reference, ..., adjust = "holm") {
  check_segments(x)
  reference <- as_model(reference, "reference")
  adjust <- check_choice(adjust, stats::p.adjust.methods)
  settings <- segment_settings(...)
  segments <- Map(segment_data, x, names(x), list(reference), list(settings))
  tested <- !vapply(segments, is.null, NA, USE.NAMES = FALSE)
  if (!any(tested)) abort_no_data("x")
  rows <- rep(list(untested_row), length(x))
  rows[tested] <- test_segments(segments[tested], settings)
  if (!settings$asymptotic) {
    if (!"replicates" %in% ...names() && adjust != "none") {
      settings$replicates <- max(
        settings$replicates, min(ceiling(5 * sum(tested) / settings$alpha), 1e6)
      )
      again <- which(vapply(rows, function(row) {
        isTRUE(row$p.value > 0 && row$p.value <= 0.01 &&
          row$replicates < settings$replicates)
      }, NA))
      rows[again] <- test_segments(segments[again], settings)
    }
    check_resolution(sum(tested), settings, adjust)
  }
  segment_table(names(x), rows, settings$alpha, adjust)
}

check_segments <- function(x) {
  check_given(x)
  if (!is.list(x) || is.data.frame(x) || length(x) == 0L ||
    inherits(x, c("ergodic_counts", "ergodic_trajectories", "ergodic_chain"))) {
    abort(c(
      "{.arg x} must be a named list, with the data of each segment.",
      x = "It is {describe(x)}.",
      i = "Use {.fn split}, or {.arg group} in {.fn transition_counts}."
    ))
  }
  labels <- rlang::names2(x)
  bad <- which(!nzchar(labels) | duplicated(labels))[1L]
  if (!is.na(bad)) {
    abort(c(
      "Each segment of {.arg x} needs a name of its own.",
      x = "Segment {bad} is named {quoted(labels[bad])}."
    ))
  }
}

# The settings of identity_test() for the arguments in the dots.
segment_settings <- function(...) {
  given <- list(...)
  known <- setdiff(names(formals(identity_settings)), "...")
  check_passed_on(
    rlang::names2(given), c(known, names(formals(trajectories))[-1L])
  )
  check_given_once(given)
  arguments <- lapply(formals(identity_test)[known], eval)
  arguments[names(given)] <- given
  do.call(identity_settings, arguments)
}

# identity_data() for `x`, the segment called `name` (string). NULL if it holds
# no transition.
segment_data <- function(x, name, reference, settings) {
  arg <- paste0("x[[", quoted(name), "]]")
  in_segment(name, tryCatch(identity_data(x, reference, settings, arg),
    ergodic_error_empty = function(error) NULL
  ))
}

# Evaluates `call`, and adds the `name` (string) of the segment to its errors.
in_segment <- function(name, call) {
  tryCatch(call, ergodic_error = function(error) {
    where <- paste0("This is segment ", quoted(name), ".")
    error$body <- c(error$body, i = where)
    stop(error)
  })
}

untested_row <- list(
  n = 0, statistic = NA_real_, p.value = NA_real_, exact = NA,
  worst_state = NA_character_, tv = NA_real_, impossible = 0,
  replicates = NA_real_, unsafe = FALSE,
  cautions = "Not tested, as it holds no transition."
)

# One row, like `untested_row`, for each of `segments` (list of data).
test_segments <- function(segments, settings) {
  keyed <- Map(function(data, name) {
    list(data = data, name = name, key = draw_key())
  }, segments, names(segments))
  spread(keyed, test_segment, settings = settings, threads = settings$threads)
}

test_segment <- function(segment, settings, threads) {
  settings$threads <- threads
  test <- in_segment(
    segment$name, test_identity(segment$data, settings, segment$key)
  )
  states <- test$states
  worst <- worst_first(states)[1L]
  list(
    n = sum(states$n), statistic = unname(test$statistic),
    p.value = test$p.value, exact = test$exact,
    worst_state = states$state[worst], tv = states$tv[worst],
    impossible = sum(test$impossible$n),
    replicates = test[["replicates"]] %||% NA_real_,
    unsafe = !is.null(test$unsafe), cautions = test$cautions
  )
}

# Warns if one wrong segment among `n_tests` (number) could not be rejected.
check_resolution <- function(n_tests, settings, adjust) {
  least <- 1 / (settings$replicates + 1)
  adjusted <- stats::p.adjust(c(least, rep(1, n_tests - 1L)), adjust)[1L]
  if (least <= settings$alpha && adjusted > settings$alpha) {
    warn(c(
      "With {count_of(settings$replicates, 'replicate')}, one wrong segment
       among {format_count(n_tests)} cannot be rejected after adjustment.",
      i = "Use {.arg replicates} well over
           {format_count(n_tests / settings$alpha)}."
    ), "replicates")
  }
}

# The result of segment_tests(), from the `labels` (character) of the segments
# and their `rows` (list).
segment_table <- function(labels, rows, alpha, adjust) {
  field <- function(name) unlist(lapply(rows, `[[`, name), use.names = FALSE)
  if (any(field("unsafe"))) {
    warn(c(
      "The chi-square distribution is unsafe for
       {list_labels(labels[field('unsafe')])}.",
      i = "Use {.code asymptotic = FALSE}."
    ), "asymptotic")
  }
  adjusted <- stats::p.adjust(field("p.value"), adjust)
  table <- data.frame(
    segment = labels, n = field("n"), statistic = field("statistic"),
    p.value = field("p.value"), p_adjusted = adjusted,
    rejected = adjusted <= alpha, exact = field("exact"),
    worst_state = field("worst_state"), tv = field("tv"),
    impossible = field("impossible"), replicates = field("replicates")
  )
  structure(table, cautions = data.frame(
    segment = rep(labels, lengths(lapply(rows, `[[`, "cautions"))),
    caution = as.character(field("cautions"))
  ))
}
