#' The stationary distribution of a chain
#'
#' The distribution \eqn{\pi} with \eqn{\pi P = \pi}: the long-run share of time
#' in each state. Transient states get 0. With several closed classes the long
#' run depends on the start, and the result is the limit of the average of the
#' first `t` distributions from there.
#'
#' @section Method and accuracy:
#' States are eliminated one by one as Grassmann, Taksar and Heyman do. Nothing
#' is subtracted, so every mass has a small *relative* error, however tiny it is
#' and however nearly the chain falls apart. Numbers beyond the range of a
#' double are carried with a wider exponent. A mass under about 1e-308 is
#' returned as 0; `log = TRUE` keeps it.
#'
#' A sparse chain is eliminated in an order that keeps it sparse. Where no order
#' does, as on a large random graph, Gauss-Seidel sweeps run from two different
#' starts until every entry has settled and agrees between them to 1e-12. That
#' is evidence and not a bound. If it fails, you are warned. A small residual
#' alone does not imply a small error.
#'
#' @inheritParams communicating_classes
#' @param start One label, or a numeric distribution over the states. It matters
#'   only if several classes are closed, and is then needed unless the chain has
#'   a start of its own.
#' @param log Logical. Give the logarithms of the masses.
#' @return A numeric vector named by state. For a sparse chain, or after an
#'   iteration, it is an [ergodic_estimate] with the `method` and the `residual`
#'   \eqn{\|\pi P - \pi\|_1}{sum(abs(pi P - pi))}.
#' @references Grassmann, W. K., Taksar, M. I. and Heyman, D. P. (1985).
#'   Regenerative analysis and steady state distributions for Markov chains.
#'   *Operations Research*, 33, 1107-1116.
#' @inheritSection summary.ergodic_chain Estimated chains
#' @family chain analytics
#' @examples
#' stationary_distribution(rbind(c(0.8, 0.2), c(0.4, 0.6)))
#'
#' # Two states that almost never switch
#' stationary_distribution(rbind(c(1, 1e-17), c(3e-17, 1)))
#'
#' # A gambler who starts with 1 and stops at 0 or 3
#' ruin <- rbind(c(1, 0, 0, 0), c(1, 0, 1, 0), c(0, 1, 0, 1), c(0, 0, 0, 1))
#' ruin <- markov_chain(ruin, states = 0:3, normalize = TRUE)
#' stationary_distribution(ruin, start = 1)
#' @export
stationary_distribution <- function(chain, start = NULL, log = FALSE) {
  chain <- as_chain(chain)
  if (is_estimate(chain)) {
    return(analyse_estimate(chain, stationary_distribution, start, log))
  }
  check_flag(log)
  from <- if (!is.null(start %||% chain$start)) start_chances(chain, start)
  solver <- new_solver("Stationary distribution")
  mass <- shortcut_stationary(chain, solver)
  if (!is.null(mass)) {
    return(if (log) base::log(mass) else mass)
  }
  check_system_memory(chain, "The stationary distribution")
  solved <- core(cpp_stationary(chain$matrix, as.double(from), log, solver))
  if (is.null(solved)) {
    classes <- chain_classes(chain)
    refuse_several_closed(closed_class_names(classes, chain$states))
  }
  check_converged(solved$report, "the stationary distribution")
  mass <- stats::setNames(solved$mass, chain$states)
  if (!is_sparse(chain$matrix) && solved$report$method != "iteration") {
    return(mass)
  }
  new_approximation(mass, solved$report$method, residual = solved$residual)
}

# `closed` (character) names the closed classes of a chain.
refuse_several_closed <- function(closed) {
  abort(c(
    "The chain has no unique stationary distribution.",
    x = "It has {length(closed)} closed classes: {list_labels(closed)}.",
    i = "Give {.arg start} for the long-run average from there."
  ), "reducible")
}
