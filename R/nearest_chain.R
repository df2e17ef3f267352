#' Fit a family of chains by the bisimulation distance
#'
#' Finds the member of a family that is nearest to a chain, or to data, in
#' [bisimulation_distance()]. The family may have other states than `x`, so a
#' small model can be fitted to a large system, where no likelihood links them.
#' On the same states, [fit_chain()] makes better use of data.
#'
#' Each step solves for the distance and its gradient in the entries of the
#' member, and differences of `family` carry that over to the parameters. The
#' search is BFGS with a weak Wolfe line search, which copes with the kinks of
#' the distance. When it stops, each parameter is moved up and down by several
#' amounts, and the search goes on if that helps.
#'
#' The distance at `par` is exact, but `par` is at best a local minimum: try
#' several `init`. From data, it is the distance from the estimated chain, and
#' comes with no interval. Only states that are soon reached from the start
#' have weight, so a parameter that acts elsewhere is poorly determined.
#'
#' Parameters at which `family` fails, or gives no chain, are outside the
#' family. The search is surer if there are none: give `lower` and `upper`, or
#' write chances as `plogis(par)`.
#'
#' @param x A chain, data (paths or [transition_counts()]), or the result of
#'   [sample_occupancy()]. A bare matrix is a chain.
#' @param family Function from a numeric vector of parameters to a chain, or to
#'   anything that [markov_chain()] takes. It must be smooth and not random, and
#'   always give the same states and start.
#' @param init Numeric vector: the parameters to begin from. Names are kept.
#' @param cost,gamma,start,threads As in [bisimulation_distance()], with the
#'   member as `y`. A gap between the two starts counts as distance, and pulls
#'   the fit.
#' @param lower,upper Numeric: bounds on the parameters, one for all or one for
#'   each.
#' @param max_solves Whole number: the most distances to compute.
#' @param object,... The methods take a result, as `x` or `object`.
#'   `as.data.frame()` takes `row.names` and `stringsAsFactors`. Any other
#'   argument is an error.
#'
#' @return An `ergodic_nearest`, a list with:
#'   * `par`, the `chain` that it gives, and that chain's `distance` from `x`.
#'   * `comparison`: their [bisimulation_distance()], with its coupling.
#'   * `converged`: whether the search ended before `max_solves`.
#'   * `trace`: a data frame with the `distance` at each `solve`.
#'   * `init` and `notes`.
#'
#'   `coef()` gives `par`. `tidy()` and `as.data.frame()` have a row for each
#'   parameter, and `glance()` one for the fit. `plot()` draws the search and
#'   the coupling.
#' @references Lewis, A. S. and Overton, M. L. (2013). Nonsmooth optimization
#'   via quasi-Newton methods. *Mathematical Programming*, 141, 135-163.
#'   \doi{10.1007/s10107-012-0514-2}
#' @seealso [lump_states()] to shrink a chain without a family.
#' @examples
#' hills <- markov_chain(
#'   rbind(c(0.6, 0.3, 0.1), c(0.3, 0.5, 0.2), c(0.2, 0.4, 0.4)),
#'   c("dry", "showers", "storm")
#' )
#' two_states <- function(par) {
#'   moves <- rbind(c(1 - par[1], par[1]), c(par[2], 1 - par[2]))
#'   markov_chain(moves, c("dry", "wet"))
#' }
#' nearest_chain(hills, two_states, c(wets = 0.5, dries = 0.5),
#'   cost = list(c(0, 5, 20), c(0, 8)), lower = 0, upper = 1
#' )
#' @export
nearest_chain <- function(x, family, init, cost = NULL, gamma = 0.9,
                          start = NULL, lower = -Inf, upper = Inf,
                          max_solves = 2000,
                          threads = getOption("ergodic.threads", 2L)) {
  check_given(x)
  check_given(family)
  check_given(init)
  gamma <- settle_gamma(if (!missing(gamma)) gamma, list(x = x))
  max_solves <- check_whole(max_solves)
  box <- parameter_box(init, lower, upper)
  starts <- split_starts(start)
  x <- as_chain_input(x, "x", starts[[1L]])
  family <- usable_family(family, box$init)
  first <- first_member(family, box$init)
  y <- as_chain_input(first, "family", starts[[2L]])
  check_solver_memory(x, y)
  check_gradient_memory(x, y, list(y))
  comparison <- new_comparison(
    x, y, cost_matrix(cost, x$states, y$states), gamma
  )
  execution <- new_execution(label = "Fitting")
  search <- find_minimum(
    member = function(par) family_member(family, par, first),
    solve = function(chain, share_done) {
      execution$progress(share_done)
      comparison$y$table <- chain$matrix
      check_solver_memory(x, comparison$y)
      solved <- solve_exactly(comparison, threads, gradient = "y")
      list(value = solved$distance, gradient = solved$gradient_y)
    },
    box, max_solves
  )
  comparison$y$table <- search$best$member$matrix
  new_nearest(search, comparison, box$init, is.null(start), threads)
}

