# The CPU time of one replicate of fit_test() on msm's `cav`, beside that of one
# of pearson.msm(boot = TRUE). Each is the difference between two numbers of
# replicates, so the work that is done once is left out of both.
#
#   Rscript tools/bench/fit_test_speed.R

source("tools/bench/timing.R")
source("tools/bench/fit_test_data.R")
cav <- msm::cav
fit <- fit_cav(transform(cav, id = PTNUM))
peer <- msm::msm(state ~ years,
  subject = PTNUM, data = cav, qmatrix = cav_rates, deathexact = 4
)

ours <- function(n) {
  seconds(\() ergodic::fit_test(fit, replicates = n, threads = 1), rounds = 1L)
}
theirs <- function(n) {
  seconds(rounds = 1L, function() {
    utils::capture.output(msm::pearson.msm(peer, boot = n > 0, B = n))
  })
}
set.seed(1)
whole <- ours(999)
report_ratio(
  "One replicate on cav", (whole - ours(99)) / 900,
  (theirs(3) - theirs(0)) / 3, 200
)
cat(sprintf("A whole test of 999 replicates: %.2f s\n", whole))
