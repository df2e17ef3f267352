#' The expected reward or cost of a path
#'
#' The expected sum of \eqn{\gamma^t r(X_t)}{gamma^t reward(X_t)} from
#' \eqn{t = 0}, for each start. It gives a discounted cost, the years spent in
#' good health, or the visits to a state before absorption.
#'
#' The sum has `horizon` terms, for the states \eqn{X_0}{X_0} to
#' \eqn{X_{horizon - 1}}{X_(horizon - 1)}. It ends sooner if the chain enters
#' `target`, whose states pay nothing. So a reward of 1 gives the
#' [hitting_times()].
#'
#' A matrix pays by move: the term at \eqn{t} is that of the move from
#' \eqn{X_t}{X_t} to the next state. So `horizon` moves are paid, and the move
#' into `target` is one of them.
#'
#' In continuous time the sum is an integral. A vector pays by unit of time, a
#' matrix pays for each jump, and `gamma` discounts one unit of time.
#'
#' @section Sums without end:
#' With no discount and no horizon, a start from which the chain may go on
#' gaining for ever gets `Inf`, and one from which it may go on losing gets
#' `-Inf`. Where gains and losses both go on for ever, and neither is sure to
#' win, the sum has no value and the call is refused.
#'
#' @section Method and accuracy:
#' Without a horizon, gains and losses are summed apart by the method of
#' [hitting_times()]. Each has a small relative error, however stiff the chain
#' and however near `gamma` is to 1. A horizon takes time linear in the entries
#' times the steps, and a sparse chain stays sparse. A small chain doubles the
#' horizon instead, if that is quicker.
#'
#' @inheritSection stationary_distribution Other models
#' @inheritParams stationary_distribution
#' @param reward Finite numbers: a vector with one for each state, or one for
#'   all, or a square matrix with one for each move. Names are matched to the
#'   states. Without names, the order is that of the states.
#' @param gamma Number from 0 to 1: the discount for one step. A rate of
#'   interest of 3% is `1 / 1.03`.
#' @param horizon Whole number, or `Inf`: the number of terms. In continuous
#'   time, any length of time.
#' @param target Vector of labels: the states at which the sum ends.
#' @return A numeric vector named by the start.
#' @inheritSection summary.ergodic_chain Estimated chains
#' @family chain analytics
#' @examples
#' health <- markov_chain(
#'   rbind(c(0.9, 0.08, 0.02), c(0.2, 0.65, 0.15), c(0, 0, 1)),
#'   states = c("well", "ill", "dead")
#' )
#' cost <- c(well = 200, ill = 5000, dead = 0)
#' expected_reward(health, cost, gamma = 1 / 1.03)
#' expected_reward(health, cost, horizon = 10)
#'
#' # How often will someone fall ill?
#' falls <- 0 * as.matrix(health)
#' falls["well", "ill"] <- 1
#' expected_reward(health, falls)
#' @export
expected_reward <- function(chain, reward, gamma = 1, horizon = Inf,
                            target = NULL, at = NULL, after = NULL) {
  model <- as_model(chain)
  check_given(reward)
  model <- with_states(model, check_at(at, model))
  continuous <- is_continuous(model)
  gamma <- check_number(gamma, 0, 1, open = c(continuous, FALSE))
  reward <- check_reward(reward, model$states, continuous)
  if (!is.null(target)) target <- match_states(target, model$states, "target")
  endless <- is.numeric(horizon) && identical(as.double(horizon), Inf)
  if (!endless) {
    if (!is.null(after)) {
      abort("{.arg after} is not used with a finite {.arg horizon}.")
    }
    check <- if (continuous) check_number else check_whole
    horizon <- check(horizon, 0, 2^53, arg = "horizon")
  }
  doubts <- raise_doubts(model, model$states[target])
  values <- if (endless) {
    endless_reward(unfold_model(model, at, after), reward, gamma, target)
  } else {
    schedule <- schedule_moves(model, check_at(at, model), ceiling(horizon))
    horizon_reward(schedule, reward, gamma, horizon, target)
  }
  with_doubts(values, doubts)
}

# expected_reward() with no horizon, for `unfolded` (from unfold_model()).
# `reward` is from check_reward(), and `target` holds positions.
endless_reward <- function(unfolded, reward, gamma, target) {
  chain <- unfolded$chain
  check_matrix_memory(chain$matrix, "The expected reward", 70, per_state = 220)
  continuous <- is_continuous(unfolded$model)
  paid <- lapply(list(reward * (reward > 0), -reward * (reward < 0)), \(part) {
    mean_payments(chain$matrix, part) /
      if (is.null(dim(part))) unfolded$rate else 1
  })
  stops <- unfolded_states(unfolded, target)
  if (!continuous && gamma == 0) {
    return(at_starts(replace(paid[[1L]] - paid[[2L]], stops, 0), unfolded))
  }
  # A smaller discount would overflow below, and changes no digit that is kept.
  scale <- if (continuous) 1 else max(gamma, 1e-150)
  leak <- if (continuous) -log(gamma) / unfolded$rate else (1 - gamma) / scale
  result <- core(cpp_total_reward(
    chain$matrix, paid[[1L]], paid[[2L]], leak, stops,
    new_solver("Expected reward")
  ))
  values <- at_starts(result$values / scale, unfolded)
  if (anyNA(values)) {
    abort(c(
      "The expected reward has no value from
       {list_labels(names(values)[is.na(values)])}.",
      x = "Gains and losses may both go on for ever, and neither is sure to
           win.",
      i = "Give a {.arg gamma} below 1, a {.arg horizon} or a {.arg target}."
    ), "undefined")
  }
  if (result$overflowed) warn_overflow("rewards")
  with_report(values, result$report, "the expected reward")
}

# The same over `horizon` (number), for `schedule` (from schedule_moves()).
horizon_reward <- function(schedule, reward, gamma, horizon, target) {
  model <- schedule$model
  stops <- histories_ending(model, as.integer(target))
  execution <- new_execution(1L, "Expected reward")
  # What `chain` (a member) pays over a time `lag` (number).
  paid <- function(chain, lag) {
    x <- chain[["rates"]] %||% step_matrix(chain)
    each <- replace(mean_payments(x, reward), stops, 0)
    continuous <- is_continuous(chain)
    if (!continuous && lag == 1) {
      return(each)
    }
    check_dense_size(nrow(x), "The reward over this horizon", 8)
    if (continuous) x[stops, ] <- 0 else x <- stopped_matrix(x, stops)
    core(cpp_long_reward(x, each, -log(gamma), lag, continuous, execution))
  }
  plan <- plan_timetable(schedule, horizon)
  check_plan(plan, "The reward over this horizon")
  rewards <- Map(paid, model_members(model)[plan$members], plan$lags)
  values <- if (plan$kept == 1) {
    rewards[[1L]]
  } else {
    core(cpp_horizon_reward(
      plan_matrices(plan, model, stops), plan$turns, plan$kept,
      do.call(rbind, rewards), gamma^plan$lags, stops, execution
    ))
  }
  if (!all(is.finite(values))) warn_overflow("rewards")
  stats::setNames(values, start_labels(model))
}
