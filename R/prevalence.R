#' The share of units in each state over time, observed and expected
#'
#' Compares the shares that the data show with those that a model would give
#' under the same recording. It shows where a model is wrong in a way that
#' matters for forecasts. For a p-value, use [fit_test()] or [identity_test()].
#'
#' The observed shares are Aalen and Johansen's estimate, which allows for units
#' that enter late or leave early. It starts from the units that are present at
#' the first time. Each change counts at the row that records it. That estimates
#' the true shares where moves are dated, or every step is seen. Between visits
#' it lags behind them.
#'
#' The expected shares are the mean of the same estimate on data that are
#' simulated with each unit's own start, visits and covariates, so they lag
#' alike. The band holds the middle share `level` of those at each time, on its
#' own. It allows for the error of an estimate from other data. For a fit to
#' these data it is too wide, since the fit follows them.
#'
#' @param x Paths: anything that [trajectories()] takes. Or a fit, for its own
#'   data and model. For `plot()`, the result.
#' @param model Any model, or `NULL` for the observed shares alone.
#' @param times Rising times, as in the data. By default every period, or about
#'   50 times.
#' @param ...,time Arguments of [trajectories()]. For `plot()`, not used.
#' @param level Number between 0 and 1: the share of replicates within the band.
#' @inheritParams identity_test
#' @return A data frame of `time`, `state` and the `observed` share, and with a
#'   model the `expected` share and its `lower` and `upper` limits. `plot()` has
#'   a panel for each state.
#' @references Aalen, O. O. and Johansen, S. (1978). An empirical transition
#' matrix
#'   for non-homogeneous Markov chains based on censored observations.
#'   *Scandinavian Journal of Statistics* 5, 141-150.
#' @examples
#' health <- markov_chain(
#'   rbind(c(0.85, 0.1, 0.05), c(0.2, 0.65, 0.15), c(0, 0, 1)),
#'   states = c("well", "ill", "dead")
#' )
#' set.seed(1)
#' people <- simulate(health, 200, length = 10)
#' plot(prevalence(people, health))
#' @export
prevalence <- function(x, model = NULL, times = NULL, ..., level = 0.95,
                       replicates = 399,
                       threads = getOption("ergodic.threads", 2L),
                       time = NULL) {
  check_given(x)
  level <- check_probability(level)
  replicates <- check_draws(replicates, level)
  if (is_fit(x)) {
    model <- model %||% x
    x <- x[["data"]] %||%
      abort("{.arg x} was fitted to counts, and holds no paths.")
  }
  if (!is.null(model)) model <- as_model(model)
  records <- prevalence_records(x, model, ..., time = time)
  panel <- new_panel(records)
  rows <- records$rows
  ends <- rows$time[panel$row] - time_left(panel)
  times <- prevalence_times(times, records)
  arguments <- list(panel$process, panel, ends, times)
  scores <- core(do.call(cpp_prevalence, arguments))
  states <- records$model$states
  table <- list(
    time = user_times(rep(times, each = length(states)), records$paths),
    state = rep(states, length(times)), observed = scores$parts
  )
  if (!is.null(model)) {
    other <- is_estimate(model) && knows_error(model) && !records$own
    simulate <- function(truth, n, key) {
      arguments[[1L]] <- panel_model(panel, truth)$process
      resample(
        "cpp_prevalence_replicates", arguments, scores, n, 60 * length(ends),
        key,
        check_whole(threads, 1, 1024), "Simulating data sets"
      )
    }
    around <- if (other) model_draws(model)
    shares <- resample_model(
      records$model, around, replicates, draw_key(), simulate
    )$parts
    table <- c(
      table, list(expected = rowMeans(shares)),
      lapply(draw_ranks(t(shares), level)[c("lower", "upper")], c)
    )
  }
  structure(list2DF(table), class = c("ergodic_prevalence", "data.frame"))
}

