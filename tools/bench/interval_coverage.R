# The coverage and the width of chain_interval()'s 95% intervals, and how often
# a fit is warned about.
#
#   Rscript tools/bench/interval_coverage.R [pattern] [runs] [draws]

library(ergodic)
options(cli.progress_show_after = Inf)
arguments <- commandArgs(trailingOnly = TRUE)
pattern <- c(arguments, "")[1L]
runs <- as.numeric(c(arguments[-1L], 200)[1L])
draws <- as.numeric(c(arguments[-(1:2)], 199)[1L])

# The mixing time of `p` (matrix), whose stationary distribution is `mass`.
mixing_by_squares <- function(p, mass) {
  limit <- rep(mass, each = nrow(p))
  far <- function(x) max(.rowSums(abs(x - limit), nrow(p), nrow(p))) > 0.5
  squares <- list(p)
  while (far(squares[[1L]])) {
    squares <- c(list(squares[[1L]] %*% squares[[1L]]), squares)
  }
  time <- 0
  power <- diag(nrow(p))
  for (square in squares) {
    longer <- power %*% square
    time <- 2 * time + far(longer)
    if (time %% 2 == 1) power <- longer
  }
  time + 1
}

# The last state's mass, the gap, the mixing time, and the time from the first
# state to the last. Base R is quicker on tiny chains, where it can be trusted.
long_run <- function(chain) {
  p <- unname(chain$matrix)
  d <- nrow(p)
  gap <- 1 - Mod(eigen(p, FALSE, only.values = TRUE)$values[2L])
  mass <- if (gap > 1e-7) solve(t(diag(d) - p + 1), rep(1, d))
  if (gap <= 1e-7 || mass[d] < 1e-7) {
    return(c(
      stationary_distribution(chain, 1)[[d]], spectral_gap(chain, 1),
      mixing_time(chain, threads = 1), hitting_times(chain, d)[[1L]]
    ))
  }
  times <- solve(diag(d - 1L) - p[-d, -d], rep(1, d - 1L))
  c(mass[d], gap, mixing_by_squares(p, mass), times[1L])
}

# Prints how the intervals for `fun` (function) of fits from `fitter` (function)
# cover its values for `truth` (model). Widths are medians, relative to those.
study <- function(name, truth, fitter, fun = long_run) {
  if (!grepl(pattern, name)) {
    return(invisible())
  }
  set.seed(sum(utf8ToInt(name)))
  true <- as.vector(fun(truth))
  results <- replicate(runs, simplify = FALSE, {
    fit <- suppressWarnings(suppressMessages(fitter()))
    warned <- FALSE
    found <- withCallingHandlers(
      suppressMessages(chain_interval(fit, fun, draws = draws)),
      ergodic_warning = function(warning) {
        warned <<- TRUE
        invokeRestart("muffleWarning")
      }
    )
    covered <- found$lower <= true & true <= found$upper
    cbind(
      covered, either = covered | warned, warned,
      width = ifelse(is.finite(found$upper), found$upper - found$lower, Inf)
    )
  })
  results <- simplify2array(results)
  over_runs <- function(what, f) apply(results[, what, , drop = FALSE], 1L, f)
  percent <- function(what) sprintf("%.1f", 100 * over_runs(what, mean))
  cat(sprintf(
    "%-44s covered %s | or warned %s | warned %s | width %s\n", name,
    toString(percent("covered")), toString(percent("either")),
    percent("warned")[1L],
    toString(signif(over_runs("width", stats::median) / true, 2L))
  ))
}

# A study of one path of `chain` that lasts this many `relaxations` (number).
# The dots go to fit_chain().
path_study <- function(name, chain, relaxations, ...) {
  length <- ceiling(relaxations / spectral_gap(chain))
  name <- sprintf("%s, %g (%g steps)", name, relaxations, length)
  study(name, chain, function() {
    fit_chain(simulate(chain, length = length), states = chain$states, ...)
  })
}

# Metropolis's walk on `d` (number) points of two wells of this `depth`.
double_well <- function(d, depth) {
  energy <- depth * (seq(-1.2, 1.2, length.out = d)^2 - 1)^2
  p <- 0.5 * pmin(exp(outer(energy, energy, `-`)), 1) *
    (abs(outer(1:d, 1:d, `-`)) == 1)
  markov_chain(p + diag(1 - rowSums(p)))
}

