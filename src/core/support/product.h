// The dense matrix product. It is our own for speed: R's flags leave Eigen
// without AVX2, and its product then takes over twice as long. The powers of
// 2,000 states take seconds.
#pragma once

#include "core/support/dense.h"
#include "core/support/instructions.h"
#include "core/support/parallel.h"

namespace ergodic {

// A matrix or a block of one, without a copy.
using MatrixView = Eigen::Ref<const Matrix, 0, Eigen::OuterStride<>>;
using MatrixSpan = Eigen::Ref<Matrix, 0, Eigen::OuterStride<>>;

// sum += left * right, on the calling thread. `sum` must not overlap a factor.
// The kernels agree up to rounding, for finite entries. kAvx2 passes over
// leading and trailing zeros, so banded factors cost less.
void add_product(const MatrixView& left, const MatrixView& right,
                 MatrixSpan sum, Instructions kernel = fastest_instructions());

// left * right. The result does not depend on the number of threads.
Matrix product(const MatrixView& left, const MatrixView& right,
               const Execution& execution = {});

}  // namespace ergodic
