#include "core/model/model_sampler.h"

namespace ergodic {

// A plain chain in which each state that can end recording has an absorbing
// copy. A move that ends recording leads to the copy.
struct ModelSampler::StoppedChain {
  StoppedChain(const SparseRows& chain, const std::vector<double>& stop) {
    std::vector<int> copy(chain.n_states());
    int n_states = chain.n_states();
    for (int state = 0; state < chain.n_states(); ++state) {
      if (stop[state] > 0) copy[state] = n_states++;
    }
    for (int from = 0; from < chain.n_states(); ++from) {
      for (const bool stops : {false, true}) {
        for (int cell = chain.begin(from); cell < chain.end(from); ++cell) {
          const int to = chain.columns[cell];
          const double share = stops ? stop[to] : 1 - stop[to];
          if (share == 0) continue;
          rows.add(stops ? copy[to] : to, share * chain.values[cell]);
          cells.push_back(cell);
        }
      }
      rows.close_row();
    }
    while (rows.n_rows() < n_states) {
      rows.add(rows.n_rows(), 1);
      rows.close_row();
    }
  }

  SparseRows rows;
  // For each cell but those of the copies' rows, its cell in the plain chain.
  std::vector<int> cells;
};

namespace {

// A model of one regime as a plain chain on its histories, with the same cells.
SparseRows chain_of_histories(const Model& model) {
  SparseRows rows = model.rows();
  for (int history = 0; history < rows.n_rows(); ++history) {
    for (int cell = rows.begin(history); cell < rows.end(history); ++cell) {
      rows.columns[cell] = model.after(history, rows.columns[cell]);
    }
  }
  return rows;
}

}  // namespace

ModelSampler::ModelSampler(const Model& model, const Design& design)
    : n_cells_(model.rows().n_cells()) {
  const bool stops = !design.stop.empty();
  // A common shock needs the states in their order, which copies would upset.
  if (!design.schedule.empty() || model.n_regimes() > 1 ||
      (stops && (design.correlation > 0 || !model.is_plain()))) {
    schedule_ = std::make_shared<const ScheduleSampler>(model, design);
    return;
  }
  const SparseRows* chain = &model.rows();
  if (stops) {
    stopped_ = std::make_shared<const StoppedChain>(*chain, design.stop);
    chain = &stopped_->rows;
  } else if (!model.is_plain()) {
    histories_ = std::make_shared<const SparseRows>(chain_of_histories(model));
    chain = histories_.get();
  }
  chain_ = std::make_shared<const ChainSampler>(*chain, design);
}

void ModelSampler::operator()(Stream& stream, CellCounts& counts,
                              const Worker& worker) {
  if (schedule_) {
    schedule_->draw(stream, counts, schedule_scratch_, worker);
  } else if (stopped_) {
    chain_->draw(stream, stopped_counts_, chain_scratch_, worker);
    counts.assign(n_cells_, 0);
    for (std::size_t i = 0; i < stopped_->cells.size(); ++i) {
      counts[stopped_->cells[i]] += stopped_counts_[i];
    }
  } else {
    chain_->draw(stream, counts, chain_scratch_, worker);
  }
}

}  // namespace ergodic
