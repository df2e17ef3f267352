#include "convert.h"
#include "core/minimax/minimax.h"

namespace {

// `method` is a position in c("l1", "collision", "instance").
std::vector<ergodic::RowTester> plan(const ergodic::SparseRows& reference,
                                     int method, double eps, double delta) {
  return ergodic::plan_rows(
      reference, static_cast<ergodic::RowMethod>(ergodic::as_index(method, 3)),
      eps, delta);
}

}  // namespace

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_row_requirements(SEXP matrix, int method, double eps,
                                         double delta) {
  std::vector<double> required;
  for (const ergodic::RowTester& tester :
       plan(ergodic::as_sparse_rows(matrix), method, eps, delta)) {
    required.push_back(tester.required());
  }
  return required;
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_test_rows(SEXP matrix, int method, double eps, double delta,
                         const Rcpp::IntegerVector& path,
                         const Rcpp::NumericVector& quotas) {
  const ergodic::SparseRows reference = ergodic::as_sparse_rows(matrix);
  const int n = reference.n_states();
  ergodic::require(quotas.size() == n, "Each state needs a quota.");
  std::vector<std::int64_t> sizes;
  for (const double quota : quotas) sizes.push_back(ergodic::as_count(quota));
  const std::vector<ergodic::RowVerdict> verdicts =
      ergodic::test_rows(reference, plan(reference, method, eps, delta),
                         ergodic::as_indices(path, n), sizes);
  Rcpp::NumericVector statistic(n, NA_REAL);
  Rcpp::NumericVector threshold(n, NA_REAL);
  Rcpp::LogicalVector rejected(n, NA_LOGICAL);
  for (int state = 0; state < n; ++state) {
    if (!verdicts[state].tested) continue;
    statistic[state] = verdicts[state].statistic;
    threshold[state] = verdicts[state].threshold;
    rejected[state] = verdicts[state].rejected;
  }
  return Rcpp::List::create(Rcpp::Named("statistic") = statistic,
                            Rcpp::Named("threshold") = threshold,
                            Rcpp::Named("rejected") = rejected);
}
