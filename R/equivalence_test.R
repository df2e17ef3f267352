#' Is the chain close enough to the reference?
#'
#' With enough data every reference is rejected, and with too little none is.
#' This test asks instead whether the true chain is within `tolerance` of the
#' reference, in the total variation of the worst row. It answers `"within"` if
#' the whole confidence interval is under the tolerance, `"beyond"` if it is all
#' above, and `"inconclusive"` otherwise.
#'
#' A rare move can be many times too likely within any such tolerance. With
#' `scale = "ratio"`, the test asks whether the chance of every chosen move is
#' within a factor `tolerance` of the reference's, up or down.
#'
#' @section What is guaranteed:
#' If the data come from any one Markov chain, `conf.int` holds its distance
#' with probability at least `1 - alpha`. So the chance of a wrong `"within"` or
#' `"beyond"` is at most `alpha`. Nothing is asymptotic, and a path may end for
#' any reason in its past. You may collect more data and test again, as often as
#' you like: the guarantee covers all the looks together.
#'
#' Whether a move is recorded must not depend on where it leads. States that go
#' missing more often than others break this, and so does keeping only the paths
#' that ended well. `summary()` lists these assumptions. Only one-step moves are
#' examined, with all times and paths together.
#'
#' A reference that is an estimate is refused, and so are data that contradict
#' their [recording]. Nothing is guaranteed, and `exact` is `FALSE`, where the
#' data look as if rows were copied, only changes were recorded, or an exit that
#' the reference leaves was logged repeatedly.
#'
#' Counts with `design = "cohort"` are an exception. Their row totals were
#' fixed, which allows a much shorter interval, for one look only.
#'
#' Each state's interval holds its own row's distance with probability at least
#' `1 - alpha`. Their lower ends hold all at once, so a state that is called
#' `"beyond"` can be named with confidence.
#'
#' A state that the data never leave has the interval 0 to 1. If the reference
#' makes it absorbing, it is taken to be so, and the result says that.
#'
#' @section Ratios:
#' The guarantees are the same. `estimate` and `conf.int` are for the worst
#' factor: the largest of the ratios and their inverses. Each move's interval
#' holds its own ratio with probability at least `1 - alpha`, and the moves that
#' are called `"beyond"` are so all at once.
#'
#' A move that the reference forbids is `"beyond"` as soon as it is seen. Until
#' then it is not judged, as no data could show its chance to be exactly zero.
#' `"within"` takes some tens of each move at a factor of 2, so choose the moves
#' that matter with `states` and `to`.
#'
#' @section Method:
#' A row's distance is the most by which a set of successors is likelier than
#' the reference says. The upper end bounds the chance of each set, by a mixture
#' of binomial likelihood ratios that holds for every number of visits. It thus
#' adapts to the row's variance, and needs no correction for the number of sets
#' or rows. The lower end corrects for the sets in the reference row's support,
#' and for the rows. Four fifths of `alpha` go to the upper end. For cohorts,
#' rows with up to ten positive entries use Clopper and Pearson's limits.
#'
#' `estimate` is the distance of the observed rows. Noise biases it upward, so
#' with little data it is near the top of what is plausible.
#'
#' @param tolerance Number: the largest difference that does not matter. It is a
#'   row's total variation, between 0 and 1, or for ratios a factor above 1.
#' @param alpha Number between 0 and 1: the chance of error.
#' @param states Vector of labels: the rows to judge, chosen before seeing the
#'   data. By default all of them.
#' @param scale String: `"tv"` (total variation) or `"ratio"`.
#' @param to Vector of labels, for ratios: the destinations of the moves to
#'   judge, chosen before seeing the data. By default all of them.
#' @param ...,state Named arguments of [trajectories()], with which to read `x`.
#' @inheritParams identity_test
#'
#' @return An `ergodic_equivalence_test`: a list with
#' \describe{
#'   \item{`decision`}{`"within"`, `"beyond"` or `"inconclusive"`.}
#'   \item{`estimate`, `conf.int`}{The distance of the worst observed row, and
#'     the interval for the true worst row.}
#'   \item{`tolerance`, `alpha`, `scale`}{As given.}
#'   \item{`states`}{A data frame: `state`, `n` (moves out of it), `tv`,
#'     `lower`, `upper`, its own `decision`, and `more`: about how many more
#'     moves out of it would settle it. That is a forecast, with roughly even
#'     odds. It takes the truth to be the observed row, shrunk toward the
#'     reference by as much as noise explains. For ratios it has a row for each
#'     move, and `to`, `observed`, `expected` and `ratio` in place of `tv`.}
#'   \item{`exact`}{Is the level guaranteed?}
#'   \item{`cautions`, `assumptions`}{Reasons to distrust the result, and what
#'     its level rests on.}
#' }
#' `tidy()` and `as.data.frame()` give `states`, and `glance()` one row.
#' `plot()` shows the intervals against the tolerance.
#'
#' @references
#' Howard, S. R., Ramdas, A., McAuliffe, J. and Sekhon, J. (2021). Time-uniform,
#' nonparametric, nonasymptotic confidence sequences. *Annals of Statistics* 49,
#' 1055-1080. \doi{10.1214/20-AOS1991}
#' @seealso [identity_test()] asks whether the reference is exactly right.
#' @examples
#' generator <- markov_chain(
#'   rbind(c(0.65, 0.25, 0.1), c(0.45, 0.3, 0.25), c(0.2, 0.3, 0.5)),
#'   states = c("0", "1-5", "6+")
#' )
#' equivalence_test(alofi_rain$rain, generator, tolerance = 0.15)
#' equivalence_test(alofi_rain$rain, generator, tolerance = 0.08)
#' equivalence_test(alofi_rain$rain, generator, 2, scale = "ratio", to = "6+")
#' @export
equivalence_test <- function(x, reference, tolerance, alpha = 0.05,
                             states = NULL, scale = c("tv", "ratio"),
                             to = NULL, ..., state = NULL) {
  data_name <- argument_text(substitute(x))
  reference <- as_reference(reference)
  scale <- check_choice(scale, c("tv", "ratio"))
  tolerance <- check_tolerance(tolerance, scale)
  alpha <- check_probability(alpha)
  labels <- reference$states
  asked <- chosen_states(states, labels, "states")
  if (scale == "tv" && !is.null(to)) {
    abort("{.arg to} can only be used with {.code scale = \"ratio\"}.")
  }
  to <- chosen_states(to, labels, "to")
  check_given(x)
  given <- given_names(list(..., state = state))
  read <- holds_paths(x, given) && !is_path(x)
  if (read) {
    x <- step_paths(x, "x", ..., state = state, reference = reference)
    x <- ignore_weights(x)
    check_memory(
      4 * length(x$codes) + 55 * length(x$lengths), "Testing this many paths",
      "Give their counts instead."
    )
  }
  counts <- if (read) {
    as_counts(x, "x")
  } else {
    as_counts(x, "x", ..., state = state)
  }
  counts <- counts_for_test(counts, reference, "x")$counts
  moves <- state_totals(counts)
  assumed <- if (is.null(states)) {
    intersect(absorbing_states(reference), which(moves == 0))
  }
  judged <- setdiff(asked, assumed)
  settings <- list(
    tolerance = tolerance, alpha = alpha, fixed = counts$design$kind == "cohort"
  )
  check_memory(
    c(tv = 90, ratio = 300)[[scale]] *
      (sum(entry_values(reference$matrix) > 0) + nrow(counts$cells)),
    "Bounding every row of this reference"
  )
  found <- if (scale == "tv") {
    row_findings(counts, reference, judged, settings)
  } else {
    ratio_findings(counts, reference, asked, judged, to, settings)
  }
  limits <- c(max(found$lower), max(found$upper))

  fields <- list(
    decision = judge_interval(limits[1L], limits[2L], tolerance),
    estimate = sort(found$estimates, decreasing = TRUE, na.last = TRUE)[1L],
    conf.int = structure(limits, conf.level = 1 - alpha),
    tolerance = tolerance, alpha = alpha, states = found$states,
    data.name = data_name, design = counts_text(counts),
    anytime = !settings$fixed, scale = scale
  )
  new_result("ergodic_equivalence_test", fields,
    method = "Equivalence test of a Markov chain",
    verdict = level_verdict(reference, counts,
      c(copy_doubts(x), stay_doubts(counts, reference)),
      assumes = stepwise_assumptions
    ),
    cautions = c(
      if (length(assumed) > 0L) {
        paste0(
          "Taken to be absorbing, as in the reference, since the data never ",
          "leave: ", list_labels(labels[assumed]), "."
        )
      },
      if (length(asked) < length(labels)) {
        paste0("Not judged: ", list_labels(labels[-asked]), ".")
      },
      found$cautions
    ),
    notes = counts$notes
  )
}

# The user's `tolerance` on the `scale` (string).
check_tolerance <- function(tolerance, scale) {
  check_given(tolerance)
  if (scale == "tv") {
    return(check_probability(tolerance))
  }
  if (!is_number(tolerance) || !is.finite(tolerance) || tolerance <= 1) {
    abort(c(
      "For ratios, {.arg tolerance} must be one number above 1.",
      x = "It is {describe(tolerance)}.",
      i = "A factor of 2 allows from half to twice the reference's chance."
    ))
  }
  as.double(tolerance)
}

# The positions in `labels` (character) of `x` (the argument `arg`), or all.
chosen_states <- function(x, labels, arg) {
  if (is.null(x)) {
    return(seq_along(labels))
  }
  sort(unique(match_states(x, labels, arg, "the reference")))
}
