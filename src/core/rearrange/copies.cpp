#include "core/rearrange/copies.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <numeric>
#include <string_view>
#include <utility>

namespace ergodic {
namespace {

// A path that occurs does so an even number of times with chance under a half.
constexpr int kManyDistinct = 20;

// `n` codes as bytes, which the standard library can hash and compare.
std::string_view as_bytes(const int* codes, int n) {
  return {reinterpret_cast<const char*>(codes), sizeof(int) * n};
}

struct Path {
  std::size_t hash;
  const int* codes;
  int length;

  std::pair<std::size_t, std::string_view> key() const {
    return {hash, as_bytes(codes, length)};
  }
};

// Minus the log of the highest chance that any chain of `order` gives `path`,
// given the states with which each of its runs begins.
double least_surprise(const Path& path, int order) {
  std::map<std::string_view, double> words;
  std::map<std::string_view, double> histories;
  int run = 0;
  for (int at = 0; at < path.length; ++at) {
    run = path.codes[at] < 0 ? 0 : run + 1;
    if (run <= order) continue;
    ++words[as_bytes(path.codes + at - order, order + 1)];
    ++histories[as_bytes(path.codes + at - order, order)];
  }
  double surprise = 0;
  for (const auto& [unused, n] : histories) surprise += n * std::log(n);
  for (const auto& [unused, n] : words) surprise -= n * std::log(n);
  return surprise;
}

}  // namespace

bool has_copies(const CodedPaths& paths, int order, double risk) {
  std::vector<Path> sorted;
  const int* codes = paths.codes.data();
  for (const int length : paths.lengths) {
    if (length > 1) {
      const std::size_t hash =
          std::hash<std::string_view>()(as_bytes(codes, length));
      sorted.push_back({hash, codes, length});
    }
    codes += length;
  }
  std::sort(sorted.begin(), sorted.end(),
            [](const Path& a, const Path& b) { return a.key() < b.key(); });

  const double n_paths = static_cast<double>(sorted.size());
  const double too_surprising = std::log(n_paths * n_paths / 2 / risk);
  std::ptrdiff_t common_factor = 0;
  int n_distinct = 0;
  for (auto first = sorted.begin(); first != sorted.end(); ++n_distinct) {
    const auto last = std::find_if(
        first + 1, sorted.end(),
        [&](const Path& path) { return path.key() != first->key(); });
    // No path surprises more than by its length times the log of that.
    if (last - first > 1 &&
        first->length * std::log(first->length) > too_surprising &&
        least_surprise(*first, order) > too_surprising) {
      return true;
    }
    common_factor = std::gcd(common_factor, last - first);
    first = last;
  }
  return n_distinct >= kManyDistinct && common_factor > 1;
}

}  // namespace ergodic
