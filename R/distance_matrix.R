#' The distances among many chains
#'
#' Compares every two of a list of chains, for [stats::hclust()] and
#' [stats::cmdscale()].
#'
#' The pairs are spread over the workers of a `future::plan()`, if one is set.
#' For `"somcot"`, each chain is sampled once, beforehand, so a seed gives the
#' same result under any plan. Distances from data are biased upward, and come
#' without their sampling error: see [bisimulation_distance()] for that.
#'
#' @param chains List of at least two chains. Its names label the result. For
#'   the first two methods, an element may be anything that the function of that
#'   name takes.
#' @param method String: `"bisimulation"`, `"somcot"`, or one of
#'   [chain_distance()]'s `"tv"`, `"hellinger"` and `"kazakos"`. `NULL` means
#'   the first.
#' @param ... Named arguments: `cost`, `gamma` and `start` for the first two
#'   methods, and `steps`, `n` and `max_rounds` for [somcot()]. `start` holds
#'   one state for all the chains, or one for each. The cost must be symmetric.
#'   If the chains' states differ, give it as a function or with names.
#' @param threads Whole number: the most threads to use within a comparison.
#' @return A `dist` object.
#' @examples
#' stay <- c(fickle = 0.1, restless = 0.2, settled = 0.8, stuck = 0.9)
#' chains <- lapply(stay, function(p) rbind(c(p, 1 - p), c(1 - p, p)))
#' distances <- distance_matrix(chains, gamma = 0.8)
#' distances
#' plot(hclust(distances))
#' @export
distance_matrix <- function(chains, method = NULL, ...,
                            threads = getOption("ergodic.threads", 2L)) {
  check_given(chains)
  if (!is.list(chains) || is.object(chains) || length(chains) < 2L) {
    abort(c(
      "{.arg chains} must be a list of at least two chains.",
      x = "It is {describe(chains)}."
    ))
  }
  method <- check_choice(
    method %||% "bisimulation", c("bisimulation", "somcot", row_methods),
    "method"
  )
  threads <- check_whole(threads, 1, 1024)
  size <- length(chains)
  n_pairs <- choose(size, 2)
  check_memory(64 * n_pairs, paste("Comparing", count_of(size, "chain")))
  labels <- names(chains)
  names(chains) <- paste0("chains[[", seq_len(size), "]]")
  job <- if (method %in% row_methods) {
    check_no_dots(...)
    list(inputs = aligned_matrices(chains))
  } else {
    transport_job(chains, method, ...)
  }
  job$method <- method
  values <- do.call(cbind, spread_ranges(n_pairs, compare_range,
    job = job, threads = threads
  ))
  if (any(values[2L, ] > 0)) {
    warn(c(
      "The solver did not settle on {sum(values[2L, ])} of
       {count_of(n_pairs, 'distance')}.",
      i = "Compare a pair on its own to see why."
    ), "convergence")
  }
  structure(values[1L, ],
    Size = size, Labels = labels, Diag = FALSE, Upper = FALSE, method = method,
    class = "dist"
  )
}

