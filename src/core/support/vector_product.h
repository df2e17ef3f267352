// Products of a dense matrix with a vector. They run at the speed at which the
// matrix can be read, and are our own for the reason in product.h.
#pragma once

#include "core/support/product.h"

namespace ergodic {

using VectorView = Eigen::Ref<const Vector>;
using VectorSpan = Eigen::Ref<Vector>;

// a * x.
Vector times_vector(const MatrixView& a, const VectorView& x,
                    Instructions kernel = fastest_instructions());

// sum += a' * weights. `sum` must not overlap the others.
void add_rows(const MatrixView& a, const VectorView& weights, VectorSpan sum,
              Instructions kernel = fastest_instructions());

}  // namespace ergodic
