// R's matrices and vectors as Eigen's, and back. Apart from convert.h, so that
// bindings without dense algebra do not compile Eigen.
#pragma once

#include "convert.h"
#include "core/support/dense.h"

namespace ergodic {

inline Matrix as_matrix(const Rcpp::NumericMatrix& x) {
  return Eigen::Map<const Eigen::MatrixXd>(x.begin(), x.nrow(), x.ncol());
}

// Without a copy. Rcpp would ask for a writable pointer, at which R copies a
// relabelled matrix.
inline Eigen::Map<const Eigen::MatrixXd> as_dense_chain(SEXP matrix) {
  require(TYPEOF(matrix) == REALSXP && Rf_isMatrix(matrix) &&
              Rf_nrows(matrix) == Rf_ncols(matrix) && Rf_nrows(matrix) > 0,
          "The matrix has a wrong shape.");
  return {REAL_RO(matrix), Rf_nrows(matrix), Rf_ncols(matrix)};
}

inline Vector as_vector(const Rcpp::NumericVector& x) {
  return Eigen::Map<const Vector>(x.begin(), x.size());
}

inline Rcpp::NumericMatrix as_r_matrix(const Matrix& x) {
  Rcpp::NumericMatrix result(static_cast<int>(x.rows()),
                             static_cast<int>(x.cols()));
  Eigen::Map<Eigen::MatrixXd>(result.begin(), x.rows(), x.cols()) = x;
  return result;
}

inline Rcpp::NumericVector as_r_vector(const Vector& x) {
  return Rcpp::NumericVector(x.data(), x.data() + x.size());
}

}  // namespace ergodic
