#' @section From a question to its function:
#' | Question | Function |
#' |---|---|
#' | Did these data come from this chain? | [identity_test()] |
#' | The same, by age or season? | [varying_chain()] as the reference |
#' | The same, with memory? | [higher_order_chain()] |
#' | The same, at irregular visits? | [continuous_chain()] |
#' | The same, with both errors bounded? | [minimax_test()] |
#' | The same, for each of many segments? | [segment_tests()] |
#' | How much data do I need? | [identity_power()], [sample_size()] |
#' | Is the chain close enough to the reference? | [equivalence_test()] |
#' | Do groups or periods share one chain? | [homogeneity_test()] |
#' | Does the next state depend on more history? | [order_test()] |
#' | Is the chain reversible? | [reversibility_test()] |
#' | Does the reference still hold as data arrive? | [chain_monitor()] |
#' | How far apart are two chains' rows? | [chain_distance()] |
#' | How far apart do they behave? | [bisimulation_distance()], [somcot()] |
#' | Which of many chains are alike? | [distance_matrix()] |
#' | Which chain fits the data best? | [fit_chain()], [select_order()] |
#' | Does a fit explain its own data? | [fit_test()] |
#' | Where does a chain settle? | [stationary_distribution()] |
#' | How fast? | [mixing_time()], [spectral_gap()], [pseudo_spectral_gap()] |
#' | When does it reach a state? | [hitting_times()] |
#' | Where does it end? | [absorption_probabilities()] |
#' | What is its structure? | [communicating_classes()], [time_reversal()] |
#' | How little data can no test work with? | [lower_bound()] |
#'
#' @section Getting data in:
#' | What you have | In R | In a file |
#' |---|---|---|
#' | A transition matrix | [markov_chain()] | [read_chain()], [write_chain()] |
#' | Paths, or dated events | [trajectories()] | [read_trajectories()] |
#' | Counts of moves | [transition_counts()] | [read_counts()] |
#' | Too many rows | [transition_counts.DBIConnection] | [count_file()] |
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
#'   how much a step with several needs.
#' * `ergodic.max_work`: the multiplications after which an iteration on a
#'   sparse chain stops, 1e10.
#'
#' @section Saved objects:
#' Every object is a plain R value, for [saveRDS()], and opens in every later
#' version, as do the files of [write_chain()]. Objects that other functions
#' take as input (models, trajectories, counts, occupancy samples, families and
#' monitors) carry the version of their layout in the field `format`. It is 2,
#' and format 1 is converted on use. One from a newer version is refused, with the class `ergodic_error_format`.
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
