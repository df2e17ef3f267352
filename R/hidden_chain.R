#' A chain whose states are hidden, or misrecorded
#'
#' The true states follow `chain`. At each record, the true state shows as one
#' of the recorded states, by its row of `emission`.
#'
#' If the hidden and the recorded states have the same labels, the records are
#' *misclassified*, and forecasts and passage times are of the true states.
#' Otherwise they are of the recorded ones, and may start from either kind. In
#' continuous time such a chain has no recorded state between visits, so it has
#' forecasts and no passage times.
#'
#' The recorded states are no Markov chain. So the functions that need one
#' matrix, such as [mixing_time()], refuse a hidden chain: ask them about its
#' field `chain`.
#'
#' @param chain A model of order 1, in discrete or continuous time. Or a fit of
#'   the package msm with misclassification, which needs no other argument.
#' @param emission Matrix of chances, with a row for each hidden state and a
#'   column for each recorded one. Its row names are matched to the states of
#'   `chain`. A square matrix without column names is one of misclassification.
#' @param start One hidden state, or a distribution over them, in which paths
#'   begin. By default that of `chain`, else its first state.
#' @param true_start Logical: under misclassification, is each path's first
#'   record true? It is then taken as given. Otherwise it counts in the
#'   likelihood.
#' @return An `ergodic_hidden_chain`, with the recorded `states`, the `chain`,
#' the
#'   `emission`, and the `initial` chances of the hidden states. It has
#'   `print()`, `summary()`, `plot()` and `as.data.frame()`.
#' @seealso [fit_hidden()], [hidden_states()] and `vignette("hidden-states")`.
#' @examples
#' spells <- markov_chain(rbind(c(0.9, 0.1), c(0.2, 0.8)), c("calm", "stormy"))
#' rain <- hidden_chain(spells, cbind(dry = c(0.9, 0.3), wet = c(0.1, 0.7)))
#' rain
#' predict(rain, "wet", steps = 3)
#' @export
hidden_chain <- function(chain, emission, start = NULL, true_start = FALSE) {
  chain <- as_model(chain)
  if (missing(emission) && traits(chain)$latent) {
    return(chain)
  }
  check_given(emission)
  check_inner_chain(chain, "chain")
  table <- emission_table(emission, chain$states)
  if (any(abs(rowSums(table) - 1) > 1e-6)) {
    abort(c(
      "Each row of {.arg emission} must sum to 1.",
      x = "That of {list_labels(chain$states[abs(rowSums(table) - 1) > 1e-6])}
           does not."
    ), "entries")
  }
  check_true_start(true_start, table)
  if (true_start && !is.null(start)) {
    chain$start <- check_start(start, chain$states)
  }
  model <- new_hidden_chain(
    as_known(chain), table / rowSums(table),
    if (!true_start) start_chances(chain, start)
  )
  if (true_start) model["start"] <- list(chain$start)
  model$timing <- chain[["timing"]]
  if (is_estimate(chain)) model$estimated <- TRUE
  model
}
