// The free rates of a fit in continuous time, as the core's type.
#pragma once

#include "convert.h"
#include "core/fit/intervals.h"

namespace ergodic {

// The result of rate_pattern() in R.
inline RatePattern as_rate_pattern(const Rcpp::List& list) {
  RatePattern pattern;
  pattern.n_states = Rcpp::as<int>(list["n_states"]);
  const std::vector<int> from = as_indices(list["from"], pattern.n_states);
  const std::vector<int> to = as_indices(list["to"], pattern.n_states);
  require(pattern.n_states > 0 && from.size() == to.size(),
          "The pattern of rates has a wrong shape.");
  for (std::size_t r = 0; r < from.size(); ++r) {
    pattern.moves.push_back({from[r], to[r]});
  }
  pattern.timed = as_flags(list["timed"], pattern.n_states);
  pattern.all_timed = Rcpp::as<bool>(list["all_timed"]);
  return pattern;
}

}  // namespace ergodic
