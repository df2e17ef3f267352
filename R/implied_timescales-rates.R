# How fast the slowest processes of a chain die away: -log |eigenvalue|.

# The `k` (number) slowest `timescales` of `model`, which does not vary, and any
# `cautions`.
model_timescales <- function(model, k) {
  step <- traits(model)$lag
  if (traits(model)$continuous) {
    step <- 1 / uniform_rate(as.matrix(model))
    model <- chain_over(as_known(model), step)
  }
  chain <- unfold_model(model)$chain
  large <- is_large_sparse(chain)
  reversible <- large && is_reversible(chain)
  if (reversible && min(diagonal(chain$matrix)) < 0.5) {
    # The square has no negative eigenvalue, so its slowest are nearest to 1.
    chain$matrix <- chain_product(chain$matrix, chain$matrix)
    step <- 2
  }
  classes <- chain_classes(chain)
  sizes <- tabulate(classes$of_state)
  list(
    timescales = step / decay_rates(chain, classes, k + 1L)[-1L],
    cautions = if (large && !reversible && max(sizes) > most_spectrum_states) {
      paste(
        "The chain is large and not reversible, so these are from the",
        "eigenvalues nearest to 1. A slow oscillation could be missed."
      )
    }
  )
}

# The `n` (number) least rates of `chain` (ergodic_chain). Its eigenvalues are
# those of its `classes` (list).
decay_rates <- function(chain, classes, n) {
  x <- chain$matrix
  check_matrix_memory(x, "Finding the timescales", 80, per_state = 130)
  own <- classes$of_state
  exits <- numeric(nrow(x))
  if (!all(classes$closed)) {
    cells <- matrix_cells(x)
    leaving <- own[cells$from] != own[cells$to]
    exits <- sum_by(cells$value * leaving, cells$from, nrow(x))
  }
  alone <- tabulate(own)[own] == 1L
  rates <- ifelse(exits < 0.5, -log1p(-pmin(exits, 0.5)), -log(diagonal(x)))
  larger <- lapply(split(which(!alone), own[!alone]), function(states) {
    class <- own[states[1L]]
    lasting <- numeric(classes$closed[class] * classes$period[class])
    wanted <- min(n, length(states))
    if (length(lasting) >= wanted) {
      lasting
    } else if (is_sparse(x) && length(states) > most_spectrum_states) {
      sparse_rates(x, states, lasting, wanted)
    } else {
      dense_rates(x[states, states], exits[states], lasting, wanted)
    }
  })
  abs(sort(unname(c(rates[alone], unlist(larger))))[seq_len(n)])
}

# The `n` (number) least rates of the irreducible `block` (matrix), which has
# these `exits` (numeric). The first are `known` (numeric).
dense_rates <- function(block, exits, known, n) {
  size <- nrow(block)
  check_dense_size(size, "Finding the timescales", 10)
  block <- as.matrix(block)
  solver <- new_solver("Timescales")
  logs <- core(cpp_stationary(block, numeric(), TRUE, solver))$mass
  rates <- known[seq_len(n)]
  level <- 0
  repeat {
    if (level > 0) block <- power[seq_len(size), seq_len(size)]
    scaled <- if (min(logs) > -600) {
      block * tcrossprod(exp(logs / 2), exp(-logs / 2))
    } else {
      exp(log(block) + outer(logs, logs, `-`) / 2)
    }
    symmetric <- max(abs(scaled[1L, ] - scaled[, 1L])) < 1e-13 &&
      max(abs(scaled - t(scaled))) < 1e-13
    moduli <- Mod(eigen(scaled, symmetric, only.values = TRUE)$values)
    moduli <- sort(moduli, decreasing = TRUE)[seq_len(n)]
    own <- -log(moduli * (moduli > 1e-14))
    # A small rate would lose its digits, so it waits for a higher power.
    found <- is.na(rates) & (own > 1e-3 | level > 980)
    rates[found] <- own[found] / 2^level
    if (!anyNA(rates)) {
      return(rates)
    }
    if (level == 0) power <- rbind(cbind(block, exits), c(numeric(size), 1))
    for (i in seq_len(log2(0.1 / max(own[is.na(rates)], 1e-12)))) {
      power <- chain_product(power, power)
      level <- level + 1
    }
  }
}

# The same for the class `states` (positions) of the large sparse matrix `x`.
sparse_rates <- function(x, states, known, n) {
  k <- n - length(known)
  width <- min(k + 8L, length(states) - 2L)
  check_memory(
    (16 * width + 400) * length(states), "Following the slowest processes"
  )
  work <- width * (10 * count_entries(x) + width * as.double(nrow(x)))
  rounds <- min(500, work_limit() / work)
  values <- change <- Inf
  settled <- function(small) {
    last <- Mod(values)
    values <<- eigen(small, FALSE, only.values = TRUE)$values[seq_len(k)]
    sizes <- Mod(values)
    change <<- max(abs(sizes - last) / (sizes + 1e-3 * sizes[1L]))
    rounds <<- rounds - 1
    change < 1e-11 || rounds < 1
  }
  solver <- new_solver("Timescales")
  if (!core(cpp_follow_slow_modes(x, states, width, settled, solver))) {
    abort(c(
      "The timescales need an elimination, and the chain is too large.",
      i = "{.fn spectral_gap} needs none, and the slowest timescale is
           {.code -1 / log(1 - gap)}."
    ), "limit")
  }
  if (change >= 1e-11) {
    abort(c(
      "The iteration for the timescales did not converge.",
      x = "They still changed by a relative {format_number(change, 2L)} in the
           last round, and may be wrong by much more.",
      i = "The slowest processes are close together. For exact values, pass
           {.code as.matrix(chain)}."
    ), "convergence")
  }
  near <- 1 / values
  c(known, -log1p(pmax(Mod(near)^2 - 2 * Re(near), -1)) / 2)
}