random_rows <- function(d, hold) {
  p <- matrix(stats::rexp(d^2), d)
  markov_chain(hold * diag(d) + (1 - hold) * p / rowSums(p))
}

set.seed(1)
shift <- diag(6)[c(2:6, 1L), ]
well <- double_well(11, 4)
chains <- list(
  "two states" = markov_chain(rbind(c(0.98, 0.02), c(0.05, 0.95))),
  "two equal states" = markov_chain(rbind(c(0.99, 0.01), c(0.01, 0.99))),
  "fast, 6 states" = random_rows(6, 0),
  "sticky, 6 states" = random_rows(6, 0.9),
  "lazy cycle" = markov_chain(0.5 * diag(6) + 0.25 * (shift + t(shift))),
  "double well" = well
)
for (name in names(chains)) path_study(paste("path:", name), chains[[name]], 50)
path_study("path: double well, allowed", well, 50, allowed = well$matrix > 0)
path_study("long: sticky, 6 states", chains[["sticky, 6 states"]], 1000)
for (relaxations in c(2, 10, 25)) {
  path_study("short: two states", chains[["two states"]], relaxations)
  path_study("short: double well", well, relaxations,
    allowed = well$matrix > 0
  )
}
path_study("kind: reversible cycle", chains[["lazy cycle"]], 50,
  reversible = TRUE
)

sticky <- chains[["sticky, 6 states"]]
study("panel: 200 units over 5 steps", sticky, function() {
  fit_chain(simulate(sticky, 200, length = 6, start = rep(1 / 6, 6)))
})

# A cohort of 250 obligors in each grade, of whom `expected` (number) of the
# best default within the year. If they are `unseen`, such samples only are
# kept.
default_study <- function(expected, unseen = FALSE) {
  file <- system.file("extdata", "rating_table.csv", package = "ergodic")
  p <- as.matrix(suppressMessages(
    read_chain(file, absorbing = "D", drop = "NR")
  ))
  p[1L, "D"] <- expected / 250
  p[1L, 1L] <- 1 - sum(p[1L, -1L])
  fitter <- function() {
    repeat {
      counts <- t(apply(p, 1L, stats::rmultinom, n = 1L, size = 250))
      if (!unseen || counts[1L, ncol(p)] == 0) break
    }
    dimnames(counts) <- dimnames(p)
    fit_chain(transition_counts(counts, design = "cohort"), absorbing = "D")
  }
  five_years <- function(chain) {
    two <- chain$matrix %*% chain$matrix
    (two %*% two %*% chain$matrix)[c(1L, 2L, 5L), "D"]
  }
  name <- paste("default:", expected, "expected", if (unseen) "and none seen")
  study(name, markov_chain(p), fitter, five_years)
}
for (expected in c(0, 1, 3)) default_study(expected, unseen = TRUE)
for (expected in c(4, 5.5)) default_study(expected)

rates <- continuous_chain(
  rbind(c(-0.3, 0.25, 0.05), c(0.2, -0.5, 0.3), c(0, 0, 0))
)
study("kind: rates, 100 patients", rates, function() {
  visits <- replicate(100, cumsum(stats::runif(5, 0.5, 2)), simplify = FALSE)
  fit_chain(simulate(rates, 100, times = visits),
    continuous = TRUE, absorbing = 3
  )
}, function(model) {
  c(model$rates[1L, 3L], solve(-model$rates[1:2, 1:2], c(1, 1))[1L])
})

# Half the units follow each of two chains with one stationary distribution, so
# the population's matrix is their mean.
switching <- function(p) markov_chain(rbind(c(1 - p, p), c(p, 1 - p)))
study("kind: weights, 100 units that differ", switching(0.25), function() {
  slow <- stats::rbinom(1L, 100, 0.5)
  paths <- unlist(recursive = FALSE, Map(function(p, n) {
    as.list(simulate(switching(p), n, length = 10, start = c(0.5, 0.5)))
  }, c(0.05, 0.45), c(slow, 100 - slow)))
  panel <- data.frame(
    id = rep(1:100, each = 10), time = 1:10,
    state = unlist(lapply(paths, as.character)),
    w = rep(stats::rexp(100) + 0.5, each = 10)
  )
  fit_chain(panel, id = "id", time = "time", state = "state", weight = "w")
})
