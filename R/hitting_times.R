#' Expected steps to reach a state
#'
#' The mean first passage time to a set of states from every start, or between
#' all pairs of states. For its whole distribution, see [passage_times()].
#'
#' @section Method and accuracy:
#' The graph of the chain settles which times are infinite. The others come from
#' the elimination of [stationary_distribution()], with the target as the exit,
#' so each has a small relative error even if the exits are as rare as 1e-20.
#' A large dense chain that mixes in a few steps is followed instead, until a
#' lower and an upper bound on each time agree to rounding.
#'
#' A sparse chain that is too large to eliminate is iterated until a lower and
#' an upper bound on each entry agree to a relative 1e-11. The lower ones are
#' returned as an [ergodic_estimate], whose `residual` is the largest relative
#' distance between the two. If they do not meet, that is an error.
#'
#' @section All pairs:
#' Half the states are eliminated at a time, and nothing is subtracted, so each
#' entry is as accurate as for one target. All pairs together cost about as much
#' as three single targets of a dense chain. The table is dense, even if the
#' chain is sparse.
#'
#' @inheritSection stationary_distribution Other models
#' @inheritParams stationary_distribution
#' @inheritParams mixing_time
#' @param target Vector of labels: the states to reach, any one of which will
#'   do. Without it, each state is the target in turn.
#' @return A numeric vector named by the start: 0 inside the target, and `Inf`
#'   wherever there is a chance of never reaching it. Without a target, a matrix
#'   of the times from row to column, with a zero diagonal.
#' @inheritSection summary.ergodic_chain Estimated chains
#' @family chain analytics
#' @examples
#' weather <- markov_chain(
#'   rbind(c(0.7, 0.2, 0.1), c(0.3, 0.4, 0.3), c(0.2, 0.4, 0.4)),
#'   states = c("sun", "cloud", "rain")
#' )
#' hitting_times(weather, "rain")
#' hitting_times(weather, c("cloud", "rain"))
#' hitting_times(weather)
#' @export
hitting_times <- function(chain, target = NULL, at = NULL, after = NULL,
                          threads = getOption("ergodic.threads", 2L)) {
  model <- as_model(chain)
  if (is_population(at, model)) {
    return(mean_over(
      at, model, \(at) hitting_times(model, target, at, after, threads)
    ))
  }
  unfolded <- unfold_model(model, at, after, target %||% character())
  states <- unfolded$states
  if (!is.null(target)) target <- match_states(target, states, "target")
  check_rows(model, states[target])
  solver <- new_solver("Hitting times", threads)
  if (!is.null(unfolded$timetable)) {
    # Where the rates change, each target must stop the paths within a move.
    times <- function(target) {
      expected_reward(model, 1, 1, Inf, target, at, after)
    }
    times <- if (is.null(target)) {
      sapply(states, times)
    } else {
      times(states[target])
    }
    return(with_time_unit(times, model))
  }
  result <- if (!is.null(target)) {
    target_times(target, unfolded, solver)
  } else if (length(unfolded$latest) == length(states)) {
    pair_times(unfolded$chain, solver)
  } else {
    each_target_times(unfolded, solver)
  }
  if (isTRUE(result$overflowed)) warn_overflow("hitting times")
  times <- result$times
  if (unfolded$rate != 1) times <- times / unfolded$rate
  with_time_unit(with_report(times, result$report, "the hitting times"), model)
}

# The `times` from each start of `unfolded` to `target` (positions), with any
# `report` and whether they `overflowed`. `solver` is from new_solver().
target_times <- function(target, unfolded, solver) {
  chain <- unfolded$chain
  target <- unfolded_states(unfolded, target)
  result <- list(times = swept(chain, solver, target))
  if (is.null(result$times)) {
    check_system_memory(chain, "Finding the hitting times")
    result <- core(cpp_hitting_times(chain$matrix, target, solver))
  }
  result$times <- at_starts(result$times, unfolded)
  result
}

# The same between all pairs of states of `chain` (ergodic_chain).
pair_times <- function(chain, solver) {
  check_dense_size(length(chain$states), "Finding all the hitting times",
    copies = if (is_thin(chain)) 5 else 7, instead = "Give a `target`."
  )
  result <- core(cpp_hitting_table(chain$matrix, solver))
  dimnames(result$times) <- list(chain$states, chain$states)
  result
}

# The same from each start of `unfolded` to each of its model's states.
each_target_times <- function(unfolded, solver) {
  states <- unfolded$states
  check_memory(
    24 * length(states) * length(unfolded$starts),
    "Finding all the hitting times", "Give a `target`."
  )
  results <- lapply(seq_along(states), target_times, unfolded, solver)
  spreads <- vapply(results, \(x) x$report$spread %||% 0, 0)
  list(
    times = matrix(unlist(lapply(results, `[[`, "times")),
      ncol = length(states), dimnames = list(unfolded$starts, states)
    ),
    overflowed = any(unlist(lapply(results, `[[`, "overflowed"))),
    report = results[[which.max(spreads)]]$report
  )
}

# For each state of `chain` (irreducible ergodic_chain), the longest expected
# time to reach it or to return to it; Inf past the range of a double.
worst_hitting_times <- function(chain) {
  check_dense_size(length(chain$states), "Finding all the hitting times",
    copies = 4.5, instead = "`hitting_times()` takes one target at a time."
  )
  times <- core(cpp_worst_hitting_times(
    convert_matrix(chain$matrix, FALSE), new_solver("Hitting times")
  ))
  stats::setNames(times, chain$states)
}
