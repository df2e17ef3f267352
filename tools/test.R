# Installs ergodic and what its tests need, and runs them. Run it from the
# project's root. An argument picks the test files whose names match it.
#
# The comparisons with markovchain, msm, igraph and Rglpk need system libraries
# or a recent R, and dbplyr is slow to build, so their tests run only where
# those packages are installed. With CI
# set, a skipped test is a failure.

source("tools/setup.R")
set_up(c("testthat", "withr", "DBI", "RSQLite", "future", "readxl"))
pattern <- commandArgs(trailingOnly = TRUE)
run_tests(".", if (length(pattern) > 0L) pattern[1L], !nzchar(Sys.getenv("CI")))
