# The minimax test's result as text, tables and a picture.

minimax_title <- function(row_test) {
  paste0("Minimax identity test (\"", row_test, "\" row tester)")
}

#' @export
print.ergodic_minimax_test <- printer(say_minimax)

say_minimax <- function(x, full) {
  # Results saved by release 0.1.0 have no title.
  titled <- replace(x, "method", minimax_title(x$row_test))
  data <- paste0(
    "one path of ", format_count(x$length), " states. ",
    if (isFALSE(x$exact)) {
      "The algorithm asks for "
    } else {
      "Guaranteeing both errors takes "
    },
    format_length(x$required)
  )
  say_result(titled, data, full, say_minimax_findings(x))
}

# Prints the decision of `x` (ergodic_minimax_test), and the states behind it.
say_minimax_findings <- function(x) {
  cat("\n")
  say(minimax_verdict(x))
  states <- x$states
  listed <- function(chosen, what) {
    if (any(chosen)) paste0(what, ": ", list_labels(states$state[chosen]), ".")
  }
  say_list("States", c(
    listed(!states$passed_gate, "Visited too often or too seldom"),
    listed(states$rejected %in% TRUE, "Rows rejected"),
    listed(is.na(states$rejected), "Too few successors to test")
  ))
}

# The decision of `x` (ergodic_minimax_test) and its error bound, in words.
minimax_verdict <- function(x) {
  if (isFALSE(x$exact)) {
    return(paste0(
      "The algorithm ", if (x$rejected) "rejects" else "accepts",
      ", but no error bound holds here: see the cautions."
    ))
  }
  bound <- paste0(" with probability at most ", x$delta, " (guaranteed).")
  switch(x$decision,
    reject = paste0("Reject. The reference itself is rejected", bound),
    accept = paste0(
      "Accept. A chain at total variation ", x$eps, " or more is accepted",
      bound
    ),
    inconclusive = paste0(
      "Inconclusive. The algorithm ", if (x$rejected) "rejects" else "accepts",
      ", but no error bound holds for that under ",
      format_length(if (x$rejected) x$gate else x$required),
      " states. identity_test() is valid at any length."
    )
  )
}

#' @export
summary.ergodic_minimax_test <- function(object, ...) {
  check_no_dots(...)
  structure(list(test = object), class = "ergodic_minimax_summary")
}

#' @export
print.ergodic_minimax_summary <- function(x, ...) {
  check_print_dots(...)
  say_minimax(x$test, TRUE)
  states <- x$test$states
  worst <- order(states$passed_gate, -states$statistic / states$threshold)
  say_table("Each state, worst first", states[worst, ], 20L)
  invisible(x)
}

#' @export
glance.ergodic_minimax_test <- function(x, ...) {
  check_no_dots(...)
  list2DF(unclass(x)[c(
    "decision", "rejected", "length", "required", "gate", "row_test", "eps",
    "delta"
  )])
}

#' @export
plot.ergodic_minimax_test <- function(x, ...) {
  check_no_dots(...)
  states <- x$states
  with_par(mfrow = c(1L, 2L), {
    draw_by_state(states$n / states$expected, states$state,
      marked = !states$passed_gate, lines = c(least = 0.5, most = 1.5),
      meanings = c("failed", "passed"),
      main = "The check of visits", xlab = "Visits over expected visits"
    )
    draw_by_state(states$statistic / states$threshold, states$state,
      marked = states$rejected %in% TRUE, lines = c(limit = 1),
      meanings = c("rejected", "not rejected"),
      main = "The row tests", xlab = "Statistic over its threshold"
    )
  })
  invisible(x)
}
