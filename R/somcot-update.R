#' Add data to an estimated distance
#'
#' Goes on from a result of [somcot()], or of [bisimulation_distance()] on data,
#' with more samples or more of each path, under the same cost, discount and
#' starts. The result keeps counts of moves, and no sample. So its size does not
#' grow with the samples, and it resumes after [saveRDS()] and [readRDS()] as if
#' it had not been saved. An error or an interrupt leaves `object` as it was.
#'
#' An exact distance is solved again on all the counts, with its interval and
#' any gradient. Use it for streams on chains too large for SOMCOT.
#'
#' SOMCOT keeps its variables, and goes on from them under the same `steps`.
#' Automatic steps add the new moves to the counts, and settle again. Minibatch
#' steps first make a pass over the new samples. With no new data, both go on
#' with a run that `max_rounds` cut short. Theory steps need a sample of each
#' chain for a round, so any surplus waits, as counts, for the next update. A
#' result that was saved without `bounds` begins again from its counts.
#'
#' SOMCOT's `sampling_error` is bootstrapped again when either chain's data have
#' grown by a quarter. In between, it is scaled by the root of their size.
#'
#' @section Paths:
#' A vector continues the one path so far, and the move from that path's last
#' state is counted. Several paths continue those with the same names or ids,
#' and a new name begins a path. Without names they continue the paths in order,
#' and must be as many. Paths with times are joined only if no period is
#' skipped. The last state of each path is kept until `new_path = TRUE`.
#'
#' The states are fixed by the first call. If some may turn up only later, make
#' the first path a factor with all the levels, or give `states` to
#' [trajectories()] or [sample_occupancy()].
#'
#' @param object A result of [somcot()], [bisimulation_distance()] or
#'   `update()`.
#' @param x,y More data of each chain, or `NULL` for none. After samples, a
#'   chain or a simulator, give any of those three. After paths or counts, give
#'   paths or counts. A known chain in an exact distance takes none. Another
#'   discount, start or set of states is an error.
#' @param ... Not used. Any further argument is an error.
#' @param n Whole number: the samples to draw from a chain or a simulator, and
#'   under theory steps from the chain fitted to paths. By default as many as
#'   the new data of the other chain, else 1e5.
#' @param new_path Logical: do the paths in `x` and `y` begin afresh?
#' @param gamma,start As in [somcot()]. They must agree with `object`. A
#'   simulator needs `start`, unless the first call had it.
#' @param max_rounds Whole number: the most further rounds, as in [somcot()].
#'   By default, as in the last call.
#' @inheritParams somcot
#' @return A result of the same class, for all the data so far. SOMCOT's
#'   `rounds` and `trace` include the earlier ones.
#' @examples
#' coast <- markov_chain(rbind(c(0.8, 0.2), c(0.4, 0.6)), c("dry", "wet"))
#' inland <- markov_chain(rbind(c(0.9, 0.1), c(0.6, 0.4)), c("dry", "wet"))
#' set.seed(1)
#' fit <- somcot(coast, inland, steps = "minibatch", n = 2e4)
#' update(fit, sample_occupancy(coast, 5e4), sample_occupancy(inland, 5e4))
#'
#' # A record that grows, against a known chain.
#' record <- simulate(coast, length = 30000)[[1]]
#' fit <- somcot(record[1:20000], inland)
#' update(fit, record[20001:30000])
#' update(bisimulation_distance(record[1:20000], inland), record[20001:30000])
#' @export
update.ergodic_somcot <- function(object, x = NULL, y = NULL, ..., n = NULL,
                                  new_path = FALSE, gamma = NULL, start = NULL,
                                  max_rounds = NULL,
                                  threads = getOption("ergodic.threads", 2L)) {
  check_no_dots(...)
  object <- resumable(object)
  stream <- object$stream
  rule <- step_rule(object$steps, max_rounds %||% stream$max_rounds)
  threads <- check_whole(threads, 1, 1024)
  check_same_gamma(gamma, object$gamma, "{.arg gamma}")
  settings <- list(
    gamma = object$gamma, steps = rule$steps, new_path = check_flag(new_path)
  )
  opened <- extend_sides(
    stream[c("x", "y")], list(x = x, y = y), split_starts(start), n, settings
  )
  grown <- c(opened$x$side$size, opened$y$side$size) > object$samples
  if (!any(grown) && is.null(n) && !isFALSE(object$converged)) {
    object$stream[c("x", "y")] <- lapply(opened, `[[`, "side")
    return(object)
  }
  # Draws from a chain that is refitted as its path grows have no one source.
  refitted <- grown & c(stream$x$source, stream$y$source) == "transitions"
  object$stream$unsound <- stream$unsound || any(refitted)
  check_somcot_size(
    opened$x$side, opened$y$side, object$gamma, rule, paired_samples(opened)
  )
  comparison <- new_comparison(
    opened$x$side, opened$y$side, object$cost, object$gamma
  )
  advance_somcot(opened, comparison, rule, object$delta, threads, object)
}

# `object` (ergodic_somcot), checked and ready to go on. A result without bounds
# has the iterates of another solver, so its run begins again from the counts.
resumable <- function(object) {
  object <- check_distance(object)
  stream <- check_stream(object, "somcot", function(stream, side, arg) {
    all(
      length(side$shares) > 0L, identical(side$size, object$samples[[arg]]),
      is.list(stream$iterates), length(stream$iterates) > 0L,
      vapply(stream$iterates, is.numeric, NA),
      is.null(stream$max_rounds) || is_number(stream$max_rounds),
      rlang::is_bool(stream$unsound), is_number(stream$noise$error),
      length(stream$noise$sizes) == 2L, all_whole(stream$noise$sizes, 1)
    )
  })
  if (anyNA(object$bounds)) {
    stream[c("iterates", "max_rounds")] <- NULL
    for (arg in if (object$steps == "theory") c("x", "y")) {
      if (stream[[arg]]$source == "occupancy") {
        stream[[arg]]$unused <- stream[[arg]]$table
      } else {
        stream[[arg]]$owed <- object$rounds
      }
    }
    object$trace <- NULL
    object$converged <- FALSE
  }
  object$stream <- stream
  object
}
