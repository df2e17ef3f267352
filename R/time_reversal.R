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
#' @family chain analytics
#' @examples
#' cycle <- rbind(c(0.1, 0.9, 0), c(0, 0.5, 0.5), c(1, 0, 0))
#' is_reversible(cycle)
#' time_reversal(cycle)
#' @export
time_reversal <- function(chain) {
  chain <- as_chain(chain)
  require_irreducible(chain, "The time reversal")
  rows <- core(cpp_time_reversal(chain$matrix, new_solver("Time reversal")))
  check_converged(rows$report, "the stationary distribution")
  from <- rep.int(seq_along(chain$states), diff(rows$offsets))
  reversed <- new_chain(
    cells_matrix(
      from, rows$to, rows$value, chain$states, is_sparse(chain$matrix)
    ),
    chain$start, chain$notes
  )
  reversed$estimated <- estimated_field(chain)
  reversed
}

#' @rdname time_reversal
#' @export
is_reversible <- function(chain, tolerance = 1e-10) {
  chain <- as_chain(chain)
  core(cpp_is_reversible(chain$matrix, check_number(tolerance, 0, 1)))
}
