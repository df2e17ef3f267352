// A SIMD vector of two doubles. Arithmetic on it works on both at once, in one
// instruction, on every processor that GCC and Clang compile for.
#pragma once

namespace ergodic {

using Double2 = double __attribute__((vector_size(16)));

}  // namespace ergodic
