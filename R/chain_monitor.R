#' Is the reference still true?
#'
#' A monitor watches data that keep arriving, and raises an alarm when they stop
#' fitting the reference. You may look after every step. `update()` returns the
#' monitor with more data in it, and leaves the old one as it was.
#'
#' A monitor is a plain R value: save it with [saveRDS()], read it in another
#' process and go on. Its size does not grow with the stream, and the evidence
#' does not depend on how the stream is cut into updates.
#'
#' @section What is guaranteed:
#' Without `run_length`, it tests whether the reference has held *from the
#' start*. If it has, the chance of *ever* raising an alarm is at most `alpha`.
#' The evidence is an e-value: a martingale that starts at 1, and raises the
#' alarm on reaching `1 / alpha`. The alarm stays raised, while the evidence
#' goes on. A long good history makes this test slow to see a late change.
#'
#' With `run_length`, it is a change detector, which forgets old data. It will
#' raise a false alarm in the end, but under the reference the mean number of
#' moves before that is at least `run_length`. Its evidence is then not an
#' e-value, and stops at the alarm: start a new detector to watch again.
#'
#' Both hold for any known reference and any starts, and a path may end for any
#' reason in its past. But whether a move is recorded, and the order in which
#' paths are fed, must not depend on where it leads. If one state goes missing
#' more often than the others, a false alarm is all but certain. So it is if a
#' batch is fed again and again. `summary()` lists these assumptions.
#'
#' A reference that is an estimate is refused, and so are data that contradict
#' their [recording]. Nothing is guaranteed, and the monitor says so, where the
#' data look as if rows were copied, only changes were recorded, or an exit was
#' logged repeatedly.
#'
#' Only one-step moves are examined. A move that the reference forbids raises
#' the alarm at once. The states behind an alarm, and the time of a change, are
#' pointers without a guarantee.
#'
#' @section Method:
#' Each row is compared with its reference by Bayes factors, whose Dirichlet
#' priors are centred on it, with mass 1, 10, 100 and 1,000 for each positive
#' entry. Half the weight is on all rows together, and half on single rows. The
#' detector is Shiryaev and Roberts' sum of such e-processes, begun at regular
#' times and thinned so that the gaps between them double with age. It keeps 6
#' to 20 of them, and is that much slower.
#'
#' @section Models that vary, remember or run in continuous time:
#' Each move is judged against the row of its own context, so the guarantees are
#' the same. The bets tilt that row by the ratio of observed to expected moves
#' so far. Half the weight is on ratios that pool all contexts, which lets thin
#' ones add up. Half is on ratios by stratum: by chain, by earlier states, and
#' by four bands of the time between visits. The keys of a function share 61
#' strata, and strata are merged past 65,536 cells. Memory grows with the square
#' of the number of states.
#'
#' A vector continues its path with the earlier states, step, time and
#' covariates that it had. A key with no matrix, or a missing covariate where a
#' move begins, is an error. In continuous time, an entry that is dated
#' exactly must be named in `timed`.
#'
#' @param reference A known model: a chain, [varying_chain()],
#'   [higher_order_chain()] or [continuous_chain()].
#' @param alpha Number between 0 and 1: the chance of ever raising a false
#'   alarm. It cannot be combined with `run_length`.
#' @param timed As in [recording]: the states whose entry is never missed, in
#'   the data that do not say so themselves.
#' @param run_length Number from 2 to 1e12: the least mean number of moves
#'   before a false alarm.
#' @param object A monitor.
#' @param x New data. A vector or factor of states continues from the last state
#'   seen. The elements of a list, or of [trajectories()], are separate paths.
#'   No move is counted across a missing state.
#' @param new_path Logical. Does the vector `x` begin a new path?
#' @param ...,n For `update()`, arguments of [trajectories()], with which to
#'   read `x`.
#' @param times Numeric: the time of each state of the vector `x`. By default
#'   times go on by 1. Only in continuous time may they do otherwise.
#' @param covariates Named list or data frame: the covariates by which the model
#'   varies, with one value or one for each state of the vector `x`.
#'
#' @return An `ergodic_monitor`: a list with
#' \describe{
#'   \item{`n`}{The moves seen.}
#'   \item{`e_value`, `log_e_value`, `threshold`}{The evidence now, its log,
#'     which does not overflow, and the evidence that raises the alarm.}
#'   \item{`alarm`, `alarm_time`}{Has the alarm been raised, and by which move?
#'     `NA` before that.}
#'   \item{`alarm_states`}{The labels of the states behind the alarm: those with
#'     at least half the log evidence of the worst one, at that time.}
#'   \item{`change_time`}{For a detector's alarm, the move from which the
#'     evidence is strongest: a rough date for the change. Otherwise `NA`.}
#'   \item{`impossible`}{A data frame of `from` and `to`, with a row if the
#'     alarm was raised by a move that the reference forbids.}
#'   \item{`reference`, `alpha`, `run_length`}{As given.}
#' }
#' Its other fields are internal. `as.data.frame()` gives the evidence over
#' time, thinned to about 500 rows at most: `n`, `e_value` and `log_e_value`.
#' `tidy()` gives each `state` with its `n` moves, the `tv` of its observed row
#' from what was expected and its own `log_e_value`; a detector counts from
#' where its evidence is strongest. `glance()` gives one row, whose `exact` says
#' whether the rate of false alarms is guaranteed. `plot()` shows the evidence
#' against the threshold, and by state.
#'
#' @references
#' Shin, J., Ramdas, A. and Rinaldo, A. (2024). E-detectors: a nonparametric
#' framework for sequential change detection. *New England Journal of Statistics
#' in Data Science* 2, 229-260. arXiv:2203.03532.
#' @seealso [identity_test()] has more power for data that are looked at once.
#' @examples
#' usual <- markov_chain(rbind(c(0.9, 0.1), c(0.3, 0.7)), c("up", "down"))
#' worse <- markov_chain(rbind(c(0.9, 0.1), c(0.1, 0.9)), c("up", "down"))
#'
#' monitor <- chain_monitor(usual, run_length = 10000)
#' monitor <- update(monitor, simulate(usual, length = 2000, seed = 1))
#' monitor$alarm
#' monitor <- update(monitor, simulate(worse, length = 1000, seed = 2))
#' monitor
#' plot(monitor)
#' @export
chain_monitor <- function(reference, alpha = 0.05, run_length = NULL,
                          timed = NULL) {
  reference <- check_known(as_model(reference))
  check_single_steps(traits(reference))
  check_listed_moves(reference, "chain_monitor")
  if (!is.null(timed)) {
    reference$timing$recording <- stated_recording(list(timed = timed))
  }
  if (is.null(run_length)) {
    alpha <- check_number(alpha, 1e-50, 1, open = c(FALSE, TRUE))
  } else if (missing(alpha)) {
    run_length <- check_number(run_length, 2, 1e12)
    alpha <- NULL
  } else {
    abort(c(
      "Give only one of {.arg alpha} and {.arg run_length}.",
      i = "A change detector raises a false alarm in the end, so it has no
           level."
    ))
  }
  new_monitor(as_known(reference), alpha, run_length)
}

