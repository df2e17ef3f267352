# False alarms of monitors of models, and how often they see a departure.
#
#   Rscript tools/bench/monitor_models.R [runs]

library(ergodic)
options(ergodic.threads = 1L)
runs <- as.integer(c(commandArgs(trailingOnly = TRUE), 2000L)[1L])

set.seed(1)

# In each model, `excess` (number) multiplies the chance or rate of some moves.
by_month <- function(excess) {
  chains <- lapply(stats::setNames(nm = 1:12), function(month) {
    wet <- excess * (c(0.2, 0.5) + 0.15 * cospi(month / 6))
    markov_chain(cbind(1 - wet, wet, deparse.level = 0))
  })
  varying_chain(chains, "month")
}

second_order <- function(excess) {
  wet <- rbind(c(0.1, 0.5), c(excess * 0.3, 0.8))
  higher_order_chain(array(c(1 - wet, wet), c(2, 2, 2)))
}

in_time <- function(excess) {
  rates <- rbind(c(0, 0.25 * excess, 0.05), c(0.2, 0, 0.3), c(0.4, 0.1, 0))
  continuous_chain(rates - diag(rowSums(rates)))
}

size <- 2000
months <- list(month = rep_len(rep(1:12, each = 30), size))
visits <- cumsum(sample(seq(0.25, 3, by = 0.25), size, replace = TRUE))
designs <- list(
  "by month" = list(model = by_month, covariates = months),
  "order 2" = list(model = second_order),
  "continuous time" = list(model = in_time, times = visits)
)

for (name in names(designs)) {
  design <- designs[[name]]
  monitor <- chain_monitor(design$model(1))
  alarms <- function(excess, runs) {
    truth <- design$model(excess)
    mean(replicate(runs, {
      path <- simulate(truth,
        length = size, times = design$times, covariates = design$covariates
      )
      update(monitor, path)$alarm
    }))
  }
  cat(sprintf(
    "| %s | %.3f | %.2f |\n", name, alarms(1, runs), alarms(1.4, runs / 10)
  ))
}
