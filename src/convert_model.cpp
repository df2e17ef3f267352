#include "convert_model.h"

#include <cmath>
#include <utility>

namespace ergodic {
namespace {

// The moves seen and hidden in a path of `length` states, which lacks those
// from gaps[0] to gaps[1], from gaps[2] to gaps[3], and so on.
std::vector<std::int64_t> as_runs(double length,
                                  const Rcpp::NumericVector& gaps) {
  require(gaps.size() % 2 == 0, "The gaps of the design are damaged.");
  std::vector<std::int64_t> runs;
  double position = 1;
  for (R_xlen_t i = 0; i < gaps.size(); i += 2) {
    runs.push_back(as_count(gaps[i] - 1 - position));
    runs.push_back(as_count(gaps[i + 1] - gaps[i]) + 2);
    position = gaps[i + 1] + 1;
  }
  runs.push_back(as_count(length - position));
  return runs;
}

}  // namespace

Model as_model(const Rcpp::List& table) {
  const int n_states = static_cast<int>(Rf_xlength(table["states"]));
  const double n_histories = std::pow(n_states, Rcpp::as<int>(table["order"]));
  SparseRows rows = as_sparse_rows(table["matrix"], n_states);
  require(n_states > 0 && n_histories >= n_states &&
              n_histories <= rows.n_rows() &&
              std::fmod(rows.n_rows(), n_histories) == 0,
          "The model must have a row for each context.");
  return {std::move(rows), n_states, static_cast<int>(n_histories)};
}

Design as_design(const Rcpp::List& design, const Model& model) {
  const std::vector<int> starts =
      as_indices(design["start"], model.n_histories());
  const Rcpp::NumericVector n = design["n"];
  const Rcpp::NumericVector length = design["length"];
  const Rcpp::NumericVector first = design["first"];
  const Rcpp::List gaps = design["gaps"];
  const Rcpp::NumericVector before = design["before"];
  const R_xlen_t size = static_cast<R_xlen_t>(starts.size());
  Design result{{}, Rcpp::as<double>(design["correlation"])};
  for (const int regime : Rcpp::IntegerVector(design["regimes"])) {
    require(regime != NA_INTEGER, "Each move of the design needs a regime.");
    result.schedule.push_back(
        {as_index(std::abs(regime), model.n_regimes()), regime > 0});
  }
  result.stop = Rcpp::as<std::vector<double>>(design["stop"]);
  require(result.stop.empty() ||
              static_cast<int>(result.stop.size()) == model.n_states(),
          "Each state needs a chance of stopping.");
  const double scheduled = static_cast<double>(result.schedule.size());
  require(n.size() == size && length.size() == size && first.size() == size &&
              gaps.size() == size && (scheduled == 0 || before.size() == size),
          "The design is damaged.");
  double steps = 0;
  for (R_xlen_t i = 0; i < size; ++i) {
    PathGroup group{starts[i], as_count(n[i]), as_runs(length[i], gaps[i]),
                    as_count(first[i])};
    if (scheduled > 0) {
      group.schedule = as_count(before[i]);
      require(before[i] + length[i] - 1 <= scheduled,
              "Each move of the design needs a regime.");
    }
    result.groups.push_back(std::move(group));
    steps += n[i] * length[i];
  }
  require(steps < 0x1p62, "The design has more than 2^62 steps.");
  return result;
}

}  // namespace ergodic
