# The gaps of large sparse chains that are not reversible, against closed forms.
# It fails if a value is wrong, or outside the bracket of a refusal. If RSpectra
# is installed, it also counts the dense chains on which that misses the gap.
#
#   Rscript tools/bench/spectral_gaps.R [pattern of the cases to run]
library(ergodic)
library(testthat)
options(cli.progress_show_after = Inf)
source("tests/testthat/helper-analytics.R")
source("tests/testthat/helper-gaps.R")

small <- function(n, density = 0.3) dense_case(scattered_matrix(n, density))
cases <- alist(
  circulant_case(3001, c(1, 50), c(0.9, 0.1)),
  circulant_case(2003, c(1, 45), c(0.5, 0.5)),
  circulant_case(100003, c(1, 317), c(0.7, 0.3)),
  circulant_case(20011, c(0, 7, 1234, 5555), c(0.1, 0.2, 0.3, 0.4)),
  renumbered(circulant_case(5003, c(1, 2, 700), c(0.98, 0.01, 0.01))),
  streak_case(3000, 0.99),
  streak_case(1e5, 0.5),
  made_lazy(streak_case(3000, 0.9), 0.3),
  reversed(streak_case(3000, 0.99)),
  pairs_of(dense_case(matrix(1:50 / 1275, 50, 50, byrow = TRUE))),
  pairs_of(pairs_of(small(15, 1))),
  pairs_of(circulant_case(2003, c(1, 45), c(0.5, 0.5))),
  uniform_life_case(3000),
  reversed(uniform_life_case(2500)),
  two_lives_case(3000, 2999, 0.5),
  two_lives_case(2503, 1200, 0.3),
  two_lives_case(20000, 19001, 0.5),
  scrapped_case(3000, 0.001),
  scrapped_case(3000, 0.01),
  scrapped_case(2500, 0.5),
  reversed(scrapped_case(2500, 0.1)),
  product_of(small(60), small(70)),
  product_of(circulant_case(701, c(1, 27), c(0.9, 0.1)), small(4, 1)),
  product_of(uniform_life_case(300), two_lives_case(11, 4, 0.5)),
  with_restarts(circulant_case(3001, c(1, 50), c(0.9, 0.1)), 1e-4),
  with_restarts(circulant_case(2003, c(1, 45), c(0.5, 0.5)), 0.15),
  product_of(made_lazy(streak_case(800, 0.99), 0.5), small(3, 1)),
  with_restarts(list(
    matrix = queue_matrix(2500, 0.3, 0.2, sparse = TRUE),
    gap = 0.5 - 2 * sqrt(0.06) * cospi(1 / 2500)
  ), 0.01)
)

labels <- vapply(cases, deparse1, "")
faults <- 0
for (k in grep(c(commandArgs(TRUE), "")[1L], labels)) {
  set.seed(k)
  case <- eval(cases[[k]])
  time <- system.time(gap <- tryCatch(spectral_gap(case$matrix, threads = 1),
    ergodic_error_convergence = \(error) NA
  ))
  error <- abs(as.double(gap) / case$gap - 1)
  fault <- if (is.na(gap)) {
    findInterval(case$gap, gap_bracket(case$matrix) * c(0.995, 1.005)) != 1L
  } else {
    error > 1e-5
  }
  faults <- faults + fault
  cat(sprintf(
    "%s\n  %6d states, gap %.3g, error %.0e, %5.2f s; %s%s\n", labels[k],
    nrow(case$matrix), case$gap, error, sum(time[1:2]),
    if (is.na(gap)) "refused" else c(attr(gap, "method"), "merging")[1L],
    if (fault) "; FAULT" else ""
  ))
}

if (requireNamespace("RSpectra", quietly = TRUE)) {
  wrong <- vapply(1:20, function(seed) {
    set.seed(seed)
    x <- proportions(matrix(stats::runif(500^2), 500), 1L)
    restarted <- 1 - min(Mod(RSpectra::eigs(x, 2L)$values))
    gaps <- c(ergodic = spectral_gap(x), RSpectra = restarted)
    abs(gaps - dense_case(x)$gap) > 1e-8
  }, logical(2L))
  cat("Wrong gaps of 20 random chains on 500 states, against eigen():\n")
  print(rowSums(wrong))
}
quit(status = as.integer(faults > 0))
