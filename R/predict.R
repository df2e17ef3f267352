#' Forecast the state of a chain
#'
#' The distribution of the state after each number of steps: where people will
#' be in five years. A fit gets intervals too.
#'
#' Time is linear in the entries of the matrix times the steps, and a sparse
#' chain stays sparse. Nothing is subtracted, so small chances keep their
#' digits. To go far ahead on a large chain, keep a few rows with `times`.
#'
#' @section Intervals:
#' A fit from [fit_chain()], or a published estimate with its `n`, gets the
#' approximate intervals of [chain_interval()]. They show the error of the
#' estimated matrix, and not the luck of any one path. They are random, so use
#' [set.seed()]. If they would pass the [limits on size][ergodic_estimate], they
#' are left out, with a warning.
#'
#' @inheritSection stationary_distribution Other models
#' @inheritParams stationary_distribution
#' @inheritParams chain_interval
#' @param object A chain from [markov_chain()], a fit, or any other model.
#' @param start One label, or a numeric distribution over the states. By default
#'   the chain's own start, else its first state.
#' @param steps Whole number: the result has a row for each step from 0 to this.
#'   In continuous time, a step is one unit of time.
#' @param level Number between 0 and 1: the confidence level for a fit. `NULL`
#'   leaves the intervals out.
#' @param ... Not used.
#' @param times Rising numbers, in place of `steps`: the steps after the start
#'   that get a row. In continuous time they need not be whole.
#' @return An `ergodic_forecast`, which is one of the [ergodic_curves].
#'   `as.matrix()` has a row for each step, named `"0"`, `"1"` and so on, and a
#'   column for each state.
#' @seealso [passage_times()] for the chance of having reached a state, and
#'   `vignette("forecasts")`.
#' @examples
#' weather <- markov_chain(rbind(c(0.8, 0.2), c(0.4, 0.6)), c("dry", "wet"))
#' predict(weather, start = "wet", steps = 5)
#' predict(continuous_chain(weather), c(0.5, 0.5), times = c(0.5, 2))
#'
#' set.seed(1)
#' forecast <- predict(fit_chain(alofi_rain$rain), start = "6+", steps = 7)
#' forecast
#' plot(forecast)
#' @importFrom stats predict
#' @export
predict.ergodic_chain <- function(object, start = NULL, steps = NULL,
                                  level = 0.95, ..., times = NULL, at = NULL,
                                  draws = 999, after = NULL) {
  check_no_dots(...)
  outlook <- new_outlook(as_model(object, "object"), at, after)
  model <- outlook$model
  states <- model$states
  start <- model_start(model, start)
  times <- asked_times(steps, times, length(states), traits(model)$lag)
  timetable <- new_timetable(outlook, times)
  check_timetable(timetable, "The forecast")
  execution <- new_execution(1L, "Forecasting")
  forecast <- function(timetable) {
    core(cpp_forecast(
      timetable_steps(timetable), timetable$turns, timetable$kept,
      start$chances, length(states), execution
    ))
  }
  curves <- new_curves(
    "ergodic_forecast", timetable, forecast, states, level, draws
  )
  curves$start <- start$start
  curves
}

#' @rdname predict.ergodic_chain
#' @export
predict.ergodic_model <- predict.ergodic_chain
