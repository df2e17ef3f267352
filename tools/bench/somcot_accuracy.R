# The error of untuned SOMCOT from 1e5 samples of each chain, under automatic
# steps and in one pass of minibatch steps over the same samples.
#
#   Rscript tools/bench/somcot_accuracy.R [tuning|held_out] [PAIRS] [SEED]
#
# Each family gives PAIRS random pairs of chains at each of four discounts.
# MC_CORES sets the number of processes.

library(ergodic)
source("tools/bench/distance_families.R")
source("tools/bench/somcot_families.R")
options(cli.progress_show_after = Inf, ergodic.threads = 1L, width = 120L)

given <- commandArgs(trailingOnly = TRUE)
settings <- replace(c("held_out", "10", "1"), seq_along(given), given)
families <- get(paste0(settings[1L], "_families"))

# One row for a pair from `family` (function) at `gamma` (number).
trial <- function(family, gamma) {
  pair <- family()
  truth <- bisimulation_distance(pair$x, pair$y, pair$cost, gamma)$distance
  x <- sample_occupancy(pair$x, 1e5, gamma)
  y <- sample_occupancy(pair$y, 1e5, gamma)
  auto <- suppressWarnings(somcot(x, y, pair$cost))
  pass <- suppressWarnings(somcot(x, y, pair$cost, steps = "minibatch"))
  data.frame(
    gamma = gamma, error = abs(auto$distance - truth),
    gap = abs(auto$distance - auto$plug_in), rounds = auto$rounds,
    settled = auto$converged, rise = max(0, diff(auto$trace$estimate)),
    pass_error = abs(pass$distance - truth),
    pass_warned = any(grepl("disagrees", pass$notes))
  )
}

# One row for the trials in `run` (data frame).
digest <- function(run) {
  data.frame(
    runs = nrow(run), mean = mean(run$error), worst = max(run$error),
    widest_gap = max(run$gap), most_rounds = max(run$rounds),
    unsettled = sum(!run$settled), rise = max(run$rise),
    pass_mean = mean(run$pass_error), pass_worst = max(run$pass_error),
    pass_warned = sum(run$pass_warned)
  )
}

gammas <- rep(c(0.5, 0.9, 0.95, 0.99), as.integer(settings[2L]))
seeds <- 100L * as.integer(settings[3L]) + seq_along(families)
runs <- parallel::mcmapply(function(family, seed) {
  set.seed(seed)
  do.call(rbind, lapply(gammas, trial, family = family))
}, families, seeds, SIMPLIFY = FALSE, mc.preschedule = FALSE)
runs$all <- all <- do.call(rbind, runs)
print(do.call(rbind, lapply(runs, digest)), digits = 2L)
cat("\nBy discount:\n")
print(do.call(rbind, lapply(split(all, all$gamma), digest)), digits = 2L)
stopifnot(
  all$settled, all$gap <= 0.002, mean(all$pass_error) <= 0.005,
  all$pass_error <= 0.03 | all$pass_warned
)
