# The gaps of large sparse chains that are not reversible, against closed forms.
# It fails if a value is wrong without a warning, or outside its own bounds.
#
#   Rscript tools/bench/spectral_gaps.R [pattern of the cases to run]
library(ergodic)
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
  warned <- FALSE
  time <- system.time(withCallingHandlers(
    gap <- spectral_gap(case$matrix, threads = 1),
    ergodic_warning = function(w) {
      warned <<- TRUE
      invokeRestart("muffleWarning")
    }
  ))
  error <- abs(as.double(gap) / case$gap - 1)
  upper <- if (identical(attr(gap, "bound"), "upper")) as.double(gap) else 1
  ends <- c(attr(gap, "bracket"), 0, upper)[1:2] * (1 + c(-1, 1) * 1e-6)
  fault <- (error > 1e-5 && !warned) || findInterval(case$gap, ends) != 1L
  faults <- faults + fault
  cat(sprintf(
    "%s\n  %6d states, gap %.3g, error %.0e, %5.2f s; %s%s%s\n", labels[k],
    nrow(case$matrix), case$gap, error, sum(time[1:2]),
    c(attr(gap, "method"), "merging")[1L], if (warned) "; warned" else "",
    if (fault) "; FAULT" else ""
  ))
}
quit(status = as.integer(faults > 0))
