#include "core/transport/somcot/kernels.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/random/stream.h"

namespace ergodic {
namespace {

using Numbers = std::vector<double>;

Numbers uniform(std::size_t n, double low, double high, Stream& stream) {
  Numbers values(n);
  for (double& value : values) value = low + (high - low) * stream.uniform();
  return values;
}

TEST(Kernels, ExponentialsMatchTheLibraryAtEveryLength) {
  Stream stream(1, 0);
  for (const auto with : {Instructions::kPortable, fastest_instructions()}) {
    for (std::size_t n = 1; n < 70; ++n) {
      Numbers logs = uniform(n, -800, 300, stream);
      logs[n / 2] = -1e18;
      Numbers found = logs;
      run_kernels(with).exponentiate(found.data(), 2, n, found.data());
      for (std::size_t i = 0; i < n; ++i) {
        const double x = logs[i] - 2;
        const double wanted = x < kLeastExponent ? 0 : std::exp(x);
        EXPECT_NEAR(found[i], wanted, 1e-15 * wanted);
      }
      EXPECT_EQ(run_kernels(with).greatest(logs.data(), n),
                *std::max_element(logs.begin(), logs.end()));
    }
  }
}

TEST(Kernels, AStepFollowsItsFormulaAtEveryLength) {
  Stream stream(2, 0);
  const StepRule rule{0.3, 2, 1.5};
  for (const auto with : {Instructions::kPortable, fastest_instructions()}) {
    for (std::size_t n = 1; n < 14; ++n) {
      const Numbers mass = uniform(n, 0, 1, stream);
      const Numbers start = uniform(n, -1.5, 1.5, stream);
      Numbers duals = start;
      Numbers logs(n, 1.0);
      run_kernels(with).plain_step(rule, mass.data(),
                                   {duals.data(), logs.data(), n});
      for (std::size_t i = 0; i < n; ++i) {
        EXPECT_NEAR(logs[i], 1 + 0.3 * start[i], 1e-14);
        EXPECT_NEAR(duals[i], std::max(start[i] - 2 * mass[i], -1.5), 1e-14);
      }
    }
  }
}

}  // namespace
}  // namespace ergodic
