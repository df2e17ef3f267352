# The linear program of the bisimulation distance, in Rglpk's terms. Its
# variables are mu(x, y, x', y'), with x varying fastest. The marginals of the
# next step follow each chain, and the flow out of each pair balances.
bisimulation_program <- function(p, q, cost, gamma, start = c(1, 1)) {
  n <- nrow(p)
  m <- nrow(q)
  pairs <- n * m
  from <- rep(seq_len(pairs), pairs)
  to <- rep(seq_len(pairs), each = pairs)
  variable <- seq_along(from)
  x <- function(pair) (pair - 1) %% n + 1
  y <- function(pair) (pair - 1) %/% n + 1
  # The mass that leaves each pair is a variable too, which keeps rows short.
  out <- pairs^2 + seq_len(pairs)
  x_rows <- pairs + seq_len(pairs * n)
  y_rows <- max(x_rows) + seq_len(pairs * m)
  constraints <- Matrix::sparseMatrix(
    i = c(
      to, seq_len(pairs), x_rows[from + pairs * (x(to) - 1)], x_rows,
      y_rows[from + pairs * (y(to) - 1)], y_rows
    ),
    j = c(variable, out, variable, rep(out, n), variable, rep(out, m)),
    x = c(
      rep(-gamma, pairs^2), rep(1, pairs), rep(1, pairs^2),
      -p[x(seq_len(pairs)), ], rep(1, pairs^2), -q[y(seq_len(pairs)), ]
    )
  )
  rhs <- numeric(nrow(constraints))
  rhs[start[1] + n * (start[2] - 1)] <- 1 - gamma
  list(
    obj = c(numeric(pairs^2), cost), mat = Matrix::drop0(constraints),
    dir = rep("==", length(rhs)), rhs = rhs
  )
}

# Small whole weights, so that rows are full of ties and zeros.
tied_chain <- function(n) {
  weights <- matrix(sample(c(0, 0, 1, 1, 2), n^2, replace = TRUE), n)
  weights[cbind(seq_len(n), sample.int(n, replace = TRUE))] <- 1
  weights / rowSums(weights)
}

# Tosses of a coin that shows state 2 with chance `p`. From equal starts, two of
# them are gamma * abs(p - q) apart.
coin_chain <- function(p) {
  rbind(c(1 - p, p), c(1 - p, p))
}

# One chain picks its fate a step before the other: gamma^2 / 2 apart.
choice_chains <- function() {
  list(
    x = rbind(c(0, 0.5, 0.5, 0, 0), diag(5)[c(4, 5, 4, 5), ]),
    y = rbind(c(0, 1, 0, 0), c(0, 0, 0.5, 0.5), diag(4)[3:4, ]),
    cost = list(c(0, 0, 0, 0, 1), c(0, 0, 0, 1))
  )
}

# Steps up with chance `p` and down otherwise, staying within 1 to `n`.
bounded_walk <- function(n, p) {
  moves <- matrix(0, n, n)
  moves[cbind(1:n, pmin(1:n + 1, n))] <- p
  down <- cbind(1:n, pmax(1:n - 1, 1))
  moves[down] <- moves[down] + 1 - p
  moves
}

# The discounted occupancy of each state of `p`, by a dense solve.
discounted_shares <- function(p, gamma, start = 1) {
  solve(diag(nrow(p)) - gamma * t(p), (1 - gamma) * diag(nrow(p))[, start])
}

# Walks on a 5 by 5 grid from its centre, one fair and one with a drift. At
# gamma = 0.9 they are 0.08216952 apart.
drifting_grids <- function() {
  grid <- function(p) {
    line <- bounded_walk(5, p)
    moves <- (kronecker(line, diag(5)) + kronecker(diag(5), line)) / 2
    markov_chain(moves, start = 13)
  }
  values <- c(outer(1:5, 1:5, "+")) / 10
  list(x = grid(0.5), y = grid(0.6), cost = list(values, values))
}

# Evaluates `code` without the package's warnings.
unwarned <- function(code) suppressWarnings(code, classes = "ergodic_warning")

# Expects that `fit` has settled, with bounds that hold the plug-in value. Its
# costs must lie in [0, 1].
expect_certified <- function(fit) {
  testthat::expect_true(fit$converged)
  testthat::expect_lte(fit$bounds[["lower"]], fit$plug_in + 1e-10)
  testthat::expect_gte(fit$bounds[["upper"]], fit$plug_in - 1e-10)
  testthat::expect_lte(diff(range(fit$bounds, fit$distance)), 0.002)
}
