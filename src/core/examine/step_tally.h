// The short case of a replicate: many steps between few known states.
//
// Moves that the tables cannot tell apart are counted as they are drawn. The
// fit and the predictions then take each such tally once, where they would take
// every row.
#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "core/examine/examiner.h"
#include "core/examine/longer_lags.h"
#include "core/examine/speed_scores.h"
#include "core/support/simd.h"

namespace ergodic {

struct StepPlan;

// Use one for each thread. It keeps a reference to the examination.
class StepTally {
 public:
  // Like moves: their weight, and their sums of x and of its square, where x is
  // the value in the examination's score for speed.
  struct Tally {
    double weight = 0;
    Double2 sums{};
  };

  // Null unless the examination suits, and has many more rows than tallies.
  static std::shared_ptr<const StepPlan> plan(const Examination& examination,
                                              const Process& truth);

  StepTally(const Examination& examination,
            std::shared_ptr<const StepPlan> plan);

  // Draws one data set, and counts its runs in `lags`, unless that is null.
  void draw(Stream& stream, LongerLags* lags, const Worker& worker);
  // Its moves, with a unit of one step for each tally.
  const Panel& panel() const { return panel_; }
  // Takes the prediction of a unit of panel(), and gives it the state before.
  const Tally& complete(Prediction& seen);
  // After all the predictions.
  Frailty frailty() const;

 private:
  void walk(Stream& stream, const Worker& worker);
  void make_panel();

  const Examination* examination_;
  std::shared_ptr<const StepPlan> plan_;
  // By kind of row, cell, and state before (or none).
  std::vector<Tally> tallies_;
  // The excess and the variance of each move that was seen.
  std::vector<std::pair<double, double>> residuals_;
  // The move at each planned row, and where those of each unit end.
  std::vector<int> moves_;
  std::vector<std::size_t> ends_;
  Panel panel_;
  std::vector<int> tally_of_unit_;
};

}  // namespace ergodic
