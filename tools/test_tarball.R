# Installs a built package with every library that its tests can use, and runs
# the tests that it holds. It is meant for a fresh R with nothing installed.
#
#   Rscript tools/test_tarball.R ergodic_*.tar.gz

source("tools/setup.R")
tarball <- commandArgs(trailingOnly = TRUE)

# No test is timed, and the libraries compile far sooner unoptimised. Rglpk
# needs a system library, and knitr and markdown only build the vignettes.
# tools/spark.sh tests CRAN's dplyr and dbplyr, which are slow to compile.
unoptimised <- tempfile()
writeLines(
  paste0(c("C", "CXX", "CXX11", "CXX14", "CXX17", "F"), "FLAGS += -O0"),
  unoptimised
)
libraries <- declared(c("Imports", "LinkingTo", "Suggests"))
Sys.setenv(R_MAKEVARS_USER = unoptimised)
left_out <- c("Rglpk", "knitr", "markdown", "dplyr", "dbplyr")
install_lacking(libraries[!names(libraries) %in% left_out])
Sys.unsetenv("R_MAKEVARS_USER")
install_package(tarball)

folder <- tempfile()
utils::untar(tarball, exdir = folder)
cat(R.version.string, "with", basename(extSoftVersion()[["BLAS"]]), "\n")
run_tests(file.path(folder, "ergodic"), allow_skips = TRUE)
