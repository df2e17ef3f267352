# The homogeneity and order tests against another installed version of the
# package: a million steps, one thread. It also says whether a seed gives the
# same replicates in both.
#
#   Rscript tools/bench/against_release.R <its library> [pattern of the data]

timing <- new.env()
sys.source("tools/bench/timing.R", timing)
options(ergodic.threads = 1L, cli.progress_show_after = Inf)

random_rows <- function(n, shape) {
  proportions(matrix(stats::rgamma(n^2, shape), n), 1L)
}

# The tests of `units` (number) paths of the matrix `rows`, as functions.
tests_of <- function(rows, units) {
  x <- stats::simulate(ergodic::markov_chain(rows), units,
    length = 1e6 / units + 1
  )
  if (units == 1) x <- as.list(x)[[1L]]
  list(
    groups = if (units == 1) {
      halves <- split(x, seq_along(x) > 5e5)
      \() ergodic::homogeneity_test(halves[[1L]], halves[[2L]])
    } else {
      \() ergodic::homogeneity_test(x, group = seq_len(units) %% 2)
    },
    periods = \() ergodic::homogeneity_test(x, periods = 2 + 2 * (units == 1)),
    order = \() ergodic::order_test(x)
  )
}

# The `seconds` and `null` statistics of each test of the data that match
# `pattern` (string).
measure <- function(pattern) {
  set.seed(1)
  dense <- random_rows(10L, 2)
  data <- list(
    "dense path" = list(dense, 1),
    "skewed path" = list(random_rows(10L, 0.3), 1),
    "sticky path" = list(0.95 * diag(10L) + 0.05 * random_rows(10L, 1), 1),
    "path on 3 states" = list(random_rows(3L, 2), 1),
    "path on 30 states" = list(random_rows(30L, 2), 1),
    "1,000 paths" = list(dense, 1e3), "100,000 paths" = list(dense, 1e5)
  )
  unlist(recursive = FALSE, lapply(data[grep(pattern, names(data))], \(case) {
    set.seed(2)
    lapply(do.call(tests_of, case), function(test) {
      set.seed(3)
      spent <- sum(system.time(null <- test()$null)[1:2])
      if (spent < 0.5) spent <- timing$seconds(test, 2L)
      list(seconds = spent, null = null)
    })
  }))
}

arguments <- c(commandArgs(trailingOnly = TRUE), "")
if (arguments[1L] == "--save") {
  saveRDS(measure(arguments[3L]), arguments[2L])
} else {
  file <- tempfile()
  stopifnot(system2(file.path(R.home("bin"), "Rscript"),
    shQuote(c("tools/bench/against_release.R", "--save", file, arguments[2L])),
    env = paste0("R_LIBS=", shQuote(arguments[1L]))
  ) == 0L)
  other <- readRDS(file)
  ours <- measure(arguments[2L])
  for (name in names(ours)) {
    same <- isTRUE(all.equal(ours[[name]]$null, other[[name]]$null))
    timing$report_ratio(
      paste0(name, if (!same) " (other replicates)"), ours[[name]]$seconds,
      other[[name]]$seconds
    )
  }
}
