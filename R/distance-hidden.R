# Distances between hidden chains and mixtures, as those between their chains of
# true states.

has_hidden_side <- function(...) {
  any(vapply(list(...), \(input) !is.null(input[["emission"]]), NA))
}

# The recorded states of `input` (from as_chain_input()).
shown_states <- function(input) {
  colnames(input[["emission"]]) %||% input$states
}

# The cheapest plan that takes the distribution `supply` to `demand` (numeric)
# at this `cost` (matrix).
transport_plan <- function(supply, demand, cost) {
  from <- which(supply > 0)
  to <- which(demand > 0)
  own <- cost[from, to, drop = FALSE]
  own <- (own - min(own)) / max(diff(range(own)), 1e-300)
  plan <- 0 * cost
  plan[from, to] <- core(cpp_transport_plan(supply[from], demand[to], own))
  plan
}

# `cost` (matrix, on the recorded states of the inputs `x` and `y`) on their
# true states: that of the cheapest way to pair what they emit.
true_cost <- function(cost, x, y) {
  if (!has_hidden_side(x, y)) {
    return(cost)
  }
  shows <- lapply(
    list(x, y),
    \(own) asplit(own[["emission"]] %||% diag(length(own$states)), 1L)
  )
  values <- vapply(shows[[2L]], function(demand) {
    vapply(
      shows[[1L]], \(supply) sum(transport_plan(supply, demand, cost) * cost), 0
    )
  }, numeric(length(x$states)))
  matrix(values, length(x$states), dimnames = list(x = x$states, y = y$states))
}

# solve_exactly() for a `comparison` with a hidden side, whose starts are paired
# in the cheapest way. The coupling is found only `with_coupling` (logical).
solve_hidden <- function(comparison, threads, with_coupling = FALSE) {
  solved <- solve_exactly(comparison, threads)
  chances <- lapply(comparison[c("x", "y")], function(side) {
    side[["chances"]] %||% as.double(seq_along(side$states) == side$start)
  })
  plan <- transport_plan(chances$x, chances$y, solved$by_start)
  solved$distance <- sum(plan * solved$by_start)
  if (with_coupling) {
    pairs <- matrix_cells(plan)
    each <- Map(function(x, y) {
      comparison$x$start <- x
      comparison$y$start <- y
      solve_exactly(comparison, threads, TRUE)
    }, pairs$from, pairs$to)
    solved$coupling <- Reduce(
      `+`, Map(\(own, share) share * own$coupling, each, pairs$value)
    )
    solved$coupling_error <- max(vapply(each, `[[`, 0, "coupling_error"))
  }
  solved
}
