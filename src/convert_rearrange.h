// The arguments that the order and homogeneity tests share, from R to the core.
#pragma once

#include <algorithm>
#include <limits>
#include <optional>
#include <string>

#include "convert_resampling.h"
#include "core/rearrange/runs.h"
#include "core/rearrange/tables.h"

namespace ergodic {

// Cells and moves are numbered by ints.
constexpr double kMostPlaces = std::numeric_limits<int>::max();

// The result of core_paths() in R.
inline CodedPaths as_coded_paths(const Rcpp::List& list) {
  CodedPaths paths;
  paths.n_states = list["n_states"];
  paths.codes = as_optional_indices(list["codes"], paths.n_states);
  double left = static_cast<double>(paths.codes.size());
  require(left < kMostPlaces, "The paths are too long to rearrange.");
  for (const std::int64_t length : as_counts(list["lengths"])) {
    left -= static_cast<double>(length);
    paths.lengths.push_back(static_cast<int>(length));
  }
  require(left == 0, "The paths do not match their lengths.");
  return paths;
}

// TRUE, FALSE or NA.
inline std::optional<bool> as_optional_flag(int flag) {
  return flag == NA_LOGICAL ? std::nullopt : std::optional<bool>(flag != 0);
}

inline TableStatistic as_statistic(const std::string& method) {
  return method == "g" ? TableStatistic::kG : TableStatistic::kPearson;
}

}  // namespace ergodic
