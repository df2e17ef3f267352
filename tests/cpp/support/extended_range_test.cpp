#include "core/support/extended_range.h"

#include <gtest/gtest.h>

namespace ergodic {
namespace {

TEST(ExtendedRange, RoundsAsADoubleDoes) {
  for (const double a : {0.0, 1e-150, 3e-78, 0.3, -7.0, 2e77, 1e150}) {
    for (const double b : {1e-150, 9e-78, 0.7, 1e77, 1e150}) {
      EXPECT_EQ((ExtendedRange(a) * b).value(), a * b);
      EXPECT_EQ((ExtendedRange(a) / b).value(), a / b);
      EXPECT_EQ((ExtendedRange(a) + b).value(), a + b);
      EXPECT_EQ(ExtendedRange(b).sqrt().value(), std::sqrt(b));
    }
  }
  EXPECT_EQ(ExtendedRange(5e-324).value(), 5e-324);
  EXPECT_EQ(ExtendedRange(1.7e308).value(), 1.7e308);
}

TEST(ExtendedRange, GoesFarOutOfRangeAndBack) {
  ExtendedRange x = 1;
  for (int i = 0; i < 5000; ++i) x = x * 1e-100;
  EXPECT_EQ(x.value(), 0);
  EXPECT_FALSE(x.is_zero());
  EXPECT_NEAR(x.log(), -5e5 * std::log(10.0), 1e-8);
  EXPECT_DOUBLE_EQ(((x + x + ExtendedRange()) / x).value(), 2);
  EXPECT_DOUBLE_EQ((x.sqrt() * x.sqrt() / x).value(), 1);
  EXPECT_TRUE(std::isinf((1 / x).value()));
}

}  // namespace
}  // namespace ergodic
