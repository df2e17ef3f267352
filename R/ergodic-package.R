#' @section Did these data come from this chain?:
#' | Question | Function |
#' |---|---|
#' | Do the data fit a known or estimated reference? | [identity_test()] |
#' | One that varies by age or season? | [varying_chain()] as the reference |
#' | One with memory? | [higher_order_chain()] |
#' | One in continuous time? | [continuous_chain()] |
#' | One with hidden states or classes? | [hidden_chain()], [chain_mixture()] |
#' | With both errors bounded? | [minimax_test()] |
#' | In each of many segments? | [segment_tests()] |
#' | As the data arrive? | [chain_monitor()] |
#' | Closely enough? | [equivalence_test()] |
#' | How much data do I need? | [identity_power()], [sample_size()] |
#' | How little can no test work with? | [lower_bound()] |
#'
#' @section Which chain describes these data?:
#' | Question | Function |
#' |---|---|
#' | Which fits best? | [fit_chain()], [select_order()] |
#' | What do age or treatment do? | `formula` in [fit_chain()] |
#' | Are states misrecorded, or hidden? | [fit_hidden()], [hidden_states()] |
#' | Are units of different kinds? | [fit_mixture()] |
#' | Does a fit explain its own data? | [fit_test()], [prevalence()] |
#' | How well does it predict others? | [logLik()][logLik.ergodic_chain] |
#' | Do groups or periods share one chain? | [homogeneity_test()] |
#' | Does the next state depend on more history? | [order_test()] |
#' | From which lag on is memory lost? | [implied_timescales()] |
#' | Is the chain reversible? | [reversibility_test()] |
#'
#' @section What does a chain imply?:
#' | Question | Function |
#' |---|---|
#' | Where will it be after some steps? | [predict()][predict.ergodic_chain] |
#' | What is the default curve, or a spell's length? | [passage_times()] |
#' | When does it reach a state? | [hitting_times()], [kemeny_constant()] |
#' | Does it reach one before another? | [hitting_probabilities()] |
#' | Where does it end? | [absorption_probabilities()] |
#' | Where does it settle? | [stationary_distribution()] |
#' | How fast? | [mixing_time()], [spectral_gap()], [pseudo_spectral_gap()] |
#' | What does it cost or pay? | [expected_reward()] |
#' | How random or mobile is it? | [entropy_rate()], [mobility_indices()] |
#' | What is its structure? | [communicating_classes()], [time_reversal()] |
#' | How sure is any of these, for a fit? | [chain_interval()] |
#'
#' @section How far apart are two chains?:
#' | Question | Function |
#' |---|---|
#' | Row by row? | [chain_distance()] |
#' | In their behaviour? | [bisimulation_distance()] |
#' | From streams of samples? | [somcot()], [sample_occupancy()] |
#' | Which of many are alike? | [distance_matrix()] |
#' | Which member of a family is nearest? | [nearest_chain()] |
#' | Which states can be merged? | [lump_states()] |
#'
#' @section Getting data in:
#' | What you have | In R | In a file |
#' |---|---|---|
#' | A transition matrix | [markov_chain()] | [read_chain()], [write_chain()] |
#' | Paths, or dated events | [trajectories()] | [read_trajectories()] |
#' | Counts of moves | [transition_counts()] | [read_counts()] |
#' | Too many rows | [transition_counts.DBIConnection] | [count_file()] |
#'
#' For dated deaths, censored states and logs of events, see [recording].
#'
#' @section Conventions:
#' * Rows are "from" and columns are "to". States are text, matched by label.
#' * `eps`, `tolerance` and `tv` are total variation: half the l1 distance, of
#'   the worst row.
#' * A `length` counts states. A path of length `m` has `m - 1` transitions.
#' * [set.seed()] fixes every result, for any number of threads or workers.
#' * Errors inherit from `ergodic_error`, warnings from `ergodic_warning`, and
#'   messages from `ergodic_message`.
#'
#' @section Options:
#' * `ergodic.threads`: the default of `threads`, 2. For several processes, see
#'   [ergodic-clusters].
#' * `ergodic.max_memory`: the bytes that one step may take, 4e9. A step that
#'   needs more is refused before it takes any. A dense matrix on `d` states
#'   takes `8 d^2` bytes, so one fits up to about 22,000 states; the error says
#'   how much a step with several needs. Sparse factors and kept matrix powers
#'   may grow up to the limit, and are then replaced by slower methods.
#' * `ergodic.max_work`: the multiplications after which an iteration on a
#'   sparse chain stops, 1e10. It also limits the work of [somcot()].
#' * `ergodic.check_recording`: `FALSE` turns off the check of data against
#'   their [recording].
#'
#' @section Processors:
#' On x86-64 under Linux and macOS, dense products, the exact distance and
#' SOMCOT use AVX2 if the processor has it, and products also AVX-512. Windows,
#' Apple silicon and other ARM processors get portable code, with the same
#' results up to rounding.
#'
#' @section Saved objects:
#' Every object is a plain R value, for [saveRDS()], and opens in every later
#' version, as do the files of [write_chain()]. Objects that other functions
#' take as input carry the version of their layout in the field `format`. It is
#' 3, and older ones are converted on use. One from a newer version is refused,
#' with the class `ergodic_error_format`.
#' @useDynLib ergodic, .registration = TRUE
#' @importFrom Rcpp loadModule
#' @importFrom rlang %||%
"_PACKAGE"

#' @importFrom generics tidy
#' @export
generics::tidy

#' @importFrom generics glance
#' @export
generics::glance
