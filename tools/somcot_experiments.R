# The four experiments of Calo and others (2025), at full size, under
# automatic steps and under minibatch steps.
#
#   Rscript tools/somcot_experiments.R [blocks] [selection] [pendulum] [walks]
#
# They are reconstructions from a description of the paper, so details differ.
# The pendulum uses a fixed swing-up controller in place of the paper's learned
# policy. The script stops with an error if a finding fails.

library(ergodic)
source("tools/bench/distance_families.R")
options(cli.progress_show_after = Inf)

gamma <- 0.95
values <- end_values(10)
biases <- 1:9 / 10
walks <- lapply(biases, walk_chain, n = 10)
fair <- walks[[5L]]
rules <- c(auto = "auto", minibatch = "minibatch")

# A row for each rule, on the same samples `x` and `y` at this `cost` (list).
# `describe` (function of a fit) gives further columns. Small samples bring
# warnings, and are here on purpose.
estimate <- function(x, y, cost, describe = function(fit) NULL) {
  do.call(rbind, lapply(unname(rules), function(steps) {
    fit <- suppressWarnings(somcot(x, y, cost, steps = steps))
    data.frame(c(
      fit[c("steps", "distance", "plug_in", "rounds")],
      one_pass = c(fit$one_pass[["estimate"]], NA)[1L], describe(fit)
    ))
  }))
}

# For each rule, the one of `candidates` (numeric) that is nearest in `found`,
# their rows from estimate().
nearest <- function(candidates, found) {
  vapply(split(found$distance, found$steps), \(d) candidates[which.min(d)], 0)
}

# A walk, against a copy that also carries a noise variable with five values.
blocks <- function() {
  block <- rep(1:10, each = 5)
  copy <- kronecker(fair, matrix(0.2, 5, 5))
  recovery <- function(fit) {
    list(
      encoded = sum(max.col(fit$encoder, "first") == block, na.rm = TRUE),
      decoded = mean(diag(rowsum(t(fit$decoder), block)), na.rm = TRUE)
    )
  }
  found <- do.call(rbind, lapply(c(1e3, 1e4, 1e5), function(n) {
    cbind(samples = n, estimate(
      sample_occupancy(fair, n, gamma), sample_occupancy(copy, n, gamma),
      list(values, values[block]), recovery
    ))
  }))
  print(found, digits = 2L)
  stopifnot(found$encoded[found$samples == 1e5] == 50L)
}

# Which of nine biased walks is nearest to samples of the fair one?
selection <- function() {
  for (n in c(1e3, 1e4)) {
    right <- rowSums(0.5 == replicate(20L, {
      seen <- sample_occupancy(fair, n, gamma)
      nearest(biases, do.call(rbind, lapply(walks, function(walk) {
        estimate(seen, sample_occupancy(walk, n, gamma), list(values, values))
      })))
    }))
    cat(sprintf(
      "%g samples, %s: the true bias in %d of 20\n", n, names(right), right
    ), sep = "")
  }
  stopifnot(right == 20L)
}

# One step of each pendulum in `state` (list) under `gravity` (number). The
# `angle` is zero when it is upright.
pendulum_step <- function(state, gravity) {
  angle <- state$angle
  speed <- state$speed
  height <- cos(angle)
  torque <- 4 * ((speed^2 / 2 + 14.7 * (height - 1)) * speed <= 0) - 2
  up <- height > 0.85
  torque[up] <- pmax(pmin(-10 * angle[up] - 2 * speed[up], 2), -2)
  torque <- torque + stats::rnorm(length(angle), sd = 0.5)
  push <- 1.5 * gravity * sin(angle) + 3 * torque
  speed <- pmax(pmin(speed + 0.05 * push, 8), -8)
  list(angle = (angle + 0.05 * speed + pi) %% (2 * pi) - pi, speed = speed)
}

# Which of 7 by 7 bins holds each pendulum in `state` (list).
pendulum_bin <- function(state) {
  bin <- function(value, limit) pmin(floor(3.5 * (value / limit + 1)), 6)
  7 * bin(state$angle, pi) + bin(state$speed, 8) + 1
}

# `n` (number) occupancy samples at `gravity` and `discount` (numbers). The
# pendulums run side by side, and each step is the last for a share of them.
pendulum_samples <- function(gravity, n = 1e5, discount = 0.99) {
  state <- list(angle = rep(3, n), speed = numeric(n))
  start <- pendulum_bin(state)[1L]
  from <- to <- numeric(n)
  running <- seq_len(n)
  while (length(running) > 0L) {
    moved <- pendulum_step(state, gravity)
    last <- stats::runif(length(running)) > discount
    from[running[last]] <- pendulum_bin(lapply(state, `[`, last))
    to[running[last]] <- pendulum_bin(lapply(moved, `[`, last))
    state <- lapply(moved, `[`, !last)
    running <- running[!last]
  }
  sample_occupancy(data.frame(from, to),
    gamma = discount, start = start, states = 1:49
  )
}

# Which gravity is nearest to samples at 9.8?
pendulum <- function() {
  centres <- -3:3 * 2 / 7
  loss <- rep((pi * centres)^2, each = 7) + 0.1 * (8 * centres)^2
  cost <- rep(list(loss / max(loss)), 2L)
  gravities <- c(6, 8, 9, 9.8, 11, 12, 14)
  seen <- pendulum_samples(9.8)
  found <- do.call(rbind, lapply(gravities, function(gravity) {
    cbind(gravity, estimate(seen, pendulum_samples(gravity), cost))
  }))
  print(found, digits = 2L)
  stopifnot(nearest(gravities, found) == 9.8)
}

# All distances among the nine walks, each from eight starts.
all_walks <- function() {
  compare <- function(chains, ...) {
    suppressWarnings(distance_matrix(chains, ...,
      cost = list(values, values), gamma = gamma, start = starts
    ))
  }
  chains <- rep(walks, each = 8)
  starts <- rep(2:9, 9)
  exact <- compare(chains)
  for (n in c(1e3, 1e4)) {
    samples <- Map(sample_occupancy, chains, n, gamma, starts)
    for (steps in rules) {
      found <- compare(samples, "somcot", steps = steps)
      agreement <- stats::cor(found, exact, method = "spearman")
      cat(sprintf(
        "%g samples, %s: rank correlation %.4f, mean error %.4f, worst %.4f\n",
        n, steps, agreement, mean(abs(found - exact)), max(abs(found - exact))
      ))
      stopifnot(agreement > 0.99)
    }
  }
}

experiments <- list(
  blocks = blocks, selection = selection, pendulum = pendulum, walks = all_walks
)
wanted <- commandArgs(trailingOnly = TRUE)
if (length(wanted) == 0L) wanted <- names(experiments)
for (name in match.arg(wanted, names(experiments), several.ok = TRUE)) {
  cat("\n==", name, "\n")
  set.seed(1)
  experiments[[name]]()
}