#' @rdname chain_monitor
#' @importFrom stats update
#' @export
update.ergodic_monitor <- function(object, x, new_path = FALSE, ...,
                                   times = NULL, covariates = NULL, n = NULL) {
  check_monitor(object, "object")
  check_given(x)
  model <- as_model(object$reference, "object")
  if (traits(model)$plain || !is_path(x)) {
    check_unused(
      list(times = times, covariates = covariates),
      "a vector, and the reference is more than one matrix"
    )
  }
  if (check_flag(new_path)) object <- end_path(object)
  if (is_empty_update(x)) {
    return(object)
  }
  if (!is_path(x)) object <- end_path(object)
  if (is_path(x)) {
    # Its keys come apart, in `times` and `covariates`.
    paths <- as_paths(x, "x", ..., n = n, recording = traits(model)$recording)
  } else {
    paths <- ignore_weights(model_paths(x, model, "x", ..., n = n))
    check_model_recording(paths, with_path_states(model, paths))
    timed_states(paths, traits(with_path_states(model, paths)))
  }
  paths <- drop_unseen_states(paths)
  check_memory(
    (if (traits(model)$plain) 10 else record_bytes) * length(paths$codes) +
      30 * length(paths$lengths),
    "This update", "Feed the data in parts."
  )
  fed <- if (length(paths$lengths) == 0L) {
    object
  } else if (traits(model)$plain) {
    feed_chain(object, paths)
  } else if (is_path(x)) {
    feed_model(
      object, continue_stream(paths, model, object[["tail"]], times, covariates)
    )
  } else {
    feed_model(object, new_stream(paths, model))
  }
  fed$signs <- intersect(
    monitor_signs(), c(object$signs, recording_signs(paths, fed$reference))
  )
  fed
}

