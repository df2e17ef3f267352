# Peak memory, for the scripts in this folder and for tools/check_memory.R. It
# is the high-water mark of the whole process, so it counts the core's memory
# and R's garbage too. It needs Linux.

# The bytes in `field` (string) of this process's status.
status_bytes <- function(field) {
  line <- grep(field, readLines("/proc/self/status"), value = TRUE)
  1024 * as.double(gsub("\\D", "", line))
}

# Evaluates `code`. Gives its `value` and CPU `seconds`, the process's `peak`
# bytes while it ran, and those `added` to what the process held before.
with_peak <- function(code) {
  gc()
  # This resets the high-water mark.
  writeLines("5", "/proc/self/clear_refs")
  before <- status_bytes("VmRSS")
  time <- system.time(value <- code, gcFirst = FALSE)
  peak <- status_bytes("VmHWM")
  list(
    value = value, seconds = sum(time[c("user.self", "sys.self")]),
    peak = peak, added = peak - before
  )
}

# with_peak() of `call` (a call) in a fresh process, where memory that earlier
# work has freed cannot hide any. `inputs` (named list) are its variables, and
# `before` (a call) is evaluated first. Keep the value small.
fresh_peak <- function(call, inputs = list(), before = NULL) {
  file <- tempfile()
  on.exit(unlink(file))
  saveRDS(list(call = call, inputs = inputs, before = before), file,
    compress = FALSE
  )
  script <- sprintf(
    "source('tools/bench/memory.R'); serve_peak(%s)", deparse(file)
  )
  rscript <- file.path(R.home("bin"), "Rscript")
  stopifnot(system2(rscript, c("-e", shQuote(script))) == 0L)
  readRDS(file)
}

# The other end of fresh_peak(): answers the request in `file` (string).
serve_peak <- function(file) {
  options(cli.progress_show_after = Inf)
  library(ergodic)
  loadNamespace("data.table")
  request <- readRDS(file)
  env <- list2env(request$inputs, parent = globalenv())
  eval(request$before, env)
  saveRDS(with_peak(eval(request$call, env)), file)
}
