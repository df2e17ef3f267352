#' Where a chain ends up
#'
#' The chance that the chain ends in each closed class, from each transient
#' state. For the time that this takes, give the closed states to
#' [hitting_times()].
#'
#' @inheritSection hitting_times Method and accuracy
#' @inheritSection stationary_distribution Other models
#' @inheritParams stationary_distribution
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
absorption_probabilities <- function(chain, at = NULL, after = NULL) {
  model <- as_model(chain)
  if (is_population(at, model)) {
    return(
      mean_over(at, model, \(at) absorption_probabilities(model, at, after))
    )
  }
  unfolded <- unfold_model(model, at, after, character())
  check_rows(unfolded$model)
  chain <- unfolded$chain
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
  solver <- new_solver("Absorption")
  result <- core(cpp_absorption(chain$matrix, check_size, solver))
  transient <- which(!result$closed[result$of_state])
  chances <- result$chances
  classes <- closed_class_names(result, unfolded$states[unfolded$latest])
  if (!is.null(unfolded$initial)) {
    # Each class of a mixture has its own copy of a closed class.
    ends <- outer(result$of_state, which(result$closed), `==`) + 0
    ends[transient, ] <- chances
    ends <- t(rowsum(t(ends), classes, reorder = FALSE))
    transient <- setdiff(
      seq_along(unfolded$starts), absorbing_states(unfolded$model)
    )
    chances <- unfolded$initial[transient, , drop = FALSE] %*%
      ends[seq_len(unfolded$size), , drop = FALSE]
    classes <- unique(classes)
  } else if (length(unfolded$latest) > length(unfolded$states)) {
    open <- transient <= length(unfolded$starts) &
      !unfolded$latest[transient] %in% absorbing_states(unfolded$model)
    transient <- transient[open]
    chances <- chances[open, , drop = FALSE]
  }
  dimnames(chances) <- list(unfolded$starts[transient], make.unique(classes))
  with_report(chances, result$report, "the absorption probabilities")
}
