#' Simulate paths of a chain or a model
#'
#' Each step takes constant time, and a sparse chain stays sparse. The paths
#' depend on the seed alone, not on the number of threads.
#'
#' A chain in continuous time is seen at `times`, by default one unit apart. Any
#' other model makes one step from each time to the next.
#'
#' @param object A chain from [markov_chain()], or any model.
#' @param nsim Whole number: how many paths.
#' @param seed Whole number or `NULL`. A seed fixes this call alone, and leaves
#'   R's generator as it was.
#' @param length Whole numbers: the states in each path, one for all or one for
#'   each. A path of length `m` has `m - 1` transitions.
#' @param start One label, one label for each path, or a numeric distribution
#'   over the states. By default the chain's own start, else its first state.
#'   For a higher order, the first states of every path, or a list with those of
#'   each. For a [hidden_chain()], one hidden state or a distribution over them.
#' @param threads Whole number: the most threads to use. The default is the
#'   option `ergodic.threads`, else 2.
#' @param times Rising numbers, in place of `length`: the time of each state of
#'   a path. Or a list, with those of each path. By default periods from 1, or
#'   from the first that a [varying_chain()] by `"time"` lists.
#' @param covariates Data frame or named list of vectors, to keep with the
#'   paths. Each has one value, one for each path, or one for each state of one
#'   path after another. A key that is `running` rises from a first value.
#' @param timed,until In continuous time, as in [recording]. A timed entry gets
#'   a row at its own time, and ends the path if the state is absorbing. By
#'   default a fit records as its own data did. `until` is one time, or one for
#'   each path.
#' @param ... Not used.
#' @return [trajectories()], with the attribute `"seed"` of [stats::simulate()].
#' @examples
#' weather <- markov_chain(rbind(c(0.8, 0.2), c(0.4, 0.6)), c("dry", "wet"))
#' simulate(weather, nsim = 3, length = 10, start = "wet", seed = 1)
#'
#' simulate(continuous_chain(weather), times = c(0, 0.4, 3.1), seed = 1)
#' @importFrom stats simulate
#' @export
simulate.ergodic_chain <- function(object, nsim = 1, seed = NULL, length,
                                   start = NULL, ...,
                                   threads = getOption("ergodic.threads", 2L),
                                   times = NULL, covariates = NULL,
                                   timed = NULL, until = NULL) {
  check_no_dots(...)
  if (is.null(times)) check_given(length)
  model <- as_model(object, "object")
  check_single_steps(traits(model))
  nsim <- check_whole(nsim)
  paths <- planned_paths(
    model, nsim, if (!missing(length)) length, times, covariates
  )
  model <- with_path_states(model, paths)
  paths <- planned_recording(paths, model, timed, until)
  execution <- new_execution(threads, "Simulating")
  draw <- function() {
    if (traits(model)$draws_first && !is.null(start)) {
      model <- with_hidden_start(
        model, start_chances(inner_chains(model)[[1L]], start)
      )
      start <- NULL
    }
    starts <- draw_starts(model, start, nsim)
    if (!has_one_regime(model)) {
      return(simulate_records(paths, model, starts, execution))
    }
    paths$codes <- core(cpp_simulate(
      context_table(model), starts, paths$lengths, draw_key(), execution
    ))
    paths
  }
  if (is.null(seed)) {
    state <- keep_seed(globalenv()$.Random.seed)
    return(structure(draw(), seed = state))
  }
  keep_seed({
    set.seed(check_whole(seed, -.Machine$integer.max))
    structure(draw(), seed = structure(seed, kind = as.list(RNGkind())))
  })
}

#' @rdname simulate.ergodic_chain
#' @export
simulate.ergodic_model <- simulate.ergodic_chain

