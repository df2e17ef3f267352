#include "core/data/chunks.h"

#include <gtest/gtest.h>

#include <string>

namespace ergodic {
namespace {

TEST(Chunks, EndOutsideQuotes) {
  EXPECT_EQ(after_last_mark("a,b\nc,d\ne", "\n", ","), 8U);
  EXPECT_EQ(after_last_mark("a,b", "\n", ","), 0U);
  EXPECT_EQ(after_last_mark("a\n\"b\n\"\"\nc", "\n", ","), 2U);
  EXPECT_EQ(after_last_mark("a\n\"b\nc\"\nd", "\n", ","), 8U);
  EXPECT_EQ(after_last_mark("a,\"b,c", ",", ","), 2U);
  // A quote inside a field opens nothing.
  EXPECT_EQ(after_last_mark("5\" disk\nb", "\n", ","), 8U);
}

TEST(Chunks, AStrayQuoteDoesNotHoldBackTheFile) {
  const std::string text = "a\n\"" + std::string(kLongestField, 'b') + "\nc";
  EXPECT_EQ(after_last_mark(text, "\n", ","), text.size() - 1);
}

TEST(Chunks, EmptyLinesWaitForTheNextChunk) {
  EXPECT_EQ(after_last_filled_line("a\r\n\r\n\n"), 3U);
  EXPECT_EQ(after_last_filled_line("a\n\nb"), 2U);
  EXPECT_EQ(after_last_filled_line("\n\r\n"), 0U);
  EXPECT_EQ(after_last_filled_line(""), 0U);
}

}  // namespace
}  // namespace ergodic
