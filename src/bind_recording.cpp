#include "convert_rearrange.h"
#include "core/rearrange/copies.h"
#include "core/rearrange/endings.h"

// How the paths in `list`, from core_paths(), end. Each has one of `groups` and
// begins in a `first` period. Gives the `exits`, whether the paths were
// followed `evenly`, and the `breaking` state, if any. Exits count among those
// only `with_exits`.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_endings(const Rcpp::List& list,
                       const Rcpp::IntegerVector& groups, int n_groups,
                       const std::vector<double>& first, bool with_exits,
                       double risk) {
  const ergodic::CodedPaths paths = ergodic::as_coded_paths(list);
  const std::vector<int> members = ergodic::as_indices(groups, n_groups);
  ergodic::require(members.size() == paths.lengths.size() &&
                       first.size() == paths.lengths.size(),
                   ergodic::kMisfit);
  const std::vector<bool> exits = ergodic::find_exits(paths);
  const std::optional<int> breaking = ergodic::breaking_state(
      paths, members, with_exits ? std::vector<bool>(exits.size()) : exits,
      risk);
  return Rcpp::List::create(
      Rcpp::Named("exits") = exits,
      Rcpp::Named("evenly") =
          ergodic::is_followed_evenly(paths, members, first),
      Rcpp::Named("breaking") = breaking ? *breaking + 1 : NA_INTEGER);
}

// [[Rcpp::export(rng = false)]]
bool cpp_has_copies(const Rcpp::List& paths, int order, double risk) {
  ergodic::require(order >= 0, "The order is negative.");
  return ergodic::has_copies(ergodic::as_coded_paths(paths), order, risk);
}
