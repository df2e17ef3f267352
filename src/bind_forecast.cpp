#include <algorithm>
#include <functional>

#include "convert_dense.h"
#include "convert_solver.h"
#include "core/forecast/long_horizon.h"
#include "core/forecast/slow_modes.h"
#include "core/forecast/steps.h"

namespace {

// `turns` is empty, or has a position in `matrices` for each of `n_moves`.
ergodic::Timetable as_timetable(const Rcpp::List& matrices,
                                const Rcpp::IntegerVector& turns,
                                std::int64_t n_moves) {
  ergodic::Timetable timetable;
  for (R_xlen_t i = 0; i < matrices.size(); ++i) {
    timetable.chains.push_back(ergodic::as_sparse_rows(matrices[i]));
    ergodic::require(timetable.chains.back().n_states() == timetable.n_states(),
                     "The matrices differ in size.");
  }
  ergodic::require(
      matrices.size() > 0 && (turns.size() == 0 || turns.size() == n_moves),
      "A move lacks a matrix.");
  timetable.turns =
      ergodic::as_indices(turns, static_cast<int>(matrices.size()));
  return timetable;
}

ergodic::Steps as_steps(const Rcpp::NumericVector& steps) {
  ergodic::Steps counts = ergodic::as_counts(steps);
  ergodic::require(
      !counts.empty() &&
          std::adjacent_find(counts.begin(), counts.end(),
                             std::greater_equal<>()) == counts.end(),
      "The steps must rise.");
  return counts;
}

ergodic::StepTable as_table(Rcpp::NumericMatrix& x) {
  return {x.begin(), x.nrow(), x.ncol()};
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_forecast(const Rcpp::List& matrices,
                                 const Rcpp::IntegerVector& turns,
                                 const Rcpp::NumericVector& steps,
                                 const std::vector<double>& start,
                                 int n_columns, const Rcpp::List& execution) {
  const ergodic::Steps kept = as_steps(steps);
  const ergodic::Timetable timetable =
      as_timetable(matrices, turns, kept.back());
  const int n = timetable.n_states();
  ergodic::require(static_cast<int>(start.size()) == n && n_columns > 0 &&
                       n % n_columns == 0,
                   "The start has a wrong length.");
  Rcpp::NumericMatrix table =
      Rcpp::no_init(static_cast<int>(kept.size()), n_columns);
  ergodic::forecast(timetable, start, kept, as_table(table),
                    ergodic::as_execution(execution));
  return table;
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_passage_chances(const Rcpp::List& matrices,
                                        const Rcpp::IntegerVector& turns,
                                        const Rcpp::NumericVector& steps,
                                        const Rcpp::IntegerVector& target,
                                        const Rcpp::IntegerVector& starts,
                                        const Rcpp::List& execution) {
  const ergodic::Steps kept = as_steps(steps);
  const ergodic::Timetable timetable =
      as_timetable(matrices, turns, kept.back());
  const int n = timetable.n_states();
  Rcpp::NumericMatrix table = Rcpp::no_init(static_cast<int>(kept.size()),
                                            static_cast<int>(starts.size()));
  ergodic::passage_chances(timetable, ergodic::as_flags(target, n),
                           ergodic::as_indices(starts, n), kept,
                           as_table(table), ergodic::as_execution(execution));
  return table;
}

// `rewards` has a row for each of `matrices`.
// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_horizon_reward(const Rcpp::List& matrices,
                                       const Rcpp::IntegerVector& turns,
                                       double n_moves,
                                       const Rcpp::NumericMatrix& rewards,
                                       const std::vector<double>& discounts,
                                       const Rcpp::IntegerVector& target,
                                       const Rcpp::List& execution) {
  const std::int64_t count = ergodic::as_count(n_moves);
  const ergodic::Timetable timetable = as_timetable(matrices, turns, count);
  const int n = timetable.n_states();
  ergodic::require(rewards.ncol() == n && rewards.nrow() == matrices.size() &&
                       discounts.size() == timetable.chains.size(),
                   "The rewards have a wrong shape.");
  return ergodic::horizon_reward(timetable, ergodic::as_matrix(rewards),
                                 discounts, ergodic::as_flags(target, n), count,
                                 ergodic::as_execution(execution));
}

// `matrix` holds rates if time is `continuous`, and else chances.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_long_reward(const Rcpp::NumericMatrix& matrix,
                                    const Rcpp::NumericVector& reward,
                                    double decay, double horizon,
                                    bool continuous,
                                    const Rcpp::List& execution) {
  ergodic::require(matrix.nrow() > 0 && matrix.nrow() == matrix.ncol() &&
                       reward.size() == matrix.nrow() && horizon < HUGE_VAL,
                   "The rewards have a wrong length.");
  const ergodic::Matrix moves = ergodic::as_matrix(matrix);
  const ergodic::Vector paid = ergodic::as_vector(reward);
  const ergodic::Execution run = ergodic::as_execution(execution);
  return ergodic::as_r_vector(
      continuous ? ergodic::integrated_reward(moves, paid, decay, horizon, run)
                 : ergodic::repeated_reward(moves, paid, decay, horizon, run));
}

// For the communicating class `states`, in rising order.
// [[Rcpp::export(rng = false)]]
bool cpp_follow_slow_modes(SEXP matrix, const Rcpp::IntegerVector& states,
                           int width, const Rcpp::Function& settled,
                           const Rcpp::List& solver) {
  const ergodic::SparseRows chain = ergodic::as_sparse_rows(matrix);
  const std::vector<int> members =
      ergodic::as_indices(states, chain.n_states());
  ergodic::require(width > 0 && width < states.size() &&
                       std::is_sorted(members.begin(), members.end()),
                   "The class is too small.");
  const auto ask = [&](const ergodic::Matrix& small) {
    return Rcpp::as<bool>(settled(ergodic::as_r_matrix(small)));
  };
  return ergodic::follow_slow_modes(ergodic::confine(chain, members), width,
                                    ask, ergodic::as_search_settings(solver));
}
