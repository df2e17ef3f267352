// The scores of many replicates of a family of tables.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "core/random/stream.h"
#include "core/rearrange/tables.h"
#include "core/support/parallel.h"

namespace ergodic {

// Adds one replicate to counts that are zero. Each thread calls its own copy,
// which may therefore hold scratch space.
using TableDraw = std::function<void(Stream&, TableCounts&, const Worker&)>;

struct TablePool {
  // The total statistic of each replicate.
  std::vector<double> totals;
  // For each table, the replicates in which it, or a table whose observed score
  // is no higher, reached its observed score: Westfall and Young's step-down.
  std::vector<std::int64_t> reached;
};

// Replicate i uses stream i + 1 of `key`. Stream 0 is left for setting up.
TablePool pool_tables(const Tables& tables, const TableCounts& observed,
                      const TableDraw& draw, int replicates, std::uint64_t key,
                      const Execution& execution);

}  // namespace ergodic
