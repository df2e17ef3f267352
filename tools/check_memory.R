# Is the memory limit true? For every export, on work of about 100 to 300 MB:
#
# * the peak and the largest estimate given to check_memory() must be within a
#   half of each other;
# * under a limit of half that peak, the work must be refused, or done another
#   way, without passing the limit by more than a half.
#
#   Rscript tools/check_memory.R [pattern of the cases to run]
#
# Each measurement has a process of its own, on one thread. It needs Linux.
library(ergodic)
options(ergodic.threads = 1L, cli.progress_show_after = Inf)
source("tools/bench/memory.R")
source("tools/memory_cases.R")

# Work that adds less than this needs no estimate: R's own garbage is as large.
negligible <- 4e7

# Runs in the measured process, where it notes each estimate as it is checked.
watch_estimates <- quote({
  options(ergodic.threads = 1L)
  if (isS4(get0("x", mode = "list")[["matrix"]])) loadNamespace("Matrix")
  # The first error of a session loads much of cli and rlang.
  try(markov_chain("no chain"), silent = TRUE)
  estimate <- 0
  checked <- get("check_memory", asNamespace("ergodic"))
  utils::assignInNamespace("check_memory", function(bytes, ...) {
    estimate <<- max(estimate, bytes)
    checked(bytes, ...)
  }, "ergodic")
})

# fresh_peak() of `call` on `inputs` (list), under a `limit` (number).
measure <- function(call, inputs, limit) {
  fresh_peak(bquote({
    options(ergodic.max_memory = .(limit))
    refused <- tryCatch(
      {
        suppressMessages(suppressWarnings(.(call)))
        FALSE
      },
      ergodic_error_limit = function(error) TRUE
    )
    list(estimate = estimate, refused = refused)
  }), inputs, watch_estimates)
}

# Prints a line for `case` (list), and gives whether it passed.
check_case <- function(case, label) {
  set.seed(1)
  inputs <- lapply(case$inputs, eval, globalenv())
  whole <- measure(case$call, inputs, case$limit)
  estimate <- whole$value$estimate
  cat(sprintf(
    "%-46s estimate %4.0f MB, peak %4.0f MB", label, estimate / 1e6,
    whole$added / 1e6
  ))
  if (max(estimate, whole$added) < negligible) {
    cat("\n")
    return(TRUE)
  }
  if (estimate == 0) {
    cat("  MISMATCH\n")
    return(FALSE)
  }
  ratio <- whole$added / estimate
  short <- measure(case$call, inputs, whole$added / 2)
  passed <- !whole$value$refused && ratio <= 1.5 && ratio >= 1 / 1.5 &&
    short$added <= 1.5 * whole$added / 2
  cat(sprintf(
    ", ratio %4.2f; at half, %s after %4.2f s and %3.0f MB%s\n", ratio,
    if (short$value$refused) "refused" else "   done", short$seconds,
    short$added / 1e6, if (passed) "" else "  MISMATCH"
  ))
  passed
}

exports <- vapply(cases, function(case) all.names(case$call)[1L], "")
labels <- paste0(exports, ": ", vapply(cases, `[[`, "", "size"))
missing <- setdiff(getNamespaceExports("ergodic"), exports)
chosen <- grep(c(commandArgs(TRUE), "")[1L], labels)
passed <- vapply(chosen, function(k) check_case(cases[[k]], labels[k]), NA)
if (length(missing) > 0L) cat("No case for:", sort(missing), fill = TRUE)
quit(status = as.integer(!all(passed) || length(missing) > 0L))