# `paths` (from planned_paths()) on the states of `model`, recorded as the
# user's `timed` and `until` say, or else as the model's own data were.
planned_recording <- function(paths, model, timed, until) {
  about <- traits(model)
  paths$states <- model$states
  if (!about$continuous) {
    check_unused(
      list(timed = timed, until = until), "a model in continuous time"
    )
    return(paths)
  }
  timed <- stated_recording(list(timed = timed))$timed %||%
    about$recording$timed
  if (is.character(timed)) match_states(timed, model$states, "timed")
  dated <- !isFALSE(timed %||% FALSE)
  if (!is.null(until)) {
    ends <- row_times(paths)[path_ends(paths)]
    if (!dated || !is.numeric(until) ||
      !length(until) %in% c(1L, length(ends)) ||
      !isTRUE(all(until >= ends & is.finite(until)))) {
      abort(c(
        "{.arg until} needs {.arg timed}, and must be no earlier than the last
         of {.arg times}: one time, or one for each path.",
        x = "It is {describe(until)}."
      ), "time")
    }
    paths$until <- rep_len(as.double(until), length(ends))
  }
  paths$recording <- new_recording(list(
    timed = timed, closed = if (dated && is.null(until)) TRUE
  ))
  paths
}

# `paths` (from planned_recording()) with states drawn from `model`, given their
# `starts` (positions of histories). A dated entry adds a row, and ends its path
# if the state is absorbing.
simulate_records <- function(paths, model, starts, execution) {
  records <- planned_records(paths, model, starts)
  paths <- records$paths
  if (nrow(records$units) == 0L) {
    return(paths)
  }
  # Every planned row must have its matrix, even for a unit that starts
  # absorbed.
  records$units$end <- records$units$last
  panel <- new_panel(records)
  panel$stop <- panel$stop * seq_along(panel$stop) %in% records$timed
  drawn <- core(cpp_simulate_panel(panel$process, panel, draw_key(), execution))
  rows <- records$rows
  row <- panel$row[drawn$row]
  visits <- panel$sight[drawn$row] == sights$visit & drawn$early == 0
  paths$codes[rows$source[row[visits]]] <- drawn$record[visits]
  entries <- !visits & panel$sight[drawn$row] != sights$start
  if (!any(entries)) {
    return(paths)
  }
  at <- row[entries]
  time <- rows$time[at] - time_left(panel)[drawn$row[entries]] -
    drawn$early[entries]
  reached <- !seq_along(paths$codes) %in%
    rows$source[-c(records$units$begin, row[visits])]
  with_entries(
    paths, reached, rows$source[at - 1L], time, drawn$record[entries],
    records$speeds
  )
}

# `paths` with only the codes that were `reached` (logical), and with an entry
# to each of `states` (positions) at each `time` (numeric). Each takes its
# covariates from the code `before` (position) it, as they rise at `speeds`.
with_entries <- function(paths, reached, before, time, states, speeds) {
  planned <- row_times(paths)
  source <- c(which(reached), before)
  time <- c(planned[reached], time)
  sorted <- order(path_numbers(paths)[source], time, method = "radix")
  codes <- c(paths$codes[reached], states)[sorted]
  source <- source[sorted]
  paths <- take_codes(paths, source,
    lengths = tabulate(path_numbers(paths)[source], length(paths$lengths)) + 0
  )
  paths[c("codes", "times")] <- list(codes, time[sorted])
  paths$first[] <- 1
  if (!is.null(paths$covariates)) {
    paths$covariates <- advance_keys(
      paths$covariates, speeds[names(speeds) != "time"],
      paths$times - planned[source]
    )
  }
  paths
}

# The first history of each of `n_paths` (number) paths of `model`, as
# positions.
draw_starts <- function(model, start, n_paths) {
  fixed <- listed_starts(model, start, n_paths)
  if (!is.null(fixed)) {
    return(rep_len(fixed, n_paths))
  }
  chances <- start_chances(model, start)
  if (max(chances) == 1) {
    return(rep.int(unname(which.max(chances)), n_paths))
  }
  sample.int(length(chances), n_paths, replace = TRUE, prob = chances)
}
