// Decimal text as numbers.
#pragma once

#include <cstdlib>
#include <optional>

namespace ergodic {

// The nearest double to the decimal that is all of `text`, if it is one. R's
// own conversion can miss by one unit in the last place, so a written chain
// would not come back.
inline std::optional<double> parse_decimal(const char* text) {
  char* end = nullptr;
  const double value = std::strtod(text, &end);
  if (end == text || *end != '\0') return std::nullopt;
  return value;
}

}  // namespace ergodic
