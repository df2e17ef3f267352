# From a long CSV to counts, against data.table::fread() alone on the same file
# and threads: time, peak memory, and growth with the number of rows.
#
#   Rscript tools/bench/files.R [ROWS]
#
# Peak memory is the growth of the process's high-water mark, which Linux gives.
library(ergodic)
source("tools/bench/timing.R")
source("tools/bench/memory.R")

n_rows <- as.numeric(c(commandArgs(TRUE), 1e7)[1L])

# A file of `n` (number) rows, 20 periods to a unit, of the `kind` (string).
write_panel <- function(n, kind) {
  set.seed(1)
  grades <- c("AAA", "AA", "A", "BBB", "BB", "B", "CCC", "D")
  panel <- data.table::data.table(
    id = rep(seq_len(n / 20), each = 20L), time = rep(2001:2020, n / 20),
    state = sample(grades, n, replace = TRUE)
  )
  if (kind == "text ids") panel$id <- sprintf("L%07d", panel$id)
  if (kind == "by time") panel <- panel[order(panel$time), ]
  if (kind == "shuffled") panel <- panel[sample.int(n), ]
  file <- tempfile(fileext = ".csv")
  data.table::fwrite(panel, file)
  file
}

ours <- function(file, threads) {
  function() read_counts(file, state = "state", threads = threads)
}

peer <- function(file, threads) {
  function() data.table::fread(file, nThread = threads)
}

# The median seconds of the functions in `...`. They take turns, so a change
# in the machine's load falls on all alike.
in_turn <- function(...) {
  works <- list(...)
  times <- replicate(5L, vapply(works, "seconds", 0, rounds = 1L))
  apply(times, 1L, stats::median)
}

for (kind in c("by unit", "by time", "shuffled", "text ids")) {
  file <- write_panel(n_rows, kind)
  for (threads in if (kind == "by unit") 1:2 else 1L) {
    time <- in_turn(ours(file, threads), peer(file, threads))
    cat(sprintf(
      "%-9s threads %d: %.2f s, fread %.2f s, ratio %.2f (at most 2)\n",
      kind, threads, time[1L], time[2L], time[1L] / time[2L]
    ))
  }
  table <- as.numeric(utils::object.size(data.table::fread(file)))
  peak <- fresh_peak(bquote(read_counts(.(file), state = "state")))$added
  cat(sprintf(
    "%-9s memory: %.0f MB, table %.0f MB, ratio %.2f (at most 3)\n",
    kind, peak / 1e6, table / 1e6, peak / table
  ))
  if (kind == "by unit") {
    small <- write_panel(n_rows / 10, kind)
    time <- in_turn(ours(file, 1L), ours(small, 1L))
    cat(
      sprintf("Ten times the rows: %.1f times the time\n", time[1L] / time[2L])
    )
  }
  unlink(file)
}
