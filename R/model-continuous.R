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

# The matrices of `model` (continuous chain) over each of `times` (numeric), one
# below another.
transition_matrices <- function(model, times) {
  size <- length(model$states)
  check_dense_size(size, "The chain over these times", 2 * length(times) + 8)
  execution <- new_execution(1L, "Following the rates")
  core(cpp_transition_matrices(model$rates, times, execution))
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
    rowSums(abs(transition_matrices(model, 1) - matrix))
  ) / 2
  if (model$distance > 1e-9) {
    note <- paste0(
      "No generator was found that gives this chain exactly. Over one step, ",
      "the nearest is off by a total variation of ",
      format_number(model$distance, 2L), " in its worst row."
    )
    if (model$distance > most_generator_distance) {
      warn("{note}", "embedding")
    } else {
      inform("{note}")
    }
    model$notes <- c(model$notes, note)
  }
  model
}
