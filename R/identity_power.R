#' Power of the identity test, or the length that gives it
#'
#' Simulates the default [identity_test()] on data from an alternative chain.
#' Give `length` to get the power, or `power` to get the length.
#'
#' The result is an estimate, not a guarantee. Each length uses one pool of null
#' replicates for all its data sets, and `mc_error` counts the noise of both.
#' To find a length, pilot runs bracket it, and full runs then close in. Power
#' can dip as length grows on very discrete data; a crossing is returned, which
#' need not be the first.
#'
#' With `eps`, the alternatives change one row by that total variation. In each
#' of the (at most six) rows that the design visits least, mass is spread in
#' proportion between two sets of cells of the row: the largest cell and the
#' rest, alternate cells, and a split into halves of about equal mass, each in
#' both directions. The one with least power in a pilot run is used. A harder
#' chain may exist; only [sample_size()] covers them all.
#'
#' @inheritParams identity_test
#' @param alternative A chain on the same states, from which the data come.
#' @param eps Number up to 1, in place of `alternative`: a total variation.
#' @param length Whole number: the states in each path, up to 1e12.
#' @param power Number between `alpha` and 1: the chance of rejecting.
#' @param alpha Number between 0 and 1: the level of the test.
#' @param paths Whole number: how many independent paths the data will have.
#' @param start One label, one label for each path, or a numeric distribution by
#'   which the paths are shared among the states. By default the reference's own
#'   start, else its first state.
#' @param runs Whole number of data sets to simulate at each length. The null
#'   pool has three times as many, and at least `100 / alpha`.
#' @return An `ergodic_power`, with fields:
#' \describe{
#'   \item{`power`, `length`}{The one that was given, and the answer. Where
#'     one step more changes the power much, `power` is that of the length
#'     found, and may pass the one asked for.}
#'   \item{`mc_error`}{The standard error of the power at that length.}
#'   \item{`alternative`, `eps`}{The chain, and the total variation of its
#'     worst row.}
#'   \item{`state`}{After a search, the state whose row is changed.}
#'   \item{`curve`}{A data frame of `length`, `power` and `mc_error`, for each
#'     length tried. `as.data.frame()` gives it, and `plot()` draws it.}
#'   \item{`guaranteed`}{For one path of an irreducible reference, the length at
#'     which [minimax_test()] keeps both errors under the lesser of `alpha` and
#'     `1 - power` (`alpha` if `length` was given), else `NA`.}
#' }
#' @examples
#' reference <- rbind(c(0.7, 0.3), c(0.4, 0.6))
#' set.seed(1)
#' plan <- identity_power(reference, eps = 0.1, power = 0.8, runs = 500)
#' plan
#' plot(plan)
#' @export
identity_power <- function(reference, alternative = NULL, eps = NULL,
                           length = NULL, power = NULL, alpha = 0.05,
                           paths = 1, start = NULL, runs = 4000,
                           threads = getOption("ergodic.threads", 2L)) {
  reference <- as_chain(reference, "reference")
  check_one_of(alternative = alternative, eps = eps)
  check_one_of(length = length, power = power)
  alpha <- check_number(alpha, 1e-4, 1, open = c(FALSE, TRUE))
  if (!is.null(power)) check_number(power, alpha, 1, open = TRUE)
  if (!is.null(length)) length <- check_whole(length, 2, longest_planned)
  study <- list(
    reference = reference, alpha = alpha, runs = check_whole(runs, 50, 1e5),
    starts = planned_starts(reference, start, check_whole(paths, 1, 1e9)),
    threads = check_whole(threads, 1, 1024)
  )
  chosen <- if (is.null(eps)) {
    named_alternative(alternative, reference)
  } else {
    eps <- check_number(eps, 0, 1, open = c(TRUE, FALSE))
    hardest_alternative(study, eps, length, power)
  }
  answer <- if (is.null(power)) {
    power_at_length(study, chosen$alternative, length)
  } else {
    length_for_power(study, chosen$alternative, power)
  }
  structure(c(answer, chosen, list(
    alpha = alpha, paths = paths, runs = study$runs,
    start = stats::setNames(study$starts, reference$states)[study$starts > 0],
    guaranteed = guaranteed_length(
      reference, chosen$eps, min(alpha, 1 - power), paths
    )
  )), class = "ergodic_power")
}

# Exactly one of the two named arguments in `...` must be set.
check_one_of <- function(...) {
  if (sum(!vapply(list(...), is.null, NA)) != 1L) {
    abort("Give exactly one of {.arg {names(list(...))}}.")
  }
}

# How many of `n_paths` (number) paths begin in each state of `chain`.
planned_starts <- function(chain, start, n_paths) {
  states <- chain$states
  if (n_paths > 1 && length(start) == n_paths && !is_law(start, states)) {
    return(tabulate(match_states(start, states, "start"), length(states)) + 0)
  }
  unname(diff(c(0, round(n_paths * cumsum(start_law(chain, start))))))
}

# `alternative` (the user's) on the states of `reference`, with its `eps`.
named_alternative <- function(alternative, reference) {
  alternative <- as_chain(alternative, "alternative")
  match_states(
    alternative$states, reference$states, "alternative", "the reference"
  )
  order <- match_states(
    reference$states, alternative$states, "reference", "the alternative"
  )
  matrix <- alternative$matrix[order, order, drop = FALSE]
  list(
    alternative = new_chain(matrix),
    eps = row_distance(matrix, reference$matrix, "tv")
  )
}

# The length from sample_size(), or NA where that does not apply.
guaranteed_length <- function(reference, eps, delta, n_paths) {
  if (n_paths > 1 || eps < 1e-12 ||
    length(reference$states) > most_dense_states ||
    any(core(cpp_classes(reference$matrix))$of_state > 1L)) {
    return(NA_real_)
  }
  minimax_plan(reference, eps, delta, "auto")$length
}
