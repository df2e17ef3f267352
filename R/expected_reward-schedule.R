# Rewards that a function gives for each step, or for the keys at each time.

# In continuous time, a reward by running keys is taken afresh this often in
# each unit of time.
reward_cuts <- 4

# expected_reward() where `reward` is such a function. The rest is as in
# summed_reward().
scheduled_reward <- function(outlook, reward, gamma, horizon, target) {
  model <- outlook$model
  about <- traits(model)
  check_single_steps(about)
  wanted <- reward_arguments(reward, about$by)
  speeds <- key_speeds(outlook)
  stops <- histories_ending(model, as.integer(target))
  if (is.infinite(horizon)) {
    horizon <- tryCatch(time_to_absorption(outlook, speeds, stops, gamma),
      ergodic_error_key = function(error) {
        abort("This {.arg reward} is a function, and the paths do not end, so
               give a {.arg horizon}.")
      }
    )
  }
  cuts <- if (about$continuous && any(wanted %in% names(speeds))) {
    reward_cuts
  } else {
    1
  }
  if (!"step" %in% wanted && about$continuous) {
    cuts <- min(cuts, most_followed / horizon)
  }
  check_memory(4000 * cuts * horizon, "A reward for each of so many steps")
  moves <- each_move(outlook, horizon, cuts)
  if (horizon == 0) {
    return(reward_by_start(numeric(nrow(moves$matrices[[1L]])), outlook))
  }
  times <- cumsum(moves$lags) - moves$lags * if (about$continuous) 0.5 else 1
  keys <- keys_at(outlook, speeds, times, ceiling(horizon) - !about$continuous)
  keys$step <- floor(times) + 1
  rewards <- lapply(seq_along(times), function(i) {
    value <- do.call(reward, as.list(take_rows(keys[wanted], i)))
    check_reward(value, model$states, about$continuous)
  })
  if (!about$continuous && !is.null(dim(rewards[[horizon]]))) {
    # The last term pays for a move, so it needs a matrix of its own.
    moves <- each_move(outlook, horizon + 1, cuts, horizon)
  }
  reward_by_start(outlook = outlook, core(cpp_horizon_reward(
    timetable_steps(moves, stops), seq_along(times), length(times),
    do.call(rbind, move_payments(moves, rewards, gamma, stops)),
    gamma^moves$lags, stops, new_execution(1L, "Expected reward")
  )))
}

# The arguments of the user's function `reward` that are "step" or among the
# keys `by` (character).
reward_arguments <- function(reward, by) {
  formals <- formals(args(reward))
  wanted <- intersect(names(formals), c("step", by))
  needed <- setdiff(names(Filter(rlang::is_missing, formals)), "...")
  if (length(wanted) == 0L || !all(needed %in% wanted)) {
    abort(c(
      "A function as {.arg reward} must take {.or {.arg {union('step', by)}}}.",
      x = "Its arguments are {.arg {names(formals)}}."
    ))
  }
  wanted
}

# A timetable of `outlook` with a regime for each move to `horizon` (number),
# and at least `cuts` (number) of them in a unit of time. In discrete time it
# has `n` (number), and the last only stands for the state that it would leave.
each_move <- function(outlook, horizon, cuts, n = horizon) {
  continuous <- traits(outlook$model)$continuous
  times <- if (continuous) {
    unique(c(seq(0, horizon, 1 / cuts), horizon))
  } else {
    max(horizon - 1, 1)
  }
  timetable <- new_timetable(outlook, times, single = TRUE)
  turns <- timetable$turns
  if (length(turns) == 0L) turns <- rep(1L, max(timetable$kept, 1))
  if (!continuous) turns <- rep_len(turns, max(n, 1))
  timetable[c("matrices", "lags")] <-
    list(timetable$matrices[turns], timetable$lags[turns])
  timetable
}
