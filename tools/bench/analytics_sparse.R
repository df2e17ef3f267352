# The sparse stationary distribution: time, memory and error against a closed
# form. Each case runs in a fresh process, on Linux, whose /proc gives its peak
# memory.
#
#   Rscript tools/bench/analytics_sparse.R [least number of states]

timing <- new.env()
sys.source("tools/bench/timing.R", timing)
memory <- new.env()
sys.source("tools/bench/memory.R", memory)
chains <- new.env()
sys.source("tools/bench/analytics_chains.R", chains)

# The logarithm of the law of a birth-death chain on `n` states, whose masses
# fall by `ratio` (numbers).
geometric <- function(n, ratio) {
  log1p(-ratio) - log1p(-ratio^n) + log(ratio) * (seq_len(n) - 1)
}

# The `matrix` and `log_law` of this `kind` (string) on `n` (number) states.
build <- function(kind, n) {
  if (kind == "birth-death") {
    list(
      matrix = chains$birth_death(n, 0.25, 0.25 + 2^-12),
      log_law = geometric(n, 1024 / 1025)
    )
  } else if (kind == "random") {
    graph <- chains$random_graph(n)
    list(matrix = graph$matrix, log_law = log(graph$law))
  } else {
    line <- geometric(sqrt(n), 0.875)
    list(
      matrix = chains$grid(sqrt(n), 0.21875, 0.25),
      log_law = c(outer(line, line, `+`))
    )
  }
}

# The law of `x` (dgCMatrix) by Matrix's sparse LU, with the first mass fixed.
by_lu <- function(x) {
  balance <- Matrix::t(Matrix::Diagonal(nrow(x)) - x)
  mass <- c(1, as.double(Matrix::solve(balance[-1L, -1L], -balance[-1L, 1L])))
  mass / sum(mass)
}

# Measures the case saved in `file` (string), of this `kind` (string).
measure <- function(kind, file) {
  options(cli.progress_show_after = Inf)
  lapply(c("Matrix", "ergodic"), loadNamespace)
  case <- readRDS(file)
  x <- case$matrix
  solve <- function() ergodic::stationary_distribution(x, log = TRUE)
  run <- memory$with_peak(solve())
  law <- run$value
  time <- run$seconds
  if (time < 1) time <- timing$seconds(solve, 2L)
  entries <- length(x@x)
  cat(sprintf(
    paste(
      "%-11s %7d states %-18s %6.3f s %5.0f ns/entry  peak %4.0f MB",
      "added %4.0f bytes/entry  error %.1e\n"
    ),
    kind, nrow(x), attr(law, "method"), time, 1e9 * time / entries,
    run$peak / 1e6, run$added / entries, max(abs(law - case$log_law))
  ))
  if (kind == "grid") {
    spent <- sum(system.time(mass <- by_lu(x))[1:2])
    timing$report_ratio("Grid, against Matrix's sparse LU", time, spent)
    cat(sprintf(
      "LU: relative error %.1e, %d negative masses\n",
      max(abs(mass / exp(case$log_law) - 1)), sum(mass < 0)
    ))
  }
}

arguments <- commandArgs(trailingOnly = TRUE)
if (length(arguments) == 2L) {
  measure(arguments[1L], arguments[2L])
} else {
  set.seed(1)
  kinds <- c(rep(c("birth-death", "random"), each = 3L), "grid")
  sizes <- c(10^(4:6), 10^(4:6), 500^2)
  file <- tempfile()
  for (k in which(sizes >= max(0, as.double(arguments)))) {
    saveRDS(build(kinds[k], sizes[k]), file, compress = FALSE)
    stopifnot(system2(
      file.path(R.home("bin"), "Rscript"),
      c("tools/bench/analytics_sparse.R", kinds[k], shQuote(file))
    ) == 0L)
  }
}