# The user's `init`, `lower` and `upper` as vectors of one length, with the
# `scale` on which each parameter moves.
parameter_box <- function(init, lower, upper) {
  if (!is.numeric(init) || length(init) == 0L || !is.null(dim(init)) ||
    !all(is.finite(init))) {
    abort(c(
      "{.arg init} must be a vector of finite numbers.",
      x = "It is {describe(init)}."
    ))
  }
  box <- list(
    init = stats::setNames(as.double(init), names(init)),
    lower = parameter_bound(lower, init, "lower"),
    upper = parameter_bound(upper, init, "upper")
  )
  outside <- which(init < box$lower | init > box$upper)[1L]
  if (!is.na(outside)) {
    abort(c(
      "{.arg init} must lie between {.arg lower} and {.arg upper}.",
      x = "Parameter {outside} is {init[[outside]]}, and its bounds are
           {box$lower[outside]} and {box$upper[outside]}."
    ))
  }
  width <- box$upper - box$lower
  size <- pmax(abs(unname(init)), 1)
  box$scale <- ifelse(width > 0, pmin(width, size), size)
  box
}

# `bound` (the argument `arg`) with one entry for each of `init` (numeric).
parameter_bound <- function(bound, init, arg) {
  if (!is.numeric(bound) || anyNA(bound) ||
    !length(bound) %in% c(1L, length(init))) {
    abort(c(
      "{.arg {arg}} must hold one number, or one for each of {.arg init}.",
      x = "It is {describe(bound)}."
    ))
  }
  if (!is.null(names(bound)) && !identical(names(bound), names(init))) {
    abort(
      "If {.arg {arg}} has names, they must be those of {.arg init}, in order."
    )
  }
  rep_len(as.double(bound), length(init))
}

# The user's `family`, given bare parameters if only the names of `init`
# (numeric) make it fail. rbind() copies them onto a matrix, as if of states.
usable_family <- function(family, init) {
  if (!is.function(family)) {
    abort(c(
      "{.arg family} must be a function from parameters to a chain.",
      x = "It is {describe(family)}."
    ))
  }
  bare <- function(par) family(unname(par))
  fails <- function(family) is.null(chain_or_null(family(init)))
  if (!is.null(names(init)) && fails(family) && !fails(bare)) bare else family
}

# `code` (an expression) as a chain, in silence, or NULL if it gives none.
chain_or_null <- function(code) {
  tryCatch(
    suppressMessages(suppressWarnings(as_chain(force(code), "family"))),
    error = function(error) NULL
  )
}

# The chain that `family` (function) gives at `init` (numeric).
first_member <- function(family, init) {
  member <- withCallingHandlers(family(init), error = function(error) {
    abort(c(
      "{.arg family} failed at {.arg init}.",
      x = "{conditionMessage(error)}",
      i = "It is called with one numeric vector, which holds every parameter."
    ), "family")
  })
  chain <- as_chain(member, "family(init)")
  if (!identical(family_member(family, init, chain)$matrix, chain$matrix)) {
    abort(c(
      "{.arg family} gave two different chains at {.arg init}.",
      i = "Draw any random numbers once, outside the function."
    ), "family")
  }
  chain
}

# The chain that `family` (function) gives at `par` (numeric), or NULL if it
# gives none. It must match `first` (ergodic_chain).
family_member <- function(family, par, first) {
  chain <- chain_or_null(family(par))
  fields <- c("states", "start")
  if (!is.null(chain) && !identical(chain[fields], first[fields])) {
    abort(c(
      "{.arg family} must always give the same states, in order, and start.",
      x = "At {list_some(format_number(par))} they differ from those at
           {.arg init}."
    ), "family")
  }
  chain
}

# The result of `search` (from find_minimum()), which began at `init` (numeric).
# `comparison` (list) holds the best member. `default_start` is logical.
new_nearest <- function(search, comparison, init, default_start, threads) {
  solved <- solve_exactly(comparison, threads, with_coupling = TRUE)
  result <- new_bisimulation(solved, comparison)
  if (comparison$x$source != "chain") {
    result <- add_thin_data(result, comparison)
  }
  starts <- result$start
  notes <- c(
    if (!search$converged) {
      caution(c(
        "The search had not ended after {length(search$values)} solve{?s}.",
        i = "Raise {.arg max_solves}, or begin again from {.field par}."
      ), "convergence")
    } else if (any(search$idle)) {
      caution(c(
        "Near the fit, the distance does not depend on
         {list_labels(parameter_names(init)[search$idle])}.",
        i = "Try another {.arg init}, {.arg start} or {.arg cost}."
      ), "flat")
    },
    if (search$at_edge) {
      "The fit lies at the edge of the parameters that give a chain."
    },
    if (default_start && starts[["x"]] != starts[["y"]] &&
      setequal(comparison$x$states, comparison$y$states)) {
      caution(c(
        "{.arg x} starts in {quoted(starts[['x']])} and the family in
         {quoted(starts[['y']])}, which pulls the fit.",
        i = "To fit the dynamics alone, give both one {.arg start}."
      ), "start")
    }
  )
  structure(class = "ergodic_nearest", list(
    par = search$best$par, chain = search$best$member,
    distance = result$distance, comparison = result,
    converged = search$converged, init = init,
    trace = data.frame(
      solve = seq_along(search$values),
      distance = as_cost(search$values, comparison)
    ),
    notes = c(result$notes, notes)
  ))
}
