#include "core/transport/somcot/kernels.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>

namespace ergodic {
namespace {

double greatest(const double* values, std::size_t n) {
  return *std::max_element(values, values + n);
}

void exponentiate(const double* values, double shift, std::size_t n,
                  double* out) {
  for (std::size_t i = 0; i < n; ++i) {
    const double exponent = values[i] - shift;
    out[i] = exponent < kLeastExponent ? 0 : std::exp(exponent);
  }
}

double multiply(const double* a, const double* b, double factor, std::size_t n,
                double* out) {
  double sum = 0;
  for (std::size_t i = 0; i < n; ++i) sum += out[i] = factor * a[i] * b[i];
  return sum;
}

void split_exponents(double* logs, std::size_t n, double* powers) {
  for (std::size_t i = 0; i < n; ++i) {
    powers[i] = std::nearbyint(logs[i] / kLog2);
    logs[i] = std::exp(logs[i] - powers[i] * kLog2);
  }
}

double greatest_power(const ExtendedTable& table) {
  double top = std::numeric_limits<double>::lowest();
  const double* cell = table.cells.powers;
  for (int i = 0; i < table.n_rows; ++i) {
    for (int j = 0; j < table.n_columns; ++j) {
      top = std::max(top,
                     table.rows.powers[i] + table.columns.powers[j] + *cell++);
    }
  }
  return top;
}

double power_of_two(double power) {
  const std::int64_t bits =
      static_cast<std::int64_t>(std::max(kLeastPower, power) + 1023) << 52;
  double value = 0;
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

void sum_table(const ExtendedTable& table, double weight, double power,
               TableSums sums) {
  std::fill_n(sums.columns, table.n_columns, 0.0);
  std::size_t cell = 0;
  for (int i = 0; i < table.n_rows; ++i) {
    const double fraction = weight * table.rows.fractions[i];
    const double row_power = power + table.rows.powers[i];
    double sum = 0;
    for (int j = 0; j < table.n_columns; ++j, ++cell) {
      const double term = fraction * table.columns.fractions[j] *
                          table.cells.fractions[cell] *
                          power_of_two(row_power + table.columns.powers[j] +
                                       table.cells.powers[cell]);
      sum += term;
      sums.columns[j] += term;
      sums.cells[cell] += term;
    }
    sums.rows[i] = sum;
  }
}

void plain_step(const StepRule& rule, const double* excess, DualRun run) {
  for (std::size_t i = 0; i < run.size; ++i) {
    run.logs[i] += rule.eta * run.duals[i];
    run.duals[i] = std::clamp(run.duals[i] - rule.beta * excess[i],
                              -rule.radius, rule.radius);
  }
}

}  // namespace

const RunKernels& run_kernels([[maybe_unused]] Instructions instructions) {
#ifdef ERGODIC_AVX2
  if (instructions == Instructions::kAvx2) return avx2_kernels();
#endif
  static const RunKernels kernels{greatest,       exponentiate, split_exponents,
                                  greatest_power, sum_table,    multiply,
                                  plain_step};
  return kernels;
}

}  // namespace ergodic
