#' Did these data come from this chain?
#'
#' Tests paths or counts against a reference transition matrix. The p-value
#' comes from simulating the reference under the design of your own data, so it
#' holds on sparse tables, where the chi-square distribution does not. The
#' reference may be periodic, reducible or absorbing. It must not be fitted to
#' the same data.
#'
#' @section What is guaranteed:
#' Where `exact` is `TRUE`, the chance that `p.value <= alpha` under the
#' reference is at most `alpha`, for every `alpha`, amount of data and number of
#' replicates: the data and the replicates are exchangeable. This rests on the
#' printed `assumptions`, which the data cannot confirm: the paths are
#' independent, and which paths and states were recorded does not depend on
#' what the states were. Keeping only the loans that defaulted, or only the
#' rows where a state changed, breaks them. A move that the reference forbids
#' gives a p-value of 0. Data that contradict their [recording] are refused.
#'
#' Only one-step moves are examined. Data can pass although they remember more
#' than one state, or change over time: see [order_test()] and
#' [homogeneity_test()].
#'
#' * **Gaps** are simulated through, and only the moves that the data could have
#'   seen are counted.
#' * **Counts without paths** are exact if [transition_counts()] was told their
#'   `design`. Otherwise two designs are simulated, fixed row totals and the
#'   fewest paths that could give the counts, and the larger p-value is
#'   approximate. If one path's counts do not reveal its start, the largest
#'   p-value over its states is taken, which is valid.
#'
#' The p-values by state are Westfall and Young's step-down values. They control
#' the chance of naming any state when the whole reference is right. When one
#' row is wrong they are approximate for the others, whose visits it changes.
#'
#' @section Recording that stops:
#' A path that is recorded until it *exits*, by entering an absorbing state or
#' one of `stop`, has a length that depends on its states. So replicates take
#' the length that was planned for it, and stop at their own exit.
#'
#' * With `horizon`, that is the planned length. The test is exact if the paths
#'   that did not exit have it too, and there are no gaps.
#' * Paths that are padded with their absorbing state to their planned end keep
#'   their lengths, and the test is exact. This is checked path by path. It is
#'   not believed if all the records that end early do so at their exit, or if a
#'   log-rank test finds that records end at another rate after an exit than
#'   before (\eqn{|z| > 3}).
#' * Otherwise each path that exited takes the follow-up of a path that did not,
#'   by the Kaplan-Meier estimate of when follow-up ends. If all exited, each
#'   runs until its exit. The level is approximate.
#'
#' If paths end in some state far more often than chance allows, you are asked
#' for `stop`. A few paths cannot reveal this, so give it when you know it. A
#' path may begin in a state of `stop`. If some paths pass through one, the
#' chance of stopping there is estimated.
#'
#' @section Estimated references:
#' Against a plain [fit_chain()], or a [markov_chain()] with its row totals `n`,
#' the estimate's own error is allowed for. The data are compared with the moves
#' behind it, by the rearrangements of [homogeneity_test()]. The level is
#' guaranteed where those are exact: for two cohorts, a few paths, or balanced
#' panels. It is approximate for published totals.
#'
#' Against a fit by group or of higher order, the moves out of each context are
#' permuted between its data and these. Against any other estimate, the data are
#' simulated from 200 models that are drawn around it, as in [chain_interval()].
#' Both are approximate. An estimate that does not know its error is refused,
#' and `as.matrix(fit)` is taken as known. For a plain estimate:
#'
#' * A move that the estimate lacks is impossible only if `allowed` or
#'   `absorbing` ruled it out.
#' * `expected` and `tv` come from the estimate's matrix. A residual is the
#'   signed root of a move's share of the two-sample G, and `residuals` has
#'   them all. `estimated_from` and `calibration` say what was compared, and
#'   how.
#' * The combined statistic has the two-sample forms of `pearson`, `g`,
#'   `row_max`, `cell_max`, `diagonal`, `inflow`, `inflow_max`, `drift` and
#'   `absorption`.
#' * With `correlation` or `stop`, both samples are simulated from their pooled
#'   fit, which is approximate. The estimate has periods of its own: those of
#'   its paths, or `periods` in [markov_chain()], or else one.
#' * `horizon` serves only that simulation, and `digits` only a published
#'   matrix. Elsewhere they bring a warning.
#'
#' @section Models:
#' Against any other model, each unit is simulated through its own times and
#' covariates, from its own first states, and recorded as the data were. So the
#' level is exact, if covariates and visit times do not depend on the states.
#' That holds for a [hidden_chain()] and a [chain_mixture()] too. Counts need
#' strata: see `by` in [transition_counts()].
#'
#' A unit needs keys where it has no row: in a gap, and after an exit. Time,
#' step and running covariates go on by themselves, and so does one that all
#' units share. Any other keeps its last value, and later visits take the lags
#' seen in the data. The level is then approximate, as it is for censored
#' states.
#'
#' Where moves do not fall into a table, as with visits, dated entries, gaps and
#' hidden states, each record is compared with its prediction from the unit's
#' earlier ones. A dated entry expects its cumulative hazard.
#'
#' The *strata* are the values of each key, of the lag, and of the states
#' `before` the latest. A numeric key with over 60 values is cut into 6 ranges.
#' Their p-values are step-down values over the strata of all keys.
#'
#' @section Units that differ:
#' If some people never move, say, no one chain made the paths, and the test
#' rejects even their average matrix. With `paths_differ`, the hypothesis is
#' that the reference is the matrix of the whole population's moves. Each path's
#' weighted residuals then have mean zero, and a replicate flips their sign at
#' random (a wild cluster bootstrap). The statistics are `diagonal`, `drift` and
#' `pearson`, overall and by each key. Five moves are added to each expected
#' count in Pearson's divisor, since flips cannot mimic a rare move. The level
#' is approximate, and it takes a few dozen paths.
#'
#' @section The combined statistic:
#' No one statistic sees every departure, so the default ranks the data among
#' the replicates on each of these parts, and sums weight over rank:
#'
#' * `pearson` and `g`: the classical sums over cells.
#' * `row_sum` and `row_max`: the rows' Valiant-Valiant statistics, which weigh
#'   a cell of probability \eqn{p} by \eqn{p^{-2/3}}, summed, and at their
#'   largest after correcting for skewness.
#' * `cell_max`: the largest log-likelihood ratio of one cell.
#' * `diagonal`: a score for too many or too few stays.
#' * `inflow` and `inflow_max`: scores for the moves into each state, summed and
#'   at their largest.
#' * `likelihood` and `predictable`: the log-likelihood's score, on both sides,
#'   and for data that are more predictable than the reference.
#' * `noise`: a score for rare moves that are all a little too common.
#' * `drift`: a score for moves to later states against moves to earlier ones,
#'   such as downgrades against upgrades. It alone depends on the order of the
#'   reference's states: list them in their natural order, if they have one.
#'
#' A model has many rows with few moves each, so it gives most weight to sums of
#' observed and expected moves over its rows:
#'
#' * `pooled_g` and `pooled_max`: G over the moves, and the worst move.
#' * `absorption`: a score for the moves into absorbing states, such as deaths.
#' * `g_by_`, `max_by_` and `trend_by_` each key: G summed over its strata, the
#'   worst stratum, and a score for a linear trend along it.
#'
#' The weights are fixed, and are listed in the result. They affect power alone.
#'
#' @section Rounded references:
#' With `digits`, a printed zero means less than half a unit of the last digit,
#' \eqn{h}, except in an absorbing row. The moves into printed zeros get a
#' binomial p-value \eqn{p_0}. The other entries shift toward the data by at
#' most \eqn{h}, and are tested as usual for \eqn{p_1}. The result is the least
#' of 1, \eqn{p_0 / 0.1} and \eqn{p_1 / 0.9}. It is approximate, and errs on the
#' side of accepting. A simulated \eqn{p_1} is at least `1 / (replicates + 1)`,
#' so by default data beyond every replicate get 0.00056, not 0.0005.
#'
#' @section A common shock:
#' With `correlation`, all moves of one period share a standard normal factor,
#' as in the one-factor model of credit risk. The reference must list its states
#' from best to worst. Counts without paths are one period, and paths without
#' times all begin in the same one. The test is exact if the correlation is the
#' true one. The p-values allow for the shock, but `expected` and the residuals
#' do not, so large residuals can go with a large p-value.
#'
#' @section Cost:
#' A replicate of many paths, or of one long path, costs about as much as a few
#' draws for each positive entry of the reference, however many steps there are.
#' Very rare states and slow mixing remove that gain for a single path, and so
#' does a closed class of over 1,000 states: such a path is walked step by step.
#' A test that would need over 1e13 draws is refused. A sparse reference stays
#' sparse.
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
#'   \item{`assumptions`, `cautions`}{What the level rests on, and reasons to
#'     distrust the result.}
#' }
#' `tidy()` and `as.data.frame()` give `states`, and `glance()` one row.
#' `plot()` shows the residuals, and the statistic against its null
#' distribution. With strata, it adds their residuals.
#'
#' @references
#' Valiant, G. and Valiant, P. (2017). An automatic inequality prover and
#' instance optimal identity testing. *SIAM Journal on Computing* 46, 429-455.
#' \doi{10.1137/151002526}
#'
#' Westfall, P. H. and Young, S. S. (1993). *Resampling-Based Multiple Testing*.
#' Wiley.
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
