#' A family of chains that is hard to test
#'
#' The result of [rare_state_family()] or [slow_mixing_family()]. Its summary
#' and its plot set the floor under every test's risk beside the measured risk
#' of [identity_test()] and [minimax_test()].
#'
#' @section Fields:
#' * `reference` and `alternative`: chains at total variation `eps`, which carry
#'   the distribution of the first state as their start.
#' * `states`: their labels.
#' * `d`, `eps`, `signs`, and `p` or `eta`: the arguments that built them.
#' * `format`: the version of this layout.
#'
#' @section Measured risk:
#' The risk of a test is its chance of rejecting the reference plus its chance
#' of accepting the alternative. The floor, from [risk_bound()], is proven. The
#' risks of the two tests are estimates from `runs` paths of each chain at each
#' length, with a standard error of at most about `0.7 / sqrt(runs)`.
#' [identity_test()] runs at level `delta`, so its risk falls to that and no
#' further; paths with one start share their null replicates. For
#' [minimax_test()] the answer is `rejected`, whatever the length. Simulating
#' more steps than `options(ergodic.max_work)`, 1e10 by default, is refused.
#'
#' @param x,object An `ergodic_family`.
#' @param length Numeric vector of path lengths, from 2. By default eight, in
#'   equal ratios from well under [lower_bound()] to the length that
#'   [sample_size()] guarantees.
#' @param delta Number from 1e-4 to below 1/2: the bound wanted on each error.
#' @param runs Whole number: the paths to simulate from each chain at each
#'   length. With 0, only the floor is given.
#' @param ... For `plot()`, arguments to `summary()`. Otherwise not used.
#' @inheritParams mixing_time
#' @return `summary()` gives an `ergodic_family_summary`, with fields:
#' \describe{
#'   \item{`family`, `delta`, `runs`}{The arguments.}
#'   \item{`least_mass`, `mixing_time`}{Those of the reference.}
#'   \item{`lower_bound`, `guaranteed`}{The length below which no test keeps
#'     both errors under `delta`, and the one from which [minimax_test()] does.}
#'   \item{`risks`}{A data frame: `length`, `floor`, and the measured risks
#'     `identity_test` and `minimax_test`. `as.data.frame()` of the summary
#'     gives it, and `plot()` draws it.}
#' }
#' `as.data.frame()` of a family gives the moves that differ: `from`, `to`, and
#' their chances in the `reference` and the `alternative`. `print()` and
#' `plot()` return `x` invisibly.
#' @family lower bounds
#' @examples
#' family <- rare_state_family(d = 4, p = 0.1, eps = 0.25)
#' as.data.frame(family)
#' set.seed(1)
#' measured <- summary(family, runs = 100)
#' measured
#' plot(measured)
#' @name ergodic_family
NULL

#' @rdname ergodic_family
#' @export
summary.ergodic_family <- function(object, length = NULL, delta = 0.05,
                                   runs = 200, ...,
                                   threads = getOption("ergodic.threads", 2L)) {
  check_no_dots(...)
  family <- check_family(object, arg = "object")
  delta <- check_number(delta, 1e-4, 1 / 2, open = c(FALSE, TRUE))
  runs <- check_whole(runs, 0, 1e5)
  threads <- check_whole(threads, 1, 1024)
  lengths <- if (!is.null(length)) sort(unique(check_family_lengths(length, 2)))
  plan <- minimax_plan(family$reference, family$eps, delta, "auto")
  shortest <- first_possible_length(family, delta)
  lengths <- lengths %||% spread_lengths(shortest / 16, plan$length)
  structure(list(
    family = family, delta = delta, runs = runs,
    least_mass = min(plan$states$stationary),
    mixing_time = mixing_time(family$reference, threads = threads),
    lower_bound = shortest, guaranteed = plan$length,
    risks = data.frame(
      length = lengths, floor = risk_floor(family, lengths),
      measure_risks(family, plan, lengths, runs, threads)
    )
  ), class = "ergodic_family_summary")
}

# At most `n` lengths, in equal ratios between `from` and `to` (all numbers).
spread_lengths <- function(from, to, n = 8L) {
  ends <- log(pmin(pmax(c(from, to), 2), 2^53))
  unique(pmin(round(exp(seq(ends[1L], ends[2L], length.out = n))), 2^53))
}

#' @rdname ergodic_family
#' @export
plot.ergodic_family <- function(x, ...) {
  plot(summary(check_family(x, arg = "x"), ...))
  invisible(x)
}

#' @export
as.data.frame.ergodic_family <- function(x, ...) {
  check_family(x, arg = "x")
  cells <- matrix_cells(x$alternative$matrix - x$reference$matrix)
  at <- cbind(cells$from, cells$to)
  finish_frame(data.frame(
    from = x$states[cells$from], to = x$states[cells$to],
    reference = x$reference$matrix[at], alternative = x$alternative$matrix[at]
  ), ...)
}

#' @export
print.ergodic_family <- function(x, ...) {
  check_print_dots(...)
  say(family_text(check_family(x, arg = "x")))
  say(floor_text(first_possible_length(x, 0.05), 0.05))
  invisible(x)
}

# `family` (ergodic_family) in words.
family_text <- function(family) {
  paste0(
    "Two chains on ", count_of(length(family$states), "state"),
    ", at total variation ", format_number(family$eps), ". They differ only ",
    if (is_rare_state(family)) {
      paste0(
        "in the row of the last state, which has stationary mass ",
        format_number(family$p / (1 + family$p)), "."
      )
    } else {
      paste0(
        "around ", sum(family$signs != 0), " of ", family$d / 3, " hubs, and ",
        "a hub moves to another with chance ", format_number(family$eta), "."
      )
    }
  )
}

# The lower bound `shortest` (number or Inf) at `delta` (number), in words.
floor_text <- function(shortest, delta) {
  paste0(
    "Lower bound: no test for this family keeps both errors under ", delta,
    " with fewer than ", format_length(min(shortest, 2^53)), " states."
  )
}

#' @export
print.ergodic_family_summary <- function(x, ...) {
  check_print_dots(...)
  say(
    family_text(x$family), " The reference has mixing time ",
    format_length(x$mixing_time), " and smallest mass ",
    format_number(x$least_mass), "."
  )
  cat("\n")
  say(floor_text(x$lower_bound, x$delta))
  say(
    "Guarantee: minimax_test() does so from ", format_length(x$guaranteed),
    " states."
  )
  risks <- round(x$risks[c(TRUE, TRUE, x$runs > 0, x$runs > 0)], 3L)
  risks$length <- format_length(risks$length)
  say_table("Risk: the sum of the two errors", risks, 20L)
  say("The floor is proven.", if (x$runs > 0) {
    paste0(
      " The tests' risks are measured on ", count_of(x$runs, "path"),
      " from each chain (Monte Carlo error up to ",
      format_number(sqrt(0.5 / x$runs), 2L), ")."
    )
  })
  invisible(x)
}

#' @export
as.data.frame.ergodic_family_summary <- function(x, ...) {
  finish_frame(x$risks, ...)
}
