# Data for the tests of fits.

# Illness with recovery, and death.
recovery_rates <- function() {
  labelled_rows(
    c("well", "ill", "dead"), -0.35, 0.3, 0.05, 0.2, -0.6, 0.4, 0, 0, 0
  )
}

# The state at each of `times` of a path that has `rates`, by drawing its jumps.
# A death ends the path, at its exact time. With `every_move`, the rows are the
# jumps themselves, and the last of `times`.
one_history <- function(rates, times, every_move) {
  states <- 1
  jumps <- 0
  while (rates[states[1], states[1]] < 0) {
    at <- jumps[1] + stats::rexp(1, -rates[states[1], states[1]])
    if (at > max(times)) break
    chances <- pmax(rates[states[1], ], 0)
    states <- c(sample.int(nrow(rates), 1, prob = chances), states)
    jumps <- c(at, jumps)
  }
  dead <- rates[states[1], states[1]] == 0
  if (every_move) times <- c(rev(jumps), max(times))
  if (dead) times <- c(times[times < jumps[1]], jumps[1])
  list(
    time = times,
    state = rownames(rates)[rev(states)[findInterval(times, rev(jumps))]]
  )
}

# A long table of `n` patients seen at irregular times.
patient_visits <- function(n, rates = recovery_rates(), every_move = FALSE) {
  visits <- as.data.frame(data.table::rbindlist(lapply(seq_len(n), function(i) {
    one_history(rates, cumsum(c(0, stats::runif(5, 0.3, 1.5))), every_move)
  }), idcol = "id"))
  visits$arm <- c("a", "b")[1 + visits$id %% 2]
  visits
}

# `visits` is sorted, and skips no period.
visit_paths <- function(visits, covariates = NULL, weight = NULL) {
  paths <- suppressMessages(trajectories(visits))
  if (!is.null(covariates)) paths$covariates <- visits[covariates]
  if (!is.null(weight)) paths$weights <- visits[[weight]][path_begins(paths)]
  paths
}

fit_visits <- function(visits, ..., states = rownames(recovery_rates())) {
  fit_chain(visits,
    id = "id", time = "time", state = "state", states = states,
    continuous = TRUE, ...
  )
}
