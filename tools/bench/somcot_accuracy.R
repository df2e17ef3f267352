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
options(cli.progress_show_after = Inf, ergodic.threads = 1L, width = 140L)

given <- commandArgs(trailingOnly = TRUE)
settings <- replace(c("held_out", "7", "2"), seq_along(given), given)
families <- get(paste0(settings[1L], "_families"))

# One row for a pair from `family` (function) at `gamma` (number). The pass is
# judged by its estimate before any further rounds.
trial <- function(family, gamma) {
  pair <- family()
  truth <- bisimulation_distance(pair$x, pair$y, pair$cost, gamma)$distance
  x <- sample_occupancy(pair$x, 1e5, gamma)
  y <- sample_occupancy(pair$y, 1e5, gamma)
  auto <- suppressWarnings(somcot(x, y, pair$cost))
  pass <- suppressWarnings(somcot(x, y, pair$cost, steps = "minibatch"))
  pass_error <- abs(pass$one_pass[["estimate"]] - truth)
  data.frame(
    gamma = gamma, certified = certified(auto) && certified(pass),
    error = abs(auto$distance - truth), rounds = auto$rounds,
    sampling = abs(auto$plug_in - truth), pass_error = pass_error,
    beyond = pass_error - abs(auto$plug_in - truth),
    went_on = pass$rounds > pass$one_pass[["round"]]
  )
}

# Do the bounds of `fit` (ergodic_somcot) hold the exact solver's value, whose
# own error is 1e-10, and lie within 0.002 of each other and of the estimate?
certified <- function(fit) {
  fit$converged && diff(range(fit$bounds, fit$distance)) <= 0.002 &&
    findInterval(fit$plug_in, fit$bounds + c(-1e-10, 1e-10)) == 1L
}

# One row for the trials in `run` (data frame).
digest <- function(run) {
  data.frame(
    runs = nrow(run), certified = sum(run$certified), mean = mean(run$error),
    worst = max(run$error), sampling = mean(run$sampling),
    rounds = stats::median(run$rounds), most = max(run$rounds),
    pass_mean = mean(run$pass_error), pass_worst = max(run$pass_error),
    beyond = max(run$beyond), went_on = sum(run$went_on)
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
  all$certified, mean(all$error) <= 0.0015, mean(all$pass_error) <= 0.004,
  all$beyond <= 0.02
)
