// The arguments and results of resample(), between R and the core.
#pragma once

#include "convert.h"
#include "core/resampling/resample.h"

namespace ergodic {

// `key` is from draw_key() in R. `range` holds the number of the first
// replicate, and how many to draw.
inline Replicates as_replicates(const Rcpp::NumericVector& key,
                                const Rcpp::NumericVector& range) {
  require(range.size() == 2, "A range has a start and a size.");
  return {as_key(key), static_cast<std::uint64_t>(as_count(range[0])),
          static_cast<std::size_t>(as_count(range[1]))};
}

// In R, scores are a list of `parts` and a list of `families`.
inline Rcpp::List from_scores(const Scores& scores) {
  return Rcpp::List::create(Rcpp::Named("parts") = scores.parts,
                            Rcpp::Named("families") = scores.families);
}

inline Scores as_scores(const Rcpp::List& scores) {
  Scores result{Rcpp::as<std::vector<double>>(scores["parts"]), {}};
  require(!result.parts.empty(), "Some statistics are missing.");
  for (const SEXP family : Rcpp::List(scores["families"])) {
    result.families.push_back(Rcpp::as<std::vector<double>>(family));
  }
  return result;
}

// What resample() in R expects of one range of replicates.
inline Rcpp::List from_resampled(const Resampled& resampled) {
  Rcpp::List reached;
  for (const std::vector<std::int64_t>& family : resampled.reached) {
    reached.push_back(Rcpp::NumericVector(family.begin(), family.end()));
  }
  return Rcpp::List::create(Rcpp::Named("parts") = resampled.parts,
                            Rcpp::Named("reached") = reached);
}

}  // namespace ergodic
