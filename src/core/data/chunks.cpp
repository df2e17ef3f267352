#include "core/data/chunks.h"

#include "core/data/quotes.h"

namespace ergodic {
namespace {

constexpr std::size_t kNone = std::string_view::npos;

}  // namespace

std::size_t after_last_mark(std::string_view text, std::string_view marks,
                            std::string_view separators) {
  std::size_t cut = 0;
  const auto find_mark = [&](std::string_view run, std::int64_t before) {
    const std::size_t mark = run.find_last_of(marks);
    if (mark != kNone) cut = static_cast<std::size_t>(before) + mark + 1;
  };
  QuoteScanner scanner(separators);
  scanner.feed(text, find_mark);
  const auto opened = static_cast<std::size_t>(scanner.opened_at());
  if (scanner.is_open() && text.size() - opened > kLongestField) {
    find_mark(text, 0);
  }
  return cut;
}

std::size_t after_last_filled_line(std::string_view text) {
  const std::size_t end = text.rfind('\n');
  if (end == kNone) return 0;
  const std::size_t filled = text.find_last_not_of("\r\n", end);
  return filled == kNone ? 0 : text.find('\n', filled) + 1;
}

}  // namespace ergodic
