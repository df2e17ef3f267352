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

# The answer of cpp_sweep() for `chain` (ergodic_chain), or NULL if that needs
# the general route. `solver` is from new_solver(), and `target` and `avoid`
# (integer) hold positions.
swept <- function(chain, solver, target = integer(), avoid = integer()) {
  if (is.matrix(chain$matrix)) {
    core(cpp_sweep(chain$matrix, target, avoid, solver))
  }
}

# Refuses the result if `report` (list, from a binding) shows that the iteration
# behind `what` (string) was cut short.
check_converged <- function(report, what) {
  if (!report$converged) {
    abort(c(
      "The iteration for {what} did not converge.",
      x = "After {format_count(report$iterations)} sweeps, entries are
           uncertain by a relative {format_number(report$spread, 2L)} or more.",
      i = "The chain mixes slowly, and is too large to eliminate. Raise
           {.code options(ergodic.max_memory)} or
           {.code options(ergodic.max_work)}."
    ), "convergence")
  }
}

# `value` (numeric), marked as approximate if `report` (list or NULL) is an
# iteration's.
with_report <- function(value, report, what) {
  if (!identical(report$method, "iteration")) {
    return(value)
  }
  check_converged(report, what)
  new_approximation(value, "iteration", residual = report$spread)
}

# A dense product of this many states takes about half a second.
most_spectrum_states <- 2000L

# Whether `chain` (ergodic_chain) is too large for dense powers and spectra.
is_large_sparse <- function(chain) {
  is_sparse(chain$matrix) && length(chain$states) > most_spectrum_states
}

# Are under a sixteenth of the entries of `chain` (ergodic_chain) positive? The
# core's sparse methods are then the quicker ones.
is_thin <- function(chain) {
  16 * count_entries(chain$matrix) < length(chain$states)^2
}

# `chain` in sparse form, if it is thin and too large for dense spectra.
sparse_if_thin <- function(chain) {
  if (length(chain$states) > most_spectrum_states && is_thin(chain)) {
    chain$matrix <- convert_matrix(chain$matrix, TRUE)
  }
  chain
}

# Refuses `task` (string), one linear problem on `chain` (ergodic_chain), if the
# core's copies of the moves would not fit. The factors are not counted, as the
# core iterates where they would not.
check_system_memory <- function(chain, task) {
  bytes <- if (is_sparse(chain$matrix)) 50 else 20
  check_matrix_memory(chain$matrix, task, bytes, per_state = 130)
}

# Warns that some of `what` (string) passed the range of a double.
warn_overflow <- function(what) {
  warn(c(
    "Some {what} are finite, but too large for a double.",
    i = "Values above 1.8e308 are given as {.code Inf}."
  ), "overflow")
}