# What workers need to compare `chains` (list, named by argument) by `method`
# (string). The rest are the user's arguments.
transport_job <- function(chains, method, ..., cost = NULL, gamma = NULL,
                          start = NULL, steps = NULL, n = NULL,
                          max_rounds = NULL) {
  check_no_dots(...)
  gamma <- settle_gamma(gamma, chains)
  starts <- split_starts(start, length(chains))
  rule <- NULL
  if (method == "somcot") {
    rule <- step_rule(steps %||% "auto", max_rounds)
    inputs <- sampled_inputs(chains, starts, gamma, n, rule$steps)
  } else {
    if (!is.null(c(steps, n, max_rounds))) {
      abort("{.arg steps}, {.arg n} and {.arg max_rounds} need
             {.code method = \"somcot\"}.")
    }
    inputs <- Map(as_chain_input, chains, names(chains), starts, hidden = TRUE)
  }
  moves <- vapply(inputs, input_moves, 0)
  largest <- inputs[order(-moves)[1:2]]
  if (method == "somcot") {
    most_drawn <- max(vapply(inputs, \(x) length(x[["draws"]]$from), 0))
    check_somcot_size(largest[[1L]], largest[[2L]], gamma, rule, most_drawn)
  } else {
    check_solver_memory(largest[[1L]], largest[[2L]])
  }
  warn_unvisited(inputs, gamma)
  costs <- shared_costs(cost, inputs)
  c(list(inputs = inputs, gamma = gamma, rule = rule), costs)
}

# The sides that open_sides() gives for these arguments. Under a one-pass rule
# each keeps its `draws`, since every pair reads them again.
sampled_inputs <- function(chains, starts, gamma, n, steps) {
  if (steps == "auto") {
    return(lapply(open_sides(chains, starts, gamma, n, steps), `[[`, "side"))
  }
  bytes <- 8 * length(chains) + 16
  if (!is.null(n)) check_sample_count(n, bytes)
  opened <- open_sides(chains, starts, gamma, n, steps)
  order_note(vapply(opened, `[[`, NA, "dependent"))
  lapply(opened, function(one) {
    size <- check_sample_count(one$feed$size, bytes)
    c(one$side, list(draws = one$feed$take(size)))
  })
}

# Warns of those `inputs` (list of as_chain_input()) that spend much time, at
# `gamma` (number), in states that their data never leave.
warn_unvisited <- function(inputs, gamma) {
  weights <- vapply(inputs, function(x) thin_weights(x, gamma)[[1L]], 0)
  if (any(weights > 0.01)) {
    warn(c(
      "States that the data never leave were taken to stay put.",
      i = "Their weight is over 0.01 in {.arg {names(inputs)[weights > 0.01]}}."
    ), "unvisited")
  }
}

# The user's `cost`, evaluated here, once for each two lists of states among
# `inputs` (list). Input i has the list `kinds[i]`, and `costs` is a matrix of
# matrices by kind.
shared_costs <- function(cost, inputs) {
  states <- lapply(inputs, shown_states)
  distinct <- unique(states)
  kinds <- vapply(states, function(own) {
    Position(function(other) identical(own, other), distinct)
  }, 0L)
  check_memory(8 * sum(lengths(distinct))^2, "The costs between these chains")
  costs <- matrix(list(), length(distinct), length(distinct))
  for (a in seq_along(distinct)) {
    for (b in seq_along(distinct)) {
      costs[[a, b]] <- cost_matrix(cost, distinct[[a]], distinct[[b]])
      if (b <= a) check_symmetric(costs[[a, b]], costs[[b, a]])
    }
  }
  list(kinds = kinds, costs = costs)
}

# `forth` and `back` (matrices) are the costs between two chains, each way.
check_symmetric <- function(forth, back) {
  uneven <- abs(forth - t(back)) > 1e-9 * max(abs(forth))
  if (any(uneven)) {
    abort(c(
      "A matrix of distances needs a symmetric {.arg cost}.",
      x = "The cost of {first_pair(uneven)} differs from its reverse."
    ), "cost")
  }
}

# For the pairs in `range` (first and count, in the order of a `dist`), a matrix
# with two rows: the distance, and whether it is in doubt.
compare_range <- function(range, job, threads) {
  later <- rev(seq_len(length(job$inputs) - 1L))
  before <- cumsum(c(0, later))
  progress <- new_execution(label = "Comparing")$progress
  vapply(seq_len(range[2L]), function(k) {
    number <- range[1L] + k - 1
    i <- findInterval(number, before)
    progress(k / range[2L])
    compare_pair(job, i, i + 1 + number - before[i], threads)
  }, numeric(2L))
}

compare_pair <- function(job, i, j, threads) {
  x <- job$inputs[[i]]
  y <- job$inputs[[j]]
  if (job$method %in% row_methods) {
    return(c(row_distance(x, y, job$method), FALSE))
  }
  cost <- job$costs[[job$kinds[i], job$kinds[j]]]
  comparison <- new_comparison(x, y, true_cost(cost, x, y), job$gamma)
  if (job$method == "somcot") {
    feeds <- list(kept_feed(x[["draws"]]), kept_feed(y[["draws"]]))
    solved <- run_somcot(comparison, job$rule, feeds, threads)
    c(as_cost(solved$distance, comparison), !solved$settled)
  } else {
    solve <- if (has_hidden_side(x, y)) solve_hidden else solve_exactly
    solved <- solve(comparison, threads)
    c(as_cost(solved$distance, comparison), solved$loose)
  }
}
