// Reads R's vectors as states without copying them. Values are told apart by
// their bits: a string by its address in R's cache. R then merges the few
// distinct values that share a label.
#include <cstring>

#include "convert.h"
#include "core/data/value_index.h"

namespace {

template <typename Value>
std::uint64_t bits_of(Value value) {
  std::uint64_t bits = 0;
  // NOLINTNEXTLINE(bugprone-sizeof-expression): a string's key is its pointer.
  std::memcpy(&bits, &value, sizeof(Value));
  return bits;
}

// Calls read(pointer to the values of x, their number).
template <typename Read>
void with_values(SEXP x, const Read& read) {
  switch (TYPEOF(x)) {
    case STRSXP:
      return read(STRING_PTR_RO(x), XLENGTH(x));
    case REALSXP:
      return read(REAL_RO(x), XLENGTH(x));
    case INTSXP:
      return read(INTEGER_RO(x), XLENGTH(x));
    case LGLSXP:
      return read(LOGICAL_RO(x), XLENGTH(x));
    default:
      ergodic::require(false, "A path must be a vector of labels.");
  }
}

}  // namespace

// Numbers the values of `paths`, which share one type, by first appearance.
// Gives the `codes`, and the `path` and `position` where each number is new.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_number_values(const Rcpp::List& paths) {
  R_xlen_t total = 0;
  for (const SEXP path : paths) total += Rf_xlength(path);
  Rcpp::IntegerVector codes = Rcpp::no_init(total);
  int* out = codes.begin();
  ergodic::ValueIndex index;
  std::vector<double> new_path;
  std::vector<double> new_position;
  for (R_xlen_t path = 0; path < paths.size(); ++path) {
    with_values(paths[path], [&](const auto* values, R_xlen_t n) {
      for (R_xlen_t at = 0; at < n; ++at) {
        const int number = index.number(bits_of(values[at]));
        if (number == static_cast<int>(new_path.size())) {
          new_path.push_back(static_cast<double>(path + 1));
          new_position.push_back(static_cast<double>(at + 1));
        }
        *out++ = number + 1;
      }
    });
  }
  return Rcpp::List::create(Rcpp::Named("codes") = codes,
                            Rcpp::Named("path") = new_path,
                            Rcpp::Named("position") = new_position);
}

// Replaces each of `codes` by its entry in `map`. It works in place, to spare a
// second vector, so `codes` must come fresh from cpp_number_values().
// [[Rcpp::export(rng = false)]]
void cpp_recode_in_place(Rcpp::IntegerVector codes,
                         const Rcpp::IntegerVector& map) {
  const int size = static_cast<int>(map.size());
  const int* entries = map.begin();
  for (int& code : codes) {
    if (code < 1 || code > size) ergodic::require(false, "Unknown code.");
    code = entries[code - 1];
  }
}

// The counts of neighbouring values of one path, in a single pass that stores
// nothing for a step: the matrix `counts`, and the first `position` of each
// value. NULL if the path has more than 255 distinct values.
// [[Rcpp::export(rng = false)]]
SEXP cpp_count_values(SEXP path) {
  constexpr int kWidth = 256;
  std::vector<std::int64_t> table(std::size_t{kWidth} * kWidth);
  std::vector<double> positions;
  bool fits = true;
  with_values(path, [&](const auto* values, R_xlen_t n) {
    ergodic::ValueIndex index;
    std::int64_t* const cells = table.data();
    // The last row stands for the state before the path.
    int from = kWidth - 1;
    int known = 0;
    for (R_xlen_t at = 0; at < n; ++at) {
      const int to = index.number(bits_of(values[at]));
      if (to == known) {
        fits = ++known < kWidth;
        if (!fits) return;
        positions.push_back(static_cast<double>(at + 1));
      }
      ++cells[from * kWidth + to];
      from = to;
    }
  });
  if (!fits) return R_NilValue;
  const int n = static_cast<int>(positions.size());
  Rcpp::NumericMatrix counts(n, n);
  for (int from = 0; from < n; ++from) {
    for (int to = 0; to < n; ++to) {
      counts(from, to) = static_cast<double>(table[from * kWidth + to]);
    }
  }
  return Rcpp::List::create(Rcpp::Named("counts") = counts,
                            Rcpp::Named("position") = positions);
}
