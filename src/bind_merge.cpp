// Adds one sorted table of counts to another, without sorting them again.
#include <algorithm>
#include <cmath>
#include <cstring>

#include "convert.h"
#include "core/data/merge_sorted.h"

namespace {

// The order of R's radix sort, with missing values last.
int compare_values(SEXP left, R_xlen_t i, SEXP right, R_xlen_t j) {
  if (TYPEOF(left) == STRSXP) {
    return std::strcmp(CHAR(STRING_ELT(left, i)), CHAR(STRING_ELT(right, j)));
  }
  const auto number = [](SEXP column, R_xlen_t at) {
    if (TYPEOF(column) == REALSXP) {
      return std::isnan(REAL(column)[at]) ? R_PosInf : REAL(column)[at];
    }
    const int value = INTEGER(column)[at];
    return value == NA_INTEGER ? R_PosInf : static_cast<double>(value);
  };
  const double a = number(left, i);
  const double b = number(right, j);
  return static_cast<int>(a > b) - static_cast<int>(a < b);
}

void copy_values(SEXP from, R_xlen_t begin, R_xlen_t size, SEXP to,
                 R_xlen_t at) {
  if (TYPEOF(from) == INTSXP) {
    std::copy_n(INTEGER(from) + begin, size, INTEGER(to) + at);
  } else if (TYPEOF(from) == REALSXP) {
    std::copy_n(REAL(from) + begin, size, REAL(to) + at);
  } else {
    const SEXP* const strings = STRING_PTR_RO(from) + begin;
    for (R_xlen_t i = 0; i < size; ++i) SET_STRING_ELT(to, at + i, strings[i]);
  }
}

// `old`, with the values of `added` in their `places`. Where a row is known,
// its value is added to the old one if these are `counts`.
Rcpp::RObject merge_column(SEXP old, SEXP added,
                           const std::vector<ergodic::RowPlace>& places,
                           bool counts) {
  R_xlen_t size = Rf_xlength(old);
  for (const ergodic::RowPlace& place : places) size += place.is_known ? 0 : 1;
  Rcpp::RObject merged = Rf_allocVector(TYPEOF(old), size);
  R_xlen_t copied = 0;
  R_xlen_t inserted = 0;
  const auto copy_until = [&](R_xlen_t end) {
    if (end <= copied) return;
    copy_values(old, copied, end - copied, merged, copied + inserted);
    copied = end;
  };
  for (R_xlen_t row = 0; row < Rf_xlength(added); ++row) {
    const ergodic::RowPlace& place = places[row];
    copy_until(place.before + (place.is_known ? 1 : 0));
    if (!place.is_known) {
      copy_values(added, row, 1, merged, copied + inserted++);
    } else if (counts) {
      REAL(merged)[copied + inserted - 1] += REAL(added)[row];
    }
  }
  copy_until(Rf_xlength(old));
  return merged;
}

}  // namespace

// The columns of `old` and `added` together. Both are sorted by all their
// columns but the one at the position `n`, which holds the counts.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_merge_sorted(const Rcpp::List& old, const Rcpp::List& added,
                            int n) {
  const char* damaged = "The designs are damaged: their fields do not fit.";
  const int width = static_cast<int>(old.size());
  ergodic::require(added.size() == width, damaged);
  const int counts = ergodic::as_index(n, width);
  const R_xlen_t n_old = Rf_xlength(old[counts]);
  const R_xlen_t n_added = Rf_xlength(added[counts]);
  for (int at = 0; at < width; ++at) {
    const int type = TYPEOF(old[at]);
    const bool is_key = at != counts && (type == INTSXP || type == STRSXP);
    ergodic::require((type == REALSXP || is_key) && type == TYPEOF(added[at]) &&
                         Rf_xlength(old[at]) == n_old &&
                         Rf_xlength(added[at]) == n_added,
                     damaged);
  }
  const std::vector<ergodic::RowPlace> places =
      ergodic::place_rows(n_old, n_added, [&](R_xlen_t i, R_xlen_t j) {
        int order = 0;
        for (int at = 0; at < width && order == 0; ++at) {
          if (at != counts) order = compare_values(old[at], i, added[at], j);
        }
        return order;
      });
  Rcpp::List merged(width);
  for (int at = 0; at < width; ++at) {
    merged[at] = merge_column(old[at], added[at], places, at == counts);
  }
  merged.names() = old.names();
  return merged;
}
