#' Simulate paths of a chain
#'
#' Each step takes constant time, and a sparse chain stays sparse. The paths
#' depend on the seed alone, not on the number of threads.
#'
#' @param object A chain from [markov_chain()].
#' @param nsim Whole number: how many paths.
#' @param seed Whole number or `NULL`. A seed fixes this call alone, and leaves
#'   R's generator as it was.
#' @param length Whole numbers: the states in each path, one for all or one for
#'   each. A path of length `m` has `m - 1` transitions.
#' @param start One label, one label for each path, or a numeric distribution
#'   over the states. By default the chain's own start, else its first state.
#' @param threads Whole number: the most threads to use. The default is the
#'   option `ergodic.threads`, else 2.
#' @param ... Not used.
#' @return [trajectories()].
#' @examples
#' weather <- markov_chain(rbind(c(0.8, 0.2), c(0.4, 0.6)), c("dry", "wet"))
#' simulate(weather, nsim = 3, length = 10, start = "wet", seed = 1)
#' @importFrom stats simulate
#' @export
simulate.ergodic_chain <- function(object, nsim = 1, seed = NULL, length,
                                   start = NULL, ...,
                                   threads = getOption("ergodic.threads", 2L)) {
  check_no_dots(...)
  check_given(length)
  chain <- as_chain(object, "object")
  nsim <- check_whole(nsim)
  check_memory(40 * nsim, "Simulating so many paths")
  lengths <- path_lengths(length, nsim)
  check_memory(4 * sum(lengths), "Simulating paths this long")
  execution <- new_execution(threads, "Simulating")
  draw <- function() {
    starts <- draw_starts(chain, start, nsim)
    core(cpp_simulate(chain$matrix, starts, lengths, draw_key(), execution))
  }
  codes <- if (is.null(seed)) {
    draw()
  } else {
    keep_seed({
      set.seed(check_whole(seed, -.Machine$integer.max))
      draw()
    })
  }
  new_trajectories(chain$states, codes, lengths)
}

# `lengths` (the user's `length`), one for each of `n_paths` (number).
path_lengths <- function(lengths, n_paths) {
  if (!all_whole(lengths, 1) || !length(lengths) %in% c(1, n_paths)) {
    abort(c(
      "{.arg length} must be a whole number from 1, or one for each path.",
      x = "It is {describe(lengths)}."
    ))
  }
  rep_len(as.double(lengths), n_paths)
}

# The first state of each of `n_paths` (number) paths of `chain`, as positions.
draw_starts <- function(chain, start, n_paths) {
  if (n_paths > 1 && length(start) == n_paths && !is_law(start, chain$states)) {
    return(match_states(start, chain$states, "start"))
  }
  law <- start_law(chain, start)
  if (max(law) == 1) {
    return(rep.int(unname(which.max(law)), n_paths))
  }
  sample.int(length(law), n_paths, replace = TRUE, prob = law)
}
