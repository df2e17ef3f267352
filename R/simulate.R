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
#'   each.
#' @param threads Whole number: the most threads to use. The default is the
#'   option `ergodic.threads`, else 2.
#' @param times Rising numbers, in place of `length`: the time of each state of
#'   a path. Or a list, with those of each path. By default periods from 1, or
#'   from the first that a [varying_chain()] by `"time"` lists.
#' @param covariates Data frame or named list of vectors, to keep with the
#'   paths. Each has one value, one for each path, or one for each state of one
#'   path after another.
#' @param ... Not used.
#' @return [trajectories()].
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
                                   times = NULL, covariates = NULL) {
  check_no_dots(...)
  if (is.null(times)) check_given(length)
  model <- as_model(object, "object")
  nsim <- check_whole(nsim)
  paths <- planned_paths(
    model, nsim, if (!missing(length)) length, times, covariates
  )
  plan <- planned_regimes(model, paths)
  execution <- new_execution(threads, "Simulating")
  draw <- function() {
    starts <- draw_starts(plan$model %||% model, start, nsim)
    core(cpp_simulate(
      plan$table, starts, paths$lengths, plan$regimes, draw_key(), execution
    ))
  }
  paths$states <- plan$table$states
  paths$codes <- if (is.null(seed)) {
    draw()
  } else {
    keep_seed({
      set.seed(check_whole(seed, -.Machine$integer.max))
      draw()
    })
  }
  paths
}

#' @rdname simulate.ergodic_chain
#' @export
simulate.ergodic_model <- simulate.ergodic_chain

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
