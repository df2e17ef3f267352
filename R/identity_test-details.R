#' Details of the identity test
#'
#' [identity_test()] has one design: simulate the reference as the data were
#' recorded, and rank the data among the results. This page has its statistics,
#' and how it meets each kind of data and reference.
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
#' The p-values by state and by stratum are Westfall and Young's step-down
#' values. They control the chance of naming any when the whole reference is
#' right. When one row is wrong they are approximate for the others, whose
#' visits it changes.
#'
#' @section Counts without paths:
#' The level is guaranteed if [transition_counts()] was told their `design`.
#' Otherwise two designs are simulated, fixed row totals and the fewest paths
#' that could give the counts, and the larger p-value is approximate. If one
#' path's counts do not reveal its start, the largest p-value over its states is
#' taken, which is valid. Against a model that varies, counts need strata: see
#' `by` in [transition_counts()].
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
#' That needs several moves in most cells. A fit by group whose units or periods
#' differ gets the larger p-value of the two ways. All are approximate. For a
#' plain estimate:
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
#' @references
#' Valiant, G. and Valiant, P. (2017). An automatic inequality prover and
#' instance optimal identity testing. *SIAM Journal on Computing* 46, 429-455.
#' \doi{10.1137/151002526}
#'
#' Westfall, P. H. and Young, S. S. (1993). *Resampling-Based Multiple Testing*.
#' Wiley.
#' @name identity_details
NULL
