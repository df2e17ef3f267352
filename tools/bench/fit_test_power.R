# The power at 5% of fit_test(), or of msm's pearson.msm(), on 600 patients
# whose rates grow in time or differ between them. Run r has the same data for
# both. The level of pearson.msm() is not 5% on such data, so its power is also
# given at the p-value that 5% of runs with no fault fall under.
#
#   Rscript tools/bench/fit_test_power.R [ergodic | msm] [runs]

source("tools/bench/fit_test_data.R")
data.table::setDTthreads(1L)
arguments <- commandArgs(trailingOnly = TRUE)
tool <- c(arguments, "ergodic")[1L]
runs <- as.integer(c(arguments[-1L], 200L)[1L])

p_values <- switch(tool,
  ergodic = function(rows) {
    test <- ergodic::fit_test(fit_cav(rows), replicates = 99, threads = 1L)
    c(all = test$p.value, stats::setNames(test$parts$p.value, test$parts$part))
  },
  # With dated deaths it prints only an upper bound on its p-value.
  msm = function(rows) {
    utils::capture.output(test <- msm::pearson.msm(fit_msm(rows))$test)
    c(printed = test$p.upper, same_level = test$p.upper)
  }
)

# The p-values, a column for each run, with the `fault` (list).
study <- function(fault) {
  sapply(seq_len(runs), function(run) {
    set.seed(run)
    p_values(do.call(cav_like, c(600, fault)))
  })
}

limits <- 0.05
if (tool == "msm") {
  null <- study(list())[1L, ]
  limits[2L] <- stats::quantile(null, 0.05, type = 6L)
  cat(sprintf(
    "With no fault: %.3f rejected, and 5%% under p = %.4f\n",
    mean(null <= 0.05), limits[2L]
  ))
}

faults <- list(
  "Rates grow 5% a year" = list(growth = 1.05),
  "Log-normal frailty, sd 0.5" = list(frailty = 0.5)
)
for (fault in names(faults)) {
  power <- rowMeans(study(faults[[fault]]) <= limits)
  cat("\n", fault, ", ", runs, " runs\n", sep = "")
  print(round(rbind(power, error = sqrt(power * (1 - power) / runs)), 3L))
}
