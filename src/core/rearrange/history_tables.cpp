#include "core/rearrange/history_tables.h"

namespace ergodic {

HistoryTables::HistoryTables(const Runs& runs) {
  tables.rows.assign(runs.n_nodes, 0);
  tables.columns.assign(runs.n_nodes, 0);
  layout.by_last_edge = true;
  for (const int node : runs.to) layout.rows.push_back(tables.rows[node]++);
  // The edges are sorted by the node that they leave, as the tables are.
  for (const int node : runs.from) {
    ++tables.columns[node];
    layout.columns.push_back(n_cells);
    n_cells += tables.rows[node];
  }
}

}  // namespace ergodic
