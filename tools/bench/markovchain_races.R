# What markovchain.R times: our call, and the peer's call for the same answer.
# Ours start from a bare matrix `x`, and so include its checks. The peer's
# object `m` is built outside the timing.

# nolint start: object_usage_linter.

# An environment of inputs that come from `x` (matrix or dgCMatrix). Each is
# made when a race first needs it.
inputs_of <- function(x) {
  n <- nrow(x)
  states <- as.character(seq_len(n))
  dimnames(x) <- list(states, states)
  full <- as.matrix(x)
  as_peer <- \(x) new("markovchain", transitionMatrix = as.matrix(x))
  ends <- c(1L, n)
  reward <- seq_len(n) / n
  groups <- rep(c("odd", "even"), length.out = n)
  file <- tempfile(fileext = ".csv")
  delayedAssign("m", as_peer(x))
  delayedAssign("chain", markov_chain(x))
  delayedAssign("ending", {
    stopped <- x
    stopped[ends, ] <- diag(n)[ends, ]
    stopped
  })
  delayedAssign("m_ending", as_peer(ending))
  delayedAssign("rates", x - if (isS4(x)) Matrix::Diagonal(n) else diag(n))
  delayedAssign("m_rates", new("ctmc",
    states = states, byrow = TRUE, generator = as.matrix(rates)
  ))
  delayedAssign("embedded", as.matrix(continuous_chain(rates)^0.5))
  delayedAssign("written", {
    toFile(m, saved <- tempfile(fileext = ".csv"))
    saved
  })
  delayedAssign("path", as.character(simulate(chain, length = 1e5)[[1L]]))
  delayedAssign("halves", unname(split(path, seq_along(path) > 5e4)))
  delayedAssign("panel", matrix(path, ncol = 10L, byrow = TRUE))
  delayedAssign("jumps", rctmc(1e4, m_rates))
  delayedAssign("events", data.frame(
    id = 1L, time = jumps[[2L]], state = jumps[[1L]]
  ))
  environment()
}

# The answers of `ours` and `peer` (calls) must agree if `checked` (logical).
race <- function(ours, peer, checked = TRUE) {
  list(calls = substitute(list(ours, peer)), checked = checked)
}

on_large_chains <- list(
  "Checking a matrix" = race(markov_chain(x), as_peer(full), FALSE),
  "Stationary distribution" = race(stationary_distribution(x), steadyStates(m)),
  "Mean return times" = race(
    1 / stationary_distribution(x), meanRecurrenceTime(m)
  ),
  "Hitting times, one target" = race(
    hitting_times(x, 1)[-1L], meanFirstPassageTime(m, "1")
  ),
  "Hitting times, all pairs" = race(hitting_times(x), meanFirstPassageTime(m)),
  "Kemeny's constant" = race(kemeny_constant(x), kemenyConstant(m)),
  "Committor" = race(hitting_probabilities(x, 1, n), committorAB(m, 1, n)),
  "Hitting probabilities" = race(
    hitting_probabilities(ending, 1), hittingProbabilities(m_ending, "1")
  ),
  "Absorption probabilities" = race(
    absorption_probabilities(ending), absorptionProbabilities(m_ending)
  ),
  "Time to absorption" = race(
    hitting_times(ending, ends)[-ends], meanAbsorptionTime(m_ending)
  ),
  "Spectral gap" = race(spectral_gap(x), spectralGap(m)),
  "Three implied timescales" = race(
    as.matrix(implied_timescales(x)), impliedTimescales(m)[1:3]
  ),
  "Entropy rate" = race(entropy_rate(x), entropyRate(m, exp(1))),
  "Reversibility" = race(is_reversible(x), is.reversible(m)),
  "Communicating classes" = race(
    max(communicating_classes(ending)$class),
    length(communicatingClasses(m_ending))
  ),
  "Transient states" = race(
    which(!communicating_classes(ending)$closed), transientStates(m_ending)
  ),
  "Irreducibility" = race(
    all(communicating_classes(x)$class == 1L), is.irreducible(m)
  ),
  "Period" = race(communicating_classes(x)$period[1L], period(m)),
  "Forecast, 100 steps" = race(
    as.matrix(predict(markov_chain(x), "1", 100)), redistribute(m, 100, "1")
  ),
  "First passage, 100 steps" = race(
    diff(as.matrix(passage_times(x, 2, 100, start = 1))),
    firstPassageMultiple(m, "1", "2", 100)
  ),
  "Rewards, 100 steps" = race(
    expected_reward(x, reward, horizon = 101), expectedRewards(m, 100, reward)
  ),
  "16th power" = race(as.matrix(markov_chain(x)^16), (m^16)@transitionMatrix),
  "Lumping into given groups" = race(
    lump_states(x, groups = groups), lump(m, split(states, groups), TRUE), FALSE
  ),
  "Simulating 100,000 steps" = race(
    simulate(markov_chain(x), length = 1e5), rmarkovchain(1e5, m), FALSE
  ),
  "Rates: hitting time" = race(
    hitting_times(continuous_chain(rates), n)[1L], ExpectedTime(m_rates, 1, n)
  )
)

