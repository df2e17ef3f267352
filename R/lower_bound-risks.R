# The risk of the package's two tests on a family, by simulation.

# A data frame of the risks `identity_test` and `minimax_test` at each of
# `lengths` (numeric), from `runs` (number) paths of each chain of `family`
# (ergodic_family). `plan` is from minimax_plan(), and `threads` a number.
measure_risks <- function(family, plan, lengths, runs, threads) {
  risks <- data.frame(identity_test = NA * lengths, minimax_test = NA * lengths)
  if (runs == 0) {
    return(risks)
  }
  check_risk_work(2 * runs * sum(lengths), max(lengths))
  truths <- list(family$reference, family$alternative)
  risk <- function(rejections) rejections[1L] + 1 - rejections[2L]
  progress <- new_execution(threads, "Measuring risks")$progress
  for (k in seq_along(lengths)) {
    progress(sum(lengths[seq_len(k - 1L)]) / sum(lengths))
    risks$identity_test[k] <- risk(
      identity_rejections(truths, lengths[k], plan$delta, runs, threads)
    )
    risks$minimax_test[k] <- risk(vapply(
      truths, minimax_rejections, 0, family$reference, plan, lengths[k], runs,
      threads
    ))
  }
  risks
}

# Refuses too many `steps` in all, or too long a `longest` path (numbers).
check_risk_work <- function(steps, longest) {
  remedy <- "Give a shorter `length`, or `runs = 0` for the floor alone."
  if (steps > work_limit()) {
    abort(c(
      "Measuring the risks needs about {format_number(steps, 2L)} steps.",
      x = "The limit, {.code options(ergodic.max_work)}, is {work_limit()}.",
      i = "{remedy}"
    ), "limit")
  }
  check_memory(24 * longest, "So long a path", remedy)
}

# How often identity_test() at level `alpha` (number) rejects the first of
# `truths` (list of chains), on `runs` paths of `length` (numbers) from each.
# The test holds the first state fixed, so the runs are grouped by it.
identity_rejections <- function(truths, length, alpha, runs, threads) {
  reference <- truths[[1L]]
  n_states <- base::length(reference$states)
  by_start <- tabulate(draw_starts(reference, NULL, runs), n_states)
  rejections <- vapply(which(by_start > 0L), function(start) {
    study <- list(
      reference = reference, alpha = alpha, threads = threads,
      starts = tabulate(start, n_states)
    )
    n <- by_start[start]
    n * simulate_power(study, truths, length, n)$power
  }, numeric(2L))
  rowSums(rejections) / runs
}

# How often minimax_test() rejects `reference` on paths from `truth` (chains).
# They are drawn in batches of about a million states.
minimax_rejections <- function(truth, reference, plan, length, runs, threads) {
  batches <- table(ceiling(seq_len(runs) / ceiling(1e6 / length)))
  sum(vapply(as.integer(batches), function(n) {
    paths <- simulate(truth, n, length = length, threads = threads)$codes
    dim(paths) <- c(length, n)
    sum(apply(paths, 2L, function(codes) {
      path <- list(codes = codes, states = seq_along(reference$states))
      run_minimax(path, reference, plan)$rejected
    }))
  }, 0)) / runs
}
