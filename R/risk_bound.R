#' What no identity test can beat
#'
#' The risk of a test is its chance of rejecting the reference plus its chance
#' of accepting the alternative. `risk_bound()` is a floor under the risk of
#' every test that sees one path. `lower_bound()` is the first length at which
#' that floor falls to `2 * delta`: on any shorter path, no test keeps both
#' errors under `delta`. Both are proven bounds with explicit constants. The
#' best test may need much more.
#'
#' @section A rare state:
#' The floor holds against the worst choice of signs, since a test that was told
#' the signs would have an easier task. The times of the visits to the rare
#' state have the same distribution in the whole family. Given \eqn{v} moves out
#' of it, the paths differ as \eqn{v} independent draws from the rare row do.
#' For random signs, Paninski bounds their total variation by
#' \deqn{t_v = \frac{1}{2} \sqrt{\exp(v^2 (2 \epsilon)^4 / d) - 1}.}{
#'   t_v = sqrt(exp(v^2 (2 eps)^4 / d) - 1) / 2.}
#' The floor is the mean of \eqn{\max(0, 1 - t_v)} under
#' `visit_count_law(family, length - 1)`.
#'
#' @section Slow mixing:
#' The floor holds against the family's own alternative. A path that meets no
#' altered hub is equally likely under both chains, so whatever a test says on
#' it is an error under one of them. The floor is the chance of such a path.
#'
#' @param family An [ergodic_family].
#' @param length Numeric vector of path lengths, which count states.
#' @param delta Number between 0 and 1: the bound wanted on each error.
#' @return `risk_bound()` gives a number from 0 to 1 for each length, and
#'   `lower_bound()` one length.
#' @references Paninski, L. (2008). A coincidence-based test for uniformity
#'   given very sparsely sampled discrete data. *IEEE Transactions on
#'   Information Theory*, 54, 4750-4755. \doi{10.1109/TIT.2008.928987}
#' @family lower bounds
#' @examples
#' family <- rare_state_family(d = 10, p = 0.04, eps = 0.15)
#' shortest <- lower_bound(family, delta = 0.05)
#' shortest
#' risk_bound(family, c(1, 500, shortest))
#' @export
risk_bound <- function(family, length) {
  check_family(family)
  risk_floor(family, check_family_lengths(length))
}

# risk_bound() on checked arguments.
risk_floor <- function(family, lengths) {
  solver <- new_solver("Lower bound")
  if (is_rare_state(family)) {
    core(cpp_rare_state_risk(family, lengths, solver))
  } else {
    core(cpp_slow_mixing_risk(family, sum(family$signs != 0), lengths, solver))
  }
}

#' @rdname risk_bound
#' @export
lower_bound <- function(family, delta = 0.05) {
  check_family(family)
  delta <- check_probability(delta)
  length <- first_possible_length(family, delta)
  if (is.infinite(length)) {
    abort(c(
      "The lower bound is above 2^53, the longest length that can be counted.",
      i = "Choose a family with less extreme parameters."
    ), "limit")
  }
  length
}

# lower_bound() on checked arguments; Inf above 2^53. The floor never rises
# with the length.
first_possible_length <- function(family, delta) {
  too_short <- function(length) risk_floor(family, length) > 2 * delta
  low <- 0
  high <- 1
  while (too_short(high)) {
    if (high == 2^53) {
      return(Inf)
    }
    low <- high
    high <- 2 * high
  }
  while (high - low > 1) {
    middle <- low + (high - low) %/% 2
    if (too_short(middle)) low <- middle else high <- middle
  }
  high
}
