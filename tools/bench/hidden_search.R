# How often the default search reaches the best known fit of some public data.
#
#   Rscript tools/bench/hidden_search.R FOLDER
#
# The folder is as for tools/check_public_files.R.

library(ergodic)
options(cli.progress_show_after = Inf)
path <- \(name) file.path(commandArgs(TRUE)[1L], name)

# Prints for how many of 20 seeds `fit` (function) is `within` the `best`
# deviance.
search <- function(name, best, fit, within = 0.01) {
  time <- system.time(values <- vapply(1:20, function(seed) {
    set.seed(seed)
    -2 * c(logLik(suppressWarnings(suppressMessages(fit()))))
  }, 0))
  cat(sprintf(
    "%-32s %2d of 20; least %.3f, most %.3f; %.2f s each\n", name,
    sum(values <= best + within), min(values), max(values), time[[1L]] / 20
  ))
}

errs <- rbind(c(0, 1, 0, 0), c(1, 0, 1, 0), c(0, 1, 0, 0), 0)
onward <- rbind(c(0, 1, 0, 1), c(0, 0, 1, 1), c(0, 0, 0, 1), 0)
search("cav, misclassified", 3933.738, function() {
  fit_hidden(msm::cav, errs,
    id = "PTNUM", time = "years", state = "state", continuous = TRUE,
    allowed = onward, timed = 4, true_start = TRUE
  )
})
search("Alofi, two hidden states", 2083.6, \() fit_hidden(alofi_rain$rain, 2))
mito <- read_trajectories(path("humanMito.fasta"))
search("Mitochondrion, two hidden states", 44194.04, \() fit_hidden(mito, 2))
incomes <- utils::read.csv(path("usjoin.csv"))[-(1:2)]
quintiles <- trajectories(sapply(incomes, function(year) {
  cut(year, stats::quantile(year, 0:5 / 5), FALSE, include.lowest = TRUE)
}))
search(
  "usjoin, movers and stayers", 3886.818,
  \() fit_mixture(quintiles, 1, stayers = TRUE)
)
clicks <- read_trajectories(path("msnbc323.seq"))
search("msnbc323, two classes", 108869.896, \() fit_mixture(clicks, 2))
search("msnbc323, three classes", 107000.229, \() fit_mixture(clicks, 3))
