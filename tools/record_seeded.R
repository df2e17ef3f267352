# Records what the installed release gives for a seeded call of every export,
# in its folder of fixtures. Run it once for a release.

library(ergodic)
source("tests/testthat/helper-seeded.R")

version <- utils::packageVersion("ergodic")
file <- file.path("tests/testthat/fixtures", version, "seeded.rds")
if (file.exists(file)) stop("Released fixtures are never rewritten: ", file)
called <- unlist(lapply(seeded_calls, all.names))
stopifnot(getNamespaceExports("ergodic") %in% called)

inputs <- seeded_inputs(tempdir())
saveRDS(lapply(seeded_calls, seeded_values, inputs), file, compress = "xz")
