#include "core/data/decimals.h"

#include <gtest/gtest.h>

namespace ergodic {
namespace {

TEST(Decimals, GiveTheNearestDouble) {
  EXPECT_EQ(parse_decimal("0.30000000000000004"), 0.1 + 0.2);
  EXPECT_EQ(parse_decimal("-25e-2"), -0.25);
}

TEST(Decimals, MustFillTheText) {
  for (const char* text : {"", "a", "1a", "1,5", "1/2"}) {
    EXPECT_FALSE(parse_decimal(text).has_value()) << text;
  }
}

}  // namespace
}  // namespace ergodic
