# Counts a gzipped path in which one move is made more than 2^31 times, and
# tests it. The file is small, but counting it takes a minute or two.
library(ergodic)
source("tools/bench/memory.R")

# Each block is a part of the gzip file, so it is compressed only once.
file <- tempfile(fileext = ".fa.gz")
pack <- function(lines) {
  connection <- gzfile(file, "wb")
  writeLines(lines, connection)
  close(connection)
  readBin(file, raw(), file.size(file))
}
n_blocks <- 2200
block <- strrep(paste0(strrep("A", 99L), "C"), 1e4)
parts <- c(pack(">one"), rep(pack(block), n_blocks))
writeBin(parts, file)

counts <- count_file(file)
time <- proc.time()
unlink(file)
n_runs <- 1e4 * n_blocks
expected <- rbind(c(98 * n_runs, n_runs), c(n_runs - 1, 0))
stopifnot(identical(unname(as.matrix(counts)), expected), expected[1L] > 2^31)
print(counts)

p_value <- function(rate) {
  chain <- markov_chain(rbind(c(1 - rate, rate), c(1, 0)), c("A", "C"))
  identity_test(counts, chain)$p.value
}
set.seed(1)
cat(sprintf(
  "%.0f CPU s, peak %.0f MB; p = %.3g at its own rate, %.3g at 0.1%% more\n",
  sum(time[1:2]), status_bytes("VmHWM") / 1e6,
  p_value(1 / 99), p_value(1.001 / 99)
))
