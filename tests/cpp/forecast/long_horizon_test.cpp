#include "core/forecast/long_horizon.h"

#include <gtest/gtest.h>

#include "chain/known_chains.h"

namespace ergodic {
namespace {

TEST(LongHorizon, DoublingAddsUpEveryStep) {
  const Matrix chain = scattered_chain(6, 0.5, 1);
  const Vector reward = Vector::LinSpaced(6, -1, 4);
  Vector total = Vector::Zero(6);
  for (int count = 1; count < 20; ++count) {
    total = reward + std::exp(-0.1) * (chain * total);
    EXPECT_TRUE(repeated_reward(chain, reward, 0.1, count).isApprox(total));
  }
}

TEST(LongHorizon, TheTimeAliveIsAnIntegralOfSurvival) {
  for (const double rate : {1e-20, 0.3, 1e9}) {
    Matrix generator(2, 2);
    generator << -rate, rate, 0, 0;
    const double alive =
        integrated_reward(generator, Vector::Unit(2, 0), rate / 2, 7)[0];
    EXPECT_NEAR(alive * 1.5 * rate / -std::expm1(-10.5 * rate), 1, 1e-13);
  }
}

}  // namespace
}  // namespace ergodic
