# False rejections at 5% by identity_test() when recording stops at an exit,
# with 19 replicates, and the share of results that say "guaranteed".

source("tools/bench/study.R")
level <- function(design, draw, reference, ...) {
  study(design, rejects(identity_test, draw(), reference, ...))
}
recording <- new.env()
sys.source("tests/testthat/helper-stopping.R", recording)
cut_at <- recording$cut_at
paths_of <- recording$code_paths
exits <- recording$exit_chain(30)
restarts <- recording$exit_chain(30, restart = TRUE)
unequal <- function() paths_of(exits, 100, sample(2:12, 100, TRUE))
level("50 paths stop at an exit, one logs it twice", function() {
  cut_at(paths_of(exits, 50, 100), 30, 1:50 == 1)
}, exits)
level("Every path logs its exit twice", function() {
  cut_at(paths_of(exits, 50, 8), 30, 1)
}, exits)
level("Stopped and padded samples, added", function() {
  transition_counts(cut_at(paths_of(exits, 40, 100), 30)) +
    transition_counts(paths_of(exits, 30, 5))
}, exits)
level("Padded, with unequal follow-up", unequal, exits)
level("Stopped, with unequal follow-up", \() cut_at(unequal(), 30), exits)
level("The dead padded, the living drop out", function() {
  lapply(unequal(), \(x) if (30 %in% x) c(x, rep(30, 12 - length(x))) else x)
}, exits)
level("Stopped, in a study that closes on one date", function() {
  paths <- cut_at(paths_of(exits, 80, rep(2:9, 10)), 30)
  data.frame(
    id = rep(1:80, lengths(paths)), state = unlist(paths),
    time = sequence(lengths(paths), rep(8:1, 10))
  )
}, exits)
restarting <- function(n, length, ...) {
  function() cut_at(paths_of(restarts, n, length, ...), 30)
}
level("An exit that the reference leaves", restarting(50, 100), restarts,
  stop = 30
)
level("The same, with stop and horizon", restarting(50, 8), restarts,
  stop = 30, horizon = 8
)
level("Paths end on their return", restarting(50, 100, "30"), restarts,
  stop = 30
)
level("Half the paths pass the exit, with stop", function() {
  c(restarting(25, 12)(), paths_of(restarts, 25, 12))
}, restarts, stop = 30)
level("Paths end at their third visit", function() {
  lapply(paths_of(restarts, 20, 200), \(x) x[seq_len(which(x == 30)[3L])])
}, restarts, stop = 30)
