# The coverage of the 95% intervals of fits, where the truth is known.
#
#   Rscript tools/bench/fit_coverage.R

library(ergodic)
data <- new.env()
for (file in c("helper-files.R", "helper-fits.R")) {
  sys.source(file.path("tests/testthat", file), data)
}
runs <- 400
set.seed(1)

# Prints how often the intervals of `draw()` (a fit) hold each entry of `truth`
# (labelled matrix): on average, and for the worst entry.
report <- function(design, truth, draw) {
  held <- replicate(runs, {
    intervals <- confint(suppressWarnings(suppressMessages(draw())))
    value <- truth[cbind(intervals$from, intervals$to)]
    intervals$lower <= value & value <= intervals$upper
  })
  cat(sprintf(
    "%-40s mean %.3f  least %.3f\n", design, mean(held), min(rowMeans(held))
  ))
}

rates <- data$recovery_rates()
for (n in c(30, 150)) {
  report(paste("rates,", n, "patients"), rates, function() {
    data$fit_visits(data$patient_visits(n), allowed = rates > 0, timed = "dead")
  })
}

states <- c("a", "b", "c")
balanced <- proportions(
  data$labelled_rows(states, 20, 3, 1, 3, 10, 4, 1, 4, 6), 1
)
report("reversible, a path of 500", balanced, function() {
  fit_chain(simulate(markov_chain(balanced), length = 500), reversible = TRUE)
})

# Four people in ten never move, and a sample has a third of their share. Every
# path starts from the uniform distribution, which both kinds keep.
mover <- data$labelled_rows(states, 0.5, 0.3, 0.2, 0.2, 0.5, 0.3, 0.3, 0.2, 0.5)
movers <- markov_chain(mover, start = c(a = 1, b = 1, c = 1) / 3)
population <- 0.4 * diag(3) + 0.6 * mover
for (n in c(60, 600)) {
  report(paste("weights,", n, "people"), population, function() {
    paths <- sapply(as.list(simulate(movers, n, length = 6)), as.character)
    stays <- stats::runif(n) < 0.4 / 3 / (0.4 / 3 + 0.6)
    paths[, stays] <- rep(paths[1L, stays], each = 6L)
    fit_chain(
      data.frame(
        id = rep(seq_len(n), each = 6L), state = c(paths),
        weight = rep(ifelse(stays, 3, 1), each = 6L)
      ),
      id = "id", state = "state", weight = "weight"
    )
  })
}
