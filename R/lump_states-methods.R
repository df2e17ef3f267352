#' Tables and plots of a lumping
#'
#' Methods for the result of [lump_states()].
#'
#' @param x,object The result of [lump_states()].
#' @param positions A numeric matrix or data frame of two columns, with a row
#'   for each state, in order or named by state. The groups are then drawn as a
#'   map.
#' @param which Character: the panels to draw, from `"groups"` and `"chain"`.
#' @param ... `as.data.frame()` takes `row.names` and `stringsAsFactors`. Any
#'   other argument is an error.
#' @return `as.data.frame()` has a row for each `state`, with its `group`, its
#'   `value` and the bound on its `error`. `tidy()` has a row for each `group`,
#'   with its `size`, `value`, worst `error` and first few `states`. `glance()`
#'   has one row. `summary()` gives a list of the `result` and that table of
#'   `groups`. `plot()` returns `x` invisibly.
#' @examples
#' ring <- (diag(12)[c(2:12, 1), ] + diag(12)[c(12, 1:11), ]) / 2
#' lumped <- lump_states(ring, c(1, rep(0, 11)), k = 4)
#' tidy(lumped)
#' plot(lumped, cbind(cospi(0:11 / 6), sinpi(0:11 / 6)))
#' @name lumping_methods
NULL

# `x` (ergodic_lumping), unless its fields were edited out of shape.
check_lumping <- function(x) {
  sound <- is.list(x) && inherits(x[["chain"]], "ergodic_chain") && all(
    is.factor(x[["groups"]]), !anyNA(x[["groups"]]),
    is.character(names(x[["groups"]])),
    identical(levels(x[["groups"]]), check_chain(x$chain, "x$chain")$states),
    length(x[["values"]]) == nlevels(x[["groups"]]), is.numeric(x[["errors"]]),
    lengths(x[c("errors", "state_values")]) == length(x[["groups"]]),
    is_number(x[["error"]]), is_number(x[["gamma"]]),
    rlang::is_bool(x[["exact"]])
  )
  if (!sound) {
    abort(c(
      "This lumping is damaged: its fields do not fit together.",
      i = "Compute it again instead of editing it."
    ), "damaged")
  }
  x
}

#' @export
print.ergodic_lumping <- function(x, ...) {
  check_print_dots(...)
  say_lumping(x, 10L)
}

#' @export
print.ergodic_lumping_summary <- function(x, ...) {
  check_print_dots(...)
  say_lumping(x$result, 100L)
  say_chain(x$result$chain, 4L)
  invisible(x)
}

# Prints `x` (ergodic_lumping) with at most `most` (number) groups.
say_lumping <- function(x, most) {
  n_groups <- nlevels(check_lumping(x)$groups)
  say(
    if (x$exact) "An exact" else "An approximate", " lumping of ",
    count_of(length(x$groups), "state"), " into ", count_of(n_groups, "group")
  )
  cat("\n")
  if (x$error == 0) {
    say("Up to rounding, nothing of the values is lost.")
  } else {
    say(
      "The error is certified to be at most ", format_number(round_up(x$error)),
      ": the worst bisimulation distance from a state to its group, at gamma ",
      x$gamma, ". ",
      if (is.factor(x$state_values)) {
        "Values that differ cost 1."
      } else {
        ends <- format_number(range(x$state_values))
        paste0("Values run from ", ends[1L], " to ", ends[2L], ".")
      }
    )
  }
  table <- group_table(x, min(most, n_groups))
  table$error <- if (x$error > 0) round_up(table$error)
  say_table("Groups", table)
  if (n_groups > most) cat(" ... and", format_count(n_groups - most), "more\n")
  say_list("Notes", x$notes)
  invisible(x)
}

# `x` (numeric) rounded up to three digits, so that a bound stays one.
round_up <- function(x) {
  unit <- 10^(floor(log10(pmax(x, 1e-300))) - 2)
  ceiling(x / unit) * unit
}

# A row for each of the first `n` (number) groups of `x` (ergodic_lumping).
group_table <- function(x, n = nlevels(x$groups)) {
  groups <- as.integer(x$groups)
  kept <- which(groups <= n)
  kept <- kept[order(groups[kept])]
  size <- tabulate(groups[kept], n)
  before <- cumsum(size) - size
  label <- function(place, rows) {
    short_labels(names(x$groups)[kept[before[rows] + place]], 14L)
  }
  states <- label(1L, seq_len(n))
  for (place in 2:4) {
    rows <- which(size >= place)
    more <- if (place < 4L) label(place, rows) else "..."
    states[rows] <- paste0(states[rows], ", ", more)
  }
  worst_last <- kept[order(groups[kept], x$errors[kept])]
  data.frame(
    group = levels(x$groups)[seq_len(n)], size = size,
    value = unname(x$values[seq_len(n)]),
    error = unname(x$errors[worst_last[cumsum(size)]]), states = states
  )
}

#' @rdname lumping_methods
#' @export
summary.ergodic_lumping <- function(object, ...) {
  check_no_dots(...)
  structure(
    list(result = object, groups = tidy(object)),
    class = "ergodic_lumping_summary"
  )
}

#' @rdname lumping_methods
#' @export
as.data.frame.ergodic_lumping <- function(x, ...) {
  groups <- check_lumping(x)$groups
  finish_frame(data.frame(
    state = names(groups), group = as.character(groups),
    value = x$state_values, error = unname(x$errors)
  ), ...)
}

#' @rdname lumping_methods
#' @export
tidy.ergodic_lumping <- function(x, ...) {
  check_no_dots(...)
  group_table(check_lumping(x))
}

#' @rdname lumping_methods
#' @export
glance.ergodic_lumping <- function(x, ...) {
  check_no_dots(...)
  groups <- check_lumping(x)$groups
  data.frame(
    n_states = length(groups), n_groups = nlevels(groups),
    x[c("error", "exact", "gamma")]
  )
}
