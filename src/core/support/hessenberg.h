// Matrices that are zero below their first subdiagonal.
#pragma once

#include <complex>
#include <vector>

#include "core/support/dense.h"
#include "core/support/parallel.h"

namespace ergodic {

// The eigenvalues of `h`, by falling modulus, or none if Francis's (1961) QR
// iteration does not converge. It takes about 4 n^3 multiply-adds.
std::vector<std::complex<double>> hessenberg_eigenvalues(
    Matrix h, const Execution& execution = {});

// A Hessenberg matrix with the eigenvalues of the square `a`, by Householder's
// reflections, in 5/3 n^3 multiply-adds. The reduction is done here because
// neither Eigen's nor LAPACK's can be interrupted.
Matrix hessenberg_form(Matrix a, const Execution& execution = {});

// The length of u with (z I - h) u = (1, 0, ..., 0), in n^2 multiply-adds. No
// subdiagonal entry may be zero.
double resolvent_length(const Matrix& h, std::complex<double> z);

}  // namespace ergodic
