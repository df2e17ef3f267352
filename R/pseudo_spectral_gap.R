#' The pseudo-spectral gap of a chain
#'
#' The largest value over \eqn{k \ge 1} of
#' \eqn{\gamma((P^*)^k P^k) / k}, where \eqn{P^*} is the [time_reversal()] and
#' \eqn{\gamma} the spectral gap. It bounds the mixing time from both sides,
#' whether or not the chain is reversible: see [summary.ergodic_chain()].
#'
#' @section Method and accuracy:
#' A reversible chain with absolute gap \eqn{\gamma} has the value
#' \eqn{\gamma (2 - \gamma)}, at \eqn{k = 1}. So has any chain that commutes
#' with its reversal, such as a circulant, which is recognised above 400 states.
#' For others, the numerator is \eqn{1 - s_k^2}, where \eqn{s_k} is the norm of
#' \eqn{P^k} on functions of mean zero. Since \eqn{s_{i + j} \le s_i s_j}, the
#' values at a few \eqn{k} bound those at all others. Powers of two are tried
#' first. The range of \eqn{k} with the highest bound is then halved until none
#' can beat the best value by more than `tolerance`, or 1,000 values have been
#' tried. The bracket is certain up to rounding. The search needs dense
#' matrices, and can be interrupted only between two values of \eqn{k}.
#'
#' The result is 0 if the chain is periodic or has several closed classes.
#' Otherwise a chain with transient states has no reversal, and is refused.
#'
#' @inheritParams mixing_time
#' @param tolerance Number from 0 to 1: the relative width of the bracket at
#'   which the search stops.
#' @return An [ergodic_estimate]: the best value found, with the `k` that
#'   attains it and a `bracket` that holds the true value.
#' @references Paulin, D. (2015). Concentration inequalities for Markov chains
#'   by Marton couplings and spectral methods. *Electronic Journal of
#'   Probability*, 20(79), 1-32. \doi{10.1214/EJP.v20-4039}
#' @inheritSection summary.ergodic_chain Estimated chains
#' @family chain analytics
#' @examples
#' # A clock of 12 hours that sometimes sticks at one of them
#' clock <- diag(12)[c(2:12, 1), ]
#' clock[1, 1:2] <- c(0.1, 0.9)
#' pseudo_spectral_gap(clock)
#' @export
pseudo_spectral_gap <- function(chain, tolerance = 1e-3,
                                threads = getOption("ergodic.threads", 2L)) {
  chain <- as_chain(chain)
  check_single_steps(traits(chain))
  check_rows(chain)
  tolerance <- check_number(tolerance, 0, 1)
  solver <- new_solver("Pseudo-spectral gap", threads)
  classes <- chain_classes(chain)
  if (!ever_mixes(classes)) {
    return(new_approximation(0, "the chain never mixes", bracket = c(0, 0)))
  }
  require_irreducible(chain, "The pseudo-spectral gap", classes)
  gap <- if (is_reversible(chain)) {
    irreducible_gap(chain, solver)
  } else {
    check_gap_memory(sparse_if_thin(chain), FALSE)
    normal_gap(chain, solver)
  }
  if (!is.null(gap)) {
    return(pseudo_gap_from(gap))
  }
  check_dense_size(length(chain$states), "The pseudo-spectral gap",
    copies = 11,
    instead = "`spectral_gap()` and `mixing_time()` take large sparse chains."
  )
  gap <- core(cpp_pseudo_gap(chain$matrix, tolerance, solver))
  if (!gap$converged) {
    abort(c(
      "An iteration for the pseudo-spectral gap did not converge.",
      i = "Raise {.code options(ergodic.max_work)}."
    ), "convergence")
  }
  if (gap$upper > gap$value * (1 + tolerance + 1e-12)) {
    warn(c(
      "The search stopped after {gap$evaluations} values of k.",
      i = "The bracket holds, but is wider than {.arg tolerance}."
    ), "convergence")
  }
  new_approximation(gap$value, "search over k",
    k = gap$k, bracket = c(gap$value, gap$upper)
  )
}

# The pseudo-spectral gap of a chain that commutes with its reversal, and whose
# absolute gap is `gap` (number or ergodic_estimate).
pseudo_gap_from <- function(gap) {
  ends <- true_range(gap)
  ends[1L] <- ends[1L] * (1 - min(attr(gap, "residual") %||% 0, 1))
  new_approximation(gap * (2 - gap), "from the absolute gap",
    k = 1, bracket = ends * (2 - ends), residual = attr(gap, "residual"),
    bound = attr(gap, "bound")
  )
}
