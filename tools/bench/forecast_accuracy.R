# The largest relative error of any entry of the committor, rewards, all hitting
# times and forecasts, on stiff chains with closed forms. It is that of the
# worse of the dense and the sparse form, beside markovchain's.
#
#   Rscript tools/bench/forecast_accuracy.R

library(ergodic)
suppressPackageStartupMessages(library(markovchain))
chains <- new.env()
sys.source("tools/bench/analytics_chains.R", chains)
set.seed(1)

# Prints one line for `case` (string): the errors on `x` (matrix) of `ours` and
# of `peer` (functions of a chain), where `truth` (numeric) is positive.
report <- function(case, x, truth, ours, peer = NULL) {
  x <- as.matrix(x)
  dimnames(x) <- rep(list(seq_len(nrow(x))), 2L)
  error <- function(value) max(abs(as.double(value) / truth - 1)[truth > 0])
  chain <- markov_chain(x)
  sparse <- markov_chain(as.matrix(chain, sparse = TRUE))
  own <- max(error(ours(chain)), error(ours(sparse)))
  theirs <- if (!is.null(peer)) {
    tryCatch(
      sprintf("%.1e", error(peer(new("markovchain", transitionMatrix = x)))),
      error = function(failure) "fails"
    )
  }
  cat(sprintf("%-58s %.1e  markovchain %s\n", case, own, toString(theirs)))
  stopifnot(own < 1e-10)
}

# A dense block of 300 states, which leaks to two more that absorb.
leaky <- rbind(cbind(chains$dense(300), 1e-20, 3e-20), diag(302)[301:302, ])
queue <- chains$birth_death(60, 0.1, 0.4)
climbs <- (4^(1:59) - 1) / 0.3
falls <- (1 - 0.25^(59:1)) / 0.3
queue_times <- outer(1:60, 1:60, Vectorize(function(i, j) {
  if (i < j) sum(climbs[i:(j - 1)]) else sum(falls[j + seq_len(i - j) - 1])
}))

report(
  "Committor, gambler's ruin, chances to 1e-59",
  chains$birth_death(61, 0.05, 0.5), (10^(0:60) - 1) / (1e60 - 1),
  \(x) hitting_probabilities(x, 61, 1), \(x) committorAB(x, 61, 1)
)
report(
  "Committor, 300 states, exits of 1e-20", leaky, c(rep(0.25, 300), 1, 0),
  \(x) hitting_probabilities(x, 301, 302), \(x) committorAB(x, 301, 302)
)

report(
  "All pairs, birth-death, times to 1e36", queue, queue_times,
  hitting_times, meanFirstPassageTime
)
# Two blocks of 150 states, in each of which the next state is uniform.
e <- 1e-20
same <- diag(2) %x% matrix(1, 150, 150)
report(
  "All pairs, two blocks coupled by 1e-20", (same + e * (1 - same)) / 150,
  ifelse(same == 1, 300, 300 + 1 / e) * (1 - diag(300)),
  hitting_times, meanFirstPassageTime
)
report(
  "Kemeny's constant, birth-death", queue,
  sum(1 / (0.5 - 0.4 * cos(1:59 * pi / 60))), kemeny_constant,
  \(x) sum(steadyStates(x) * meanFirstPassageTime(x)[1L, ])
)

# Each state is left upward once more than it is entered from above.
report(
  "Reward, visits to the first state, to 1e36", queue,
  c(rev(cumsum(4^(58:0))) / 0.1, 0),
  \(x) expected_reward(x, 1:60 == 1, target = 60)
)
report(
  "Reward, 300 states, exits of 1e-20", leaky, c(rep(2.5e19, 300), 0, 0),
  \(x) expected_reward(x, 1:302 <= 300), \(x) c(meanAbsorptionTime(x), 0, 0)
)
gamma <- 1 - 2^-50
report(
  "Reward, discount of 1 - 1e-15, moves of 1e-20", rbind(c(1, e), c(e, 1)),
  c(gamma * e, 2^-50 + gamma * e) / (2^-50 * (2^-50 + 2 * gamma * e)),
  \(x) expected_reward(x, 0:1, gamma)
)
report(
  "Reward, horizon of 1e15, moves of 1e-15", rbind(c(1 - 1e-15, 1e-15), 0:1),
  c(-expm1(1e15 * log1p(-1e-15)) * 1e15, 0),
  \(x) expected_reward(x, 1:0, horizon = 1e15)
)

births <- chains$birth_death(51, 1e-4, 0)
report(
  "Forecast, 50 steps, chances to 1e-200", births, dbinom(0:50, 50, 1e-4),
  \(x) as.matrix(predict(x, 1, 50))["50", ], \(x) (x^50)[1L, ]
)
report(
  "Passage times, 1,000 steps, chances to 1e-200", births,
  pbinom(49, 0:1000, 1e-4, lower.tail = FALSE),
  \(x) as.matrix(passage_times(x, 51, 1000, start = 1)),
  \(x) c(0, cumsum(firstPassage(x, "1", 1000)[, 51L]))
)
