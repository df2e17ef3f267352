// Tests of one row from independent successors, with explicit constants: the
// inner testers of Wolfer and Kontorovich's Algorithm 1.
//
// kL1 rejects when the l1 distance of the empirical row is large. McDiarmid's
// inequality bounds its first error, and Hoeffding's its second.
//
// The other two cut the successors into blocks, and take a majority vote. A
// block's statistic is unbiased for sum w (q - p)^2, which Cauchy-Schwarz puts
// at D or more for a far row q. Cantelli's inequality then makes a block err at
// most one time in eight. kCollision has w = 1 / max(p, 1/k) on k cells, and
// needs about sqrt(k) successors. kInstance pools the smallest cells and has
// w = p^(-2/3), which gives the rate of their Theorem 4.2.
#pragma once

#include <cstdint>
#include <vector>

namespace ergodic {

enum class RowMethod { kL1, kCollision, kInstance };

struct RowTarget {
  // The l1 distance to detect: twice the total variation.
  double distance;
  // Bounds on the chance of rejecting the true row, and of passing a far one.
  double level;
  double miss;
};

struct RowVerdict {
  // False if there were too few successors to fill the blocks.
  bool tested = false;
  bool rejected = false;
  // The l1 distance and its limit, or the votes to reject and half of all.
  double statistic = 0;
  double threshold = 0;
};

class RowTester {
 public:
  // `row` holds the positive entries. `has_zeros` says whether there are
  // others.
  RowTester(std::vector<double> row, bool has_zeros, RowMethod method,
            const RowTarget& target);

  // The successors that guarantee both errors.
  double required() const { return required_; }
  double block_size() const { return block_size_; }

  // `successors` are indices into `row`, with row.size() for a zero entry.
  RowVerdict test(const std::vector<int>& successors) const;

 private:
  void plan_collision(bool has_zeros, double distance);
  void plan_instance(double distance);
  RowVerdict test_l1(const std::vector<int>& successors) const;
  RowVerdict vote(const std::vector<int>& successors) const;

  std::vector<double> row_;
  RowMethod method_;
  double required_ = 0;
  // kL1: the limit on the distance, times the root of the sample size.
  // Otherwise: the limit on a block's statistic.
  double threshold_ = 0;
  double block_size_ = 0;
  int n_blocks_ = 0;
  // The weight w of each entry of the row. Entries of weight zero are pooled
  // into one more at the end.
  std::vector<double> weights_;
  double pooled_mass_ = 0;
};

}  // namespace ergodic
