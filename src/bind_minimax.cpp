#include "convert.h"
#include "core/minimax/minimax.h"

namespace {

// `problem` has the fields that minimax_plan() gives it in R.
ergodic::MinimaxProblem as_problem(const Rcpp::List& problem) {
  using Numbers = std::vector<double>;
  ergodic::MinimaxProblem result{ergodic::as_sparse_rows(problem["matrix"]),
                                 Rcpp::as<Numbers>(problem["stationary"]),
                                 Rcpp::as<Numbers>(problem["hitting_time"]),
                                 problem["eps"], problem["delta"]};
  const std::size_t n_states = result.reference.n_states();
  ergodic::require(n_states > 0 && result.stationary.size() == n_states &&
                       result.hitting_times.size() == n_states,
                   "Each state needs a mass and a hitting time.");
  return result;
}

// `position` is one in c("l1", "collision", "instance").
ergodic::RowMethod as_method(int position) {
  return static_cast<ergodic::RowMethod>(ergodic::as_index(position, 3));
}

// `codes` are positions in `states`, which holds positions in the reference.
// Rcpp would ask for a writable pointer, at which R may copy the path.
ergodic::CodedPath as_path(SEXP codes, const Rcpp::IntegerVector& states,
                           int n_states) {
  ergodic::require(TYPEOF(codes) == INTSXP && Rf_xlength(codes) >= 2,
                   "A path needs two states.");
  ergodic::CodedPath path{INTEGER_RO(codes), Rf_xlength(codes),
                          ergodic::as_indices(states, n_states)};
  const auto [least, most] =
      std::minmax_element(path.codes, path.codes + path.length);
  ergodic::require(*least >= 1 && *most <= states.size(),
                   "A state is out of range.");
  // No code is zero.
  path.state_of.insert(path.state_of.begin(), 0);
  return path;
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_minimax_plan(const Rcpp::List& problem,
                            const std::vector<int>& methods) {
  ergodic::require(!methods.empty(), "A row tester is needed.");
  std::vector<ergodic::RowMethod> tried(methods.size());
  std::transform(methods.begin(), methods.end(), tried.begin(), as_method);
  const ergodic::MinimaxPlan plan =
      ergodic::plan_minimax(as_problem(problem), tried);
  return Rcpp::List::create(
      Rcpp::Named("method") = static_cast<int>(plan.method) + 1,
      Rcpp::Named("successors") = plan.successors,
      Rcpp::Named("lengths") = plan.lengths,
      Rcpp::Named("gate") = plan.gate_length,
      Rcpp::Named("length") = plan.length,
      Rcpp::Named("limiting_state") = plan.limiting_state + 1);
}

// `method`, `gate` and `length` are from cpp_minimax_plan().
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_minimax_test(const Rcpp::List& problem, int method, double gate,
                            double length, SEXP codes,
                            const Rcpp::IntegerVector& states) {
  const ergodic::MinimaxProblem known = as_problem(problem);
  const int n = known.reference.n_states();
  const ergodic::MinimaxOutcome outcome =
      ergodic::run_minimax(known, {as_method(method), {}, {}, gate, length},
                           as_path(codes, states, n));
  Rcpp::NumericVector visits(n);
  Rcpp::NumericVector expected(n);
  Rcpp::LogicalVector passed(n);
  Rcpp::NumericVector statistic(n, NA_REAL);
  Rcpp::NumericVector threshold(n, NA_REAL);
  Rcpp::LogicalVector rejected(n, NA_LOGICAL);
  for (int state = 0; state < n; ++state) {
    const ergodic::StateOutcome& own = outcome.states[state];
    visits[state] = static_cast<double>(own.visits);
    expected[state] = own.expected;
    passed[state] = own.passed_visit_check;
    if (!own.row.tested) continue;
    statistic[state] = own.row.statistic;
    threshold[state] = own.row.threshold;
    rejected[state] = own.row.rejected;
  }
  const char* decisions[] = {"accept", "reject", "inconclusive"};
  return Rcpp::List::create(
      Rcpp::Named("stays") = static_cast<double>(outcome.stays),
      Rcpp::Named("rejected") = outcome.rejected,
      Rcpp::Named("decision") = decisions[static_cast<int>(outcome.decision)],
      Rcpp::Named("states") = Rcpp::List::create(
          Rcpp::Named("n") = visits, Rcpp::Named("expected") = expected,
          Rcpp::Named("passed_gate") = passed,
          Rcpp::Named("statistic") = statistic,
          Rcpp::Named("threshold") = threshold,
          Rcpp::Named("rejected") = rejected));
}
