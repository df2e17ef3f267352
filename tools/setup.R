# Installs and tests the package, starting from base R.

# Puts a writable library first, and makes the user's own if there is none.
use_writable_library <- function() {
  if (file.access(.libPaths()[1L], 2L) != 0L) {
    own <- strsplit(Sys.getenv("R_LIBS_USER"), .Platform$path.sep)[[1L]][1L]
    dir.create(own, recursive = TRUE, showWarnings = FALSE)
    .libPaths(c(own, .libPaths()))
  }
  Sys.setenv(R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep))
}

# The least version of each package in `fields` (character) of DESCRIPTION.
declared <- function(fields) {
  entries <- trimws(unlist(strsplit(read.dcf("DESCRIPTION", fields), ",")))
  versions <- ifelse(grepl(">=", entries), gsub(".*>= *|\\)", "", entries), "0")
  stats::setNames(versions, sub(" *\\(.*", "", entries))
}

# The names of those of `versions` (named character) that are absent or older.
lacking <- function(versions) {
  present <- mapply(function(package, version) {
    nzchar(system.file(package = package)) &&
      utils::packageVersion(package) >= version
  }, names(versions), versions)
  unique(names(versions)[!present])
}

install_lacking <- function(versions) {
  if (length(lacking(versions)) == 0L) {
    return(invisible())
  }
  repos <- getOption("repos")
  repos[repos == "@CRAN@"] <- "https://cloud.r-project.org"
  # testthat needs fs, which would otherwise ask for a system library.
  Sys.setenv(USE_BUNDLED_LIBUV = "1")
  utils::install.packages(lacking(versions), repos = repos, Ncpus = 2L)
  if (length(lacking(versions)) > 0L) {
    stop("Could not install: ", toString(lacking(versions)), call. = FALSE)
  }
}

# Installs ergodic from `path` (string), a folder or a tarball.
install_package <- function(path) {
  message("Compiling ergodic, which takes about two minutes.")
  Sys.setenv(MAKEFLAGS = Sys.getenv("MAKEFLAGS", "-j2"))
  log <- tempfile()
  status <- system2(file.path(R.home("bin"), "R"),
    c("CMD INSTALL --preclean --clean -l", shQuote(c(.libPaths()[1L], path))),
    stdout = log, stderr = log
  )
  if (status != 0L) {
    writeLines(utils::tail(readLines(log), 40L))
    stop("Could not install ergodic. It needs a C++17 compiler.", call. = FALSE)
  }
}

# Installs this checkout, unless these very sources are already installed.
install_checkout <- function() {
  files <- c("DESCRIPTION", "NAMESPACE", list.files(
    c("R", "src", "man", "data", "inst"),
    recursive = TRUE, full.names = TRUE
  ))
  sums <- unname(tools::md5sum(sort(files[!grepl("\\.(o|so|dll)$", files)])))
  stamp <- file.path(.libPaths()[1L], "ergodic", "sources.md5")
  if (file.exists(stamp) && identical(readLines(stamp), sums)) {
    return(invisible())
  }
  install_package(".")
  writeLines(sums, stamp)
}

# Installs ergodic, what it imports, and the `suggested` (character) packages.
set_up <- function(suggested = character()) {
  use_writable_library()
  install_lacking(c(
    declared(c("Imports", "LinkingTo")), declared("Suggests")[suggested]
  ))
  install_checkout()
}

# Runs the tests under the folder `root` (string) whose names match `pattern`
# (string or NULL), and quits. A skip fails, unless `allow_skips` (flag).
run_tests <- function(root, pattern = NULL, allow_skips = FALSE) {
  Sys.setenv(NOT_CRAN = "true")
  results <- as.data.frame(testthat::test_dir(file.path(root, "tests/testthat"),
    filter = pattern, package = "ergodic", load_package = "installed",
    reporter = "summary", stop_on_failure = FALSE
  ))
  failed <- sum(results$failed, results$error)
  skipped <- sum(results$skipped)
  cat(sprintf(
    "%d passed, %d failed, %d skipped\n", sum(results$passed), failed, skipped
  ))
  quit(status = as.integer(failed > 0L || (skipped > 0L && !allow_skips)))
}
