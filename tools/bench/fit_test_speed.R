# The CPU time of one replicate of fit_test() on msm's `cav`, beside that of one
# of pearson.msm(boot = TRUE). The work that is done only once counts against
# fit_test(), and is left out for the peer.
#
#   Rscript tools/bench/fit_test_speed.R

source("tools/bench/timing.R")
source("tools/bench/fit_test_data.R")
cav <- msm::cav
fit <- fit_cav(transform(cav, id = PTNUM))
peer <- msm::msm(state ~ years,
  subject = PTNUM, data = cav, qmatrix = cav_rates, deathexact = 4
)

theirs <- function(n) {
  seconds(rounds = 1L, function() {
    utils::capture.output(msm::pearson.msm(peer, boot = n > 0, B = n))
  })
}
set.seed(1)
ours <- seconds(\() ergodic::fit_test(fit, threads = 1), rounds = 1L) / 999
report_ratio("One replicate on cav", ours, (theirs(3) - theirs(0)) / 3, 200)
