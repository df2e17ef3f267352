// The pricing step of the transport simplex: the search for the route, from a
// source to a sink, whose reduced cost is most negative.
#pragma once

#include "core/support/instructions.h"

namespace ergodic {

// A table of costs in [0, 1], as one pointer for each source.
struct CostRows {
  const double* const* rows;
  int n_sources;
  int n_sinks;
};

struct Route {
  int source;
  int sink;
};

// A route that might enter the basis.
struct Offer {
  Route route;
  double reduced_cost;
};

// Among the sources from `first` up to `last`, the first route with the least
// (cost + sink's potential) - source's potential, if that is under `limit`.
// Otherwise the offer's reduced cost is `limit`. `potentials` lists the sources
// and then the sinks. Every version gives the same answer.
using PricingKernel = Offer (*)(const CostRows& costs, const double* potentials,
                                int first, int last, double limit);

PricingKernel pricing_kernel(Instructions instructions);

}  // namespace ergodic
