#' The chain run backwards
#'
#' The time reversal of an irreducible chain with stationary distribution
#' \eqn{\pi} moves from \eqn{i} to \eqn{j} with probability \eqn{\pi_j P_{ji} /
#' \pi_i}. It has the same stationary distribution, and reversing it gives the
#' chain back. A chain is reversible if it equals its reversal.
#'
#' `time_reversal()` stays accurate where masses are too small for a double.
#' `is_reversible()` solves no system, and takes time linear in the entries. It
#' also takes reducible chains: one is reversible if it has no transient state
#' and each of its classes is reversible.
#'
#' @inheritParams communicating_classes
#' @param tolerance Number: the relative difference allowed between the flows
#'   \eqn{\pi_i P_{ij}} and \eqn{\pi_j P_{ji}}. Raise it for a matrix that was
#'   printed with few digits.
#' @return `time_reversal()` gives a chain with the same states and start,
#'   sparse if `chain` is. `is_reversible()` gives `TRUE` or `FALSE`.
#' @inheritSection summary.ergodic_chain Estimated chains
#' @family chain analytics
#' @examples
#' cycle <- rbind(c(0.1, 0.9, 0), c(0, 0.5, 0.5), c(1, 0, 0))
#' is_reversible(cycle)
#' time_reversal(cycle)
#' @export
time_reversal <- function(chain) {
  chain <- as_chain(chain)
  if (is_estimate(chain)) {
    check_rows(chain)
    reversal <- inherit_from(time_reversal(as_known(chain)), chain)
    return(derived_from(reversal, chain, "time_reversal"))
  }
  require_irreducible(chain, "The time reversal")
  check_matrix_memory(chain$matrix, "The time reversal", 48, per_state = 130)
  reversal <- core(cpp_time_reversal(chain$matrix, new_solver("Time reversal")))
  check_converged(reversal$report, "the stationary distribution")
  new_chain(
    rows_matrix(reversal$rows, chain$states, is_sparse(chain$matrix)),
    chain$start, chain$notes
  )
}

#' @rdname time_reversal
#' @export
is_reversible <- function(chain, tolerance = 1e-10) {
  chain <- as_chain(chain)
  tolerance <- check_number(tolerance, 0, 1)
  check_matrix_memory(chain$matrix, "Reversing the moves", 24, per_state = 40)
  reversible <- core(cpp_is_reversible(chain$matrix, tolerance))
  if (!reversible && is_estimate(chain)) {
    inform(paste("This chain is an estimate.", seldom_reversible))
  }
  reversible
}
