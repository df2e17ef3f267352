#include "convert.h"
#include "core/identity/calibration.h"
#include "core/identity/null_pool.h"
#include "core/model/design_sampler.h"

namespace {

using ergodic::kParts;
using ergodic::Parts;

// The moves seen and hidden in a path of `length` states, which lacks those
// from gaps[0] to gaps[1], from gaps[2] to gaps[3], and so on.
std::vector<std::int64_t> as_runs(double length,
                                  const Rcpp::NumericVector& gaps) {
  ergodic::require(gaps.size() % 2 == 0, "The gaps of the design are damaged.");
  std::vector<std::int64_t> runs;
  double position = 1;
  for (R_xlen_t i = 0; i < gaps.size(); i += 2) {
    runs.push_back(ergodic::as_count(gaps[i] - 1 - position));
    runs.push_back(ergodic::as_count(gaps[i + 1] - gaps[i]) + 2);
    position = gaps[i + 1] + 1;
  }
  runs.push_back(ergodic::as_count(length - position));
  return runs;
}

// The result of core_design() in R.
ergodic::Design as_design(const Rcpp::List& design, int n_states) {
  const std::vector<int> starts =
      ergodic::as_indices(design["start"], n_states);
  const Rcpp::NumericVector n = design["n"];
  const Rcpp::NumericVector length = design["length"];
  const Rcpp::NumericVector first = design["first"];
  const Rcpp::List gaps = design["gaps"];
  const R_xlen_t size = static_cast<R_xlen_t>(starts.size());
  ergodic::require(n.size() == size && length.size() == size &&
                       first.size() == size && gaps.size() == size,
                   "The design is damaged.");
  ergodic::Design result{{}, Rcpp::as<double>(design["correlation"])};
  double steps = 0;
  for (R_xlen_t i = 0; i < size; ++i) {
    result.groups.push_back({starts[i], ergodic::as_count(n[i]),
                             as_runs(length[i], gaps[i]),
                             ergodic::as_count(first[i])});
    steps += n[i] * length[i];
  }
  ergodic::require(steps < 0x1p62, "The design has more than 2^62 steps.");
  return result;
}

// A matrix with the parts of one data set in each column.
std::vector<Parts> as_parts(const Rcpp::NumericVector& columns) {
  ergodic::require(columns.size() % kParts == 0,
                   "Some statistics are missing.");
  std::vector<Parts> parts(columns.size() / kParts);
  for (std::size_t i = 0; i < parts.size(); ++i) {
    std::copy_n(columns.begin() + i * kParts, kParts, parts[i].begin());
  }
  return parts;
}

}  // namespace

// `counts` follow the positive entries of `reference`, row by row.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_score_counts(SEXP reference, const Rcpp::NumericVector& counts) {
  const ergodic::SparseRows rows = ergodic::as_sparse_rows(reference);
  ergodic::require(counts.size() == rows.n_cells(), "Each cell needs a count.");
  ergodic::CellCounts cells;
  for (const double count : counts) cells.push_back(ergodic::as_count(count));
  ergodic::Scores scores;
  ergodic::Statistics(rows).score(cells, scores);
  return Rcpp::List::create(Rcpp::Named("parts") = Rcpp::NumericVector(
                                scores.parts.begin(), scores.parts.end()),
                            Rcpp::Named("states") = scores.states);
}

// About how many single draws one replicate costs.
// [[Rcpp::export(rng = false)]]
double cpp_replicate_cost(SEXP truth, const Rcpp::List& design) {
  const ergodic::SparseRows rows = ergodic::as_sparse_rows(truth);
  return ergodic::DesignSampler(rows, as_design(design, rows.n_states()))
             .cost() +
         4.0 * rows.n_cells();
}

// `range` holds the number of the first replicate, and how many to draw.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_calibrate(SEXP truth, SEXP reference, const Rcpp::List& design,
                         const std::vector<double>& observed,
                         const Rcpp::NumericVector& key,
                         const Rcpp::NumericVector& range,
                         const Rcpp::List& execution) {
  const ergodic::SparseRows source = ergodic::as_sparse_rows(truth);
  const ergodic::SparseRows rows = ergodic::as_sparse_rows(reference);
  const int n = rows.n_states();
  ergodic::require(
      source.n_states() == n && range.size() == 2 &&
          (observed.empty() || static_cast<int>(observed.size()) == n),
      "The chains and the scores must share their states.");
  const ergodic::Calibration calibration = ergodic::calibrate(
      source, rows, as_design(design, n), observed,
      {ergodic::as_key(key),
       static_cast<std::uint64_t>(ergodic::as_count(range[0])),
       static_cast<std::size_t>(ergodic::as_count(range[1]))},
      ergodic::as_execution(execution));
  Rcpp::NumericMatrix parts(kParts, static_cast<int>(calibration.parts.size()));
  double* out = parts.begin();
  for (const Parts& one : calibration.parts) {
    out = std::copy(one.begin(), one.end(), out);
  }
  return Rcpp::List::create(
      Rcpp::Named("parts") = parts,
      Rcpp::Named("reached") = Rcpp::NumericVector(calibration.reached.begin(),
                                                   calibration.reached.end()));
}

// The p-value of each data set in `observed`, and the details of the last.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_pool_test(const Rcpp::NumericVector& replicates,
                         const Rcpp::NumericVector& observed,
                         const Rcpp::NumericVector& weights) {
  const ergodic::NullPool pool(as_parts(replicates), as_parts(weights).at(0));
  const std::vector<Parts> data = as_parts(observed);
  ergodic::require(!data.empty(), "There are no data to test.");
  std::vector<double> p_values;
  for (const Parts& parts : data) {
    if (p_values.size() % 64 == 63) Rcpp::checkUserInterrupt();
    p_values.push_back(pool.p_value(parts));
  }
  const Parts ranks = pool.ranks(data.back());
  return Rcpp::List::create(
      Rcpp::Named("p_value") = p_values,
      Rcpp::Named("scores") = pool.scores(data.back()),
      Rcpp::Named("ranks") = Rcpp::NumericVector(ranks.begin(), ranks.end()));
}
