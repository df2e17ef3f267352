#' Did these data come from this chain?
#'
#' Tests paths or counts against a reference: a transition matrix, or any other
#' model. The p-value comes from simulating the reference under the design of
#' your own data, so it holds on sparse tables, where the chi-square
#' distribution does not.
#'
#' @section The design:
#' 1. **Plan.** The data show how each unit was to be observed, whatever it did:
#'    its first state, times, gaps, covariates and [recording].
#' 2. **Simulate.** Each replicate follows that plan under the reference.
#' 3. **Score.** The data and each replicate get the same statistics of observed
#'    against expected moves. No one statistic sees every departure, so the
#'    default combines a dozen, with fixed weights.
#' 4. **Rank.** The p-value is the share of all these data sets that score at
#'    least as high as yours. A move that the reference forbids gives 0.
#'
#' Only one-step moves are examined. Data can pass although they remember more,
#' or change over time: see [order_test()] and [homogeneity_test()]. A model
#' that was fitted to these same data goes to [fit_test()].
#'
#' @section What is guaranteed:
#' Where the reference and the plan are both known, the data are one more
#' replicate. The chance that `p.value <= alpha` is then at most `alpha`, for
#' any amount of data, and the result says "guaranteed". That rests on what the
#' data cannot confirm, and `summary()` lists: the paths are independent, and
#' what was recorded does not depend on the states. Keeping only the loans that
#' defaulted breaks it.
#'
#' Where a part of the plan or of the reference has to be estimated, the level
#' is approximate, and the result says why. Tell the test what you know:
#'
#' | If | Give |
#' |---|---|
#' | Records stop at a death or a default | `until`, or `horizon` |
#' | They stop at a state that the reference leaves | `stop` |
#' | The data are counts | Their `design`, in [transition_counts()] |
#' | The reference is an estimate | The fit, or `n` in [markov_chain()] |
#' | It was printed with few decimals | `digits` |
#' | The moves of a period share a shock | `correlation` |
#' | Units differ, and the reference is their mean | `paths_differ` |
#'
#' An estimate that does not know its error is refused, and `as.matrix(fit)` is
#' taken as known. [identity_details] has the statistics, and the method for
#' each row of the table.
#'
#' @param x The data: a vector or factor of states, a list of them,
#'   [trajectories()], [transition_counts()], or a square matrix of counts.
#' @param reference A chain, anything that [markov_chain()] takes, or a model.
#' @param method String: `"combined"`, `"g"` (the likelihood ratio) or
#'   `"pearson"`.
#' @param asymptotic Logical. Use the chi-square distribution instead of
#'   simulation, with `"g"` (then the default) or `"pearson"`. It warns if an
#'   expected count is under 1, or a fifth of them are under 5.
#' @param replicates Whole number of data sets to simulate. The smallest p-value
#'   is `1 / (replicates + 1)`.
#' @param alpha Number between 0 and 1: the level of the printed verdict.
#' @param digits Whole number: the decimals to which the reference's
#'   *probabilities* were rounded. A table printed as `0.00%` has `digits = 4`.
#' @param correlation Number from 0 to under 1: the share of variance that the
#'   moves of a period have in common.
#' @param horizon Whole number: the planned length, in states, of the paths
#'   whose recording stopped at an exit.
#' @param stop Vector of labels: the states at which recording ended, though the
#'   reference would go on. `character()` says that there are none.
#' @param across_gaps Logical. Also use the moves that span several steps.
#' @param timed As in [recording]: the states whose entry is never missed.
#' @param paths_differ Logical. Test the population's matrix, when units differ
#'   from one another. Survey weights in [trajectories()] imply it.
#' @inheritParams simulate.ergodic_chain
#' @param ...,time Arguments of [trajectories()], such as the columns of a data
#'   frame or its [recording].
#'
#' @return An `ergodic_identity_test`, which is also an `htest`. Its fields:
#' \describe{
#'   \item{`statistic`, `p.value`}{The test.}
#'   \item{`parameter`}{The degrees of freedom, if asymptotic.}
#'   \item{`exact`}{Is the level guaranteed for this design?}
#'   \item{`replicates`, `mc_error`}{The size of the simulation, and the
#'     standard error that it leaves in the p-value.}
#'   \item{`observed`, `expected`}{Matrices of counts.}
#'   \item{`states`}{A data frame: `state`, `n` (moves out of it), `tv` (the
#'     total variation between its observed and reference rows) and
#'     `p_adjusted`, which is `NA` for a state that was never left.}
#'   \item{`cells`}{The 20 cells that differ most: `from`, `to`, `observed`,
#'     `expected` and `residual`, the signed root of the cell's share of G.}
#'   \item{`strata`}{For a model with several: a data frame of each `key` and
#'     `level`, its moves `n`, `p_adjusted`, and its worst move, as in `cells`.
#'     `strata_cells` has all the moves.}
#'   \item{`impossible`}{Moves that the reference forbids: `from`, `to`, `n`
#'     and, for paths, the `path` and `position` where the first one begins.}
#'   \item{`parts`}{Each statistic's `value`, `weight` and own `p.value`.}
#'   \item{`null`}{The statistic in each replicate.}
#'   \item{`explaining_correlation`}{With `correlation`: about the least one, up
#'     to 0.5, at which the data would not be rejected, else `NA`.}
#'   \item{`assumptions`, `cautions`, `notes`}{What the level rests on, reasons
#'     to distrust the result, and the repairs made when the data were read.}
#' }
#' `print()` gives the verdict and the worst moves, and `summary()` every table.
#' `tidy()` and `as.data.frame()` give `states`, and `glance()` one row.
#' `plot()` shows the residuals, and the statistic against its null
#' distribution. With strata, it adds their residuals.
#'
#' @seealso [minimax_test()] bounds both errors, at the price of more data.
#' @examples
#' # Does a day repeat the last half the time, with the rest split evenly?
#' persistence <- markov_chain(0.25 + diag(0.25, 3), c("0", "1-5", "6+"))
#' set.seed(1)
#' result <- identity_test(alofi_rain$rain, persistence)
#' result
#' plot(result)
#' @export
identity_test <- function(x, reference, method = c("combined", "g", "pearson"),
                          asymptotic = FALSE, replicates = 1999, alpha = 0.05,
                          digits = NULL, correlation = NULL, horizon = NULL,
                          threads = getOption("ergodic.threads", 2L),
                          stop = NULL, across_gaps = FALSE, timed = NULL,
                          paths_differ = FALSE, ..., time = NULL) {
  data_name <- argument_text(substitute(x))
  check_given(x)
  reference <- as_model(reference, "reference")
  settings <- identity_settings(
    method, asymptotic, replicates, alpha, digits, correlation, horizon,
    threads, stop, across_gaps, timed, paths_differ, ..., time = time
  )
  data <- identity_data(x, reference, settings, "x")
  result <- test_identity(data, settings)
  result$data.name <- data_name
  if (traits(reference)$plain && !is.null(data$paths)) {
    result$impossible <- locate_moves(result$impossible, data$paths)
  }
  if (!is.null(result$unsafe)) warn("{result$unsafe}", "asymptotic")
  result
}
