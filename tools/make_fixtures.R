# Saves the objects and files that every later version must open, in a new
# folder for the installed version. Run it once for a release.

library(ergodic)
source("tests/testthat/helper-release.R")

folder <- file.path("tests/testthat/fixtures", utils::packageVersion("ergodic"))
if (dir.exists(folder)) stop("Released fixtures are never rewritten: ", folder)
dir.create(folder, recursive = TRUE)

objects <- one_of_each()
tables <- lapply(objects, as_table)
saveRDS(list(objects = objects, tables = tables), file.path(folder, "all.rds"))
write_chain(objects$chain, file.path(folder, "matrix.csv"))
write_chain(objects$chain, file.path(folder, "edges.tsv"), layout = "edges")
saveRDS(public_arguments(), file.path(folder, "arguments.rds"))
