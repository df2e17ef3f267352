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
#' A fit matches its data over one step, but over several only if the model is
#' right. So you are warned if the data's own moves over the horizon disagree
#' with it.
#'
#' @inheritSection stationary_distribution Other models
#' @inheritParams stationary_distribution
#' @inheritParams chain_interval
#' @param object A chain from [markov_chain()], a fit, or any other model.
#' @param start One label, a numeric distribution over the states, or the number
#'   of units in each, which gives expected counts. For a population in `at`, it
#'   may have a label for each unit. By default the chain's own start, else its
#'   first state.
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
  model <- as_model(object, "object")
  units <- NULL
  if (is_population(at, model)) {
    each <- length(start) == nrow(at) && all(as_label(start) %in% model$states)
    units <- population_units(at, model, if (each) as_label(start))
    at <- as.list(take_rows(units$keys, 1L))
    if (each) start <- c(proportions(table(as_label(start))))
  }
  outlook <- new_outlook(model, at, after)
  model <- outlook$model
  total <- cohort_size(start, model)
  if (!is.null(total)) start <- state_values(start, "start") / total
  shown <- model_start(model, start, outlook$at)$start
  times <- asked_times(steps, times, length(model$states), traits(model)$lag)
  timetable <- new_timetable(outlook, times)
  forecast <- if (is.null(units)) {
    unit_forecast(timetable, start, outlook$at)
  } else {
    timetable <- for_population(timetable, units)
    mean_forecast(outlook, units, start, times)
  }
  check_timetable(timetable, "The forecast")
  curves <- new_curves(
    "ergodic_forecast", timetable, forecast, model$states, level, draws
  )
  curves$start <- shown
  if (!is.null(total)) {
    scaled <- given_names(curves[c("estimate", "lower", "upper")])
    curves[scaled] <- lapply(curves[scaled], `*`, total)
    curves$total <- total
  }
  curves
}

# The number of units in the user's `start` for `model`, if it counts those in
# each state. Otherwise NULL.
cohort_size <- function(start, model) {
  if (is.null(start) || is.character(start)) {
    return(NULL)
  }
  start <- state_values(start, "start")
  states <- model$states
  history <- length(start) == model_order(model) && is.null(names(start)) &&
    all(as_label(start) %in% states)
  counts <- is.numeric(start) && all(is.finite(start) & start >= 0) &&
    (!is.null(names(start)) || length(start) == length(states))
  if (counts && !history && sum(start) > 1 + 1e-3) sum(start)
}

# A function that gives the forecast of a known model by `timetable`, from the
# user's `start` and the keys `at` (list or NULL).
unit_forecast <- function(timetable, start, at) {
  execution <- new_execution(1L, "Forecasting")
  about <- traits(timetable$model)
  fixed <- model_start(timetable$model, start, at)
  function(model) {
    # Which hidden state a unit begins in is part of the model.
    first <- if (about$latent) model_start(model, start, at) else fixed
    shown <- if (about$emits) emission(model)
    own <- with_model(timetable, model)
    forecast <- core(cpp_forecast(
      timetable_steps(own), own$turns, own$kept, first$chances,
      nrow(shown) %||% length(model$states), execution
    ))
    if (about$emits) unname(forecast %*% shown) else forecast
  }
}

# The same for the mean over `units` (from population_units()), the first of
# which has this `outlook`.
mean_forecast <- function(outlook, units, start, times) {
  model <- outlook$model
  if (!traits(model)$latent) {
    starts <- if (is.null(units$start)) {
      rep(1, length(units$shares)) %o% model_start(model, start)$chances
    } else {
      outer(units$start, model$states, `==`)
    }
    return(population_forecast(outlook, units, starts, times))
  }
  mean_of(units, function(at, i) {
    own <- new_outlook(model, at, outlook$after)
    unit_forecast(new_timetable(own, times), units$start[i] %||% start, own$at)
  })
}

#' @rdname predict.ergodic_chain
#' @export
predict.ergodic_model <- predict.ergodic_chain