is_empty_update <- function(x) {
  !inherits(x, "ergodic_trajectories") && length(x) == 0L &&
    (is_path(x) || is.null(x) || is.list(x))
}

# Those of monitor_signs() that `paths` (trajectories) show under `model`.
recording_signs <- function(paths, model) {
  uses_times <- traits(model)$continuous && !isTRUE(paths$lost_times)
  c(
    if (anyNA(paths$codes)) "gaps",
    if (uses_times && !isFALSE(paths$recording$timed %||% FALSE)) "dated",
    if (!uses_times && is_irregular(paths)) "irregular",
    names(model_copy_doubts(paths, model))
  )
}

# `monitor`, whose next data begin a new path.
end_path <- function(monitor) {
  monitor$last <- NA_integer_
  monitor$tail <- NULL
  monitor
}

# What a monitor may remember, as `signs`, of how its data were recorded.
monitor_signs <- function() {
  c("gaps", "dated", "irregular", names(duplicate_doubts))
}

# `x` (the argument `arg`), unless it has been edited into something else.
check_monitor <- function(x, arg) {
  check_stored(x, arg, "chain_monitor", {
    stopifnot(is.list(x$reference))
    reference <- as_model(x$reference, arg)
    setting <- c(x$alpha, x$run_length)
    stopifnot(is_number(setting), setting > 0, length(x$last) == 1L)
    shape <- monitor_shape(reference, x$alpha, x$run_length)
    memory <- x$memory
    n_states <- max(length(x$states), 1L)
    sizes <- c(
      1, 1, shape$processes * c(shape$size, 1, 1), n_states,
      memory$moves %/% x$stride, 1, n_states, shape$cells, 1
    )
    numbers <- c(memory, x$leader)
    all(
      identical(x$states, reference$states), is_number(x$threshold),
      identical(x$threshold, shape$threshold), x$threshold > 1,
      identical(as.double(lengths(numbers)), sizes),
      vapply(numbers, function(x) is.double(x) && !anyNA(x), NA),
      is.finite(memory$wagers), is.finite(memory$stakes), memory$stakes >= 0,
      all_whole(c(memory$moves, memory$alarm_time, memory$forbidden)),
      is_number(x$n), x$n >= memory$moves,
      is.na(x$last) || all_whole(x$last, 1, n_states),
      identical(x$log_e_value, x$leader$log_evidence),
      identical(x$e_value, exp(x$log_e_value)), is_sound_alarm(x),
      x$signs %in% monitor_signs(), is_sound_tail(x[["tail"]], reference)
    )
  })
}

# Do the fields of the monitor `x` agree about its alarm?
is_sound_alarm <- function(x) {
  raised <- x$memory$alarm_time > 0
  all(
    identical(x$alarm, raised),
    identical(x$alarm_time, if (raised) x$memory$alarm_time else NA_real_),
    is.character(x$alarm_states), x$alarm_states %in% x$states,
    is.data.frame(x$impossible), is.double(x$change_time),
    is.double(x$alarm_log_e_value),
    lengths(x[c("change_time", "alarm_log_e_value")]) == 1L
  )
}
