#' Transition counts, with their design
#'
#' Counts the moves in the data, and remembers how the data were collected: the
#' start, length and gaps of each path. That design is what lets
#' [identity_test()] simulate data like yours, and so guarantee its level.
#'
#' Counts are doubles, exact up to 2^53 moves in all. Only the moves that were
#' seen are stored, so the number of states is not limited. Counting a vector
#' or a list takes at most one integer for each step.
#'
#' @param x Paths in any form that [trajectories()] takes, or counts: a square
#'   matrix, a table, a sparse `Matrix`, or a data frame as in [markov_chain()].
#'   To count inside a database, see [transition_counts.DBIConnection()].
#' @param ... For paths, further arguments to [trajectories()].
#' @param design String, for counts that come without their paths:
#'   * `"unknown"`: tests can only be approximate.
#'   * `"cohort"`: each unit made one move, so the row totals were fixed.
#'   * `"path"`: the counts come from one unbroken path.
#' @param states Vector of labels, as in [markov_chain()] for counts and as in
#'   [trajectories()] for paths.
#' @param lag Whole number. Above 1, every pair of known states that many steps
#'   apart in a path is counted, whatever lies between. The pairs overlap, so no
#'   test takes them. [fit_chain()] does, and estimates the chain over `lag`
#'   steps; its intervals, which take the pairs as independent, can be too
#'   narrow.
#' @param from,to,n Names or positions of the columns of a data frame that has
#'   one move to a row, or `n` of them. See "One move to a row". With `time` and
#'   `end`, or with paths, they are as in [trajectories()].
#' @param by Character: the keys by which to split the counts. They are
#'   `"time"`, `"step"`, or the names of covariates or columns. See "Strata".
#' @inheritParams markov_chain
#' @inheritSection read_counts One move to a row
#' @param sparse Logical. Give a sparse `dgCMatrix` instead of a base matrix.
#' @param e1,e2 Counts of independent samples, to be pooled. Their states are
#'   matched by label.
#'
#' @return An `ergodic_counts`: a list with `states`, `cells` (a data frame of
#'   positions `from` and `to`, and `n`), `design`, `notes` and the version of
#'   its `format`. Counts that are split, as by group or period, also have
#'   `strata`: those keys, then `from`, `to` and `n`. `cells` is their total.
#'   Counts at a `lag` above 1 have that field too, and any `clock` and
#'   `recording` are as in [trajectories()]. `incomplete` is `TRUE` if the paths
#'   said more than these moves do, through `censored` or `timed`. No fit or
#'   test takes such counts.
#'
#'   `design$kind` is `"paths"`, or the `design` that was stated. Unless it is
#'   unknown, `design$paths` says how many paths, `n`, have each `start`, `end`,
#'   `length`, `gaps` (the positions of missing states, such as `"3-3,7-9"`),
#'   `first` period and `stays`. That is the number of moves, after any last
#'   gap, by which a path ends in staying in its last state. It is 0 if the
#'   counts show a move from that state to another, and `NA` if it is unknown.
#'   With `by`, it also has each covariate, which is `NA` for a path along which
#'   it changes, and for `"step"` the step of the `start`.
#'   `design$irregular` is `TRUE` if the times were not evenly spaced.
#'
#'   `as.matrix()` gives the table of counts, and `as.data.frame()` the moves
#'   that were seen, by stratum. `summary()` adds the visits to each state.
#' @examples
#' counts <- transition_counts(alofi_rain$rain)
#' counts
#' as.matrix(counts + counts)
#'
#' transition_counts(list(c(1, 2, 2), c(1, 1, 2)), by = "step")
#'
#' transition_counts(rbind(c(90, 10), c(5, 45)), design = "cohort")
#' @export
transition_counts <- function(x, ...) {
  check_given(x)
  UseMethod("transition_counts")
}

#' @rdname transition_counts
#' @export
transition_counts.default <- function(x, ..., design = NULL, states = NULL,
                                      lag = 1, from = NULL, to = NULL, n = NULL,
                                      totals = NULL, by = NULL) {
  if (nargs() == 1L) {
    return(check_some_moves(count_data(x, "x"), "x", x))
  }
  lag <- check_lag(lag)
  by <- check_strata_by(by, lag)
  unknown <- setdiff(...names(), c("", NA, path_arguments))
  if (length(unknown) > 0L) abort("There is no argument {.arg {unknown}}.")
  asked <- path_request(..., states = states, from = from, to = to, n = n)
  given <- given_names(asked)
  if (holds_counts(x, given)) {
    check_unused(list(lag = if (lag > 1) lag), "paths")
    return(stated_counts(x, "x", asked, design, totals, by))
  }
  check_unused(list(design = design, totals = totals), "a table of counts")
  if (is.null(by) && lag == 1) {
    return(check_some_moves(count_data(x, "x", asked), "x", x))
  }
  paths <- rlang::exec(as_paths, x, "x", !!!asked[given], keys = by)
  check_some_moves(arg = "x",
    if (is.null(by)) count_paths(paths, lag) else count_by(paths, by)
  )
}
