# The gradient of the distance, fitting by it, and lumping, on one thread.
#
#   Rscript tools/bench/distance_uses.R [gradient] [fit] [exact] [approximate]

library(ergodic)
source("tools/bench/timing.R")
source("tests/testthat/helper-distances.R")
source("tests/testthat/helper-lumping.R")
options(ergodic.threads = 1L, cli.progress_show_after = Inf)
# nolint start: object_usage_linter.

# `moves` (matrix) with random chances in place of its own, which breaks ties.
reweigh <- function(moves) {
  moves <- as.matrix(moves)
  prop.table((moves > 0) * stats::runif(length(moves), 0.2, 1), 1)
}

# Each gives a chain on about `n` (number) states.
shapes <- list(
  dense = function(n) reweigh(generic_chain(n)),
  walk = function(n) reweigh(bounded_walk(n, 0.5)),
  grid = function(n) reweigh(gridworld(round(sqrt(n))))
)

# The widest gap between the gradient and central differences, on two chains
# from `shape` (function) at `gamma` (number). Costs lie in [0, 1].
gradient_gap <- function(shape, gamma) {
  chains <- list(x = shape(sample(4:30, 1)), y = shape(sample(4:30, 1)))
  cost <- outer(
    stats::runif(nrow(chains$x)), stats::runif(nrow(chains$y)),
    function(a, b) abs(a - b)
  )
  solve <- function(chains, ...) {
    bisimulation_distance(chains$x, chains$y, cost, gamma, ...)
  }
  slopes <- solve(chains, gradient = TRUE)$gradient
  max(vapply(c("x", "y"), function(side) {
    change <- reweigh(chains[[side]]) - reweigh(chains[[side]])
    at <- function(step) {
      chains[[side]] <- chains[[side]] + step * change
      solve(chains)$distance
    }
    abs(sum(slopes[[side]] * change) - (at(1e-6) - at(-1e-6)) / 2e-6)
  }, 0))
}

study_gradient <- function() {
  sizes <- list(dense = c(10, 50), walk = c(100, 1000), grid = c(100, 900))
  for (name in names(shapes)) {
    gaps <- vapply(rep(c(0.5, 0.9, 0.99), 20), function(gamma) {
      gradient_gap(shapes[[name]], gamma)
    }, 0)
    cat(sprintf("%s: widest gap %.2g\n", name, max(gaps)))
    for (n in sizes[[name]]) {
      x <- markov_chain(shapes[[name]](n))
      y <- markov_chain(shapes[[name]](n))
      time <- function(gradient) {
        seconds(function() {
          bisimulation_distance(x, y, list(1:n, 1:n), gradient = gradient)
        }, 2L)
      }
      report_ratio(
        paste("A solve, against one with the gradient:", name, n),
        time(FALSE), time(TRUE), 2
      )
    }
  }
}

# Each chain is a member of the family with every state split in three, so the
# least distance is zero.
study_fit <- function() {
  for (n in 2:4) {
    free <- function(par) prop.table(exp(cbind(0, matrix(par, n))), 1)
    of <- rep(seq_len(n), 3)
    runs <- replicate(10, {
      truth <- shapes$dense(n)
      fit <- nearest_chain(
        split_chain(truth, of), free, stats::rnorm(n * (n - 1)), list(of, 1:n)
      )
      c(max(abs(as.matrix(fit$chain) - truth)), nrow(fit$trace))
    })
    cat(sprintf(
      "%2d parameters: worst entry off by %.2g, median of %.0f solves\n",
      n * (n - 1), max(runs[1, ]), stats::median(runs[2, ])
    ))
  }
}

# Each gives the `moves` and `values` of a sparse chain on 1e6 states.
large_cases <- list(
  "1,000 blocks of copies" = function() {
    block <- rep(1:1000, 1000)
    leads <- matrix(sample(1000, 4000, TRUE), 1000)[block, ]
    chances <- prop.table(matrix(stats::runif(4000), 1000), 1)[block, ]
    to <- leads + 1000 * sample(0:999, 4e6, TRUE)
    list(
      moves = Matrix::sparseMatrix(rep(1:1e6, 4), c(to),
        x = c(chances), dims = c(1e6, 1e6)
      ),
      values = block %% 2
    )
  },
  "a grid with one goal" = function() {
    list(moves = gridworld(1000), values = 1:1e6 == 1)
  },
  "a ring with one goal" = function() {
    to <- c(2:1e6, 1, 1e6, 1:999999)
    list(
      moves = Matrix::sparseMatrix(rep(1:1e6, 2), to, x = 0.5),
      values = 1:1e6 == 1
    )
  },
  "a random graph" = function() {
    list(
      moves = Matrix::sparseMatrix(rep(1:1e6, 4), sample(1e6, 4e6, TRUE),
        x = 0.25, dims = c(1e6, 1e6)
      ),
      values = sample(2, 1e6, TRUE)
    )
  }
)

study_exact <- function() {
  for (name in names(large_cases)) {
    case <- large_cases[[name]]()
    chain <- markov_chain(case$moves)
    n_groups <- nlevels(lump_states(chain, case$values)$groups)
    report_ratio(
      sprintf("Classes, against lumping %s to %d", name, n_groups),
      seconds(function() communicating_classes(chain)),
      seconds(function() lump_states(chain, case$values)), 5
    )
  }
}

# The certified error beside the true gap in discounted values, which it bounds.
study_approximate <- function() {
  shares <- replicate(300, {
    chain <- sample(c(shapes, tied_chain), 1)[[1]](sample(9:25, 1))
    values <- round(stats::runif(nrow(chain)), sample(0:2, 1))
    gamma <- sample(c(0.5, 0.9, 0.99), 1)
    lumped <- lump_states(chain, values, k = sample(2:6, 1), gamma = gamma)
    small <- discounted_values(lumped$chain, lumped$values, gamma)
    gaps <- abs(discounted_values(chain, values, gamma) - small[lumped$groups])
    c(any(gaps > lumped$errors + 1e-12), max(gaps) / (lumped$error + 1e-12))
  })
  cat(sprintf(
    "Bound broken in %d of 300. The gap is a median %.2f of it, at most %.3f\n",
    sum(shares[1, ]), stats::median(shares[2, ]), max(shares[2, ])
  ))
}

studies <- list(
  gradient = study_gradient, fit = study_fit, exact = study_exact,
  approximate = study_approximate
)
asked <- commandArgs(trailingOnly = TRUE)
for (study in if (length(asked) > 0L) studies[asked] else studies) {
  set.seed(1)
  study()
}
# nolint end
