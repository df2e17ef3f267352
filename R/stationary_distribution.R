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
#' A large dense chain that mixes in a few steps is followed for those steps
#' instead, until every mass has settled to rounding. That subtracts nothing
#' either, and is several times faster.
#'
#' A sparse chain is eliminated in an order that keeps it sparse. Where no order
#' does, as on a large random graph, Gauss-Seidel sweeps run from two different
#' starts until every entry has settled and agrees between them to 1e-12. That
#' is evidence and not a bound. If it fails, that is an error. A small residual
#' alone does not imply a small error.
#'
#' @section Other models:
#' * In continuous time, times and rewards are in the unit of the rates.
#' * A chain of higher order starts from a history, so results by start have
#'   names such as `"dry > wet"`. Only a history's latest state counts as
#'   reached. `start` is the history's states, or a distribution named by
#'   histories.
#' * A varying chain or a regression needs its keys at the start, in `at`. Those
#'   that are running then rise, and the others stay. `"time"` and `"step"`
#'   begin by default where the model does. If a list of matrices runs out,
#'   `after` says what follows, unless the last one absorbs every path.
#' * A [hidden_chain()] or a [chain_mixture()] answers by the first state,
#'   averaged over what is hidden.
#' * A fit at a lag answers in the steps of its data.
#'
#' @param chain A chain, anything that [markov_chain()] takes, or any other
#'   model.
#' @param at Named list, for a model with keys: for each, one value or one for
#'   each move, as in a scenario. For a regression, a data frame has a row for
#'   each unit of a population, and gives their mean. For a [varying_chain()]
#'   its rows are moves.
#' @param after String, for a chain whose keys change: `"hold"` keeps the last
#'   matrix for ever, and `"cycle"` repeats the sequence, as seasons do. The
#'   long run is then the average over a cycle.
#' @param start One label, or a numeric distribution over the states. It matters
#'   only if several classes are closed, and is then needed unless the chain has
#'   a start of its own.
#' @param log Logical. Give the logarithms of the masses.
#' @return A numeric vector named by state. For a sparse chain, or after an
#'   iteration, it is an [ergodic_estimate] with the `method` and the `residual`
#'   \eqn{\|\pi P - \pi\|_1}{sum(abs(pi P - pi))}.
#' @references Grassmann, W. K., Taksar, M. I. and Heyman, D. P. (1985).
#'   Regenerative analysis and steady state distributions for Markov chains.
#'   *Operations Research*, 33, 1107-1116. \doi{10.1287/opre.33.5.1107}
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
stationary_distribution <- function(chain, start = NULL, log = FALSE, at = NULL,
                                    after = NULL) {
  model <- as_model(chain)
  if (is_population(at, model)) {
    mass <- mean_over(
      at, model, \(at) stationary_distribution(model, start, FALSE, at, after)
    )
    return(if (check_flag(log)) base::log(mass) else mass)
  }
  unfolded <- unfold_model(model, at, after)
  check_rows(unfolded$model)
  solved <- solve_stationary(unfolded, start, check_flag(log))
  mass <- solved$mass
  states <- unfolded$states
  if (length(mass) > length(states)) {
    mass <- matrix(mass, length(states))
    mass <- if (log) apply(mass, 1L, log_sum) else rowSums(mass)
  }
  names(mass) <- states
  method <- solved$report$method
  if (is_sparse(model_members(unfolded$model)[[1L]][["matrix"]]) ||
    identical(method, "iteration")) {
    mass <- new_approximation(mass, method, residual = solved$residual)
  }
  mass
}

# The long-run `mass` of each state of the chain of `unfolded` (from
# unfold_model()), with any `report` and `residual`. `start` and `log` are as in
# stationary_distribution().
solve_stationary <- function(unfolded, start, log = FALSE) {
  chain <- unfolded$chain
  from <- NULL
  if (!is.null(start %||% unfolded$model$start)) {
    from <- model_start(unfolded$model, start, unfolded$at)$chances
    from <- c(from, numeric(length(chain$states) - length(from)))
  }
  solver <- new_solver("Stationary distribution")
  mass <- swept(chain, solver)
  if (!is.null(mass)) {
    return(list(mass = if (log) base::log(mass) else mass))
  }
  check_system_memory(chain, "The stationary distribution")
  solved <- core(cpp_stationary(chain$matrix, as.double(from), log, solver))
  if (is.null(solved)) {
    refuse_several_closed(closed_class_names(
      chain_classes(chain), unfolded$states[unfolded$latest]
    ))
  }
  check_converged(solved$report, "the stationary distribution")
  solved
}

# log(sum(exp(x))) for `x` (numeric), without underflow.
log_sum <- function(x) {
  top <- max(x)
  if (top == -Inf) top else top + log(sum(exp(x - top)))
}

# `closed` (character) names the closed classes of a chain.
refuse_several_closed <- function(closed) {
  abort(c(
    "The chain has no unique stationary distribution.",
    x = "It has {length(closed)} closed classes: {list_labels(closed)}.",
    i = "Give {.arg start} for the long-run average from there."
  ), "reducible")
}

# The long-run mean of `values` (numeric, over the chain of `unfolded`), which
# are not negative. `start` is the user's, and is not needed if every closed
# class has only zeros.
long_run_mean <- function(unfolded, values, start = NULL) {
  if (is.null(start)) {
    classes <- chain_classes(unfolded$chain)
    if (all(values[classes$closed[classes$of_state]] == 0)) {
      return(0)
    }
  }
  solved <- solve_stationary(unfolded, start)
  mean <- sum(solved$mass * values)
  if (identical(solved$report$method, "iteration")) {
    mean <- new_approximation(mean, "iteration", residual = solved$residual)
  }
  mean
}
