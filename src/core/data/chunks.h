// Where to cut a text that is read in chunks, so that each can be read alone.
#pragma once

#include <cstddef>
#include <string_view>

namespace ergodic {

// A quote that stays open for more bytes than this is taken for a stray one, so
// that it cannot draw the rest of the file into memory.
constexpr std::size_t kLongestField = std::size_t{1} << 20;

// The position after the last of the characters `marks` in `text` that is not
// in a quoted field, or 0. Each character of `separators` ends a field.
std::size_t after_last_mark(std::string_view text, std::string_view marks,
                            std::string_view separators);

// The position after the last whole line of `text` that is not empty, or 0.
std::size_t after_last_filled_line(std::string_view text);

}  // namespace ergodic
