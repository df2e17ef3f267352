// The counts that a model gives under a design, by the sampler that suits it.
#pragma once

#include <memory>

#include "core/model/chain_sampler.h"
#include "core/model/schedule_sampler.h"

namespace ergodic {

// A draw for resample(). Copies share their tables, but not their scratch
// space. It keeps a reference to the model.
class ModelSampler {
 public:
  ModelSampler(const Model& model, const Design& design);

  // About how many single draws one data set costs.
  double cost() const { return chain_ ? chain_->cost() : schedule_->cost(); }

  // Overwrites `counts` with one data set.
  void operator()(Stream& stream, CellCounts& counts, const Worker& worker);

 private:
  struct StoppedChain;

  int n_cells_;
  std::shared_ptr<const StoppedChain> stopped_;
  std::shared_ptr<const SparseRows> histories_;
  std::shared_ptr<const ChainSampler> chain_;
  std::shared_ptr<const ScheduleSampler> schedule_;
  CellCounts stopped_counts_;
  ChainSampler::Scratch chain_scratch_;
  ScheduleSampler::Scratch schedule_scratch_;
};

}  // namespace ergodic
