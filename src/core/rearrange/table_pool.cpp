#include "core/rearrange/table_pool.h"

#include <algorithm>
#include <limits>
#include <numeric>

namespace ergodic {
namespace {

constexpr double kTie = 1e-7;

// Aligned, so that threads never write to one cache line.
struct alignas(128) TableWorkspace {
  TableDraw draw;
  TableCounts counts;
  TableScores scores;
  std::vector<std::int64_t> reached;
};

}  // namespace

TablePool pool_tables(const Tables& tables, const TableCounts& observed,
                      const TableDraw& draw, int replicates, std::uint64_t key,
                      const Execution& execution) {
  TableScores scores;
  score_tables(tables, observed, scores);
  std::vector<double> seen(tables.size());
  for (int i = 0; i < tables.size(); ++i) seen[i] = scores.standardised(i);
  std::vector<int> rising(tables.size());
  std::iota(rising.begin(), rising.end(), 0);
  std::stable_sort(rising.begin(), rising.end(),
                   [&](int a, int b) { return seen[a] < seen[b]; });

  TablePool pool{std::vector<double>(replicates),
                 std::vector<std::int64_t>(tables.size())};
  std::vector<TableWorkspace> spaces(std::max(execution.threads, 1));
  parallel_for(replicates, execution, [&](std::size_t i, const Worker& worker) {
    TableWorkspace& space = spaces[worker.id];
    if (!space.draw) {
      space.draw = draw;
      space.reached.assign(tables.size(), 0);
    }
    Stream stream(key, i + 1);
    space.counts.assign(observed.size(), 0);
    space.draw(stream, space.counts, worker);
    score_tables(tables, space.counts, space.scores);
    pool.totals[i] = space.scores.total;
    double highest = -std::numeric_limits<double>::infinity();
    for (const int table : rising) {
      highest = std::max(highest, space.scores.standardised(table));
      if (highest >= seen[table] - kTie) ++space.reached[table];
    }
  });
  for (const TableWorkspace& space : spaces) {
    for (std::size_t i = 0; i < space.reached.size(); ++i) {
      pool.reached[i] += space.reached[i];
    }
  }
  return pool;
}

}  // namespace ergodic
