#include <string>

#include "convert.h"
#include "core/chain/simulate.h"
#include "core/data/count_paths.h"

namespace {

Rcpp::List moves_as_r(const std::vector<ergodic::MoveCount>& moves) {
  const R_xlen_t size = static_cast<R_xlen_t>(moves.size());
  Rcpp::IntegerVector from(size);
  Rcpp::IntegerVector to(size);
  Rcpp::NumericVector n(size);
  for (R_xlen_t i = 0; i < size; ++i) {
    from[i] = moves[i].from;
    to[i] = moves[i].to;
    n[i] = static_cast<double>(moves[i].n);
  }
  return Rcpp::List::create(Rcpp::Named("from") = from, Rcpp::Named("to") = to,
                            Rcpp::Named("n") = n);
}

std::string gaps_as_text(const std::vector<std::int64_t>& gaps) {
  std::string text;
  for (std::size_t i = 0; i < gaps.size(); ++i) {
    if (i > 0) text += i % 2 == 1 ? '-' : ',';
    text += std::to_string(gaps[i]);
  }
  return text;
}

Rcpp::List shapes_as_r(
    const std::map<ergodic::PathShape, std::int64_t>& shapes) {
  const R_xlen_t size = static_cast<R_xlen_t>(shapes.size());
  Rcpp::IntegerVector start(size);
  Rcpp::IntegerVector end(size);
  Rcpp::NumericVector length(size);
  Rcpp::CharacterVector gaps(size);
  Rcpp::NumericVector first(size);
  Rcpp::NumericVector n(size);
  R_xlen_t i = 0;
  for (const auto& [shape, count] : shapes) {
    start[i] = shape.start;
    end[i] = shape.end;
    length[i] = static_cast<double>(shape.length);
    gaps[i] = gaps_as_text(shape.gaps);
    first[i] = shape.first;
    n[i++] = static_cast<double>(count);
  }
  return Rcpp::List::create(
      Rcpp::Named("start") = start, Rcpp::Named("end") = end,
      Rcpp::Named("length") = length, Rcpp::Named("gaps") = gaps,
      Rcpp::Named("first") = first, Rcpp::Named("n") = n);
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_count_paths(const Rcpp::IntegerVector& codes,
                           const Rcpp::NumericVector& lengths,
                           const Rcpp::NumericVector& first, int n_states) {
  const char* damaged = "The paths do not match their lengths.";
  ergodic::require(first.size() == lengths.size() && n_states >= 0, damaged);
  ergodic::PathCounter counter(n_states, NA_INTEGER);
  const int* next = codes.begin();
  for (R_xlen_t path = 0; path < lengths.size(); ++path) {
    const std::int64_t length = ergodic::as_count(lengths[path]);
    ergodic::require(length <= codes.end() - next && std::isfinite(first[path]),
                     damaged);
    counter.add(next, length, first[path]);
    next += length;
  }
  return Rcpp::List::create(
      Rcpp::Named("cells") = moves_as_r(counter.moves()),
      Rcpp::Named("paths") = shapes_as_r(counter.shapes()));
}

// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector cpp_simulate(SEXP matrix, const Rcpp::IntegerVector& starts,
                                 const Rcpp::NumericVector& lengths,
                                 const Rcpp::NumericVector& key,
                                 const Rcpp::List& execution) {
  ergodic::require(starts.size() == lengths.size(), "Each path needs a start.");
  const ergodic::SparseRows chain = ergodic::as_sparse_rows(matrix);
  std::vector<std::int64_t> sizes;
  std::int64_t total = 0;
  for (const double length : lengths) {
    ergodic::require(length >= 1, "A path has at least one state.");
    sizes.push_back(ergodic::as_count(length));
    total = ergodic::as_count(static_cast<double>(total) + length);
  }
  Rcpp::IntegerVector codes = Rcpp::no_init(total);
  ergodic::simulate_paths(chain, ergodic::as_indices(starts, chain.n_states()),
                          sizes, ergodic::as_key(key),
                          ergodic::as_execution(execution), codes.begin());
  return codes;
}
