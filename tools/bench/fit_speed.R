# The fit of msm's heart-transplant data against msm's own, from the data frame
# to the rates and their covariance, and the plain fit against its counting.
#
#   Rscript tools/bench/fit_speed.R

library(ergodic)
timing <- new.env()
sys.source("tools/bench/timing.R", timing)
data.table::setDTthreads(1L)

cav <- msm::cav
# The starting rates in msm's manual.
start <- rbind(
  c(0, 0.25, 0, 0.25), c(0.166, 0, 0.166, 0.166), c(0, 0.25, 0, 0.25), 0
)
for (timed in list(4, FALSE)) {
  ours <- function() {
    fit_chain(cav,
      id = "PTNUM", time = "years", state = "state", continuous = TRUE,
      allowed = start > 0, timed = timed
    )
  }
  peer <- function() {
    do.call(msm::msm, list(
      state ~ years,
      subject = cav$PTNUM, data = cav, qmatrix = start,
      deathexact = if (timed) timed
    ))
  }
  stopifnot(abs(logLik(ours()) - logLik(peer())) < 1e-3)
  timing$report_ratio(
    if (isFALSE(timed)) "cav" else "cav, deaths timed",
    timing$seconds(ours), timing$seconds(peer), 100
  )
}

set.seed(1)
path <- sample.int(10L, 1e7, replace = TRUE)
timing$report_ratio(
  "a plain fit of 1e7 steps, against counting them",
  timing$seconds(function() fit_chain(path)),
  timing$seconds(function() transition_counts(path))
)
