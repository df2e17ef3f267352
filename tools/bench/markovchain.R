# Every function that this package shares with markovchain 1.2, on one thread.
# Each cell is the peer's time over ours, and then our milliseconds. A star
# marks answers that differ by over 1e-6, and NA a peer that fails.
#
#   OPENBLAS_NUM_THREADS=1 Rscript tools/bench/markovchain.R [races] [chains]
#
# Both arguments are patterns. The races are in markovchain_races.R.

library(ergodic)
suppressPackageStartupMessages(library(markovchain))
chains <- new.env()
sys.source("tools/bench/analytics_chains.R", chains)
races <- new.env()
sys.source("tools/bench/markovchain_races.R", races)
options(ergodic.threads = 1L, cli.progress_show_after = Inf)

# Each gives a matrix on `n` (number) states.
kinds <- list(
  dense = chains$dense,
  sparse = \(n) chains$random_graph(n)$matrix,
  banded = \(n) as.matrix(chains$birth_death(n, 0.3, 0.299))
)

# The value of `call` in `inputs` (environment), and a function that times it.
first_run <- function(call, inputs) {
  work <- function() suppressMessages(suppressWarnings(eval(call, inputs)))
  spent <- sum(system.time(value <- work(), FALSE)[1:2])
  calls <- 1
  list(value = value, seconds = function() {
    if (spent > 0.5) {
      return(spent)
    }
    repeat {
      time <- sum(system.time(for (i in seq_len(calls)) work(), FALSE)[1:2])
      if (time >= 0.03) break
      calls <<- 4 * calls
    }
    time / calls
  })
}

# The cell for `race` (list) on `inputs` (environment). The two take turns.
run_race <- function(race, inputs) {
  # Inputs are made before the clock starts.
  mget(intersect(all.vars(race$calls), ls(inputs)), inputs)
  ours <- first_run(race$calls[[2L]], inputs)
  peer <- tryCatch(first_run(race$calls[[3L]], inputs), error = \(error) NULL)
  if (is.null(peer)) {
    return(sprintf("NA (%.3g)", 1e3 * ours$seconds()))
  }
  times <- apply(replicate(2L, c(ours$seconds(), peer$seconds())), 1L, min)
  same <- !race$checked || isTRUE(all.equal(
    as.double(ours$value), as.double(peer$value),
    tolerance = 1e-6
  ))
  sprintf(
    "%s%s (%s)", format(signif(times[2L] / times[1L], 2L), scientific = FALSE),
    if (same) "" else "*", format(signif(1e3 * times[1L], 2L))
  )
}

asked <- c(commandArgs(trailingOnly = TRUE), "", "")
kinds <- kinds[grep(asked[2L], names(kinds))]
cat(R.version.string, "; ", basename(extSoftVersion()[["BLAS"]]),
  "; markovchain ", format(packageVersion("markovchain")), "\n",
  sep = ""
)
for (group in races$groups) {
  chosen <- group$races[grep(asked[1L], names(group$races))]
  if (length(chosen) == 0L) next
  inputs <- lapply(kinds, function(kind) {
    set.seed(1)
    races$inputs_of(kind(group$states))
  })
  cat("\n|", group$states, "states |", paste(names(kinds), "|"), "\n")
  for (name in names(chosen)) {
    cells <- vapply(inputs, run_race, "", race = chosen[[name]])
    cat("|", name, "|", paste(cells, "|"), "\n")
  }
}
