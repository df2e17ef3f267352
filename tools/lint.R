# Runs lintr on all the R code, or on the files that are named as arguments. It
# needs the package to be installed.

library(testthat)
files <- list.files(c("R", "tests", "tools", "vignettes"), "\\.(R|Rmd)$",
  recursive = TRUE, full.names = TRUE
)
is_call_to <- function(x, name) is.call(x) && identical(x[[1L]], as.name(name))

# The files that are loaded before `file` (string) runs. lintr follows none.
loaded_before <- function(file) {
  if (startsWith(file, "tests/testthat/")) {
    return(Sys.glob("tests/testthat/helper-*.R"))
  }
  if (!startsWith(file, "tools/")) {
    return(character())
  }
  sourced <- Filter(function(x) is_call_to(x, "source"), parse(file))
  direct <- unlist(Filter(is.character, lapply(sourced, `[[`, 2L)))
  c(
    direct, unlist(lapply(grep("^tools/", direct, value = TRUE), loaded_before))
  )
}

lint_file <- function(file) {
  known <- attach(NULL, name = "loaded")
  on.exit(detach("loaded"))
  for (x in do.call(c, lapply(loaded_before(file), parse))) {
    if (is_call_to(x, "<-") && is.name(x[[2L]])) {
      assign(as.character(x[[2L]]), function(...) NULL, known)
    }
  }
  vapply(lintr::lint(file), function(lint) {
    paste0(file, ":", lint$line_number, ": ", lint$message)
  }, "")
}

if (length(commandArgs(TRUE)) > 0L) files <- commandArgs(TRUE)
lints <- parallel::mclapply(files, lint_file)
writeLines(as.character(unlist(lints)))
quit(status = as.integer(length(unlist(lints)) > 0L))
