#include "core/rearrange/without_replacement.h"

#include "core/random/binomial.h"

namespace ergodic {

// Marking each ball with one chance gives a uniform subset of its size. One
// that is too small is kept and topped up; one too large is drawn from in turn.
std::int64_t draw_hypergeometric(Stream& stream, std::int64_t good,
                                 std::int64_t bad, std::int64_t n) {
  std::int64_t drawn = 0;
  while (n > 0 && good > 0) {
    if (bad == 0) return drawn + n;
    if (n == good + bad) return drawn + good;
    const double chance =
        static_cast<double>(n) / static_cast<double>(good + bad);
    const std::int64_t marked_good = draw_binomial(stream, good, chance);
    const std::int64_t marked_bad = draw_binomial(stream, bad, chance);
    if (marked_good + marked_bad > n) {
      good = marked_good;
      bad = marked_bad;
    } else {
      drawn += marked_good;
      good -= marked_good;
      bad -= marked_bad;
      n -= marked_good + marked_bad;
    }
  }
  return drawn;
}

}  // namespace ergodic
