#include "convert.h"
#include "core/monitor/monitor.h"

namespace {

using ergodic::require;

constexpr const char* kDamaged = "The monitor is damaged.";

// `rule` has either an `alpha` or a `run_length`.
ergodic::MonitorSettings as_settings(const Rcpp::List& rule,
                                     const ergodic::SparseRows& reference) {
  if (Rf_isNull(rule["run_length"])) {
    const double alpha = rule["alpha"];
    require(alpha > 0 && alpha < 1, kDamaged);
    return ergodic::MonitorSettings::for_level(alpha);
  }
  const double run_length = rule["run_length"];
  require(run_length >= 1 && run_length <= 0x1p53, kDamaged);
  return ergodic::MonitorSettings::for_run_length(reference, run_length);
}

ergodic::MonitorState as_state(const Rcpp::List& list,
                               const ergodic::SparseRows& reference,
                               const ergodic::MonitorSettings& settings) {
  using Numbers = std::vector<double>;
  ergodic::MonitorState state{
      ergodic::as_count(list["moves"]),  ergodic::as_count(list["alarm_time"]),
      Rcpp::as<Numbers>(list["wagers"]), Rcpp::as<Numbers>(list["stakes"]),
      Rcpp::as<Numbers>(list["births"]), Rcpp::as<Numbers>(list["forbidden"]),
      Rcpp::as<Numbers>(list["trace"])};
  const std::size_t n_processes = settings.n_processes();
  require(
      state.processes.size() ==
              n_processes * ergodic::EProcess::size(reference) &&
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

// The evidence now: in all, and by state and cell for the leading e-process.
Rcpp::List report(const ergodic::Monitor& monitor,
                  const ergodic::MonitorState& state,
                  const ergodic::SparseRows& reference) {
  const int leader = monitor.leader();
  const ergodic::EProcess& process = monitor.process(leader);
  Rcpp::NumericVector by_state(reference.n_states());
  for (int i = 0; i < reference.n_states(); ++i) {
    by_state[i] = state.forbidden[i] > 0 ? R_PosInf : process.log_evidence(i);
  }
  Rcpp::NumericVector counts(reference.n_cells());
  for (int cell = 0; cell < reference.n_cells(); ++cell) {
    counts[cell] = process.count(cell);
  }
  return Rcpp::List::create(
      Rcpp::Named("log_evidence") = monitor.log_evidence(),
      Rcpp::Named("by_state") = by_state, Rcpp::Named("counts") = counts,
      Rcpp::Named("since") = state.starts[leader]);
}

}  // namespace

// What a monitor of `matrix` under `rule` is like: its threshold, its number of
// e-processes, the doubles that each keeps, and the cells that it counts.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_monitor_shape(SEXP matrix, const Rcpp::List& rule) {
  const ergodic::SparseRows reference = ergodic::as_sparse_rows(matrix);
  const ergodic::MonitorSettings settings = as_settings(rule, reference);
  return Rcpp::List::create(Rcpp::Named("threshold") = settings.threshold,
                            Rcpp::Named("processes") = settings.n_processes(),
                            Rcpp::Named("size") = static_cast<double>(
                                ergodic::EProcess::size(reference)),
                            Rcpp::Named("cells") = reference.n_cells());
}

// Feeds the paths in `codes` to a copy of `memory`, or to a new monitor if that
// is NULL. The first path goes on from the state `last`, unless that is NA.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_monitor(SEXP matrix, const Rcpp::List& rule, SEXP memory,
                       const Rcpp::IntegerVector& codes,
                       const Rcpp::NumericVector& lengths, int last,
                       const Rcpp::List& execution) {
  const ergodic::SparseRows reference = ergodic::as_sparse_rows(matrix);
  const ergodic::MonitorSettings settings = as_settings(rule, reference);
  ergodic::MonitorState state =
      Rf_isNull(memory) ? ergodic::Monitor::fresh(reference, settings)
                        : as_state(memory, reference, settings);
  ergodic::Monitor monitor(reference, settings, state);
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
  return Rcpp::List::create(
      Rcpp::Named("memory") = state_as_r(state),
      Rcpp::Named("moves") = static_cast<double>(moves),
      Rcpp::Named("stride") =
          static_cast<double>(ergodic::trace_stride(state.moves)),
      Rcpp::Named("now") = report(monitor, state, reference),
      Rcpp::Named("alarm") = alarm, Rcpp::Named("alarm_move") = alarm_move);
}
