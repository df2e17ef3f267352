// The loops in which SOMCOT spends its time, each in a portable and an AVX2
// version. A "run" is a contiguous array of doubles.
#pragma once

#include <cstddef>

#include "core/support/instructions.h"

namespace ergodic {

// An exponential below this counts as zero, so that a product of two is never
// a denormal number.
constexpr double kLeastExponent = -340;
// The same bound for a term of an ExtendedTable, as a power of two.
constexpr double kLeastPower = -490;
constexpr double kLog2 = 0.693147180559945309;

// A run of numbers fraction * 2^power, for which no range is too wide.
struct ExtendedRun {
  const double* fractions;
  const double* powers;
};

// The terms row(i) * column(j) * cell(i, j). Cells are laid out by row, and
// both sizes are multiples of 4.
struct ExtendedTable {
  ExtendedRun rows;
  ExtendedRun columns;
  ExtendedRun cells;
  int n_rows;
  int n_columns;
};

// Where the terms of an ExtendedTable go: sums are written, and cells added to.
struct TableSums {
  double* rows;
  double* columns;
  double* cells;
};

// A run of dual variables, and the entries of log mu whose gradient they are.
struct DualRun {
  double* duals;
  double* logs;
  std::size_t size;
};

// `eta` is the step of mirror descent, and `beta` that of the ascent, which
// keeps each dual within `radius` of zero.
struct StepRule {
  double eta;
  double beta;
  double radius;
};

// The versions agree up to rounding.
struct RunKernels {
  // The greatest of n >= 1 values.
  double (*greatest)(const double* values, std::size_t n);
  // out = exp(values - shift), for differences up to 700. May work in place.
  void (*exponentiate)(const double* values, double shift, std::size_t n,
                       double* out);
  // Writes exp(log) as fraction * 2^power, and the fraction over the logarithm.
  // n is a multiple of 4.
  void (*split_exponents)(double* logs, std::size_t n, double* powers);
  // The greatest power of a term.
  double (*greatest_power)(const ExtendedTable& table);
  // Sums the terms times weight * 2^power. None may overflow.
  void (*sum_table)(const ExtendedTable& table, double weight, double power,
                    TableSums sums);
  // out = factor * a * b, entry by entry. Returns the sum. May work in place.
  double (*multiply)(const double* a, const double* b, double factor,
                     std::size_t n, double* out);
  // logs += eta * duals, and then duals -= beta * excess, within the radius.
  void (*plain_step)(const StepRule& rule, const double* excess, DualRun run);
};

const RunKernels& run_kernels(
    Instructions instructions = fastest_instructions());

#ifdef ERGODIC_AVX2
const RunKernels& avx2_kernels();
#endif

}  // namespace ergodic
