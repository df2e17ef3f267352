#include "core/data/quotes.h"

#include <gtest/gtest.h>

#include <sstream>
#include <string>
#include <tuple>

namespace ergodic {
namespace {

std::int64_t stray_line(const std::string& text, bool whole = true) {
  std::istringstream input(text);
  return stray_quote_line(input, ',', whole);
}

// What a scanner finds in `text`, fed `size` bytes at a time.
auto scan(std::string_view text, std::size_t size) {
  std::string marked(text.size(), '_');
  QuoteScanner scanner(",");
  for (std::size_t at = 0; at < text.size(); at += size) {
    scanner.feed(text.substr(at, size),
                 [&](std::string_view run, std::int64_t before) {
                   marked.replace(before, run.size(), run);
                 });
  }
  return std::make_tuple(marked, scanner.is_open(), scanner.opened_at(),
                         scanner.stray_at());
}

TEST(Quotes, OpenOnlyAtTheStartOfAField) {
  EXPECT_EQ(std::get<0>(scan("5\" a, \"b,\"\"\n\" ,c", 99)),
            "5\" a, _______ ,c");
}

TEST(Quotes, DoNotDependOnWhereTheTextIsCut) {
  constexpr int kLength = 7;
  for (int code = 0; code < 1 << (2 * kLength); ++code) {
    std::string text;
    for (int at = 0; at < kLength; ++at) text += "\", a"[(code >> 2 * at) & 3];
    for (const std::size_t size : {1, 2, 3}) {
      ASSERT_EQ(scan(text, size), scan(text, kLength)) << text;
    }
    // Without a visitor, the scanner skips from one quoted field to the next.
    QuoteScanner quick(",");
    quick.feed(text);
    const auto [marked, is_open, opened_at, stray_at] = scan(text, 1);
    ASSERT_EQ(quick.is_open(), is_open) << text;
    ASSERT_EQ(quick.opened_at(), opened_at) << text;
    ASSERT_EQ(quick.stray_at(), stray_at) << text;
  }
}

TEST(Quotes, AStrayOneIsFoundByItsLine) {
  EXPECT_EQ(stray_line("a,b\n\"c\nd\" ,\"\"\"\"\n5\" disk"), 0);
  EXPECT_EQ(stray_line("a\n\"b\nc\"\n\"d\"e\n\"f\"g"), 4);
  EXPECT_EQ(stray_line("a\r\"b\" \"c\"\r"), 2);
  EXPECT_EQ(stray_line("\xEF\xBB\xBF\"a\"b"), 1);
  EXPECT_EQ(stray_line(std::string(70000, '\n') + "\"a"), 70001);
  EXPECT_EQ(stray_line("a\n\"b", false), 0);
}

TEST(Quotes, AWideLineIsCountedOutsideThem) {
  std::istringstream commas("a,b,c\n\"a,b\",c\na,b,c\n");
  EXPECT_EQ(first_wide_line(commas, ',', 0, 2), 1);
  EXPECT_EQ(first_wide_line(commas, ',', 1, 2), 3);
  EXPECT_EQ(first_wide_line(commas, ',', 0, 3), 0);
  std::istringstream spaces("a   b\n a b\na b c\n");
  EXPECT_EQ(first_wide_line(spaces, ' ', 0, 2), 3);
}

TEST(Quotes, EditsLeaveQuotedTextAlone) {
  EXPECT_EQ(mask_quoted("\"a;b\";c \"d\"\"\"\n\"e"), "q;c q\n\"e");
  EXPECT_EQ(replace_unquoted("a--b,\"c--d\",--", "--", "+"), "a+b,\"c--d\",+");
  EXPECT_EQ(unify_line_ends("a\r\r\nb\r\r\"c\r\n\"\r"), "a\nb\n\n\"c\r\n\"\n");
}

}  // namespace
}  // namespace ergodic
