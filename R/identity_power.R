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
#' For a model, the row of that state is changed in every context. In continuous
#' time there is no `eps`, and visits are one unit apart unless `design` has
#' others. A model's first matrix decides which rows are visited least.
#'
#' @inheritParams identity_test
#' @param alternative A chain on the same states, from which the data come. For
#'   a model it has the same order and kind of time, and no other keys.
#' @param design Paths, in place of `paths` and `start`: pilot data, or the
#'   result of [simulate()][simulate.ergodic_chain]. Their starts, times, gaps
#'   and covariates are used, and each is cut at `length`. Give each its planned
#'   length, whether or not it is absorbed.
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
                           threads = getOption("ergodic.threads", 2L),
                           design = NULL) {
  reference <- as_known(as_model(reference, "reference"))
  check_single_steps(traits(reference))
  check_one_of(alternative = alternative, eps = eps)
  check_one_of(length = length, power = power)
  if (!is.null(design) && (!missing(paths) || !is.null(start))) {
    abort("{.arg design} has its own paths: leave out {.arg paths} and
           {.arg start}.")
  }
  alpha <- check_number(alpha, 1e-4, 1, open = c(FALSE, TRUE))
  if (!is.null(power)) check_number(power, alpha, 1, open = TRUE)
  study <- c(study_paths(reference, paths, start, design), list(
    alpha = alpha, runs = check_whole(runs, 50, 1e5),
    threads = check_whole(threads, 1, 1024)
  ))
  reference <- study$reference
  if (!is.null(length)) length <- check_whole(length, 2, study$longest)
  chosen <- if (is.null(eps)) {
    named_alternative(alternative, study, length)
  } else {
    eps <- check_number(eps, 0, 1, open = c(TRUE, FALSE))
    hardest_alternative(study, eps, length, power)
  }
  answer <- if (is.null(power)) {
    power_at_length(study, chosen$alternative, length)
  } else {
    length_for_power(study, chosen$alternative, power)
  }
  used <- which(study$starts > 0)
  structure(c(answer, chosen, list(
    alpha = alpha, paths = sum(study$starts), runs = study$runs,
    start = stats::setNames(
      study$starts[used],
      history_labels(used, reference$states, model_order(reference))
    ),
    guaranteed = guaranteed_length(
      reference, chosen$eps, min(alpha, 1 - power), sum(study$starts)
    )
  )), class = "ergodic_power")
}

# Exactly one of the two named arguments in `...` must be set.
check_one_of <- function(...) {
  if (sum(!vapply(list(...), is.null, NA)) != 1L) {
    abort("Give exactly one of {.arg {names(list(...))}}.")
  }
}

# `alternative` (the user's) on the states of the reference of `study`, with the
# `eps` of its worst row in paths of `length` (number or NULL) states.
named_alternative <- function(alternative, study, length) {
  reference <- study$reference
  alternative <- as_model(alternative, "alternative")
  keys <- study_test(study, length %||% min(study$longest, 100))$keys
  about <- traits(reference)
  fits <- all(traits(alternative)$by %in% about$by)
  if (fits) alternative <- with_states(as_known(alternative), keys)
  same <- c("order", "continuous", "latent", "regression")
  if (!fits || !identical(traits(alternative)[same], about[same])) {
    abort(c(
      "{.arg alternative} must have the order and the kind of time of
       {.arg reference}, and vary by no other key.",
      i = "For any other, test data from {.fn simulate} many times."
    ), "model")
  }
  states <- reference$states
  match_states(alternative$states, states, "alternative", "the reference")
  match_states(states, alternative$states, "reference", "the alternative")
  first <- model_members(reference)[[1L]]
  alternative <- map_members(
    alternative, \(x) member_chain(x, "alternative", first)
  )
  rows <- lapply(
    list(alternative, reference), \(x) context_table(x, keys)$matrix
  )
  list(
    alternative = alternative, eps = row_distance(rows[[1L]], rows[[2L]], "tv")
  )
}

# The length from sample_size(), or NA where that does not apply.
guaranteed_length <- function(reference, eps, delta, n_paths) {
  if (n_paths > 1 || !traits(reference)$plain || eps < 1e-12 ||
    length(reference$states) > most_dense_states ||
    any(core(cpp_classes(reference$matrix))$of_state > 1L)) {
    return(NA_real_)
  }
  minimax_plan(reference, eps, delta, "auto")$length
}
