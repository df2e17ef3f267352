// Counts the moves of paths, which come as codes of states.
#include <cmath>
#include <string>

#include "convert.h"
#include "core/data/count_paths.h"
#include "core/data/count_strata.h"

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
  Rcpp::NumericVector stays(size);
  Rcpp::NumericVector n(size);
  R_xlen_t i = 0;
  for (const auto& [shape, count] : shapes) {
    start[i] = shape.start;
    end[i] = shape.end;
    length[i] = static_cast<double>(shape.length);
    gaps[i] = gaps_as_text(shape.gaps);
    first[i] = shape.first;
    stays[i] = static_cast<double>(shape.stays);
    n[i++] = static_cast<double>(count);
  }
  return Rcpp::List::create(
      Rcpp::Named("start") = start, Rcpp::Named("end") = end,
      Rcpp::Named("length") = length, Rcpp::Named("gaps") = gaps,
      Rcpp::Named("first") = first, Rcpp::Named("n") = n,
      Rcpp::Named("stays") = stays);
}

using Counter = Rcpp::XPtr<ergodic::PathCounter>;

// Calls visit(path, its first position among `n_codes` codes, its length).
template <typename Visit>
void for_each_path(const Rcpp::NumericVector& lengths, R_xlen_t n_codes,
                   const Visit& visit) {
  std::int64_t begin = 0;
  for (R_xlen_t path = 0; path < lengths.size(); ++path) {
    const std::int64_t length = ergodic::as_count(lengths[path]);
    ergodic::require(length <= n_codes - begin,
                     "The paths do not match their lengths.");
    visit(path, begin, length);
    begin += length;
  }
}

}  // namespace

// [[Rcpp::export(rng = false)]]
SEXP cpp_new_counter(double lag) {
  return Counter(new ergodic::PathCounter(NA_INTEGER, ergodic::as_count(lag)));
}

// Adds to `counter` the paths that have `lengths` and `first` periods. If it
// `continues`, the first of them is the rest of the last path that was added.
// Gives the number of entries that the counter stores.
// [[Rcpp::export(rng = false)]]
double cpp_add_paths(SEXP counter, const Rcpp::IntegerVector& codes,
                     const Rcpp::NumericVector& lengths,
                     const Rcpp::NumericVector& first, int n_states,
                     bool continues) {
  ergodic::require(first.size() == lengths.size(), "Each path needs a period.");
  ergodic::PathCounter& paths = *Counter(counter);
  paths.allow_states(n_states);
  for_each_path(lengths, codes.size(),
                [&](R_xlen_t path, std::int64_t begin, std::int64_t length) {
                  ergodic::require(std::isfinite(first[path]),
                                   "Each path needs a period.");
                  if (path > 0 || !continues) paths.begin_path(first[path]);
                  paths.extend_path(codes.begin() + begin, length);
                });
  return static_cast<double>(paths.size());
}

// The `cells` and the shapes of the `paths` in `counter`. This frees it at
// once, since R's garbage collector does not know how large it is.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_close_counter(SEXP counter) {
  Counter paths(counter);
  paths->end_path();
  Rcpp::List counted =
      Rcpp::List::create(Rcpp::Named("cells") = moves_as_r(paths->moves()),
                         Rcpp::Named("paths") = shapes_as_r(paths->shapes()));
  paths.release();
  return counted;
}

// The `cells` of each stratum, and the `stratum` of each cell. `strata` numbers
// the stratum of each of `codes`, from 1.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_count_strata(const Rcpp::IntegerVector& codes,
                            const Rcpp::NumericVector& lengths,
                            const Rcpp::IntegerVector& strata) {
  ergodic::require(strata.size() == codes.size(), "Each state needs its keys.");
  ergodic::StratumCounter counter(NA_INTEGER);
  for_each_path(lengths, codes.size(),
                [&](R_xlen_t, std::int64_t begin, std::int64_t length) {
                  counter.add_path(codes.begin() + begin,
                                   strata.begin() + begin, length);
                });
  return Rcpp::List::create(Rcpp::Named("stratum") = counter.strata(),
                            Rcpp::Named("cells") = moves_as_r(counter.moves()));
}
