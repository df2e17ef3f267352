# The question put to a distance solver: two chains, a cost and a discount.

# A "comparison": the list that the solvers take. `x` and `y` are from
# as_chain_input(), `cost` from cost_matrix(), and `gamma` is a checked number.
# Solvers see the cost moved and scaled into [0, 1], the "unit scale". Half the
# range is kept, as the whole could overflow.
new_comparison <- function(x, y, cost, gamma) {
  least <- min(cost)
  half_range <- max(cost) / 2 - least / 2
  unit_cost <- (cost / 2 - least / 2) / if (half_range > 0) half_range else 1
  list(
    x = x, y = y, gamma = gamma, cost = cost, unit_cost = unit_cost,
    least = least, most = max(cost), half_range = half_range
  )
}

# Distances `unit` (numeric) on the solvers' scale, as costs of `comparison`.
as_cost <- function(unit, comparison) {
  half <- unit * comparison$half_range
  cost <- comparison$least + half + half
  cost[cost < comparison$least] <- comparison$least
  cost[cost > comparison$most] <- comparison$most
  cost
}

# The same for differences between distances.
as_cost_gap <- function(unit, comparison) {
  2 * (unit * comparison$half_range)
}

# The user's `start` (NULL, a vector or a list) as a list, with one entry for
# each of `n_chains` (number). One state serves for all.
split_starts <- function(start, n_chains = 2L) {
  if (is.null(start)) {
    return(vector("list", n_chains))
  }
  if (!(is.atomic(start) || is.list(start)) ||
    !length(start) %in% c(1L, n_chains)) {
    abort(c(
      "{.arg start} must hold one state for each of the {n_chains} chains.",
      x = "It is {describe(start)}."
    ), "states")
  }
  rep_len(as.list(start), n_chains)
}

# The discount: the user's `gamma` (number or NULL), else that of the occupancy
# samples among `inputs` (list, named by argument), else 0.9.
settle_gamma <- function(gamma, inputs) {
  if (!is.null(gamma)) gamma <- check_probability(gamma)
  for (arg in names(inputs)) {
    if (!inherits(inputs[[arg]], "ergodic_occupancy")) next
    drawn <- check_occupancy(inputs[[arg]], arg)$gamma
    gamma <- gamma %||% drawn
    if (!same_gamma(drawn, gamma)) {
      abort(c(
        "The samples in {.arg {arg}} were drawn at another discount.",
        x = "Their {.arg gamma} is {drawn}, and this comparison's is {gamma}.",
        i = "Use one {.arg gamma} throughout, or draw the samples again."
      ), "conflict")
    }
  }
  gamma %||% 0.9
}

# The bytes that the exact solver takes on `x` and `y` (from as_chain_input()).
# `solver` is "exact", or "uncoupled" if no coupling is made. It keeps a few
# tables with an entry for every state of one chain and move of the other, and
# some more with one for every pair.
solver_bytes <- function(x, y, solver = "exact") {
  sizes <- as.double(c(length(x$states), length(y$states)))
  32 * sum(c(input_moves(x), input_moves(y)) * rev(sizes)) +
    c(exact = 170, uncoupled = 8)[[solver]] * prod(sizes)
}

check_solver_memory <- function(x, y, solver = "exact") {
  check_memory(
    solver_bytes(x, y, solver),
    paste("The distance between", chain_sizes_text(x, y))
  )
}

# The numbers of states of `x` and `y` (from as_chain_input()), in words.
chain_sizes_text <- function(x, y) {
  paste(
    "chains of", format_count(length(x$states)), "and",
    count_of(length(y$states), "state")
  )
}

# The exact solver's answer to `comparison` (from new_comparison()), on the unit
# scale. It is `loose` if its bounds are too far apart to pass over in silence.
# `gradient` (character) names the chains, "x" or "y", to differentiate in.
solve_exactly <- function(comparison, threads, with_coupling = FALSE,
                          gradient = NULL) {
  execution <- new_execution(threads, "Solving")
  solved <- core(cpp_exact_distance(
    comparison, with_coupling || length(gradient) > 0L, "x" %in% gradient,
    "y" %in% gradient, execution
  ))
  solved$loose <- solved$below + solved$above > solver_tolerance
  solved
}
