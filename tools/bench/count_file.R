# count_file() on a large long table: its peak memory, and its speed beside
# fread() on one thread. It needs Linux, and 1.4 GB in tempdir().
#
#   Rscript tools/bench/count_file.R [rows]
source("tools/bench/timing.R")
source("tools/bench/memory.R")

# Writes `n_rows` rows of `n_units` units, a whole number of rows each.
write_panel <- function(file, n_rows, n_units) {
  set.seed(1)
  grades <- c("AAA", "AA", "A", "BBB", "BB", "B", "CCC", "D")
  periods <- n_rows / n_units
  unlink(file)
  for (ids in split(seq_len(n_units), (seq_len(n_units) - 1L) %/% 5e4L)) {
    data.table::fwrite(list(
      id = rep(ids, each = periods), time = rep(seq_len(periods), length(ids)),
      state = sample(grades, periods * length(ids), replace = TRUE)
    ), file, append = file.exists(file), nThread = 1L)
  }
}

most_rows <- as.double(c(commandArgs(TRUE), 1e8)[1L])
n_units <- most_rows / 100
file <- tempfile(fileext = ".csv")
for (n_rows in most_rows * c(0.1, 0.3, 1)) {
  write_panel(file, n_rows, n_units)
  ours <- fresh_peak(
    bquote(sum(ergodic::count_file(.(file), threads = 1)$cells$n))
  )
  peer <- fresh_peak(bquote(nrow(data.table::fread(.(file), nThread = 1))))
  stopifnot(ours$value == n_rows - n_units, peer$value == n_rows)
  work <- sprintf("%g rows of %g units, beside fread()", n_rows, n_units)
  report_ratio(work, ours$seconds, peer$seconds, 1 / 3)
  cat(sprintf(
    "  peak memory: ours %.0f MB (target 500), peer %.0f MB\n",
    ours$peak / 1e6, peer$peak / 1e6
  ))
}
unlink(file)
