#' The length of path that guarantees both errors
#'
#' How long one path must be for [minimax_test()] to accept the reference, and
#' to reject every chain at distance `eps` or more, each with probability at
#' least `1 - delta`, from any start. The constants are explicit, so this is a
#' guarantee, and not an estimate. [identity_test()] usually needs several times
#' less, but promises no power.
#'
#' @section Method:
#' [minimax_test()] first checks that each state is visited about as often as
#' it should be. With \eqn{n} transitions, the reference fails that check with
#' probability at most
#' \deqn{\sum_i 1.42 e^{-0.0857 n / H_i} + 1.15 e^{-n / (24 H_i)},}
#' where \eqn{H_i} is the longest expected time to reach or return to state
#' \eqn{i}. Kac's inequality bounds the moments of a return time by those of an
#' exponential distribution, and Chernoff's bound on their sums gives the two
#' terms. `gate` is the least length that holds this to `delta / 2`.
#'
#' A path that passes the check has at least \eqn{n \pi_i / 2} successors of
#' each state. If its tester needs \eqn{r_i}, then \eqn{n \ge 2 r_i / \pi_i} is
#' enough. `length` meets this for every state, and is at least `gate`.
#'
#' The hitting and mixing times need dense matrices. A chain for which they
#' would pass the option `ergodic.max_memory` is refused.
#'
#' @inheritParams minimax_test
#' @return An `ergodic_sample_size`, with fields:
#' \describe{
#'   \item{`length`}{States in a path that guarantees both errors.}
#'   \item{`gate`}{The length that guarantees the first error alone.}
#'   \item{`limiting_state`}{The state that sets `length`.}
#'   \item{`exact`, `cautions`, `assumptions`}{As in [minimax_test()]. If the
#'     reference is an estimate, the lengths guarantee nothing.}
#'   \item{`row_test`}{The row tester that the length is for.}
#'   \item{`states`}{A data frame: `state`, `stationary`, `hitting_time`,
#'     `successors` (those its tester needs) and the `length` that gives them.}
#'   \item{`rates`}{The paper's expressions with their constants set to 1, for
#'     the l1 distance `2 * eps`: `theorem_4_1`, `theorem_4_2`, and `learning`
#'     for a test that first estimates the chain. They show growth, and
#'     guarantee nothing. They are infinite for a periodic chain.}
#' }
#' `as.data.frame()` gives `states`, and `plot()` the length that each needs.
#' @inherit minimax_test references
#' @examples
#' reference <- rbind(c(0.5, 0.3, 0.2), c(0.1, 0.6, 0.3), c(0.4, 0.1, 0.5))
#' sample_size(reference, eps = 0.15)
#' @export
sample_size <- function(reference, eps, delta = 0.05, row_test = NULL) {
  reference <- as_chain(reference, "reference")
  plan <- minimax_plan(reference, eps, delta, row_test %||% "auto")
  plan$rates <- paper_rates(
    as_known(reference), plan$states$stationary, 2 * eps, delta
  )
  verdict <- level_verdict(reference,
    assumes = minimax_assumptions,
    approximations = if (is_estimate(reference)) {
      "The reference is an estimate, and the plan takes it as known."
    }
  )
  plan[names(verdict)] <- verdict
  structure(plan, class = "ergodic_sample_size")
}

# `stationary` (numeric) is the distribution of `reference`; the rest are
# numbers.
paper_rates <- function(reference, stationary, l1, delta) {
  d <- length(stationary)
  least <- min(stationary)
  mixing <- max(1, as.vector(mixing_time(reference)))
  two_thirds <- row_sums(reference$matrix^(2 / 3))^(3 / 2)
  c(
    theorem_4_1 = max(
      sqrt(d) / l1^2 * log(d / (delta * l1)), mixing * log(d / (delta * least))
    ) / least,
    theorem_4_2 = max(two_thirds / stationary / l1^2, mixing / least),
    learning = max(d / l1^2, mixing) / least
  )
}

#' @export
print.ergodic_sample_size <- function(x, ...) {
  check_print_dots(...)
  if (isFALSE(x$exact)) {
    say(
      "Were the reference known, minimax_test() would need a path of ",
      format_length(x$length), " states, at total variation ", x$eps,
      " and errors of ", x$delta, ". As it is an estimate, no length bounds ",
      "those errors."
    )
  } else {
    say(
      "A path of ", format_length(x$length), " states guarantees that ",
      "minimax_test(), with the \"", x$row_test, "\" row tester, tells the ",
      "reference from every chain at total variation ", x$eps, " or more, ",
      "with both errors at most ", x$delta, "."
    )
  }
  cat("\n")
  say(
    "The limit is state ", quoted(x$limiting_state),
    if (x$gate == x$length) {
      ", which is the slowest to reach."
    } else {
      paste0(
        ", whose row needs the most. The check of visits alone needs ",
        format_length(x$gate), "."
      )
    }
  )
  rates <- data.frame(
    rate = c(
      "For any reference (Theorem 4.1)", "For this reference (Theorem 4.2)",
      "Testing by learning the chain"
    ),
    length = format_length(x$rates)
  )
  say_table(paste(
    "Rates of Wolfer and Kontorovich (2020), with constants of 1:",
    "not guarantees"
  ), rates)
  say_doubts(x)
  invisible(x)
}

#' @export
summary.ergodic_sample_size <- function(object, ...) {
  check_no_dots(...)
  structure(list(size = object), class = "ergodic_sample_size_summary")
}

#' @export
print.ergodic_sample_size_summary <- function(x, ...) {
  check_print_dots(...)
  print(x$size)
  states <- x$size$states
  say_table("States, neediest first", states[order(-states$length), ], 20L)
  invisible(x)
}

#' @export
as.data.frame.ergodic_sample_size <- function(x, ...) {
  finish_frame(x$states, ...)
}

#' @export
plot.ergodic_sample_size <- function(x, ...) {
  check_no_dots(...)
  if (!is.finite(x$length)) abort("The length is too large to plot.", "limit")
  with_par(draw_by_state(x$states$length, x$states$state,
    marked = x$states$state == x$limiting_state,
    meanings = c("limiting state", "other states"),
    lines = c("check of visits" = x$gate),
    main = "Length that each row needs", xlab = "States in the path"
  ))
  invisible(x)
}
