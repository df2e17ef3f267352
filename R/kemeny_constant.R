#' Kemeny's constant
#'
#' The expected steps to reach a state that is drawn from the stationary
#' distribution: \eqn{\sum_j \pi_j m_{ij}}{sum_j pi[j] m[i, j]}, where \eqn{m}
#' holds the [hitting_times()]. It is the same from every start \eqn{i}, and
#' equals the sum of \eqn{1 / (1 - \lambda)} over the other eigenvalues. The
#' time from a state to itself counts as zero. Some authors count the time of
#' return, which adds 1.
#'
#' @section Method and accuracy:
#' A dense chain is eliminated without subtraction, so the result has a small
#' relative error however stiff the chain is. A sparse chain stays sparse. There
#' one subtraction can cost as many digits as the number of states has.
#'
#' @param chain An irreducible chain, anything that [markov_chain()] takes, or a
#'   [continuous_chain()], for which the result is a time.
#' @param at Named list, for a [varying_chain()]: one value for each key, which
#'   picks one of its chains.
#' @inheritParams mixing_time
#' @return A number.
#' @references Kemeny, J. G. and Snell, J. L. (1960). *Finite Markov Chains*.
#'   Van Nostrand.
#' @inheritSection summary.ergodic_chain Estimated chains
#' @family chain analytics
#' @examples
#' kemeny_constant(rbind(c(0.9, 0.1), c(0.4, 0.6)))
#' kemeny_constant(rbind(c(1, 1e-20), c(3e-20, 1)))
#' @export
kemeny_constant <- function(chain, at = NULL,
                            threads = getOption("ergodic.threads", 2L)) {
  model <- chosen_member(as_model(chain), at)
  if (model_order(model) > 1L) abort_not_plain(model, "chain")
  check_rows(model)
  unfolded <- unfold_model(model)
  chain <- unfolded$chain
  solver <- new_solver("Kemeny's constant", threads)
  require_irreducible(chain, "Kemeny's constant")
  bytes <- if (is_thin(chain)) 70 else 36
  check_matrix_memory(chain$matrix, "Kemeny's constant", bytes, per_state = 250)
  constant <- core(cpp_kemeny(chain$matrix, solver))
  if (is.null(constant)) {
    abort(c(
      "Kemeny's constant needs an elimination, and the chain is too large.",
      i = "To allow a dense one, raise {.code options(ergodic.max_memory)} to
           {format_bytes(36 * length(chain$states)^2)}."
    ), "limit")
  }
  if (is.infinite(constant)) warn_overflow("hitting times")
  with_time_unit(constant / unfolded$rate, model)
}
