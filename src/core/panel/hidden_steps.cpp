#include "core/panel/hidden_steps.h"

#include <algorithm>

namespace ergodic {
namespace {

// The matrix is dense.
constexpr int kMostStates = 128;
// The inverse of a smaller chance could overflow.
constexpr double kLeastChance = 1e-300;

// Calls visit(row, column, chance, parameter) for each cell of `table`.
template <typename Visit>
void for_cells(const CellTable& table, Visit visit) {
  std::vector<double> scratch;
  const double* const values = table.at(0, scratch);
  for (int row = 0; row < table.cells.n_rows(); ++row) {
    for (int at = table.cells.begin(row); at < table.cells.end(row); ++at) {
      visit(row, table.cells.columns[at], values[at],
            table.is_free() ? table.parameters[at] : -1);
    }
  }
}

}  // namespace

void HiddenSteps::load(const Process& process) {
  const bool suited = !process.continuous && !process.direct &&
                      process.n_true() <= kMostStates &&
                      !process.moves.design && !process.initial.design &&
                      process.moves.n_regimes() == 1 &&
                      process.initial.n_regimes() == 1;
  size_ = suited ? process.n_true() : 0;
  if (!suited) return;
  starts_.assign(process.initial.cells.n_rows(), {});
  records_.assign(process.n_recorded, {});
  moves_.assign(size_ * size_, {});
  still_ = moves_;
  for (int i = 0; i < size_; ++i) still_[i * size_ + i].chance = 1;
  back_ = next_ = std::vector<double>(size_);
  for_cells(process.initial, [&](int row, int to, double chance, int own) {
    starts_[row].push_back({chance, own, to});
  });
  for_cells(process.emission, [&](int row, int to, double chance, int own) {
    records_[to].push_back({chance, own, row});
  });
  for_cells(process.moves, [&](int row, int to, double chance, int own) {
    moves_[row * size_ + to] = {chance, own, to};
  });
}

bool HiddenSteps::suits(const Panel& panel, const Unit& unit) const {
  const Row* const rows = panel.rows.data();
  return size_ > 0 &&
         std::all_of(rows + unit.begin + 1, rows + unit.end,
                     [&](const Row& row) {
                       return row.sight == Sight::kVisit &&
                              row.record < static_cast<int>(records_.size());
                     });
}

bool HiddenSteps::add(const Panel& panel, const Unit& unit,
                      const Worker& worker, LogProduct& likelihood,
                      double* counts) {
  std::size_t room = 0;
  for (std::size_t at = unit.begin; at < unit.end; ++at) {
    room += allowed(panel.rows[at]).size() + 1;
  }
  beliefs_.resize(room);
  double* now = beliefs_.data();
  const double* last = now;
  for (std::size_t at = unit.begin; at < unit.end; ++at) {
    if (at % kRowsPerLook == 0) worker.checkpoint();
    const Row& row = panel.rows[at];
    const Cells& after = allowed(row);
    const Cells& before = allowed(panel.rows[at - (at > unit.begin ? 1 : 0)]);
    double total = 0;
    for (std::size_t j = 0; j < after.size(); ++j) {
      double chance = at == unit.begin ? 1 : 0;
      for (std::size_t i = 0; at > unit.begin && i < before.size(); ++i) {
        chance += last[i] * moves(row, before[i].state)[after[j].state].chance;
      }
      now[j] = chance * after[j].chance;
      total += now[j];
    }
    if (!(total > kLeastChance)) return false;
    likelihood.multiply(total);
    const double scale = 1 / total;
    for (std::size_t j = 0; j < after.size(); ++j) {
      now[j] = now[j] < kLeastChance ? 0 : now[j] * scale;
    }
    now[after.size()] = scale;
    last = now;
    now += after.size() + 1;
  }
  go_back(panel, unit, counts);
  return true;
}

void HiddenSteps::go_back(const Panel& panel, const Unit& unit,
                          double* counts) {
  const auto count = [counts](const Cell& cell, double value) {
    if (cell.parameter >= 0) counts[cell.parameter] += value;
  };
  std::fill(back_.begin(), back_.end(), 1.0);
  const double* end = beliefs_.data() + beliefs_.size();
  for (std::size_t at = unit.end - 1;; --at) {
    const Row& row = panel.rows[at];
    const Cells& after = allowed(row);
    const double* const now = end - after.size() - 1;
    for (std::size_t j = 0; j < after.size(); ++j) {
      count(after[j], unit.weight * now[j] * back_[j]);
      next_[j] = now[j] > 0 ? back_[j] * (after[j].chance * end[-1]) : 0;
    }
    if (at == unit.begin) return;
    const Cells& before = allowed(panel.rows[at - 1]);
    const double* const last = now - before.size() - 1;
    for (std::size_t i = 0; i < before.size(); ++i) {
      const Cell* const own = moves(row, before[i].state);
      double sum = 0;
      for (std::size_t j = 0; last[i] > 0 && j < after.size(); ++j) {
        const Cell& move = own[after[j].state];
        sum += move.chance * next_[j];
        count(move, unit.weight * last[i] * (move.chance * next_[j]));
      }
      back_[i] = sum;
    }
    end = now;
  }
}

}  // namespace ergodic
