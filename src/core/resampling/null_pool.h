// Monte Carlo p-values for a weighted combination of statistics.
//
// The data join the null replicates in one pool. Each member scores the sum,
// over the parts, of weight / rank, where its rank counts the members at least
// as large. The p-value is the share of members that score at least as the data
// do. Members are exchangeable under the null, so this is valid for any fixed
// weights and any number of replicates. With one part it is the usual rank.
#pragma once

#include <cstddef>
#include <vector>

namespace ergodic {

// Every `observed` points at the parts of one data set, one for each weight.
class NullPool {
 public:
  // `replicates` holds the parts of `size` replicates, one after another. The
  // pool keeps the pointer.
  NullPool(const double* replicates, std::size_t size,
           std::vector<double> weights);

  // The data's rank in each part.
  std::vector<int> ranks(const double* observed) const;

  // The data's score, then each replicate's.
  std::vector<double> scores(const double* observed) const;

  // Infinite parts mark impossible data: p = 0.
  double p_value(const double* observed) const;

 private:
  // The score of `ranks`, each raised by `extra`.
  double score(const int* ranks, int extra = 0) const;
  double member_score(std::size_t member, const double* observed) const;

  const double* values_;
  std::vector<double> weights_;
  std::vector<std::vector<double>> sorted_;
  // Ranks among the replicates alone. The data add 0 or 1 to each.
  std::vector<int> ranks_;
  // The members, by the highest score that they can have, from the top.
  struct Standing {
    std::size_t member;
    double highest;
    // The lowest score that this member or an earlier one can have.
    double lowest;
  };
  std::vector<Standing> standings_;
};

}  // namespace ergodic
