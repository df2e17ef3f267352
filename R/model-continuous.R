# Chains in continuous time: their rates, and the chains that these give.

# `rates` (square labelled matrix whose rows sum to zero) are taken on trust.
new_continuous_chain <- function(rates, start = NULL, notes = NULL) {
  new_stored(c("ergodic_continuous_chain", "ergodic_model"),
    states = rownames(rates), rates = rates, start = start,
    notes = as.character(notes)
  )
}

check_continuous_chain <- function(x, arg) {
  check_stored(x, arg, "continuous_chain", {
    rates <- x$rates
    is.matrix(rates) && length(x$states) > 0L &&
      identical(unname(dimnames(rates)), list(x$states, x$states)) &&
      sum(rates < 0) == sum(diag(rates) < 0) &&
      all(abs(rowSums(rates)) <= 1e-9 * abs(diag(rates)))
  })
}

# The chances under `rates` (matrix) over each of `times` (numeric), one matrix
# below another.
transition_matrices <- function(rates, times) {
  check_dense_size(
    nrow(rates), "The chain over these times", 2 * length(times) + 8
  )
  execution <- new_execution(1L, "Following the rates")
  core(cpp_transition_matrices(rates, times, execution))
}

# The matrix of rates on `states` (character) that has the `rate` (numeric) of
# each of `moves` (list of `from` and `to`).
rate_matrix <- function(moves, rate, states) {
  rates <- cells_matrix(moves$from, moves$to, rate, states, FALSE)
  diag(rates) <- -rowSums(rates)
  rates
}

# Beyond this total variation, a generator is not a fair account of its chain.
most_generator_distance <- 0.01

# The continuous chain that is nearest to `chain` over one unit of time, with
# the total variation `distance` of the worst row.
embed_chain <- function(chain) {
  size <- length(chain$states)
  check_dense_size(size, "The nearest generator", 36)
  matrix <- convert_matrix(chain$matrix, sparse = FALSE)
  execution <- new_execution(1L, "Seeking the nearest generator")
  rates <- core(cpp_nearest_generator(matrix, execution))
  dimnames(rates) <- dimnames(matrix)
  model <- new_continuous_chain(rates, chain$start, chain$notes)
  model$distance <- max(
    rowSums(abs(transition_matrices(rates, 1) - matrix))
  ) / 2
  if (model$distance > 1e-9) {
    note <- paste0(
      "No generator was found that gives this chain exactly. Over one step, ",
      "the nearest is off by a total variation of ",
      format_number(model$distance, 2L), " in its worst row."
    )
    if (model$distance > most_generator_distance) {
      abort(c(
        "The chain has no rates in continuous time.",
        x = "{note}",
        i = "Use whole steps of it, or fit rates to its data with
             {.code fit_chain(continuous = TRUE)}."
      ), "embedding")
    }
    inform("{note}")
    model$notes <- c(model$notes, note)
  }
  model
}

# nolint start: object_name_linter.
#' @export
check_model.ergodic_continuous_chain <- function(model, arg) {
  check_continuous_chain(model, arg)
}

#' @export
traits.ergodic_continuous_chain <- function(model) {
  new_traits(model, continuous = TRUE)
}

#' @export
core_model.ergodic_continuous_chain <- function(model, keys = NULL,
                                                needed = TRUE, free = FALSE) {
  tabled_model(model, keys, needed, free)
}

#' @export
absorbing_states.ergodic_continuous_chain <- function(model) {
  unname(which(diag(model$rates) == 0))
}

#' @export
as_known.ergodic_continuous_chain <- function(model) {
  inherit_from(new_continuous_chain(model$rates, notes = model$notes), model)
}
# nolint end
