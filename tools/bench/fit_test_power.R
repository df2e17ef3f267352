# The power at 5% of fit_test(), or of msm's pearson.msm(), on 600 patients
# whose rates grow in time or differ between them. Run r has the same data for
# both.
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
  # With dated deaths it prints only an upper bound on its p-value. The generous
  # one takes a degree of freedom off for each fitted rate.
  msm = function(rows) {
    utils::capture.output(test <- msm::pearson.msm(fit_msm(rows))$test)
    c(printed = test$p.upper, generous = stats::pchisq(
      test$stat, test$df.upper - sum(cav_rates > 0),
      lower.tail = FALSE
    ))
  }
)

faults <- list(
  "Rates grow 5% a year" = list(growth = 1.05),
  "Log-normal frailty, sd 0.5" = list(frailty = 0.5)
)
for (fault in names(faults)) {
  power <- rowMeans(0.05 >= sapply(seq_len(runs), function(run) {
    set.seed(run)
    p_values(do.call(cav_like, c(600, faults[[fault]])))
  }))
  cat("\n", fault, ", ", runs, " runs\n", sep = "")
  print(round(rbind(power, error = sqrt(power * (1 - power) / runs)), 3L))
}