on_middling_chains <- list(
  "Mixing time" = race(mixing_time(x), mixingTime(m, maxIter = 1e5)),
  "Summary" = race(
    summary(markov_chain(x)), capture.output(summary(m, details = TRUE)), FALSE
  ),
  "Writing a CSV file" = race(write_chain(x, file), toFile(m, file), FALSE),
  "Reading a CSV file" = race(
    as.matrix(read_chain(written)), fromFile(written)@transitionMatrix
  ),
  "Rates: stationary distribution" = race(
    stationary_distribution(continuous_chain(rates)), steadyStates(m_rates)
  ),
  "Rates: matrix at a time" = race(
    as.matrix(continuous_chain(rates)^2.5), probabilityatT(m_rates, 2.5)
  ),
  "Rates from a matrix" = race(
    as.matrix(continuous_chain(markov_chain(embedded))),
    transition2Generator(embedded)
  )
)

on_data <- list(
  "Counting" = race(transition_counts(path), createSequenceMatrix(path), FALSE),
  "Fitting, with intervals" = race(
    confint(fit_chain(path)), markovchainFit(path), FALSE
  ),
  "Fitting with a prior" = race(
    fit_chain(path, prior = 1), markovchainFit(path, "laplace", laplacian = 1),
    FALSE
  ),
  "Fitting by period" = race(
    fit_chain(trajectories(panel), by = "time"), markovchainListFit(panel),
    FALSE
  ),
  "Fitting rates to 10,000 jumps" = race(
    fit_chain(events,
      id = "id", time = "time", state = "state", continuous = TRUE,
      timed = TRUE
    ), ctmcFit(jumps), FALSE
  ),
  "Choosing the order" = race(
    select_order(path, 2), selectOrder(path, 2), FALSE
  ),
  "Identity test" = race(
    identity_test(path, x, "g", asymptotic = TRUE)$statistic,
    verifyEmpiricalToTheoretical(path, m, verbose = FALSE)$statistic
  ),
  "Identity test, 19 replicates" = race(
    identity_test(path, x, replicates = 19),
    verifyEmpiricalToTheoretical(path, m, "simulation", 19, verbose = FALSE),
    FALSE
  ),
  "Two samples" = race(
    homogeneity_test(halves[[1L]], halves[[2L]],
      method = "g", asymptotic = TRUE
    )$statistic, verifyHomogeneity(halves, verbose = FALSE)$statistic
  ),
  "Two samples, 19 replicates" = race(
    homogeneity_test(halves[[1L]], halves[[2L]], replicates = 19),
    verifyHomogeneity(halves, "simulation", 19, verbose = FALSE), FALSE
  ),
  "Four periods" = race(
    homogeneity_test(path, periods = 4, asymptotic = TRUE),
    assessStationarity(path, 4, verbose = FALSE), FALSE
  ),
  "Independence" = race(
    order_test(path, 0, "pearson", asymptotic = TRUE)$statistic,
    assessIndependence(path, verbose = FALSE)$statistic
  ),
  "Markov property" = race(
    order_test(path, asymptotic = TRUE)$statistic,
    verifyMarkovProperty(path, verbose = FALSE)$statistic
  )
)
# nolint end

groups <- list(
  list(states = 1000L, races = on_large_chains),
  list(states = 100L, races = on_middling_chains),
  list(states = 30L, races = on_data)
)
