#' Where a chain ends up
#'
#' The chance that the chain ends in each closed class, from each transient
#' state. For the time that this takes, give the closed states to
#' [hitting_times()].
#'
#' @inheritSection hitting_times Method and accuracy
#' @inheritParams communicating_classes
#' @return A matrix with a row for each transient state, so none if the chain is
#'   irreducible, and a column for each closed class. A class of one state has
#'   that state's name, and a larger one lists its first states in braces.
#' @inheritSection summary.ergodic_chain Estimated chains
#' @family chain analytics
#' @examples
#' shop <- markov_chain(
#'   rbind(
#'     home = c(home = 0.3, cart = 0.3, paid = 0, left = 0.4),
#'     cart = c(0.2, 0, 0.5, 0.3)
#'   ),
#'   absorbing = c("paid", "left")
#' )
#' absorption_probabilities(shop)
#' @export
absorption_probabilities <- function(chain) {
  chain <- as_chain(chain)
  if (is_estimate(chain)) {
    return(analyse_estimate(chain, absorption_probabilities))
  }
  solver <- new_solver("Absorption")
  chances <- shortcut_absorption(chain, solver)
  if (!is.null(chances)) {
    return(chances)
  }
  check_size <- function(n_transient, n_closed) {
    check_memory(
      3 * 8 * n_transient * n_closed,
      paste(
        "A table of", count_of(n_transient, "transient state"), "by",
        format_count(n_closed), "closed classes"
      ),
      "`stationary_distribution()` with `start` gives the chances from there."
    )
  }
  check_system_memory(chain, "Finding the absorption probabilities")
  result <- core(cpp_absorption(chain$matrix, check_size, solver))
  chances <- result$chances
  dimnames(chances) <- list(
    chain$states[!result$closed[result$of_state]],
    make.unique(closed_class_names(result, chain$states))
  )
  with_report(chances, result$report, "the absorption probabilities")
}
