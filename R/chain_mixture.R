#' A mixture of chains
#'
#' Each unit belongs to a class, and follows that class's chain throughout. The
#' class is not recorded, and does not depend on the unit's first state.
#'
#' Forecasts, passage times and rewards average over the classes. The recorded
#' states are no Markov chain, so the functions that need one matrix, such as
#' [mixing_time()], refuse a mixture: ask them about one of its `chains`.
#'
#' @param chains List of models of order 1 on the same states, all in discrete
#'   or all in continuous time. Its names, if any, are those of the classes.
#' @param shares Numeric vector: the chance of each class. Any names are matched
#'   to those of `chains`.
#' @return An `ergodic_mixture`, with `states`, `chains` and `shares`. It has
#'   `print()`, `summary()`, `plot()` and `as.data.frame()`.
#' @seealso [fit_mixture()], [hidden_states()] and `vignette("hidden-states")`.
#' @examples
#' movers <- markov_chain(rbind(c(0.6, 0.4), c(0.4, 0.6)), c("town", "country"))
#' stayers <- markov_chain(diag(2), c("town", "country"))
#' people <- chain_mixture(list(movers, stayers), shares = c(0.7, 0.3))
#' predict(people, "town", steps = 5)
#' @export
chain_mixture <- function(chains, shares) {
  check_given(chains)
  check_given(shares)
  if (!is.list(chains) || is.object(chains) || length(chains) == 0L) {
    abort(c(
      "{.arg chains} must be a list of models.", x = "It is {describe(chains)}."
    ))
  }
  classes <- check_labels(
    names(chains) %||% class_labels(length(chains)), "chains"
  )
  names <- paste0("chains[[", seq_along(chains), "]]")
  chains <- stats::setNames(Map(as_model, chains, names), classes)
  first <- chains[[1L]]
  chains[] <- Map(function(chain, name) {
    check_inner_chain(chain, name)
    if (!setequal(chain$states, first$states) ||
      traits(chain)$continuous != traits(first)$continuous) {
      abort(
        "{.arg {name}} must have the states and the kind of time of the first
         chain.", "states"
      )
    }
    if (identical(chain$states, first$states)) {
      chain
    } else {
      member_chain(chain, name, first)
    }
  }, chains, names)
  shares <- state_values(shares, "shares")
  if (!is.numeric(shares) ||
    !isTRUE(all(shares >= 0) && abs(sum(shares) - 1) < 1e-6)) {
    abort(c(
      "{.arg shares} must be chances that sum to 1.",
      x = "It is {describe(shares)}."
    ))
  }
  shares <- shares[
    state_order(names(shares), length(shares), classes, "shares")
  ]
  model <- new_mixture(
    lapply(chains[shares > 0], as_known), shares[shares > 0] / sum(shares)
  )
  model["start"] <- list(first$start)
  model$timing <- first[["timing"]]
  if (any(vapply(chains, is_estimate, NA))) model$estimated <- TRUE
  model
}
