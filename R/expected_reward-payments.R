# The user's rewards, and what they pay from each state.

# `reward` (the user's) as a vector, or a matrix of moves, in the order of
# `states` (character). Time may be `continuous` (logical).
check_reward <- function(reward, states, continuous) {
  reward <- plain_reward(reward, length(states))
  values <- entry_values(reward)
  if (!(is.numeric(values) || is.logical(values)) || !all(is.finite(values)) ||
    length(dim(reward)) > 2L) {
    abort(c(
      "{.arg reward} must be a vector or a matrix of finite numbers.",
      x = "It is {describe(reward)}."
    ))
  }
  if (length(dim(reward)) == 2L) {
    return(move_rewards(reward, states, continuous))
  }
  if (length(reward) == 1L && is.null(names(reward))) {
    reward <- rep(reward, length(states))
  }
  at <- state_order(names(reward), length(reward), states, "reward")
  as.double(reward)[at]
}

# The user's `reward` on `size` (number) states, as a vector, a matrix or a
# dgCMatrix.
plain_reward <- function(reward, size) {
  if (isS4(reward) && methods::is(reward, "Matrix")) {
    reward <- methods::as(methods::as(reward, "CsparseMatrix"), "generalMatrix")
    methods::as(reward, "dMatrix")
  } else if (!isS4(reward) && is_one_sided(reward) && size > 1L) {
    state_values(reward, "reward")
  } else if (is.data.frame(reward)) {
    frame_table(as.data.frame(reward), "reward")
  } else {
    reward
  }
}

# check_reward() for a matrix, which pays for each move.
move_rewards <- function(reward, states, continuous) {
  if (nrow(reward) != ncol(reward)) {
    abort(c(
      "A matrix as {.arg reward} pays for each move, so it must be square.",
      x = "It is {nrow(reward)} by {ncol(reward)}.",
      i = "For rewards that change from step to step, give a function of
           {.arg step}."
    ), "shape")
  }
  if (is.null(rownames(reward)) && !is.null(colnames(reward))) {
    abort(c(
      "{.arg reward} names only its columns, so its rows may be steps.",
      i = "If it pays for each move, name its rows too. For rewards that change
           from step to step, give a function of {.arg step}."
    ), "shape")
  }
  rows <- rownames(reward)
  reward <- reward[
    state_order(rows, nrow(reward), states, "reward"),
    state_order(colnames(reward) %||% rows, ncol(reward), states, "reward"),
    drop = FALSE
  ]
  if (continuous && any(diagonal(reward) != 0)) {
    abort(c(
      "In continuous time, the diagonal of {.arg reward} must be zero.",
      i = "A matrix pays for jumps. For the time spent in each state, give a
           vector, and add the two results."
    ))
  }
  if (is_sparse(reward)) reward else matrix(as.double(reward), nrow(reward))
}

# What one move by the square matrix `x` pays on average, from each of its
# histories. `reward` is from check_reward().
mean_payments <- function(x, reward) {
  size <- NROW(reward)
  if (is.null(dim(reward))) {
    return(rep_len(reward, nrow(x)))
  }
  if (nrow(x) == size && is.matrix(x) && is.matrix(reward)) {
    return(unname(rowSums(x * reward)))
  }
  cells <- matrix_cells(x)
  moves <- (cbind(cells$from, cells$to) - 1L) %% size + 1L
  sum_by(cells$value * reward[moves], cells$from, nrow(x))
}

# What a move in each regime of `timetable` pays from each history, as a list.
# `rewards` (list) has one for all or one for each. Paths stop at the histories
# `stops` (positions).
move_payments <- function(timetable, rewards, gamma, stops) {
  continuous <- timetable$continuous
  execution <- new_execution(1L, "Expected reward")
  Map(function(matrix, lag, reward) {
    x <- square_matrix(matrix)
    each <- replace(mean_payments(x, reward), stops, 0)
    if (!continuous && lag == 1) {
      return(each)
    }
    check_dense_size(nrow(x), "The reward over this horizon", 8)
    if (continuous) x[stops, ] <- 0 else x <- stopped_matrix(x, stops)
    core(cpp_long_reward(x, each, -log(gamma), lag, continuous, execution))
  }, timetable$matrices, timetable$lags, rewards)
}

# The sums `values` (numeric, by true state), by the starts of `outlook`.
reward_by_start <- function(values, outlook) {
  model <- outlook$model
  if (!all(is.finite(values))) warn_overflow("rewards")
  values <- from_starts(values, initial(model, first_keys(outlook$at)))
  stats::setNames(values, start_labels(model))
}
