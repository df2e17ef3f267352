#include "convert.h"
#include "core/model/follow_up.h"

namespace {

// The result of follow_up_times() in R.
std::vector<ergodic::FollowUp> as_follow_up(const Rcpp::List& times) {
  const Rcpp::NumericVector begin = times["begin"];
  const Rcpp::NumericVector exit = times["exit"];
  const Rcpp::NumericVector end = times["end"];
  const Rcpp::NumericVector n = times["n"];
  ergodic::require(begin.size() == n.size() && exit.size() == n.size() &&
                       end.size() == n.size(),
                   "The design is damaged.");
  std::vector<ergodic::FollowUp> groups;
  for (R_xlen_t i = 0; i < n.size(); ++i) {
    ergodic::require(begin[i] <= end[i] && begin[i] < exit[i],
                     "A path ends before it begins.");
    groups.push_back({begin[i], exit[i], end[i], ergodic::as_count(n[i])});
  }
  return groups;
}

}  // namespace

// [[Rcpp::export(rng = false)]]
double cpp_exit_log_rank(const Rcpp::List& times) {
  return ergodic::exit_log_rank(as_follow_up(times));
}

// The `donor` is 0 where there is none.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_borrow_follow_up(const Rcpp::List& times) {
  std::vector<int> group;
  std::vector<int> donor;
  std::vector<double> n;
  for (const ergodic::Loan& loan :
       ergodic::borrow_follow_up(as_follow_up(times))) {
    group.push_back(loan.group);
    donor.push_back(loan.donor);
    n.push_back(static_cast<double>(loan.n_paths));
  }
  return Rcpp::List::create(Rcpp::Named("group") = ergodic::as_positions(group),
                            Rcpp::Named("donor") = ergodic::as_positions(donor),
                            Rcpp::Named("n") = n);
}
