// The short case of a round of EM: a hidden chain or a mixture with one small
// matrix, whose units are seen at every step.
//
// Each row keeps only the true states that can show its record, so a step of a
// mixture costs the square of its classes, whatever the number of states.
#pragma once

#include <vector>

#include "core/panel/filter.h"
#include "core/support/parallel.h"

namespace ergodic {

class HiddenSteps {
 public:
  // Takes in the process as it now is, if that is of the right kind.
  void load(const Process& process);
  // Can `unit` be added, under the process that was last loaded?
  bool suits(const Panel& panel, const Unit& unit) const;
  // Multiplies `likelihood` by that of `unit`, and adds its weighted expected
  // count of each parameter to `counts`. False if the unit is impossible.
  bool add(const Panel& panel, const Unit& unit, const Worker& worker,
           LogProduct& likelihood, double* counts);

 private:
  struct Cell {
    double chance = 0;
    int parameter = -1;
    int state = 0;
  };
  using Cells = std::vector<Cell>;

  // The true states that `row` allows, each with its chance of giving it.
  const Cells& allowed(const Row& row) const {
    return (row.sight == Sight::kStart ? starts_ : records_)[row.record];
  }
  // The moves out of `state` over the time of `row`.
  const Cell* moves(const Row& row, int state) const {
    return (row.lag == 0 ? still_ : moves_).data() + state * size_;
  }
  void go_back(const Panel& panel, const Unit& unit, double* counts);

  std::ptrdiff_t size_ = 0;
  std::vector<Cells> starts_;
  std::vector<Cells> records_;
  Cells moves_;
  Cells still_;
  // For each row, the chances of its allowed states, and the factor that scaled
  // them.
  std::vector<double> beliefs_;
  std::vector<double> back_;
  std::vector<double> next_;
};

}  // namespace ergodic
