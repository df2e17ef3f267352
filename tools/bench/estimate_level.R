# False rejections at 5% where the reference is an estimate, or the moves share
# a shock, with 99 replicates. Also the share of results that say "guaranteed".
# The data are drawn here, and not by the package.
#
#   Rscript tools/bench/estimate_level.R [runs] [pattern of designs]

library(ergodic)
options(ergodic.threads = 1L)
arguments <- commandArgs(trailingOnly = TRUE)
runs <- as.integer(c(arguments, 2000L)[1L])
chosen <- c(arguments[-1L], "")[1L]

# `test` (function) draws data and tests them.
level <- function(design, test) {
  if (!grepl(chosen, design)) {
    return(invisible())
  }
  set.seed(1)
  rates <- rowMeans(vapply(seq_len(runs), function(run) {
    result <- suppressMessages(test())
    c(result$p.value <= 0.05, result$exact)
  }, logical(2L)))
  cat(
    sprintf("%-58s level %.3f  guaranteed %.2f\n", design, rates[1], rates[2])
  )
}
cat(sprintf("Standard error at 5%%: %.4f\n", sqrt(0.05 * 0.95 / runs)))

# Five grades, and default.
jump <- outer(1:5, 1:6, \(from, to) abs(to - from))
rating <- prop.table(rbind(ifelse(jump == 0, 1.5, 0.15^jump), 1:6 == 6), 1)
cuts <- stats::qnorm(pmin(t(apply(rating, 1, cumsum)), 1))[, -6]
grades <- as.character(1:6)

# The next grades of units in the grades `from`, in one period.
step <- function(from, correlation = 0) {
  risk <- sqrt(correlation) * stats::rnorm(1) +
    sqrt(1 - correlation) * stats::rnorm(length(from))
  1 + rowSums(risk > cuts[from, , drop = FALSE])
}

# A matrix of the grades of `n` units in each grade, over `years`.
panel <- function(n, years, correlation = 0) {
  book <- matrix(rep(1:5, n), 5 * n, years + 1)
  for (year in seq_len(years)) {
    book[, year + 1] <- step(book[, year], correlation)
  }
  book
}
as_paths <- function(book, stopped = FALSE) {
  kept <- !stopped | cbind(TRUE, book[, -ncol(book)] < 6)
  trajectories(unname(split(book[kept], row(book)[kept])), states = grades)
}
count <- function(book) {
  matrix(tabulate(book[, -ncol(book)] + 6 * (book[, -1] - 1), 36), 6)
}
cohort <- function(...) transition_counts(count(panel(...)), design = "cohort")

# The matrix of `book`, as it would be printed, with its totals.
publish <- function(book, ...) {
  counts <- count(book)
  printed <- rbind(round(prop.table(counts[-6, ], 1), 4), 1:6 == 6)
  markov_chain(printed, normalize = TRUE, n = c(rowSums(counts)[-6], NA), ...)
}
against <- function(...) identity_test(..., replicates = 99)

level("A fit to one path of the same size, 200 steps", function() {
  path <- function() factor(cumsum(sample(0:2, 200, TRUE, c(16, 3, 1))) %% 4)
  against(path(), fit_chain(path()))
})
level("A fit of order 2 to one path of the same size, 400 steps", function() {
  path <- function() factor(cumsum(sample(0:2, 400, TRUE, c(16, 3, 1))) %% 4)
  against(path(), fit_chain(path(), order = 2))
})
level("A fit by step to a panel of the same size, 200 units", function() {
  loans <- function() as_paths(panel(40, 4))
  against(loans(), fit_chain(loans(), by = "step", absorbing = "6"))
})
level("A fit to a panel stopped at default, 100 units each", function() {
  loans <- function() as_paths(panel(20, 5), stopped = TRUE)
  against(loans(), fit_chain(loans(), absorbing = "6"))
})
level("Published totals of 5 years, against a cohort of 1,000", function() {
  against(cohort(200, 1), publish(panel(200, 5), periods = 5))
})
level("Thin published totals: 20 a row, against 20", function() {
  against(cohort(20, 1), publish(panel(20, 1)))
})
level("Shock of 0.12: 5 published years, against a cohort", function() {
  against(cohort(200, 1, 0.12), publish(panel(200, 5, 0.12), periods = 5),
    correlation = 0.12
  )
})
level("Shock of 0.05: homogeneity of 2 periods of 2 years", function() {
  homogeneity_test(as_paths(panel(40, 4, 0.05)),
    periods = 2, correlation = 0.05, replicates = 99
  )
})
