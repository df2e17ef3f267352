// How the order test rearranges the data.
//
// Every choice here rests on what no rearrangement changes. A choice that
// looked at more would make the data stand out among their replicates.
#pragma once

#include <cstdint>
#include <optional>

#include "core/rearrange/history_tables.h"

namespace ergodic {

struct OrderPlan {
  // May runs exchange moves? That takes them to share one chain.
  bool pooled = false;
  // Are counts drawn instead of paths? The cost then does not grow with the
  // data, and a small share of the moves stays in place.
  bool on_counts = false;
};

// `runs` are from code_runs() with `order`, and have two moves or more. `pool`
// is the user's wish, if any.
OrderPlan plan_order_test(const Runs& runs, int order,
                          std::optional<bool> pool);

// Replicates of `tables` that are exchangeable with the data under every chain
// of `order`. `runs` and `tables` must outlive the result.
TableDraw order_draw(const Runs& runs, int order, const HistoryTables& tables,
                     const OrderPlan& plan, std::uint64_t key);

}  // namespace ergodic
