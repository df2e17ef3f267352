// The one likelihood: a scaled forward and backward pass over each unit.
//
// The passes restart wherever the true state is certain. Known states are thus
// their short case, and memory grows only with the longest uncertain stretch.
#pragma once

#include <vector>

#include "core/panel/filter.h"
#include "core/panel/hidden_steps.h"
#include "core/support/parallel.h"

namespace ergodic {

// A log-likelihood and its derivatives in some parameters.
struct Derivatives {
  // Minus infinity if the data are impossible. The rest is then undefined.
  double log_likelihood = 0;
  Vector gradient;
  // Minus the Hessian, or an approximation to it.
  Matrix information;
  // The weighted sum of the outer products of the scores of small pieces. A
  // known step of a regression adds its exact information instead.
  Matrix outer;
};

// What a pass is to find, besides the log-likelihood.
enum class Want {
  kValue,
  // The expected count of each parameter's cells, in place of the gradient.
  kCounts,
  kGradient,
  // Also `outer`.
  kOuter,
  // The same, but of the units' weighted scores: the middle of a sandwich.
  kUnitOuter,
};

// The passes over one unit after another. Use one for each thread.
class ForwardBackward {
 public:
  explicit ForwardBackward(const Process& process);

  // Starts new sums in `sums`, for the process as it now is.
  void begin(Want want, int n_parameters, Derivatives& sums);
  // From now on adds each row's score to the row `clusters[planned]` of
  // `scores`, and not to the gradient.
  void split_scores(const std::vector<int>& clusters, Matrix& scores);
  // From now on writes the chance of each true state, given all the records of
  // its unit, to the row `planned` of `posterior`.
  void keep_posterior(Matrix& posterior) { posterior_ = &posterior; }

  // Adds `unit` to the sums, and returns its own log-likelihood, unweighted.
  double add(const Panel& panel, const Unit& unit, const Worker& worker);
  // Since begin(), has any row needed more than looking up one chance?
  bool filtered() const { return filtered_; }

 private:
  enum class Act { kStart, kMove, kJump };
  // One part of a row, and the record that follows it, or -1.
  struct Step {
    const Row* row;
    Act act;
    int record;
  };

  bool add_rows(const Panel& panel, const Unit& unit, const Worker& worker,
                LogProduct& likelihood);
  bool add_row(const Row& row, LogProduct& likelihood);
  bool add_known_step(const Row& row, LogProduct& likelihood);
  void push(const Row& row, Act act, int record);
  // The backward pass over the steps that were pushed.
  void go_back();
  void back_through_record(const Step& step, const double* after);
  void back_through_table(const Step& step, const double* before);
  void aim_at(const Row& row);
  // Scores one row of `table`, whose cells have the derivatives in counts_.
  void score_row(const CellTable& table, int regime, int row,
                 const double* values);
  void add_outer();

  const Process* process_;
  Filter filter_;
  HiddenSteps hidden_;
  Want want_ = Want::kValue;
  Derivatives* sums_ = nullptr;
  const std::vector<int>* clusters_ = nullptr;
  Matrix* cluster_scores_ = nullptr;
  Matrix* posterior_ = nullptr;
  bool filtered_ = false;

  double weight_ = 1;
  double* target_ = nullptr;
  Vector score_;
  std::vector<Step> steps_;
  // The belief before each step.
  std::vector<double> beliefs_;
  std::vector<double> back_;
  std::vector<double> next_;
  std::vector<double> counts_;
  std::vector<double> scratch_;
};

// The passes over a whole panel, on threads. The sums do not depend on their
// number. It keeps a reference to the process.
class Likelihood {
 public:
  explicit Likelihood(const Process& process) : process_(&process) {}

  void evaluate(const Panel& panel, Want want, int n_parameters,
                Derivatives& result, const Execution& execution);
  // As in ForwardBackward, for the last evaluation.
  bool filtered() const { return filtered_; }

 private:
  const Process* process_;
  std::vector<ForwardBackward> passes_;
  std::vector<Derivatives> parts_;
  bool filtered_ = false;
};

}  // namespace ergodic
