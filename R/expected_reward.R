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
#'   states. Without names, the order is that of the states. Or a function that
#'   gives such a reward, whose arguments are `step`, from 1, or keys of the
#'   model, such as `age`. In continuous time a step is a unit of time, and a
#'   running key is taken at the middle of each quarter of one.
#' @param half_cycle Logical. Pay the states 0 to `horizon`, the first and the
#'   last by half, as if moves came in the middle of each step?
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
#' expected_reward(health, \(step) cost * 1.02^step,
#'   horizon = 10, half_cycle = TRUE
#' )
#'
#' # How often will someone fall ill?
#' falls <- 0 * as.matrix(health)
#' falls["well", "ill"] <- 1
#' expected_reward(health, falls)
#' @export
expected_reward <- function(chain, reward, gamma = 1, horizon = Inf,
                            target = NULL, at = NULL, after = NULL,
                            half_cycle = FALSE) {
  model <- as_model(chain)
  check_given(reward)
  if (is_population(at, model)) {
    return(mean_over(at, model, function(at) {
      expected_reward(
        model, reward, gamma, horizon, target, at, after, half_cycle
      )
    }))
  }
  outlook <- new_outlook(model, at, after)
  model <- outlook$model
  about <- traits(model)
  gamma <- check_number(gamma, 0, 1, open = c(about$continuous, FALSE))
  if (!is.null(target)) target <- match_states(target, model$states, "target")
  endless <- is.numeric(horizon) && identical(as.double(horizon), Inf)
  if (!endless) {
    check <- if (about$continuous) check_number else check_whole
    horizon <- check(horizon, 0, 2^53, arg = "horizon")
  }
  check_rows(model, model$states[target])
  if (!is.function(reward)) {
    reward <- check_reward(reward, model$states, about$continuous)
  }
  sum_to <- function(horizon, outlook) {
    summed_reward(outlook, reward, gamma, horizon, target)
  }
  if (!check_flag(half_cycle)) {
    return(sum_to(horizon, outlook))
  }
  check_half_cycle(outlook, reward)
  first <- replace(
    outlook, "at", list(if (!is.null(at)) as.list(first_keys(outlook$at)))
  )
  whole <- sum_to(horizon + 1, outlook)
  (whole + (if (endless) whole else sum_to(
    horizon, outlook
  )) - sum_to(1, first)) / 2
}

# Refuses the half-cycle correction of `reward` under `outlook`, unless it pays
# for states at whole steps.
check_half_cycle <- function(outlook, reward) {
  about <- traits(outlook$model)
  check_single_steps(about)
  if (about$continuous || !is.null(dim(reward))) {
    abort(
      "{.arg half_cycle} corrects a reward by state in discrete time. An
       integral, or a reward for moves, needs no correction."
    )
  }
}

# expected_reward() under `outlook`. `reward` is a function or from
# check_reward(), and `target` holds positions.
summed_reward <- function(outlook, reward, gamma, horizon, target) {
  model <- outlook$model
  about <- traits(model)
  if (is.function(reward)) {
    return(scheduled_reward(outlook, reward, gamma, horizon, target))
  }
  if (about$lag > 1) {
    if (!is.null(dim(reward))) check_single_steps(about)
    # Each state of a fit at a lag stands for that many steps.
    reward <- reward * sum(gamma^(seq_len(about$lag) - 1))
    gamma <- gamma^about$lag
  }
  if (is.finite(horizon)) {
    return(horizon_reward(outlook, reward, gamma, horizon, target))
  }
  unfolded <- unfold_model(
    model, outlook$at, outlook$after, model$states[target], gamma
  )
  endless_reward(unfolded, reward, gamma, target)
}

# expected_reward() with no horizon, for `unfolded` (from unfold_model()).
# `reward` is from check_reward(), and `target` holds positions.
endless_reward <- function(unfolded, reward, gamma, target) {
  chain <- unfolded$chain
  check_matrix_memory(chain$matrix, "The expected reward", 70, per_state = 220)
  continuous <- traits(unfolded$model)$continuous
  stops <- unfolded_states(unfolded, target)
  parts <- list(reward * (reward > 0), -reward * (reward < 0))
  if (!is.null(unfolded$timetable)) {
    return(changing_reward(unfolded, parts, gamma, target))
  }
  paid <- lapply(parts, function(part) {
    mean_payments(chain$matrix, part) /
      if (continuous && is.null(dim(part))) unfolded$rate else 1
  })
  if (!continuous && gamma == 0) {
    return(at_starts(replace(paid[[1L]] - paid[[2L]], stops, 0), unfolded))
  }
  # A smaller discount would overflow below, and changes no digit that is kept.
  scale <- if (continuous) 1 else max(gamma, 1e-150)
  leak <- if (continuous) -log(gamma) / unfolded$rate else (1 - gamma) / scale
  total_reward(chain$matrix, paid, leak, stops, unfolded, scale)
}

# The same where the rates change, for the gains and the losses in `parts`
# (list). Each move pays what its piece of time does, and its discount leads to
# an exit.
changing_reward <- function(unfolded, parts, gamma, target) {
  timetable <- unfolded$timetable
  turns <- timetable$turns
  paid <- lapply(parts, function(part) {
    stops <- histories_ending(unfolded$model, as.integer(target))
    c(unlist(move_payments(timetable, list(part), gamma, stops)[turns]), 0)
  })
  kept <- rep(gamma^timetable$lags[turns], each = unfolded$size)
  exit <- length(kept) + 1L
  cells <- matrix_cells(unfolded$chain$matrix)
  matrix <- cells_matrix(
    c(cells$from, seq_len(exit)), c(cells$to, rep(exit, exit)),
    c(cells$value * kept[cells$from], 1 - kept, 1), character(exit), TRUE
  )
  stops <- c(unfolded_states(unfolded, target), exit)
  total_reward(matrix, paid, 0, stops, unfolded)
}

# The sums, at the starts of `unfolded`, of the gains and losses `paid` (list)
# on the chain `matrix` until `stops` (positions), over `scale`. Each state also
# leaves for good with the weight `leak` (both numbers).
total_reward <- function(matrix, paid, leak, stops, unfolded, scale = 1) {
  result <- core(cpp_total_reward(
    matrix, paid[[1L]], paid[[2L]], leak, stops, new_solver("Expected reward")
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

# expected_reward() over `horizon` (number), for the model of `outlook`.
horizon_reward <- function(outlook, reward, gamma, horizon, target) {
  model <- outlook$model
  about <- traits(model)
  stops <- histories_ending(model, as.integer(target))
  # The last term of a reward by state needs no move after it.
  last <- !about$continuous && is.null(dim(reward)) && horizon > 1 &&
    !is.null(outlook$at)
  timetable <- new_timetable(outlook, horizon - last * about$lag)
  check_timetable(timetable, "The reward over this horizon")
  rewards <- move_payments(timetable, list(reward), gamma, stops)
  values <- rewards[[1L]]
  if (timetable$kept + last != 1) {
    steps <- timetable_steps(timetable, stops)
    turns <- timetable$turns
    if (last) {
      if (length(turns) == 0L) turns <- rep(1L, timetable$kept)
      turns <- c(turns, length(steps) + 1L)
      steps <- c(steps, steps[1L])
      rewards <- c(
        rewards, list(replace(rep_len(reward, length(values)), stops, 0))
      )
    }
    values <- core(cpp_horizon_reward(
      steps, turns, timetable$kept + last, do.call(rbind, rewards),
      gamma^c(timetable$lags, if (last) 1), stops,
      new_execution(1L, "Expected reward")
    ))
  }
  reward_by_start(values, outlook)
}
