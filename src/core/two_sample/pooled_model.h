// Groups simulated from the fit to their pooled counts, under any design that a
// model can have: with stopping states, and with a common shock.
//
// Each group gets its own copy of the states, and the copies form one chain. So
// one data set of that chain holds every group, and groups that move in the
// same period share its shock.
#pragma once

#include <vector>

#include "core/model/design.h"
#include "core/model/model.h"
#include "core/rearrange/group_tables.h"

namespace ergodic {

struct PooledModel {
  // State s of group g is g * n_states + s. A state that no group leaves is
  // absorbing.
  Model model;
  // For each cell of the model, its place in the groups' counts, or -1.
  std::vector<int> places;
};

PooledModel pooled_model(const GroupCounts& counts);

// Replicates of the counts behind `pooled`, which must outlive the result.
// `design` is on the states of its model.
TableDraw pooled_model_draw(const PooledModel& pooled, const Design& design);

}  // namespace ergodic
