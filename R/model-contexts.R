# Models as the core sees them: one row of probabilities for each context.
#
# A context is a history (the last `order` states) under a regime (a season, a
# group, a time lag). A plain chain has one context for each state.

# The table of a model on `states` (character). `matrix` (matrix or dgCMatrix)
# has a column for each next state. Its rows go regime by regime, and within one
# by history, with the latest state changing fastest. `regimes` (data frame or
# NULL) has the keys of each regime.
new_context_table <- function(matrix, states, order = 1L, regimes = NULL) {
  list(matrix = matrix, states = states, order = order, regimes = regimes)
}

# The table of `chain` (ergodic_chain).
context_table <- function(chain) {
  new_context_table(chain$matrix, chain$states)
}
