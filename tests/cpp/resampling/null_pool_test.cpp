#include "core/resampling/null_pool.h"

#include <gtest/gtest.h>

#include "core/random/stream.h"

namespace ergodic {
namespace {

constexpr int kParts = 12;
using Parts = std::vector<double>;

// The p-value of the first member, straight from the definition.
double by_definition(const std::vector<Parts>& pool, const Parts& weights) {
  std::vector<double> scores;
  for (const Parts& member : pool) {
    double score = 0;
    for (int part = 0; part < kParts; ++part) {
      double rank = 0;
      for (const Parts& other : pool)
        rank += other[part] >= member[part] - 1e-6;
      score += weights[part] / rank;
    }
    scores.push_back(score);
  }
  double reached = 0;
  for (const double score : scores) reached += score >= scores[0] - 1e-13;
  return reached / static_cast<double>(pool.size());
}

TEST(NullPool, FollowsItsDefinitionThroughTies) {
  Stream stream(1, 1);
  for (int trial = 0; trial < 300; ++trial) {
    Parts weights(kParts);
    for (double& weight : weights) weight = stream.below(3);
    weights[1] = 1;
    const std::uint64_t levels = 2 + stream.below(60);
    std::vector<Parts> pool(2 + stream.below(40), Parts(kParts));
    Parts flat;
    for (Parts& member : pool) {
      // Equal values differ in their last bits, as sums in another order do.
      for (double& value : member) {
        value = stream.below(levels) - 1.0 + 1e-13 * stream.uniform();
        flat.push_back(value);
      }
    }
    const NullPool null(&flat[kParts], pool.size() - 1, weights);
    EXPECT_DOUBLE_EQ(null.p_value(flat.data()), by_definition(pool, weights));
  }
}

}  // namespace
}  // namespace ergodic
