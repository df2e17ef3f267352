#include <algorithm>

#include "convert.h"
#include "core/chain/partition.h"
#include "core/chain/routes.h"

namespace {

ergodic::Partition as_partition(const Rcpp::IntegerVector& groups,
                                int n_states) {
  const char* damaged = "The groups do not fit the chain.";
  ergodic::require(n_states > 0 && groups.size() == n_states, damaged);
  ergodic::Partition partition{ergodic::as_indices(groups, n_states)};
  partition.count = *std::max_element(groups.begin(), groups.end());
  std::vector<bool> used(partition.count, false);
  for (const int group : partition.of_state) used[group] = true;
  ergodic::require(std::find(used.begin(), used.end(), false) == used.end(),
                   damaged);
  return partition;
}

}  // namespace

// The chain on `groups`, which are first split until it is exact if `refine`.
// Its matrix comes as the slots `p`, `i` and `x` of a dgCMatrix.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_lump(SEXP matrix, const Rcpp::IntegerVector& groups, bool refine,
                    const Rcpp::List& execution) {
  const ergodic::SparseRows chain = ergodic::as_sparse_rows(matrix);
  const ergodic::Execution running = ergodic::as_execution(execution);
  ergodic::Lumping lumping{as_partition(groups, chain.n_states()), {}};
  if (refine) {
    lumping = ergodic::coarsest_lumping(chain, lumping.groups, running);
  } else {
    lumping.quotient = ergodic::quotient_of(chain, lumping.groups, running);
  }
  const ergodic::SparseRows columns =
      ergodic::incoming_moves(lumping.quotient.chain);
  return Rcpp::List::create(
      Rcpp::Named("groups") = ergodic::as_positions(lumping.groups.of_state),
      Rcpp::Named("p") = columns.offsets, Rcpp::Named("i") = columns.columns,
      Rcpp::Named("x") = columns.values,
      Rcpp::Named("defect") = lumping.quotient.defect,
      Rcpp::Named("exact") = lumping.quotient.exact);
}