# The planned records of the user's `x` and dots for `model`, which say whether
# they are its `own` data. For NULL, they are for a model that allows every
# move.
prevalence_records <- function(x, model, ...) {
  own <- !is.null(model) && identical(x, model[["data"]])
  if (is.null(model)) {
    paths <- as_paths(x, "x", ..., gaps_ok = TRUE)
    states <- paths$states
    check_dense_size(length(states), "The shares of so many states", 12)
    model <- new_chain(
      array(1 / length(states), rep(length(states), 2L), list(states, states))
    )
    if (is_visits(paths) || isTRUE(paths$recording$timed)) {
      model <- new_continuous_chain(model$matrix - diag(length(states)))
      check_recording(paths, continuous = TRUE)
    }
  } else {
    paths <- model_paths(x, model, "x", ...)
    model <- with_path_states(model, paths)
    if (!own) check_model_recording(paths, model)
    own <- own || is_fit(model) &&
      is_own_fit(
        model,
        followed_counts(
          paths_on_states(paths, model$states, "x"), TRUE,
          traits(model)$continuous
        )
      )
  }
  records <- read_records(paths, model, skip = own)
  if (nrow(records$units) == 0L) abort_no_data("x", paths)
  c(plan_records(records, list(stop = character())), own = own)
}

# The user's `times` (or NULL) as numbers on the clock of `records`.
prevalence_times <- function(times, records) {
  rows <- records$rows
  span <- c(min(rows$time), max(rows$time[records$units$end]))
  periods <- sort(unique(rows$time[rows$time <= span[2L]]))
  if (is.null(times)) {
    if (!records$about$continuous || length(periods) <= 50L) {
      return(periods[spread_positions(length(periods), 200L)])
    }
    times <- pretty(span, 50L)
    return(unique(c(span[1L], times[times > span[1L] & times <= span[2L]])))
  }
  plain <- is.numeric(times) || is_dated(times) && is_visits(records$paths)
  values <- if (plain) {
    as.double(times)
  } else if (is.atomic(times)) {
    periods[
      match(as_label(times), as_label(user_times(periods, records$paths)))
    ]
  }
  if (!rises_strictly(values) || min(values) < span[1L] ||
    max(values) > span[2L]) {
    span <- as_label(user_times(signif(span, 7L), records$paths))
    abort(c(
      "{.arg times} must rise, within the data's {span[1L]} to {span[2L]}.",
      x = "It is {describe(times)}."
    ), "time")
  }
  values
}

#' @rdname prevalence
#' @export
plot.ergodic_prevalence <- function(x, ...) {
  check_no_dots(...)
  states <- unique(x$state)
  states <- states[
    sort(utils::head(order(-rowsum(x$observed, x$state, reorder = FALSE)), 12L))
  ]
  colours <- plot_colours[c("accent", "main")]
  with_par(mfrow = rev(grDevices::n2mfrow(length(states))),
    mar = c(3, 3.5, 2.5, 1), oma = c(2, 1, 0, 0), {
    for (state in states) {
      own <- x[x$state == state, ]
      time <- if (is.factor(own$time)) as.integer(own$time) else own$time
      plot(time, own$observed,
        type = "n", ylim = range(0, own$observed, own[["upper"]]), xlab = "",
        ylab = "", main = short_labels(state, 24L)
      )
      if (!is.null(own[["expected"]])) {
        band <- lapply(own[c("lower", "upper")], as.matrix)
        draw_bands(as.double(time), band, colours[2L])
        graphics::lines(
          time, own$expected, col = colours[2L], lwd = 2, lty = 2L
        )
      }
      graphics::lines(time, own$observed, col = colours[1L], lwd = 2)
    }
    graphics::mtext(outer = TRUE, side = 1L, line = 0.5, cex = 0.85, paste0(
      "Share by time: observed (solid)",
      if (!is.null(x[["expected"]])) ", and expected (dashed) with its band"
    ))
  })
  invisible(x)
}
