#' The chance of having reached a state by each step
#'
#' The distribution function of the first passage time into `target`, from each
#' start. With default as the target it is the default curve. With the wet
#' states as the target it gives the length of a dry spell, and `diff()` of its
#' matrix has the chance of each length. A fit gets intervals too.
#'
#' The target need not be absorbing: a path that leaves it again has still
#' reached it. A start in the target has reached it at step 0. The mean of this
#' distribution is in [hitting_times()], and its limit is in
#' [hitting_probabilities()].
#'
#' Time is linear in the entries of the matrix times the steps, for all starts
#' together, and a sparse chain stays sparse. A matrix that changes from move to
#' move needs a pass for each start, or for each row if those are fewer.
#'
#' @inheritSection predict.ergodic_chain Intervals
#' @inheritSection stationary_distribution Other models
#' @inheritParams predict.ergodic_chain
#' @inheritParams hitting_probabilities
#' @param start Vector of labels: the starts that get a column. By default all.
#' @return An `ergodic_passage`, which is one of the [ergodic_curves].
#'   `as.matrix()` has a row for each step, named `"0"`, `"1"` and so on, and a
#'   column for each start.
#' @family chain analytics
#' @examples
#' ratings <- markov_chain(
#'   rbind(c(0.92, 0.079, 0.001), c(0.1, 0.85, 0.05), c(0, 0, 1)),
#'   states = c("A", "B", "D")
#' )
#' defaults <- passage_times(ratings, "D", steps = 10)
#' defaults
#' plot(defaults)
#'
#' # How long does a dry spell last?
#' set.seed(1)
#' passage_times(fit_chain(alofi_rain$rain), c("1-5", "6+"), 7, start = "0")
#' @export
passage_times <- function(chain, target, steps = NULL, level = 0.95,
                          start = NULL, times = NULL, at = NULL, draws = 999,
                          after = NULL) {
  model <- as_model(chain)
  units <- if (is_population(at, model)) population_units(at, model)
  if (!is.null(units)) at <- as.list(take_rows(units$keys, 1L))
  outlook <- new_outlook(model, at, after)
  model <- outlook$model
  check_given(target)
  target <- unique(match_states(target, model$states, "target"))
  stops <- histories_ending(model, target)
  labels <- start_labels(model)
  starts <- seq_along(labels)
  if (!is.null(start)) {
    starts <- match_states(check_labels(start, "start"), labels, "start")
  }
  times <- asked_times(steps, times, length(starts), traits(model)$lag)
  timetable <- new_timetable(outlook, times)
  passes <- min(length(starts), length(times) / 2)
  if (length(timetable$turns) > 0L && passes > 1) {
    timetable$work <- timetable$work * passes
  }
  chances <- if (is.null(units)) {
    unit_passage(timetable, outlook$at, stops, starts)
  } else {
    timetable <- for_population(timetable, units)
    mean_of(units, function(at, i) {
      own <- new_outlook(model, at, after)
      unit_passage(new_timetable(own, times), own$at, stops, starts)
    })
  }
  check_timetable(timetable, "Finding the passage times")
  curves <- new_curves(
    "ergodic_passage", timetable, chances, labels[starts], level, draws, target
  )
  curves$target <- model$states[target]
  curves$arrived <- starts %in% stops
  curves
}

# A function that gives a known model's chances of reaching the rows `stops`
# from `starts` (both positions), by `timetable` and from the keys `at` (list or
# NULL).
unit_passage <- function(timetable, at, stops, starts) {
  execution <- new_execution(1L, "Passage times")
  function(model) {
    own <- with_model(timetable, model)
    initial <- initial(model, first_keys(at))
    chances <- core(cpp_passage_chances(
      timetable_steps(own, stops), own$turns, own$kept, stops,
      if (is.null(initial)) starts else seq_len(ncol(initial)), execution
    ))
    if (is.null(initial)) {
      chances
    } else {
      chances %*% t(initial)[, starts, drop = FALSE]
    }
  }
}
