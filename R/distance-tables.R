#' Tables and plots of a distance
#'
#' Methods for the results of [bisimulation_distance()] and [somcot()].
#'
#' @param x,object The result of either function.
#' @param which Character: the panels to draw, from `"coupling"`, `"encoder"`,
#'   `"decoder"`, and `"by_start"` for [bisimulation_distance()] or
#'   `"convergence"` for [somcot()]. By default all four. Past ten states the
#'   first three may be on a log scale. The coupling then hides pairs with under
#'   1e-4 of the time of the commonest, and states that have no other.
#' @param ... `as.data.frame()` takes `row.names` and `stringsAsFactors`. Any
#'   other argument is an error.
#' @return `as.data.frame()` has a row for each pair of states: `x`, `y`,
#'   `cost`, `coupling`, `encoder` (the chance of `x` given `y`), `decoder` (of
#'   `y` given `x`) and, from the exact solver, the `distance` from that pair.
#'
#'   `tidy()` has one row, with the `estimate` and what is known of its error.
#'   `glance()` adds the settings and the work done.
#'
#'   `summary()` gives a list of the `result` and its `pairs`, ordered by their
#'   `contribution` to the distance. `plot()` returns `x` invisibly.
#' @examples
#' coast <- markov_chain(rbind(c(0.8, 0.2), c(0.4, 0.6)), c("dry", "wet"))
#' inland <- markov_chain(rbind(c(0.9, 0.1), c(0.6, 0.4)), c("dry", "wet"))
#' result <- bisimulation_distance(coast, inland)
#' summary(result)
#' glance(result)
#' plot(result, "coupling")
#' @name distance_methods
NULL

#' @rdname distance_methods
#' @export
as.data.frame.ergodic_distance <- function(x, ...) {
  cost <- check_distance(x)$cost
  pairs <- data.frame(
    x = rownames(cost)[row(cost)], y = colnames(cost)[col(cost)],
    cost = c(cost), coupling = c(x$coupling), encoder = c(t(x$encoder)),
    decoder = c(x$decoder)
  )
  pairs$distance <- c(x$by_start)
  finish_frame(pairs, ...)
}

#' @rdname distance_methods
#' @export
summary.ergodic_distance <- function(object, ...) {
  check_no_dots(...)
  pairs <- as.data.frame(object)[c("x", "y", "cost", "coupling")]
  pairs$contribution <- pairs$cost * pairs$coupling
  pairs <- pairs[order(-abs(pairs$contribution), -pairs$coupling), ]
  rownames(pairs) <- NULL
  structure(
    list(result = object, pairs = pairs),
    class = "ergodic_distance_summary"
  )
}

#' @rdname distance_methods
#' @export
tidy.ergodic_bisimulation <- function(x, ...) {
  check_no_dots(...)
  interval <- check_distance(x)$conf.int %||% c(NA_real_, NA_real_)
  data.frame(
    estimate = x$distance, lower = x$lower, upper = x$upper,
    conf.low = interval[1L], conf.high = interval[2L],
    noise_floor = x$noise_floor %||% NA_real_
  )
}

#' @rdname distance_methods
#' @export
tidy.ergodic_somcot <- function(x, ...) {
  check_no_dots(...)
  x <- check_distance(x)
  data.frame(
    estimate = x$distance, x[c("plug_in", "sampling_error", "error_bound")],
    as.list(x$bounds)
  )
}

#' @rdname distance_methods
#' @export
glance.ergodic_distance <- function(x, ...) {
  check_no_dots(...)
  data.frame(tidy(x),
    gamma = x$gamma, start_x = x$start[["x"]], start_y = x$start[["y"]],
    n_states_x = nrow(x$cost), n_states_y = ncol(x$cost),
    unvisited = x$unvisited %||% 0,
    x[intersect(c("sweeps", "steps", "rounds", "converged"), names(x))]
  )
}
