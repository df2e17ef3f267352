# What the solvers behind the analytics may spend, and what they report.

# The `solver` argument of a binding. `label` (string), `threads` (whole number)
# and `env` (environment) are those of new_execution().
new_solver <- function(label, threads = 1L, env = parent.frame()) {
  list(
    max_bytes = memory_limit(),
    max_iteration_work = work_limit(),
    execution = new_execution(threads, label, env)
  )
}

# The multiplications or steps that one call may take.
work_limit <- function() {
  check_number(getOption("ergodic.max_work", 1e10), 1,
    arg = "options(ergodic.max_work)"
  )
}

# Warns if `report` (list, from a binding) shows that the iteration behind
# `what` (string) was cut short.
check_converged <- function(report, what) {
  if (!report$converged) {
    warn(c(
      "The iteration for {what} did not converge.",
      x = "After {format_count(report$iterations)} sweeps, entries are
           uncertain by a relative {format_number(report$spread, 2L)} or more.",
      i = "The chain mixes slowly, and is too large to eliminate. Raise
           {.code options(ergodic.max_memory)} or
           {.code options(ergodic.max_work)}."
    ), "convergence")
  }
}

# `value` (numeric), marked as approximate if `report` (list) is an iteration's.
with_report <- function(value, report, what) {
  check_converged(report, what)
  if (report$method != "iteration") {
    return(value)
  }
  new_approximation(value, "iteration", residual = report$spread)
}

# Whether `chain` (ergodic_chain) is too large for dense powers and spectra.
is_large_sparse <- function(chain) {
  is_sparse(chain$matrix) && length(chain$states) > 2000L
}
