#include "convert.h"
#include "core/monitor/monitor.h"

namespace {

using ergodic::require;

constexpr const char* kDamaged = "The monitor is damaged.";

// `rule` has either an `alpha` or a `run_length`.
ergodic::MonitorSettings as_settings(const Rcpp::List& rule,
                                     std::size_t process_size) {
  if (Rf_isNull(rule["run_length"])) {
    const double alpha = rule["alpha"];
    require(alpha > 0 && alpha < 1, kDamaged);
    return ergodic::MonitorSettings::for_level(alpha);
  }
  const double run_length = rule["run_length"];
  require(run_length >= 1 && run_length <= 0x1p53, kDamaged);
  return ergodic::MonitorSettings::for_run_length(process_size, run_length);
}

// A copy of `memory`, or the state of a new monitor if that is NULL.
template <typename Process>
ergodic::MonitorState as_state(SEXP memory,
                               const typename Process::Reference& reference,
                               const ergodic::MonitorSettings& settings) {
  if (Rf_isNull(memory)) {
    return ergodic::Monitor<Process>::fresh(reference, settings);
  }
  const Rcpp::List list(memory);
  using Numbers = std::vector<double>;
  ergodic::MonitorState state{
      ergodic::as_count(list["moves"]),  ergodic::as_count(list["alarm_time"]),
      Rcpp::as<Numbers>(list["wagers"]), Rcpp::as<Numbers>(list["stakes"]),
      Rcpp::as<Numbers>(list["births"]), Rcpp::as<Numbers>(list["forbidden"]),
      Rcpp::as<Numbers>(list["trace"])};
  const std::size_t n_processes = settings.n_processes();
  require(
      state.processes.size() == n_processes * Process::size(reference) &&
          state.weights.size() == n_processes &&
          state.starts.size() == n_processes &&
          static_cast<int>(state.forbidden.size()) == reference.n_states() &&
          static_cast<std::int64_t>(state.trace.size()) ==
              state.moves / ergodic::trace_stride(state.moves),
      kDamaged);
  return state;
}

// Saved monitors hold these names, so they cannot change.
Rcpp::List state_as_r(const ergodic::MonitorState& state) {
  return Rcpp::List::create(
      Rcpp::Named("moves") = static_cast<double>(state.moves),
      Rcpp::Named("alarm_time") = static_cast<double>(state.alarm_time),
      Rcpp::Named("wagers") = state.processes,
      Rcpp::Named("stakes") = state.weights,
      Rcpp::Named("births") = state.starts,
      Rcpp::Named("forbidden") = state.forbidden,
      Rcpp::Named("trace") = state.trace);
}

// The moves that a process has seen, by cell of the reference.
Rcpp::NumericVector counts_as_r(const ergodic::EProcess& process,
                                const ergodic::SparseRows& reference) {
  Rcpp::NumericVector counts(reference.n_cells());
  for (int cell = 0; cell < reference.n_cells(); ++cell) {
    counts[cell] = process.count(cell);
  }
  return counts;
}

// The same for every pair of states, row by row, and then those it expected.
Rcpp::NumericVector counts_as_r(const ergodic::TiltedProcess& process,
                                const ergodic::StrataShape& shape) {
  const ergodic::TiltedRows& pooled = process.pooled();
  const R_xlen_t n_cells = R_xlen_t{shape.states} * shape.states;
  Rcpp::NumericVector counts(2 * n_cells);
  std::copy_n(pooled.observed(), n_cells, counts.begin());
  std::copy_n(pooled.expected(), n_cells, counts.begin() + n_cells);
  return counts;
}

// The evidence now: in all, and by state and cell for the leading e-process.
template <typename Process>
Rcpp::List report(const ergodic::Monitor<Process>& monitor,
                  const ergodic::MonitorState& state,
                  const typename Process::Reference& reference) {
  const int leader = monitor.leader();
  const Process& process = monitor.process(leader);
  Rcpp::NumericVector by_state(reference.n_states());
  for (int i = 0; i < reference.n_states(); ++i) {
    by_state[i] = state.forbidden[i] > 0 ? R_PosInf : process.log_evidence(i);
  }
  return Rcpp::List::create(
      Rcpp::Named("log_evidence") = monitor.log_evidence(),
      Rcpp::Named("by_state") = by_state,
      Rcpp::Named("counts") = counts_as_r(process, reference),
      Rcpp::Named("since") = state.starts[leader]);
}

// The outcome of feeding `moves` to a monitor. `now` and `alarm` are reports.
Rcpp::List fed_as_r(const ergodic::MonitorState& state, std::int64_t moves,
                    const Rcpp::List& now, const Rcpp::RObject& alarm,
                    const Rcpp::IntegerVector& alarm_move) {
  return Rcpp::List::create(
      Rcpp::Named("memory") = state_as_r(state),
      Rcpp::Named("moves") = static_cast<double>(moves),
      Rcpp::Named("stride") =
          static_cast<double>(ergodic::trace_stride(state.moves)),
      Rcpp::Named("now") = now, Rcpp::Named("alarm") = alarm,
      Rcpp::Named("alarm_move") = alarm_move);
}

// What a monitor under `rule` is like: its threshold, its number of
// e-processes, the doubles that each keeps, and the counts that it reports.
Rcpp::List shape_as_r(const Rcpp::List& rule, std::size_t size, double cells) {
  const ergodic::MonitorSettings settings = as_settings(rule, size);
  return Rcpp::List::create(Rcpp::Named("threshold") = settings.threshold,
                            Rcpp::Named("processes") = settings.n_processes(),
                            Rcpp::Named("size") = static_cast<double>(size),
                            Rcpp::Named("cells") = cells);
}

// `sizes` holds the numbers of states and of strata.
ergodic::StrataShape as_shape(const Rcpp::IntegerVector& sizes) {
  require(sizes.size() == 2 && sizes[0] > 0 && sizes[1] > 0 &&
              static_cast<double>(sizes[0]) * sizes[1] < 0x1p30,
          kDamaged);
  return {sizes[0], sizes[1]};
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_monitor_shape(SEXP matrix, const Rcpp::List& rule) {
  const ergodic::SparseRows reference = ergodic::as_sparse_rows(matrix);
  return shape_as_r(rule, ergodic::EProcess::size(reference),
                    reference.n_cells());
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_model_monitor_shape(const Rcpp::IntegerVector& sizes,
                                   const Rcpp::List& rule) {
  const ergodic::StrataShape shape = as_shape(sizes);
  return shape_as_r(rule, ergodic::TiltedProcess::size(shape),
                    2.0 * shape.states * shape.states);
}

// Feeds the paths in `codes` to a copy of `memory`, or to a new monitor if that
// is NULL. The first path goes on from the state `last`, unless that is NA.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_monitor(SEXP matrix, const Rcpp::List& rule, SEXP memory,
                       const Rcpp::IntegerVector& codes,
                       const Rcpp::NumericVector& lengths, int last,
                       const Rcpp::List& execution) {
  const ergodic::SparseRows reference = ergodic::as_sparse_rows(matrix);
  const ergodic::MonitorSettings settings =
      as_settings(rule, ergodic::EProcess::size(reference));
  ergodic::MonitorState state =
      as_state<ergodic::EProcess>(memory, reference, settings);
  ergodic::ChainMonitor monitor(reference, settings, state);
  const ergodic::Execution run = ergodic::as_execution(execution);
  const int n_states = reference.n_states();
  const int missing = NA_INTEGER;

  Rcpp::RObject alarm;
  Rcpp::IntegerVector alarm_move;
  std::int64_t moves = 0;
  int from = last == missing ? -1 : ergodic::as_index(last, n_states);
  const int* next = codes.begin();
  for (const double length : lengths) {
    require(ergodic::as_count(length) <= codes.end() - next,
            "The paths do not match their lengths.");
    for (const int* const end = next + ergodic::as_count(length); next < end;
         ++next) {
      const int to = *next == missing ? -1 : ergodic::as_index(*next, n_states);
      if (from >= 0 && to >= 0) {
        if (monitor.observe(from, to)) {
          alarm = report(monitor, state, reference);
          alarm_move = ergodic::as_positions({from, to});
        }
        if (++moves % 4096 == 0) {
          run.report(static_cast<double>(next - codes.begin()) /
                     static_cast<double>(codes.size()));
        }
      }
      from = to;
    }
    from = -1;
  }
  return fed_as_r(state, moves, report(monitor, state, reference), alarm,
                  alarm_move);
}

// The same for a model. `moves` is NULL, or has a matrix of `rows`, and for
// each move its row as `context`, its states `from` and `to`, its `stratum`,
// and whether it is `dated`.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_model_monitor(const Rcpp::IntegerVector& sizes,
                             const Rcpp::List& rule, SEXP memory, SEXP moves,
                             const Rcpp::List& execution) {
  using Process = ergodic::TiltedProcess;
  const ergodic::StrataShape shape = as_shape(sizes);
  const ergodic::MonitorSettings settings =
      as_settings(rule, Process::size(shape));
  ergodic::MonitorState state = as_state<Process>(memory, shape, settings);
  ergodic::Monitor<Process> monitor(shape, settings, state);
  Rcpp::RObject alarm;
  Rcpp::IntegerVector alarm_move;
  std::size_t n_moves = 0;
  if (!Rf_isNull(moves)) {
    const Rcpp::List list(moves);
    const ergodic::SparseRows rows =
        ergodic::as_sparse_rows(list["rows"], shape.states);
    const std::vector<int> contexts =
        ergodic::as_indices(list["context"], rows.n_rows());
    const std::vector<int> origins =
        ergodic::as_indices(list["from"], shape.states);
    const std::vector<bool> dated = list["dated"];
    const std::vector<int> strata =
        ergodic::as_indices(list["stratum"], shape.strata);
    const std::vector<int> to = ergodic::as_indices(list["to"], shape.states);
    n_moves = contexts.size();
    require(origins.size() == n_moves && dated.size() == n_moves &&
                strata.size() == n_moves && to.size() == n_moves,
            kDamaged);
    const ergodic::Execution run = ergodic::as_execution(execution);
    for (std::size_t i = 0; i < n_moves; ++i) {
      const int from = origins[i];
      if (monitor.observe({from, strata[i], &rows, contexts[i],
                           rows.find(contexts[i], to[i]), dated[i]})) {
        alarm = report(monitor, state, shape);
        alarm_move = ergodic::as_positions({from, to[i]});
      }
      if (i % 4096 == 0) {
        run.report(static_cast<double>(i) / static_cast<double>(n_moves));
      }
    }
  }
  return fed_as_r(state, static_cast<std::int64_t>(n_moves),
                  report(monitor, state, shape), alarm, alarm_move);
}
