// Small processes and panels.
#pragma once

#include <cmath>
#include <numeric>
#include <vector>

#include "core/panel/panel.h"
#include "core/panel/process.h"
#include "model/count_distribution.h"

namespace ergodic {

using Table = std::vector<std::vector<double>>;

inline CellTable table_of(const Table& values, bool chances = true) {
  CellTable table;
  table.cells = rows_of(values);
  table.chances = chances;
  table.base = Matrix::Map(table.cells.values.data(), 1, table.cells.n_cells());
  return table;
}

inline Table unit_table(std::size_t size) {
  Table table(size, std::vector<double>(size));
  for (std::size_t at = 0; at < size; ++at) table[at][at] = 1;
  return table;
}

// Its states are recorded as they are. One more record means state 0 or 1.
inline Process seen_process(const Table& moves, bool continuous) {
  Process process;
  process.continuous = continuous;
  process.moves = table_of(moves, !continuous);
  Table records = unit_table(moves.size());
  process.initial = process.emission = table_of(records);
  records.push_back({1, 1});
  process.records = rows_of(records);
  process.n_recorded = static_cast<int>(moves.size());
  process.timed.assign(moves.size(), false);
  return process;
}

inline const Table kHiddenMoves{{0.8, 0.2}, {0.3, 0.7}};
inline const Table kHiddenStart{{0.6, 0.4}};
inline const Table kEmission{{0.7, 0.2, 0.1}, {0.1, 0.3, 0.6}};

inline Process hidden_process() {
  Process process = seen_process(unit_table(3), false);
  process.direct = false;
  process.moves = table_of(kHiddenMoves);
  process.initial = table_of(kHiddenStart);
  process.emission = table_of(kEmission);
  process.timed.assign(2, false);
  return process;
}

// Illness with recovery, and a death that is dated exactly.
inline Process illness_process() {
  Process process = seen_process({{0, 0.3, 0.1}, {0.6, 0, 0.25}, {}}, true);
  process.timed[2] = true;
  return process;
}

// Gives each cell of every table a parameter, and returns their zeros.
inline Vector set_free(Process& process) {
  int size = 0;
  for (CellTable* table :
       {&process.moves, &process.initial, &process.emission}) {
    if (process.direct && table != &process.moves) continue;
    const Eigen::Index width = table->design ? table->design->cols() : 1;
    table->parameters.resize(table->cells.n_cells() * width);
    std::iota(table->parameters.begin(), table->parameters.end(), size);
    size += static_cast<int>(table->parameters.size());
  }
  process.set(Vector::Zero(size));
  return Vector::Zero(size);
}

inline Row start_at(int record) { return {0, 0, record, 0, Sight::kStart}; }
inline Row visit(double lag, int record, int regime = 0) {
  return {lag, regime, record, 0, Sight::kVisit};
}
inline Row entry(double lag, int record, int regime = 0) {
  return {lag, regime, record, 0, Sight::kEntry};
}
inline Row pass(double lag, int regime = 0) {
  return {lag, regime, 0, 0, Sight::kPass};
}

inline Panel panel_of(const std::vector<std::vector<Row>>& units,
                      int copies = 1) {
  Panel panel;
  for (int copy = 0; copy < copies; ++copy) {
    for (const std::vector<Row>& rows : units) {
      const std::size_t begin = panel.rows.size();
      for (Row row : rows) {
        row.planned = static_cast<int>(panel.rows.size());
        panel.rows.push_back(row);
      }
      panel.units.push_back({begin, panel.rows.size()});
    }
  }
  return panel;
}

inline Plan plan_of(const Process& process, const std::vector<Row>& rows,
                    int n_units) {
  Plan plan{panel_of({rows}, n_units), {}, {}, {}};
  plan.stop.assign(process.n_recorded, 0);
  plan.stop.back() = process.has_timed() ? 1 : 0;
  return plan;
}

}  // namespace ergodic
