# Models for the tests, and their paths by plain R.

two_states <- function(a, b) {
  markov_chain(rbind(c(1 - a, a), c(b, 1 - b)), c("dry", "wet"))
}
seasons <- varying_chain(
  list(winter = two_states(0.5, 0.2), summer = two_states(0.1, 0.7)), "season"
)

# Death is `excess` times as likely as in the plain model.
health_by_age <- function(excess = 1) {
  varying_chain(function(age) {
    death <- excess * 0.01 * 1.08^(age - 50) * c(1, 3)
    living <- rbind(c(0.85, 0.15), c(0.2, 0.8)) * (1 - death)
    markov_chain(
      rbind(cbind(living, death, deparse.level = 0), c(0, 0, 1)),
      c("well", "ill", "dead")
    )
  }, by = "age")
}

illness_rates <- rbind(c(-0.3, 0.25, 0.05), c(0.2, -0.5, 0.3), c(0, 0, 0))
illness <- continuous_chain(illness_rates, c("well", "ill", "dead"))

# exp(Q t), by its eigenvalues.
by_eigenvalues <- function(rates, t) {
  parts <- eigen(rates)
  Re(parts$vectors %*% diag(exp(t * parts$values)) %*% solve(parts$vectors))
}

second_order <- local({
  wet <- rbind(c(0.1, 0.5), c(0.3, 0.8))
  higher_order_chain(array(c(1 - wet, wet), c(2, 2, 2)), c("dry", "wet"))
})

# `paths` (trajectories) with only the `rows` (logical) of their codes.
keep_rows <- function(paths, rows) {
  sizes <- unclass(paths)$lengths
  paths$lengths <- tabulate(
    rep(seq_along(sizes), sizes)[rows], length(sizes)
  ) + 0
  paths$codes <- paths$codes[rows]
  paths$times <- paths$times[rows]
  paths$covariates <- paths$covariates[rows, , drop = FALSE]
  paths
}

# `paths` whose recording stops at the first entry to their last state.
until_death <- function(paths) {
  dead <- paths$codes == length(paths$states)
  first <- sequence(paths$lengths) == 1
  keep_rows(paths, first | !c(FALSE, dead[-length(dead)]))
}

ageing_panel <- function(model, n, length = 8) {
  ages <- sequence(rep(length, n), sample(50:70, n, TRUE))
  simulate(model, n, length = length, covariates = list(age = ages))
}

random_visits <- function(n, visits = 6) {
  lapply(seq_len(n), \(i) cumsum(c(0, stats::runif(visits - 1, 0.3, 2))))
}

# `n` paths of 5 states. A share `stayers` never move, and the rest follow
# `movers`. All start evenly, so if `movers` keeps that, the population's matrix
# is the mixture.
with_stayers <- function(n, movers, stayers = 0.4, weights = NULL) {
  size <- length(movers$states)
  paths <- simulate(movers, n, length = 5, start = rep(1 / size, size))
  stay <- rep(stats::runif(n) < stayers, each = 5)
  paths$codes[stay] <- rep(
    paths$codes[sequence(paths$lengths) == 1], each = 5
  )[stay]
  paths$weights <- weights
  paths
}

# count_paths() with `strata` by any `keys`, and a design without them.
count_strata <- function(paths, keys) {
  counts <- count_paths(paths)
  counts$strata <- sum_moves(strata_moves(paths, keys))
  counts
}
