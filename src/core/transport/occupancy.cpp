#include "core/transport/occupancy.h"

namespace ergodic {
namespace {

SparseRows with_row(SparseRows rows, const std::vector<double>& shares) {
  for (int state = 0; state < static_cast<int>(shares.size()); ++state) {
    if (shares[state] > 0) rows.add(state, shares[state]);
  }
  rows.close_row();
  return rows;
}

}  // namespace

OccupancySampler::OccupancySampler(const SparseRows& chain,
                                   const std::vector<double>& shares,
                                   std::uint64_t key)
    : rows_(with_row(chain, shares)),
      origin_(chain.n_states()),
      sampler_(rows_),
      stream_(key, 0) {}

SparseRows OccupancySampler::count(std::int64_t n,
                                   const Execution& execution) const {
  Stream stream = stream_;
  std::vector<std::int64_t> counts(rows_.n_cells(), 0);
  for (std::int64_t i = 0; i < n; ++i) {
    if (i % 65536 == 0) {
      execution.report(static_cast<double>(i) / static_cast<double>(n));
    }
    ++counts[sampler_.draw_cell(sampler_.draw(origin_, stream).to, stream)];
  }
  return as_table(counts);
}

SparseRows OccupancySampler::count_at_once(std::int64_t n) const {
  Stream stream = stream_;
  std::vector<std::int64_t> counts(rows_.n_cells(), 0);
  sampler_.draw_many(origin_, n, stream, counts.data());
  for (int cell = rows_.begin(origin_); cell < rows_.end(origin_); ++cell) {
    sampler_.draw_many(rows_.columns[cell], counts[cell], stream,
                       counts.data());
  }
  return as_table(counts);
}

SparseRows OccupancySampler::as_table(
    const std::vector<std::int64_t>& counts) const {
  SparseRows table;
  for (int from = 0; from < origin_; ++from) {
    for (int cell = rows_.begin(from); cell < rows_.end(from); ++cell) {
      if (counts[cell] > 0) {
        table.add(rows_.columns[cell], static_cast<double>(counts[cell]));
      }
    }
    table.close_row();
  }
  return table;
}

}  // namespace ergodic
